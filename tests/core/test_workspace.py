def test_an_entry_can_be_acted_on_right_after_its_file_came_back(library):
    memo = library.get("k3v9x2ab")
    library.forget(memo)
    library.entries(), library.undo()
    assert library.done(memo).status == "done"
