import json
import os
import shlex
import subprocess
import sys
import time

import pytest

from memo_tui.cli.commands import MODULES, load
from memo_tui.cli.pages import page_of
from tests.support import MEMO, memo, memo_json, snapshot, write

ENTRY_KEYS = {"id", "source", "kind", "status", "text", "path", "line", "section", "project", "date"}
RECEIPT_KEYS = {"ok", "action", "id", "status", "target", "text", "message"}


def test_the_sample_counts(project, value):
    assert len(value("list --source katana")) == 30
    amplifier = value("list --source amplifier")
    assert [sum(name in e["path"] for e in amplifier) for name in ("MEMORY.md", "topics")] == [14, 3]
    waiting = [entry["source"] for entry in value("review")]
    assert [waiting.count(name) for name in ("amplifier", "aios", "mem-auto", "hermes")] == [7, 4, 6, 3]
    assert value("overview")["waiting"] == value("")["waiting"] == 22


def test_the_shapes(project, value):
    assert value("show 4").keys() >= ENTRY_KEYS and value("show 4")["id"] == "m-004"
    assert "downgrade step" in value("show m-011")["text"]
    assert value("recall force push")[0].keys() >= ENTRY_KEYS | {"reason", "matched_line"}
    assert value("review --source amplifier")[0]["quote"]
    assert value("review accept s-041")[0].keys() >= RECEIPT_KEYS
    assert value("sources")[0].keys() >= {"source", "path"}
    assert value("history")[0]["actor"] == "script"


@pytest.mark.parametrize("name", sorted(set(MODULES) - {"mcp", "ingest", "sync", "completion"}))
def test_each_commands_example_prints_one_json_value(project, run, name):
    code, out, err = run(f"help {name}")
    assert code == 0 and f"memo {load(name).example}" in out
    code, out, err = run(f"{load(name).example} --json")
    assert json.loads(out) is not None and "fault" not in err
    assert code == (name in ("undo", "redo", "doctor", "clean", "setup")), err


@pytest.mark.parametrize(
    ("line", "code", "cause"),
    [
        ("show m-999", 1, "m-999"),
        ("forget m-011", 1, "m-011"),
        ("review accept m-004", 1, "not waiting"),
        ("forget s-041", 1, "still waiting"),
        ("remember ' '", 1, "empty"),
        ("remember hello --to nowhere", 1, "soul"),
        ("list 99", 1, "no page 99"),
        ("list --source nope", 1, "katana"),
        ("list --dir missing", 1, "not a folder"),
        ("recall " + "x" * 1001, 1, "1,000"),
        ("merge m-007 m-008", 1, "--yes"),
        ("undo e-nothing", 1, "memo history"),
        ("recal x", 2, "did you mean recall"),
        ("recall x --limit 0", 2, "whole number"),
        ("review accept", 2, "at least one id"),
        ("review decline s-041 --text x", 2, "review accept"),
        ("move m-004", 2, "--to"),
    ],
    ids=lambda item: str(item)[:30],
)
def test_a_refusal_is_one_line_and_a_receipt(project, home, run, value, line, code, cause):
    before = snapshot(home)
    found, out, err = run(line)
    assert (found, out) == (code, "") and cause in err.splitlines()[-1]
    assert err.count("\n") == 1 or line.startswith("merge")
    assert value(line, code)[-1]["ok"] is False
    assert snapshot(home) == before


def test_no_match_exits_1_with_an_empty_list(project, value):
    assert value("recall zzqxv", 1) == []


def test_text_after_two_dashes_and_options_between_words(project, value):
    assert value("remember --yes --to user -- --json is a flag")[0]["text"].endswith("--json is a flag")
    assert value("recall force --limit 1 push")[0]["id"] == "m-008"
    assert value("review decline s-041 because too vague")[0]["reason"] == "too vague"


def test_review_names_what_an_item_repeats_or_contradicts(project, run, value):
    listed = run("review")[1]
    assert "similar to m-005" in listed and "contradicts m-004" in listed
    assert [(one["kind"], one["id"]) for one in value("show s-044")["neighbours"]] == [("conflict", "m-004")]
    assert "m-004" in value("review accept s-044")[0]["warnings"][0]


def test_outside_changes_are_decided_together(project, home, run, value):
    value("overview")
    with (home / ".katana/memory/soul.md").open("a") as file:
        file.write("- One\n- Two\n")
    listed = run("review --changes")[1]
    assert listed.startswith("~/.katana/memory/soul.md  Katana\n") and "+ │ - One\n" in listed
    assert [receipt["text"] for receipt in value("review accept --changes")] == ["One", "Two"]
    assert len(value("review")) == 22


