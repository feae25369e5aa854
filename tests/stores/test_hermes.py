import json
import os
import subprocess
import sys
import threading

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memo_tui import Library
from memo_tui.model import PERSON, Flag, Refusal
from memo_tui.storage import locks
from memo_tui.stores.hermes import memory_file
from tests.support import TESTS, workspace_of, write

REAL_HERMES = TESTS.parent / ".venv" / "hermes"
with_real_hermes = pytest.mark.skipif(not REAL_HERMES.is_dir(), reason="`make test` installs hermes-agent")
PRELUDE = """
import json, sys
from tools import memory_tool, write_approval
store = memory_tool.MemoryStore()
store.load_from_disk()
"""


def real_hermes(root, script):
    variables = {**os.environ, "PYTHONPATH": str(REAL_HERMES), "HERMES_HOME": str(root)}
    done = subprocess.run(
        [sys.executable, "-c", PRELUDE + script], env=variables, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout or "null")


@pytest.fixture
def root(home):
    write(
        home / ".hermes/memories/MEMORY.md",
        "First fact.\n§\nSecond fact,\nin two lines (§ 4).\n§\nThird fact.",
    )
    return home / ".hermes"


@pytest.fixture
def file(root):
    return root / "memories/MEMORY.md"


@pytest.fixture
def hermes(root):
    with Library.open(actor=PERSON) as opened:
        yield opened


def pend(root, id, created_at=1, **payload):
    record = {"id": id, "created_at": created_at, "payload": {"target": "memory", **payload}}
    return write(root / f"pending/memory/{id}.json", json.dumps(record))


def texts(library):
    return [entry.text for entry in library.entries(source="hermes")]


def test_the_samples(library, home):
    counts = [
        len(library.entries(file=str(home / ".hermes/memories" / name))) for name in ("MEMORY.md", "USER.md")
    ]
    waiting = library.waiting(source="hermes")
    assert counts == [5, 3]
    assert [item.kind for item in waiting] == ["add", "replace", "remove"]
    assert waiting[1].before == "tide-api staging runs Postgres 16 and is rebuilt every Monday."


@pytest.mark.parametrize(
    "data",
    [
        b"A\r\n\xc2\xa7\r\nB\r\nC",
        b"\xef\xbb\xbfA\n\xc2\xa7\nB\nC\n",
        "A\r§\rB\rC".encode(),
    ],
)
def test_saved_another_way_it_reads_alike_and_undo_gives_its_bytes_back(hermes, file, data):
    write(file, data)
    assert [(entry.text, entry.line) for entry in hermes.entries()] == [("A", 1), ("B\nC", 3)]
    hermes.forget(hermes.entries()[1])
    hermes.remember("D", to=str(file), yes=True)
    assert texts(hermes) == ["A", "D"]
    hermes.undo()
    hermes.undo()
    assert file.read_bytes() == data


def test_a_text_cannot_forge_a_second_entry(hermes, file):
    with pytest.raises(Refusal, match="only §"):
        hermes.remember("One\n § \nTwo", to=str(file), yes=True)


def test_the_limit_refuses_growth_but_never_shrinking(hermes, root, file):
    write(root / "config.yaml", "memory:\n  memory_char_limit: 40\n")
    before = file.read_bytes()
    assert workspace_of(hermes).reports.budget(str(file))[1:4] == (len(file.read_text()), 40, "characters")
    with pytest.raises(Refusal, match="limit is 40"):
        hermes.remember("More", to=str(file), yes=True)
    hermes.edit(hermes.entries()[0], "First.")
    hermes.undo()
    assert file.read_bytes() == before


def test_the_default_limit_is_exact(hermes, root):
    user = root / "memories/USER.md"
    with pytest.raises(Refusal, match="1,375"):
        hermes.remember("é" * 1376, to=str(user), yes=True)
    hermes.remember("é" * 1375, to=str(user), yes=True)
    assert user.read_text() == "é" * 1375


