import json
import os
import sys
import threading
import time

import pytest

from memo_tui import Library, Refusal
from memo_tui.agents import judge, suggestions
from tests.support import snapshot, workspace_of, write

RULE = "Never push to main."
TOKEN = "ghp_" + "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"


def typed(home, *texts):
    path = home / ".claude/projects/-x/session.jsonl"
    lines = "".join(json.dumps({"type": "user", "message": {"content": text}}) + "\n" for text in texts)
    return write(path, (path.read_text() if path.exists() else "") + lines)


def suggest(**options):
    with Library.open() as library:
        return workspace_of(library).agents.suggest(**options)


def with_judge(home, code):
    command = [sys.executable, str(write(home / "judge.py", "import json, os, sys, time\n" + code))]
    return write(home / ".config/memo-tui/config.toml", f"judge_command = {json.dumps(command)}")


def test_the_samples_give_the_four_typed_preferences_and_save_none(home, workspace):
    write(home / ".katana/katana.toml", '[memory]\nmode = "auto"\n')
    before, steps = snapshot(home), []
    found = workspace.agents.suggest(lambda done, total: steps.append((done, total)))
    assert sorted(entry.quote for entry in found) == [
        "From now on, always store timestamps in UTC and convert only at the API edge.",
        "Going forward, always ask me before adding a new dependency.",
        "I prefer named exports in every TypeScript file, so stop using default exports.",
        "Never edit a migration that is already merged; add a new one instead.",
    ]
    assert {(entry.status, entry.target) for entry in found} == {("waiting", "soul")}
    assert snapshot(home) == before
    assert steps == sorted(steps) and steps[-1][0] == steps[-1][1] > 0


def test_nothing_is_proposed_twice_whatever_became_of_it(library, workspace):
    first, second, *_ = workspace.agents.suggest()
    library.decline(first)
    library.accept(second, text="Reworded")
    assert workspace.agents.suggest() == []
    assert workspace.agents.scan(again=True).entries == []


def test_reads_only_what_is_new_and_starts_over_on_a_replaced_file(home):
    path = typed(home, RULE)
    assert len(suggest()) == 1
    size, totals = path.stat().st_size, set()
    typed(home, RULE, "Always use uv.")
    assert [e.text for e in suggest(progress=lambda done, total: totals.add(total))] == ["Always use uv."]
    assert totals == {path.stat().st_size - size}
    path.unlink()
    typed(home, "I prefer tabs.", *["ok"] * 20)
    assert [e.text for e in suggest()] == ["I prefer tabs."]


def test_a_stopped_run_resumes(home):
    typed(home, RULE, "Always use uv.")
    stop = threading.Event()
    assert [e.text for e in suggest(progress=lambda *_: stop.set(), stop=stop)] == [RULE]
    assert [e.text for e in suggest()] == ["Always use uv."]


def test_a_run_at_its_limit_loses_nothing(home, monkeypatch):
    monkeypatch.setattr(suggestions, "MAX_PROPOSALS", 1)
    typed(home, f"{RULE} Always use uv.")
    assert [e.text for e in suggest() + suggest()] == [RULE, "Always use uv."]


def test_a_secret_is_not_proposed(home):
    typed(home, f"Always use the token {TOKEN}", RULE)
    assert [e.text for e in suggest()] == [RULE]


def test_what_a_store_refuses_is_offered_again(home, monkeypatch):
    typed(home, RULE)
    monkeypatch.setenv("AMPLIFIER_SESSION_ORIGIN", "worker")
    with Library.open() as library:
        found = workspace_of(library).agents.scan()
    assert found.entries == [] and "origin" in found.warnings[0]
    monkeypatch.delenv("AMPLIFIER_SESSION_ORIGIN")
    assert len(suggest()) == 1


def test_has_transcripts(home):
    with Library.open() as library:
        assert not workspace_of(library).agents.has_transcripts()
        typed(home, "hi")
        assert workspace_of(library).agents.has_transcripts()