def test_a_dry_run_does_not_claim_to_have_written(project, value):
    (receipt,) = value("remember 'Sign tags' --to soul --dry-run")
    assert (receipt["status"], receipt["target"]) == ("planned", "soul") and "nothing written" in receipt[
        "message"
    ]


def test_lists_say_what_is_not_plainly_stored(project, run):
    assert {"rejected", "superseded"} <= set(run("list --source aios --status all")[1].split())
    assert "private to" in run("list --source aios")[1]
    assert "No entry matches" in run("list --project nope")[1]
    assert "Open handoffs" in run("recall")[1]


def test_a_section_alone_moves_within_the_file_and_history_is_narrowed(project, value):
    assert value("move m-018 --section General")[0]["id"] == "m-018"
    assert value("show m-018")["section"] == "General"
    assert (len(value("history --source amplifier")), value("history --source hermes")) == (1, [])


def test_pages_are_filled_evenly():
    assert [len(page_of(range(13), number, 6, "", "").entries) for number in (1, 2, 3)] == [5, 4, 4]
    assert [item for number in (1, 2, 3) for item in page_of(range(13), number, 6, "", "").entries] == [
        *range(13)
    ]
    assert len(page_of(range(8), 1, 6, "", "").entries) == 8


def test_escape_sequences_are_shown_never_sent(home, run, value):
    write(home / "notes/[a]\x1b[2J.md", "## \x1b]0;title\x07\n- red \x1b[31m \x9b2J \u202etext [/\n")
    entry_id = value("list --dir notes")[0]["id"]
    lines = ("list", "list --json", f"show {entry_id}", "recall red", "sources", f"forget {entry_id}")
    for line in (*lines, "history --diff", f"why {entry_id}", "undo"):
        code, out, err = run(f"{line} --dir notes")
        assert code == 0 and not set(out + err) & set("\x1b\x07\x9b\u202e"), line


def test_a_bad_file_or_setting_is_a_warning(project, home, run):
    write(home / ".katana/memory/user.md", b"\x00\x01")
    write(home / ".config/memo-tui/config.toml", 'disabled = ["Hermes"]\ncolour = 1\n')
    code, out, err = run("review --json")
    assert code == 0 and "user.md is not UTF-8" in err and "colour is ignored" in err
    assert "hermes" not in {entry["source"] for entry in json.loads(out)}


def test_config_adds_folders(home, value):
    write(home / "notes/ideas.md", "- An idea\n")
    write(home / ".config/memo-tui/config.toml", 'folders = ["~/notes"]\r\n'.encode("utf-8-sig"))
    assert [entry["text"] for entry in value("list")] == ["An idea"]


def test_a_closed_pipe_keeps_the_exit_code(project):
    with subprocess.Popen([*MEMO, "doctor"], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as doctor:
        doctor.stdout.close()
        assert (doctor.wait(), doctor.stderr.read()) == (1, b"")


def test_stdin_is_a_text(project):
    (receipt,) = memo_json("remember", "-", "--to", "user", "--yes", stdin="Likes 日本茶\r\n")
    assert receipt["text"].endswith("Likes 日本茶")


def test_without_git_reading_works_and_a_commit_is_refused(project, home):
    before = snapshot(home)
    bare = {**os.environ, "PATH": str(home)}
    assert len(memo_json("list", "--source", "amplifier", env=bare)) == 17
    assert "git is not installed" in memo_json("review", "accept", "s-041", code=1, env=bare)[0]["message"]
    assert snapshot(home) == before
    assert memo_json("remember", "Be brief", "--to", "soul", "--yes", env=bare)[0]["ok"]


@pytest.mark.parametrize(("decision", "code"), [("accept", 0), ("decline", 1)])
def test_wait_learns_the_answer(library, decision, code):
    command = [*MEMO, "remember", "Sign tags", "--to", "soul", "--wait", "100", "--json"]
    with subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE) as asker:
        while not (waiting := library.waiting(source="pending")):
            assert asker.poll() is None
            time.sleep(0.05)
        library.accept(waiting[0], text="Sign all tags") if code == 0 else library.decline(waiting[0], "No")
        (answer,) = json.load(asker.stdout)
    assert asker.returncode == code
    assert "Sign all tags" in answer["text"] if code == 0 else answer["reason"] == "No"