def test_a_write_waits_for_the_lock_that_hermes_takes(hermes, file):
    entry = hermes.entries()[0]
    with locks.file_lock(f"{file}.lock"):
        forgetting = threading.Thread(target=hermes.forget, args=[entry])
        forgetting.start()
        forgetting.join(0.3)
        write(file, file.read_text() + "\n§\nWritten under the lock.")
    forgetting.join()
    assert texts(hermes)[::2] == ["Second fact,\nin two lines (§ 4).", "Written under the lock."]


@pytest.mark.parametrize("position", range(3))
def test_undo_keeps_the_form_after_its_neighbours_went(hermes, file, position):
    entry = hermes.entries()[position]
    hermes.forget(entry)
    write(file, "Only this is left.")
    hermes.undo()
    assert sorted(file.read_text().split("\n§\n")) == sorted([entry.text, "Only this is left."])
    hermes.redo()
    assert file.read_text() == "Only this is left."


def test_a_batch_is_all_or_nothing_and_its_limit_counts_at_the_end(hermes, root, file):
    write(root / "config.yaml", "memory: {memory_char_limit: 70}")
    steps = [
        {"action": "add", "content": "A new and rather long fact."},
        {"action": "remove", "old_text": "Second"},
    ]
    pend(root, "bad", action="batch", operations=[*steps, {"action": "remove", "old_text": "absent"}])
    pending = pend(root, "good", 2, action="batch", operations=steps)
    before = file.read_bytes()
    with pytest.raises(Refusal, match="outdated"):
        hermes.accept("bad")
    assert hermes.get("good").before == "Second fact,\nin two lines (§ 4)."
    hermes.accept("good")
    assert texts(hermes) == ["First fact.", "Third fact.", "A new and rather long fact."]
    assert not pending.exists()
    hermes.undo()
    assert (file.read_bytes(), pending.exists()) == (before, True)


def test_several_different_matches_are_outdated_and_matched_entry_decides(hermes, root):
    pend(root, "vague", action="remove", old_text="fact")
    pend(root, "exact", 2, action="remove", old_text="fact", matched_entry="Third fact.")
    assert [Flag.OUTDATED in item.flags for item in hermes.waiting()] == [True, False]


def test_accepting_with_other_words_and_into_the_other_file(hermes, root):
    pend(root, "one", action="add", content="Likes tea.")
    pend(root, "two", action="replace", old_text="First", content="1st fact.")
    hermes.accept("one", to=str(root / "memories/USER.md"))
    hermes.accept("two", text="The first fact.")
    assert (root / "memories/USER.md").read_text() == "Likes tea."
    assert texts(hermes)[0] == "The first fact."
    assert hermes.waiting() == []


@pytest.mark.parametrize(
    "content",
    [
        "{",
        "[]",
        "",
        '{"payload": {"action": "add"}}',
        '{"payload": {"action": "add", "content": 5}}',
        "[" * 100_000,
        '{"payload": {"action": "add", "content": "\\ud800"}}',
        '{"payload": {"action": "batch", "operations": [1]}}',
    ],
    ids=range(8),
)
def test_a_broken_pending_file_is_listed_and_can_be_declined(hermes, root, content):
    path = write(root / "pending/memory/broken.json", content)
    pend(root, "fine", action="add", content="Fine.")
    assert [item.kind for item in hermes.waiting()] == ["unreadable", "add"]
    assert [problem.path for problem in workspace_of(hermes).catalog.problems()] == [str(path)]
    hermes.decline("broken")
    assert not path.exists()
    hermes.undo()
    assert path.read_text() == content


def test_each_of_twenty_quick_accepts_decides_one_item_and_an_outdated_one_writes_nothing(hermes, root):
    for number in range(240):
        payload = {"action": "replace", "old_text": "gone"} if number == 7 else {"action": "add"}
        pend(root, f"{999 - number:08x}", 1000.5 + number, content=f"Fact {number}", **payload)
    refused = []
    for item in hermes.waiting()[:20]:
        try:
            hermes.accept(item)
        except Refusal:
            refused.append(item)
    assert [(item.text, item.flags) for item in refused] == [("Fact 7", (Flag.OUTDATED,))]
    assert texts(hermes)[3:] == [f"Fact {number}" for number in range(20) if number != 7]
    assert len(hermes.waiting()) == 221
    assert len(hermes.history()) == 19


