"""`memo tidy` sends what it says to whom it says, and queues what comes back."""

import json
import random
import signal
import subprocess
import time

import pytest

from memo_tui.agents import tidy
from memo_tui.agents.judge import objects_in
from memo_tui.agents.tidy.batches import batches_of
from memo_tui.model import PERSON, Entry, Judge, Refusal
from memo_tui.workspace import Workspace
from tests.agents.judges import ScriptedJudge
from tests.support import MEMO, memo, memo_json, snapshot, write

TOKEN = "ghp_" + "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"
PNPM = "print(json.dumps(change('npm', 'pnpm', 'The lock file says so')))"
ONE = {"id": "a", "old": "x [1]", "new": "", "reason": "r"}
J = json.dumps(ONE)


@pytest.fixture
def rules(home):
    return write(home / ".claude/CLAUDE.md", "- Install with npm\n- Mail ops@example.org on Fridays\n")


def words(seed, count):
    letters = random.Random(seed)
    return " ".join("".join(letters.choices("bcdfghklmnprtvz", k=7)) for _ in range(count))


@pytest.fixture
def large(home):
    """Memories for several requests."""
    return write(home / ".claude/CLAUDE.md", "".join(f"- Note {n}: {words(n, 100)}\n" for n in range(200)))


def test_it_says_what_goes_where_and_sends_nothing_unasked(rules, tmp_path):
    judge = ScriptedJudge(tmp_path, PNPM)
    for arguments, code in ((["--dry-run"], 0), (["--dry-run", "--yes"], 0), ([], 1)):
        done = memo("tidy", *arguments)
        assert done.returncode == code and "2 memories from 1 file" in done.stdout
        assert "~/.claude/CLAUDE.md" in done.stdout and "your judge_command" in done.stdout
    [planned] = memo_json("tidy", "--dry-run")["requests"]
    assert judge.requests == []
    memo("tidy", "--yes")
    assert judge.requests == [planned] and list(planned) == ["task", "instructions", "memories"]
    assert planned["task"] == "memo-tui-tidy-request"
    assert "@" not in judge.sent and "ops@example.org" in planned["memories"][1]["text"]


def test_proposals_wait_and_a_declined_one_does_not_come_back(rules, tmp_path, home):
    ScriptedJudge(tmp_path, PNPM)
    before = snapshot(home)
    done = memo("tidy", "--yes")
    assert "[-npm-]{+pnpm+}" in done.stdout and "1 change to review" in done.stdout
    assert "request 1 of 1" in done.stderr and snapshot(home) == before
    [item] = memo_json("review")
    assert memo_json("tidy", "--yes") == []
    memo("review", "decline", item["id"])
    assert "1 waiting or declined already" in memo("tidy", "--yes").stdout
    assert memo_json("review") == []


def test_undo_takes_back_the_persons_own_step_and_not_what_arrived_since(rules, tmp_path):
    ScriptedJudge(tmp_path, PNPM)
    memo("forget", memo_json("list")[1]["id"])
    memo("tidy", "--yes")
    memo("undo")
    assert "Fridays" in rules.read_text() and len(memo_json("review")) == 1


def test_no_secret_and_no_private_entry_is_sent(project, home, tmp_path):
    with open(home / ".claude/CLAUDE.md", "a") as file:
        file.write(f"\n- The quokka token is {TOKEN}\n\n## Passwords\n\n- staging: hunter2-Zeppelin9\n")
    judge = ScriptedJudge(tmp_path, "print('[]')")
    private = [entry for entry in memo_json("list") if entry["owner"]]
    done = memo("tidy", "--yes")
    assert done.returncode == 0 and "with a secret" in done.stdout and "private to one agent" in done.stdout
    assert private and len(judge.requests[0]["memories"]) > 20
    for kept_back in (TOKEN, "quokka", "Zeppelin9", *(entry["id"] for entry in private)):
        assert kept_back not in judge.sent


def test_an_answer_that_is_not_exact_is_dropped_and_the_rest_is_kept(rules, tmp_path):
    faults = [{"old": "NPM"}, {"old": "l"}, {"id": "m-999"}, {"id": [1]}, {"new": None}, {"new": TOKEN}]
    body = f"[good] = change('npm', 'pnpm')\nprint(json.dumps([*(good | f for f in {faults!r}), 7, good]))"
    ScriptedJudge(tmp_path, body)
    done = memo("tidy", "--yes")
    assert done.returncode == 0 and "1 change to review; 6 answers dropped" in done.stdout
    assert TOKEN not in done.stdout + done.stderr
    assert [item["text"] for item in memo_json("review")] == ["Install with pnpm"]


