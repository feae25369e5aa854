def test_an_entry_can_be_acted_on_right_after_its_file_came_back(library, workspace):
    memo = library.get("k3v9x2ab")
    library.forget(memo)
    library.entries(), library.undo()
    assert workspace.memories.done(memo).status == "done"