@pytest.mark.parametrize("folder", [".hermes", ".hermes/memories"])
def test_its_folder_can_be_opened_alone(root, folder):
    with Library.open(root.parent / folder) as library:
        assert len(texts(library)) == 3


@given(st.text("ab §\n\r", max_size=30), st.data())
def test_any_file_is_in_exact_form_after_any_change(text, data):
    pieces = memory_file.split(text)
    wanted = [piece.text for piece in pieces]
    at = data.draw(st.integers(0, len(pieces)))
    memory_file.swapped(pieces, memory_file.Swap(at, None, "new\nentry"))
    written = memory_file.join(pieces, text).replace("\r\n", "\n").replace("\r", "\n")
    assert written.strip().split("\n§\n") == [*wanted[:at], "new\nentry", *wanted[at:]]


@with_real_hermes
def test_the_real_hermes_never_sees_drift_after_we_wrote(hermes, root, file):
    written = []

    def keep():
        written.append((file.read_bytes().hex(), [e.text for e in hermes.entries(file=str(file))]))

    for start in (file.read_text(), "A\r\n§\r\nB\r\n§\r\nC\r\n", "§\nA \n§\n\n§\n\nB\n\n § \nC\n§\n"):
        for act in (
            lambda: hermes.forget(hermes.entries()[0]),
            lambda: hermes.forget(hermes.entries()[-1]),
            lambda: hermes.edit(hermes.entries()[1], "Two\n\n  lines § here "),
            lambda: hermes.remember("§ first", to=str(file), yes=True),
            lambda: workspace_of(hermes).memories.rewrite(
                hermes.entries()[0], file.read_bytes().decode(), "X\n\n§ \nY\n§\n"
            ),
        ):
            write(file, start)
            for step in (act, hermes.undo, hermes.redo):
                step()
                keep()
    written.append(("A \n§\nB".encode().hex(), ["A", "B"]))
    write(root / "written.json", json.dumps(written))
    drifted = real_hermes(
        root,
        """
path, drifted = store._path_for("memory"), []
for data, texts in json.loads((path.parent.parent / "written.json").read_text()):
    path.write_bytes(bytes.fromhex(data))
    if store._detect_external_drift("memory") or store._read_file(path) != texts:
        drifted.append(bytes.fromhex(data).decode())
print(json.dumps(drifted))
""",
    )
    assert drifted == ["A \n§\nB"]  # only the control, which shows that the check can fail


@with_real_hermes
def test_accepting_what_the_real_hermes_queued_gives_what_it_would_write(hermes, root, file):
    before = file.read_bytes()
    write(root / "config.yaml", "memory:\n  write_approval: true\n")
    real_hermes(
        root,
        """
for call in (
    dict(action="add", content="Größe: 4 § 2"),
    dict(action="add", content="Third fact."),
    dict(action="replace", old_text="two lines", content="Second fact."),
    dict(action="remove", old_text="First"),
    dict(operations=[dict(action="add", content="V."), dict(action="replace", old_text="V", content="5th")]),
):
    memory_tool.memory_tool(target="memory", store=store, **call)
for record in write_approval.list_pending("memory"):
    assert memory_tool.apply_memory_pending(record["payload"], store)["success"]
""",
    )
    theirs = file.read_bytes()
    write(file, before)
    assert [item.kind for item in hermes.waiting()] == ["add", "add", "replace", "remove", "batch"]
    while waiting := hermes.waiting():
        hermes.accept(waiting[0])
    assert file.read_bytes() == theirs != before
    after = "[write_approval.pending_count('memory'), store.remove('memory', '5th')['success']]"
    assert real_hermes(root, f"print(json.dumps({after}))") == [0, True]
