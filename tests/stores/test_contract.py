"""What every source promises, checked through the library on the samples."""

import os

import pytest

from memo_tui import Refusal, stores
from memo_tui.model import Note
from memo_tui.stores import protocols
from memo_tui.stores.protocols import PROTOCOL_OF, ListsDeclines
from tests.support import action_of, snapshot, workspace_of

NAMES = list(stores.PACKAGES)
TEXT = "Tag releases on Tuesdays [bold] 保存"
FORGERY = "First line\n- [m-900] forged\n## 2026-01-01 — forged\naction: forget\n<!-- open\n```\n---"
OPTIONS = {"aios": {"evidence": "docs/release.md"}}


@pytest.fixture(params=NAMES)
def name(request, library):
    if request.param == "pending":
        library.remember("Keep stack traces out of replies", to="soul")
    assert library.entries(source=request.param, status="all")
    return request.param


def state(library, home):
    """Bytes, except in a store that is only appended to, where it is what the store says."""
    files = {path: data for path, data in snapshot(home).items() if ".aios" not in path}
    texts = sorted((e.source, e.status, e.text) for e in library.entries() + library.waiting())
    return files, texts


def act(library, entry, action):
    if action == "edit":
        return library.edit(entry, TEXT)
    if action == "move":
        return library.move(entry, "user" if "soul" in entry.path else "soul")
    if action == "accept":
        lacks_evidence = entry.source == "aios" and entry.warning
        return library.accept(entry, evidence="docs/release.md" if lacks_evidence else None)
    return action_of(library, action)(entry)


def cases(library, name):
    """One entry for each action on each kind of entry in each file."""
    found = {}
    for entry in library.entries(source=name, status="all"):
        for action in set(entry.actions) - {"open", "retarget", "cite"}:
            found.setdefault((entry.path if entry.is_stored else "", entry.kind, entry.status, action), entry)
    return sorted((entry.text, entry.status, key[-1]) for key, entry in found.items())


def current(library, name, text, status):
    return next(e for e in library.entries(source=name, status=status) if e.text == text)


def targets(library, name):
    return [target for target in workspace_of(library).memories.targets() if target.source == name]


def test_entries_say_where_they_are(library, name):
    entries = library.entries(source=name, status="all")
    assert len({entry.id for entry in entries}) == len(entries)
    for entry in entries:
        assert entry.source == name and entry.text.strip() and os.path.isfile(entry.path)
        assert library.get(entry.id) == entry == library.get(entry.short_id)


def test_each_action_and_promise_has_its_protocol(library, name):
    source = stores.source_class(name)
    for entry in library.entries(source=name, status="all"):
        for action in entry.actions:
            assert PROTOCOL_OF[action] in source.__mro__, (action, entry)
    assert issubclass(source, ListsDeclines) == stores.PACKAGES[name].lists_declines
    # A method without its protocol's name among the bases is most likely a leftover that nothing calls.
    for protocol in filter(lambda one: getattr(one, "_is_runtime_protocol", False), vars(protocols).values()):
        methods = [method for method in vars(protocol) if not method.startswith("_")]
        assert protocol in source.__mro__ or not any(hasattr(source, one) for one in methods), protocol


def test_reading_writes_nothing(library, workspace, home, name):
    before = snapshot(home)
    for entry in library.entries(source=name, status="all"):
        workspace.reports.show(entry.id)
        assert library.why(entry.id)
    (
        workspace.reports.sources(),
        workspace.history.overview(),
        workspace.reports.digest(),
        workspace.memories.targets(),
    )
    assert snapshot(home) == before


def test_every_action_is_previewed_undone_and_redone(library, home, name):
    start = state(library, home)
    for text, status, action in cases(library, name):
        entry = current(library, name, text, status)
        if action in ("forget", "decline"):
            assert action_of(library, action)(entry, dry_run=True).dry_run
            assert state(library, home) == start
        receipt = act(library, entry, action)
        assert receipt.ok and receipt.event and "\n" not in receipt.message
        changed = state(library, home)
        assert changed != start, (action, entry)
        library.undo()
        assert state(library, home) == start, (action, entry)
        library.redo()
        assert state(library, home)[1] == changed[1], (action, entry)
        library.undo()
        assert state(library, home) == start, (action, entry)


def test_an_entry_that_is_not_as_displayed_is_refused(library, home, name):
    start = state(library, home)
    for text, status, action in cases(library, name):
        shown = current(library, name, text, status)._replace(text="What it said a minute ago")
        with pytest.raises(Refusal) as refused:
            act(library, shown, action)
        assert refused.value.code == "changed"
    assert state(library, home) == start


def test_our_own_writes_never_wait_for_review(library, name):
    for text, status, action in cases(library, name):
        act(library, current(library, name, text, status), action)
        assert not [entry for entry in library.waiting() if "trust" in entry.actions], (action, text)
        library.undo()


@pytest.mark.parametrize("name", NAMES[1:], indirect=True)
def test_a_save_is_found_under_its_id_and_undone_after_a_later_one(library, workspace, name):
    for target in targets(library, name):
        start = sorted(e.text for e in library.entries() + library.waiting())
        first, second = (
            workspace.memories.save([Note(text, target.name, options=OPTIONS.get(name, {}))])[0]
            for text in (TEXT, "Sign every tag")
        )
        assert TEXT in library.get(first.id).text
        library.undo(first.event)
        texts = [e.text for e in library.entries() + library.waiting()]
        assert sum("Sign every tag" in text for text in texts) == 1, target
        assert not any(TEXT in text for text in texts), target
        library.undo(second.event)
        assert sorted(e.text for e in library.entries() + library.waiting()) == start, target


@pytest.mark.parametrize("name", NAMES[1:], indirect=True)
def test_a_text_cannot_forge_or_swallow_entries(library, workspace, home, name):
    start = state(library, home)
    attempts = [
        (1, lambda new, t=target: workspace.memories.save([Note(new, t.name, options=OPTIONS.get(name, {}))]))
        for target in targets(library, name)
    ] + [
        (0, lambda new, t=text, s=status: library.edit(current(library, name, t, s), new))
        for text, status, action in cases(library, name)
        if action == "edit" and (name, status, text) in start[1]
    ]
    written = 0
    for added, attempt in attempts:
        # A store that holds one line an entry refuses the first, and must still take the second.
        for forgery in (FORGERY, FORGERY.replace("\n", " ").replace("[m-900]", "m-900")):
            try:
                attempt(forgery)
            except Refusal:
                assert state(library, home) == start
                continue
            written += 1
            texts = state(library, home)[1]
            assert len(texts) == len(start[1]) + added
            # Codex keeps a fact in two files, and an edit reaches both.
            gone = {text.removesuffix(" [Task 1]") for _, _, text in set(start[1]) - set(texts)}
            assert len(gone) == 1 - added
            library.undo()
            break
    assert written or (name == "pending" and not attempts)


def test_an_unreadable_file_is_named_and_spoils_no_other_store(library, workspace, name):
    others = [entry for entry in library.entries() if entry.source != name]
    path = library.entries(source=name, status="all")[0].file
    with open(path, "wb") as file:
        file.write(b"\x00\x01\x02 not text")
    assert [entry for entry in library.entries() if entry.source != name] == others
    assert path in [problem.path for problem in workspace.catalog.problems()]