@pytest.mark.parametrize(
    "answer",
    [
        f"[{J}]",
        f"I found [1] thing {{really}}:\n```json\n[\n  {J}\n]\n```\nAsk me for more.",
        f'- [ ] checked, else I would say []. Of the form {{"id": …}}:\n[{J}]',
        f"[{J},]",
        f'[{J}, {{"id": "b", "old": "cut sho',
        J,
        f'{{"changes": [{J}]}}',
        json.dumps({"type": "result", "permission_denials": [], "result": f"```\n[{J}]\n```"}),
        json.dumps([{"type": "system", "tools": []}, {"type": "result", "result": f"[{J}]"}]),
        json.dumps({"response": f"[{J}]", "stats": {}}),
    ],
)
def test_answers_as_models_give_them(answer):
    assert objects_in(answer, "old", Judge("codex", "Codex", ())) == [ONE]


@pytest.mark.parametrize(
    "answer", ["", "I cannot help.", '{"result": "No.", "errors": []}', '{"a":' * 50_000]
)
def test_what_is_no_answer(answer):
    with pytest.raises(Refusal, match="Codex did not answer with a JSON array"):
        objects_in(answer, "old", Judge("codex", "Codex", ()))


def test_related_passages_share_a_request_and_nothing_is_left_out():
    texts = [words(n, 12) for n in range(600)]
    pairs = [(n, 599 - 7 * n) for n in range(40)]
    for one, other in pairs:
        subject = words(-one - 1, 3)
        texts[one] += f"\n\nThe {subject} is on"
        texts[other] += f"\n\nThe {subject} is off"
    texts[300] = "\n\n".join(words(n, 12) for n in range(1000, 1300))
    entries = [Entry(f"e{n}", "x", "rule", "stored", text, f"/f{n // 50}.md") for n, text in enumerate(texts)]
    batches = batches_of(entries, 10_000)
    place = {entry.id: at for at, batch in enumerate(batches) for entry in batch.entries}
    assert [pair for pair in pairs if place[f"e{pair[0]}"] != place[f"e{pair[1]}"]] == []
    assert max(len(json.dumps(batch.memories)) for batch in batches) < 11_000 and len(batches) < 20
    sent = [word for batch in batches for memory in batch.memories for word in memory["text"].split()]
    assert sorted(sent) == sorted(" ".join(texts).split())
    assert all("file" in batch.memories[0] for batch in batches)


@pytest.mark.parametrize(
    ("fault", "calls"), [("sys.exit('overloaded')", 2), ("print('Sorry.'); sys.exit()", 4)]
)
def test_after_a_failure_only_the_rest_is_sent(rules, tmp_path, monkeypatch, fault, calls):
    write(rules, "".join(f"- Note {n}: {words(n, 25)}\n" for n in range(12)))
    monkeypatch.setattr(tidy, "REQUEST_CHARACTERS", 1000)
    judge = ScriptedJudge(tmp_path, f"if calls == 2: {fault}\nprint(json.dumps(change('Note', 'Fact')))")
    with Workspace.open(actor=PERSON) as workspace:
        service = workspace.tidy
        first = service.run(whole := service.plan(), *service.judges())
        assert first.refusal and first.entries and "left for the next run" in first.summary
        assert (len(whole.batches), len(judge.requests)) == (4, calls)
        assert service.run(service.plan(), *service.judges()).refusal is None
        assert len(judge.requests) == 5 and len(workspace.catalog.waiting()) == 12
        assert service.plan().batches == whole.batches


def test_ctrl_c_ends_the_judge_and_keeps_what_was_answered(large, tmp_path):
    body = "if calls == 2: time.sleep(100)\nprint(json.dumps(change('Note', 'Fact')[:1]))"
    judge = ScriptedJudge(tmp_path, body)
    with subprocess.Popen([*MEMO, "tidy", "--yes"], stdout=subprocess.PIPE, text=True) as process:
        while judge.sent.count("\n") < 2 and process.poll() is None:
            time.sleep(0.05)
        process.send_signal(signal.SIGINT)
        assert "1 change to review" in process.communicate(timeout=60)[0] and process.returncode == 130
    assert "An earlier run got 1 of" in memo("tidy", "--yes").stdout
    first, second, *later = judge.requests
    assert first not in later and later[0] == second


def test_without_a_judge_command_only_a_named_agent_is_asked(rules, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    assert "judge_command" in memo("tidy", "--yes").stderr
    for name in ("claude", "gemini"):
        write(tmp_path / "bin" / name, f'#!/bin/sh\necho {name} "$@" >> {tmp_path}/asked\necho []\n').chmod(
            0o755
        )
        done = memo("tidy", "--yes")
        assert done.returncode == 1 and "Claude Code" in done.stdout and "--agent claude" in done.stderr
    assert "no `codex`" in memo("tidy", "--yes", "--agent", "codex").stderr
    assert not (tmp_path / "asked").exists()
    assert memo("tidy", "--yes", "--agent", "claude").returncode == 0
    assert (tmp_path / "asked").read_text().startswith("claude -p --tools  ")
