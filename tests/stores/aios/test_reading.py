import json

import pytest

from memo_tui import Library, Refusal
from memo_tui.model import PERSON, Flag, agent
from tests.support import git, snapshot, write


def short_ids(entries):
    return [entry.short_id for entry in entries if entry.kind in ("fact", "candidate")]


def test_the_sample_reads_as_described(library, workspace, files, layout):
    before = snapshot(files.root)
    stored = library.entries(source="aios")
    assert short_ids(stored) == ["3f9a1c20", "5c28e7aa", "8e5d92b7", "74f0cb6e", "a19d53e8"]
    assert [entry.kind for entry in stored if Flag.PINNED in entry.flags] == ["pinned", "checkpoint"]
    assert short_ids(library.waiting(source="aios")) == ["0b8c47d1", "c5e2f960", "6d71b3af", "f2480e95"]
    assert short_ids(library.entries(source="aios", status="superseded")) == ["b71e04d9", "29c7a0f4"]
    assert library.get("f2480e95").before == library.get("5c28e7aa").text
    assert library.get("d04b6f13").status == "promoted"
    assert library.get("d04b6f13").related == (library.get("8e5d92b7").id,)
    assert dict(library.get("e6a3185c").details)["Reason"].startswith("The test catches a real race")
    assert [e.short_id for e in stored if Flag.CITED in e.flags] == ["8e5d92b7", "74f0cb6e"]
    assert workspace.catalog.problems() == []
    assert snapshot(files.root) == before


def test_recall_leaves_out_candidates_and_what_was_superseded(library):
    assert short_ids(library.recall("testcontainers", source="aios")) == []
    assert short_ids(library.recall("stations rows", source="aios"))[0] == "74f0cb6e"
    assert short_ids(library.recall("rows", source="aios")) == ["74f0cb6e"]
    assert next(entry for entry in library.recall() if Flag.SAFETY not in entry.flags).kind == "checkpoint"


@pytest.mark.parametrize(
    ("actor", "sees"), [(PERSON, True), (agent("claude"), True), (agent("codex"), False)]
)
def test_a_private_fact_is_for_its_agent_and_the_person(project, actor, sees):
    with Library.open(actor=actor) as library:
        assert ("a19d53e8" in short_ids(library.recall("two-station fixture"))) == sees


@pytest.mark.parametrize("name", ["b71e04d9", "29c7a0f4", "74f0cb6e"])
def test_why_shows_the_whole_chain_from_any_link(library, name):
    assert [event.ids[0][-8:] for event in library.why(name)] == ["b71e04d9", "29c7a0f4", "74f0cb6e"]


def test_superseding_needs_the_same_audience_and_a_day_that_has_come(library, files, monkeypatch):
    old = [library.get("3f9a1c20").id]
    files.append(9, supersedes=old)
    files.append(1, space="other", spaceKey="other", supersedes=old)
    later = files.append(1, text="Python 3.14 it is.", validAt="2026-12-27T00:00:00.000Z", supersedes=old)
    assert (library.get("3f9a1c20").is_stored, library.get(later).is_stored) == (True, False)
    monkeypatch.setenv("MEMO_TODAY", "2026-12-27")
    assert (library.get("3f9a1c20").is_stored, library.get(later).is_stored) == (False, True)


def test_a_missing_claim_follows_the_provenance(library, files):
    assert library.get(files.append(10, claimStatus=None)).status == "waiting"
    assert library.get(files.append(1, claimStatus=None, provenance=None)).status == "stored"


def test_odd_rows_are_ignored_or_read_as_text(library, workspace, files):
    files.append(1, kind="note")
    files.append(1, text="  ")
    odd = files.append(1, text="half \ud83d pair\u2028here", ts=[], validAt=7, supersedes=5, provenance="x")
    write(files.log, files.log.read_bytes() + b"\n[1]\nnull")
    assert library.get(odd).text == "half ? pair\u2028here"
    assert len(short_ids(library.entries(source="aios"))) == 6
    assert workspace.catalog.problems() == []
    library.forget(odd)
    assert json.loads(files.log.read_text("utf-8").splitlines()[-2])["seq"] == 17


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_files_read_the_same_however_they_were_saved(library, files, encoding):
    def read():
        return [(e.id, e.text, e.status, e.details) for e in library.entries(source="aios", status="all")]

    clean = read()
    for path in filter(lambda path: path.is_file(), files.root.rglob("*")):
        write(path, path.read_text("utf-8").replace("\n", "\r\n").encode(encoding))
    assert read() == clean


@pytest.mark.parametrize("tail", [b'{"text":"cut', '{"text":"潮'.encode()[:-1], b"[" * 100_000, bytes(512)])
def test_a_torn_line_is_named_and_blocks_writes_while_the_rest_reads(library, workspace, files, tail):
    write(files.log, files.log.read_bytes() + tail)
    before = snapshot(files.root)
    assert [(problem.path, problem.line) for problem in workspace.catalog.problems()] == [
        (str(files.log), 14)
    ]
    assert library.get("6d71b3af").text.startswith("潮位")
    for attempt in (library.accept, library.decline):
        with pytest.raises(Refusal, match=r"events\.jsonl:14: "):
            attempt("6d71b3af")
    assert snapshot(files.root) == before
    assert library.accept("s-041").ok


def test_a_bad_config_is_named_and_blocks_writes(library, workspace, files):
    write(files.root / "memo" / "config.json", '{"active": "sqlite"}')
    assert workspace.catalog.problems()[0].path.endswith("config.json")
    with pytest.raises(Refusal, match=r"config\.json"):
        library.forget("3f9a1c20")


def test_the_store_is_found_where_aios_looks(project, files, home, monkeypatch):
    def waiting(**options):
        with Library.open(**options) as library:
            return len(library.waiting(source="aios"))

    git(project, "worktree", "add", "-q", str(home / "linked"))
    assert waiting(cwd=home / "linked") == 4
    assert waiting(cwd=home) == 0
    assert waiting(folder=files.root, cwd=home) == 4
    (project / "memory").mkdir()
    (files.root / "context-db").rename(project / "memory" / "context-db")
    assert waiting() == 4
    files.root.rename(project / "state")
    monkeypatch.setenv("AIOS_PROJECT_STATE_DIR", "state")
    assert waiting() == 4