def test_the_judge_sees_masked_turns_and_cannot_invent_a_quote(home):
    typed(home, "short ones, if you would", f"use {TOKEN}")
    answer = [
        {"text": "Keep answers short.", "quote": "short ones"},
        {"text": "Use yarn.", "quote": "always use yarn"},
        {"text": "Use npm.", "quote": ""},
        "stray",
    ]
    fenced = f"Sure [ok]:\n```json\n{json.dumps(answer)}\n```"
    with_judge(
        home, f"open('seen', 'w').write(sys.stdin.read()); print(json.dumps({{'result': {fenced!r}}}))"
    )
    assert [(e.text, e.quote) for e in suggest()] == [("Keep answers short.", "short ones")]
    request = (home / "seen").read_text()
    assert json.loads(request)["turns"][0] == "short ones, if you would"
    assert TOKEN not in request
    typed(home, request)  # as the judge's own transcript would hold it
    with_judge(home, "sys.exit(1)")
    assert suggest() == []


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("sys.exit('not logged in')", r"exit code 1 \(not logged in\)"),
        ("print('I think not')", "JSON"),
        ("print('x' * 2_000_000, flush=True); time.sleep(60)", "more than 1 MB"),
    ],
)
def test_a_failing_judge_is_named_and_its_turns_are_read_again(home, code, cause):
    typed(home, RULE)
    config = with_judge(home, code)
    with pytest.raises(Refusal, match=cause):
        suggest()
    config.unlink()
    assert len(suggest()) == 1


def test_a_missing_judge_is_named(home):
    typed(home, RULE)
    write(home / ".config/memo-tui/config.toml", 'judge_command = "no-such-judge -p"')
    with pytest.raises(Refusal, match="could not start no-such-judge"):
        suggest()


@pytest.mark.skipif(os.name == "nt", reason="process groups")
def test_a_hanging_judge_is_ended_with_its_children(home, monkeypatch):
    monkeypatch.setattr(judge, "TIMEOUT_SECONDS", 1)
    typed(home, RULE)
    with_judge(home, "if not os.fork():\n    time.sleep(1.5); open('survived', 'w')\ntime.sleep(60)")
    with pytest.raises(Refusal, match="did not answer within 1 s"):
        suggest()
    time.sleep(1)
    assert not (home / "survived").exists()


def test_a_suggestion_has_its_project_and_the_day_it_was_said(home):
    said = {"type": "user", "timestamp": "2026-03-04T12:00:00", "message": {"content": "we use uv here"}}
    lines = (json.dumps(said | {"cwd": str(home / name)}) + "\n" for name in ("kelp", "reef"))
    write(home / ".claude/projects/-x/session.jsonl", "".join(lines))
    assert [(entry.text, entry.date) for entry in suggest()] == [
        ("In kelp, we use uv", "2026-03-04"),
        ("In reef, we use uv", "2026-03-04"),
    ]


@pytest.mark.parametrize(
    ("layout", "warns"), [("{0}\r{0}\r", True), ("[{0}]", True), ("[\n{0},\n1]\n", True), ("{0:.20}", False)]
)
def test_a_transcript_without_a_readable_line_is_named(home, layout, warns):
    line = json.dumps({"type": "user", "message": {"content": RULE}})
    write(home / ".claude/projects/-x/odd.jsonl", "").write_bytes(layout.format(line).encode())
    with Library.open() as library:
        assert ["odd.jsonl" in warning for warning in workspace_of(library).agents.scan().warnings] == [
            True
        ] * warns


@pytest.mark.parametrize(("word", "stored"), [("dependency", "m-007"), ("UTC", "m-016")])
def test_review_shows_what_a_suggestion_nearly_repeats(workspace, word, stored):
    (entry,) = [entry for entry in workspace.agents.suggest() if word in entry.text]
    assert ("similar", stored) in [(one.kind, one.entry.id) for one in workspace.health.related(entry)]
