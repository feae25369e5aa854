import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memo_tui import Refusal
from memo_tui.stores.mem_auto import log_edits
from memo_tui.stores.mem_auto.branches import branch_named_in
from memo_tui.stores.mem_auto.legacy import tasks_in
from memo_tui.stores.mem_auto.log import Log
from memo_tui.stores.mem_auto.names import is_conflict_copy, original_of


def candidates(text):
    return [(record.status, record.time, record.text) for record in Log(text).of_kind("candidate")]


@pytest.mark.parametrize(
    "line",
    [
        "- [Candidate] [09:05] Use UTC.",
        "- [09:05] [Candidate] Use UTC.",
        "* [Candidate] Use UTC. [09:05]",
        "1. [candidate] [09:05] Use UTC.",
        "• **[Candidate]** [09:05] Use UTC.",
        "- [Candidate 09:05]: Use UTC.",
        "- Use UTC. [Candidate] [09:05]",
        "[Candidate] [09:05] Use UTC.",
        "-\xa0[Candidate]\xa0[09:05]\xa0Use UTC.",
        "> [Candidate] [09:05] Use UTC.",
        "### [Candidate] [09:05] Use UTC.",
        "### [Candidate] [09:05]\n\nUse UTC.",
        "- Learned today:\n  - [Candidate] [09:05] Use UTC.\n  - something else",
    ],
)
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_a_candidate_is_read_in_any_shape(line, ending):
    assert candidates(f"# 2026-12-01\n\n{line}\n".replace("\n", ending)) == [("waiting", "09:05", "Use UTC.")]


@pytest.mark.parametrize(
    ("line", "status"),
    [
        ("- [Promoted] x", "promoted"),
        ("- [Candidate] [Rejected] x", "rejected"),
        ("- [Candidate] x [Expired]", "expired"),
        ("- [Candidate] x\n  [Promoted]", "promoted"),
        ("- [Candidate] write `[Promoted]` by hand", "waiting"),
        ("- [Candidate] x\n  ```\n  - [Promoted] y\n  ```", "waiting"),
        ("- [Candidate] see [Expired](https://example.org)", "waiting"),
        ("- [Candidate] x <!-- [Rejected] -->", "waiting"),
    ],
)
def test_a_marker_resolves_unless_it_is_code(line, status):
    assert [found[0] for found in candidates(line + "\n")] == [status]


def test_tags_in_code_make_no_candidate():
    assert candidates("Tag with `[Candidate]`.\n\n```\n- [Candidate] [10:00] example\n```\n") == []


def test_bare_lines_without_a_gap_are_separate_candidates():
    text = "[Candidate] [10:00] one\nwrapped\n[Candidate] two at [12:00] sharp\n"
    assert candidates(text) == [
        ("waiting", "10:00", "one\nwrapped"),
        ("waiting", None, "two at [12:00] sharp"),
    ]


@pytest.mark.parametrize("lead", ["### ", "- ", "", "###\xa0"])
def test_a_done_line_in_a_later_log_closes_the_task_whatever_its_case(lead):
    logs = {
        "2026-12-01.md": Log(f"{lead}[Handoff] Fix Login\n- **Goal**: a\n\n{lead}[Handoff 10:00] Other\n"),
        "2026-12-02.md": Log(f"{lead}[Handoff:done 09:00] fix login\nA plain note.\n"),
    }
    assert [(task.name, task.is_open) for task in tasks_in(logs)] == [("Fix Login", False), ("Other", True)]
    assert [record.text for record in logs["2026-12-02.md"].of_kind("note")] == ["A plain note."]


@pytest.mark.parametrize("end", ["## Notes", "- [Promoted] x", "[Candidate] x", "- [Handoff:done] y"])
def test_a_block_ends_at_a_heading_a_marker_or_a_candidate(end):
    log = Log(f"### [Handoff] Task\n- **Goal**: a\n\n#### Detail\n- b\n{end}\n- after\n")
    assert log.of_kind("block")[0].text == "Task\n- **Goal**: a\n\n#### Detail\n- b"


def test_a_change_that_would_swallow_a_neighbour_is_refused():
    log = Log("### [Handoff] Task\n- a\n- [Rejected] b\n- a plain note\n")
    block, rejected, _ = log.records
    with pytest.raises(Refusal, match="lines around it"):
        log_edits.reword(log, block, "Task\n<!-- never closed")
    with pytest.raises(Refusal, match="lines around it"):
        log_edits.forget(log, rejected)


PARTS = ["a", " ", "\n", "\n\n", "- ", "# ", "`", "```", "[Candidate]", "[Promoted]", "[Handoff] ", "[10:00]"]
TEXTS = st.lists(st.sampled_from([*PARTS, "[Handoff:done] ", "<!--", "-->", "> "]), max_size=12).map("".join)
BEFORE = "# 2026-12-01\n\n### [Handoff] Task\n- goal\n- [Candidate] [08:00] first\n[Promoted] second\n"


@given(TEXTS)
def test_no_text_forges_or_closes_an_entry(text):
    log = Log(BEFORE)
    text = (text + " end").strip()
    attempts = [(log_edits.append(log, "[Candidate] [09:00]", text), 3)]
    try:
        attempts.append((log_edits.reword(log, log.of_kind("candidate")[0], text), 2))
    except Refusal:
        assert "```" in text or "<!--" in text  # left open, it would hide the next entry
    for splice, count in attempts:
        after = Log(log_edits.applied(BEFORE, [splice]))
        assert [r.kind for r in after.records] == ["heading", "block", *["candidate"] * count]
        assert len(after.open_candidates()) == count - 1


@pytest.mark.parametrize(
    "unit", ["[Candidate] ", "[10:00] ", "`", "<!--", "- [Candidate] x\n", "[Handoff] x\n"]
)
def test_long_input_reads_in_linear_time(unit):
    started = time.process_time()
    assert Log("- [Candidate] x --> " + unit * 8000).open_candidates()
    assert time.process_time() - started < 5


@pytest.mark.parametrize(
    ("name", "original"),
    [
        ("AGENTS (Conflict).md", "AGENTS.md"),
        ("2026-12-18 (conflicted copy).md", "2026-12-18.md"),
        ("2026-12-18 (laptop's conflicted copy 2026-12-19).md", "2026-12-18.md"),
        ("2026-12-18.sync-conflict-20261219-101500-ABCDEFG.md", "2026-12-18.md"),
        ("AGENTS_laptop_Dec-19-2026_Conflict.md", "AGENTS.md"),
        ("2026-12-18__resolve-conflicted-merge.md", None),
        ("merge-conflicts.md", None),
    ],
)
def test_conflict_copies_are_told_from_tasks_about_conflicts(home, name, original):
    (home / "AGENTS.md").touch()
    path = str(home / name)
    assert is_conflict_copy(path) == bool(original)
    assert not original or original_of(path) == str(home / original)


@pytest.mark.parametrize(
    ("text", "branch"),
    [
        ("The work is on the branch `fix/login`.", "fix/login"),
        ("- **Branch**: feat/x\n", "feat/x"),
        ("## Branch\n\nspike\n", "spike"),
        ("Off the `main` branch, in the `paging` branch.", "paging"),
        ("Work continues on branch fix-login.", "fix-login"),
        ("The else branch is untested.", None),
    ],
)
def test_the_branch_of_a_handoff_is_found(text, branch):
    assert branch_named_in(text) == branch