def test_an_unanswered_save_stays_queued(project, value):
    (receipt,) = value("remember 'Sign tags' --to soul --wait 0.1", 1)
    assert receipt["status"] == "waiting" and value(f"show {receipt['id']}")["text"] == "Sign tags"


def on_a_terminal(typed, *arguments):
    pty = pytest.importorskip("pty")
    ours, theirs = pty.openpty()
    os.write(ours, typed.encode())
    try:
        return subprocess.run([*MEMO, *arguments], stdin=theirs, capture_output=True, text=True, timeout=120)
    finally:
        os.close(ours), os.close(theirs)


def set_editor(monkeypatch, home, text):
    script = write(home / "an editor.py", f"import sys; open(sys.argv[1], 'w').write({text!r})")
    monkeypatch.setenv("EDITOR", shlex.join([sys.executable, str(script)]))


@pytest.mark.parametrize(
    ("typed", "code", "saved"),
    [
        ("y\n", 0, "soul Sign tags"),
        ("n\n", 1, ""),
        ("e\ny\n", 0, "soul Sign less"),
        ("t\nuser\ny\n", 0, "user Sign tags"),
    ],
)
def test_remember_asks_on_a_terminal(library, home, monkeypatch, typed, code, saved):
    set_editor(monkeypatch, home, "Sign less")
    done = on_a_terminal(typed, "remember", "Sign tags", "--to", "soul")
    assert (
        done.returncode == code and "+ │ - NEW: Sign tags" in done.stderr and "read by Katana" in done.stderr
    )
    found = [f"{os.path.basename(e.path)[:4]} {e.text[-9:]}" for e in library.entries() if "Sign " in e.text]
    assert " ".join(found) == saved


@pytest.mark.parametrize(("typed", "whole"), [("y\n", True), ("c\ny\n", False)])
def test_a_text_is_condensed_only_when_the_person_asks(library, typed, whole):
    text = "Moored it:\n```\n" + "step\n" * 6 + "```"
    assert on_a_terminal(typed, "remember", text, "--to", "work").returncode == 0
    assert [e.text for e in library.entries() if "Moored" in e.text] == [text if whole else "Moored it:"]


def test_a_summary_is_kept_as_one_or_in_the_text(library):
    folded, kept = (
        memo("remember", "Moor it", "--summary", "Zeppelins", "--to", to, "-y") for to in ("work", "claude")
    )
    assert folded.returncode == 0 and "no place for the summary" in folded.stderr
    assert "Moor it (summary: Zeppelins)" in [entry.text for entry in library.entries()]
    assert [e.summary for e in library.entries() if e.text == "Moor it"] == [
        "Zeppelins"
    ] and kept.returncode == 0


def test_missing_evidence_is_asked_for_on_a_terminal(library):
    assert on_a_terminal("docs/feed.md\n", "review", "accept", "c5e2f960").returncode == 0
    assert len(library.waiting(source="aios")) == 3


def test_the_project_is_asked_for_when_no_folder_tells(home):
    assert on_a_terminal("harbour\ny\n", "remember", "Shipped it", "--to", "work").returncode == 0
    assert "## 2026-12-25 — harbour\nShipped it\n" in (home / ".katana/memory/work.md").read_text()


def test_a_refused_edit_keeps_what_was_typed(project, home, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(home))
    set_editor(monkeypatch, home, "long " * 500)
    done = memo("edit", "m-004")
    with open(done.stderr.split("Your text is in ")[1].strip()) as kept:
        assert done.returncode == 1 and kept.read() == "long " * 500


def test_the_demo_leaves_the_real_home_alone(home):
    assert memo_json("--or-demo")["waiting"] == 33
    assert snapshot(home) == {}
    write(home / ".katana/memory/soul.md", "- Mine\n")
    assert memo_json("--or-demo")["stored"] == 1


def test_a_warm_look_up_imports_nothing_heavy(project):
    time.sleep(0.1)
    memo("recall", "pnpm"), memo("recall", "pnpm")
    done = memo("recall", "pnpm", env={**os.environ, "PYTHONPROFILEIMPORTTIME": "1"})
    imported = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert "memo_tui.workspace" in imported
    heavy = {"textual", "rich", "yaml", "watchfiles", "rapidfuzz", "numpy", "dataclasses", "subprocess"}
    assert not imported & {
        *heavy,
        "memo_tui.model.changes",
        "memo_tui.markdown.parser",
        "memo_tui.storage.writer",
    }
