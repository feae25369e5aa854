import json
import subprocess
import sys
import threading
import time

import pytest

from memo_tui.cli import agents, hook, main
from memo_tui.model import agent
from tests.support import MEMO, memo, memo_json, snapshot, write

FACT = "Zeppelins moor at dock=3, never 4"
REPLY = f"Done.\n<!--memory: verified=yes, useful=m-004,3f9a1c20, conclusion={FACT} -->\n"


def proposals(library):
    return [entry for entry in library.waiting() if entry.text == FACT]


def test_a_reply_makes_a_candidate_and_cites_once(home, library, workspace):
    receipts = memo_json("ingest", stdin=REPLY)
    assert [(receipt["action"], receipt["ok"]) for receipt in receipts] == [
        ("remember", True),
        ("cite", True),
        ("cite", True),
    ]
    assert [entry.source for entry in proposals(library)] == ["aios"]
    once = snapshot(home)
    assert workspace.agents.ingest(REPLY)[0].status == "unchanged"
    assert snapshot(home) == once


def test_unverified_only_cites_and_an_unknown_id_stops_nothing(library, workspace):
    reply = REPLY.replace("yes", "no").replace("m-004", "nope,m-004")
    assert [receipt.ok for receipt in workspace.agents.ingest(reply)] == [True, True, False]
    assert not proposals(library)


@pytest.mark.parametrize(
    ("name", "fields"),
    [
        ("claude", {"last_assistant_message": REPLY}),
        ("codex", {"last_assistant_message": REPLY, "turn_id": "1"}),
        ("gemini", {"prompt_response": REPLY}),
    ],
)
def test_a_hook_is_silent_and_takes_the_project_from_its_json(home, project, library, name, fields):
    done = memo("ingest", stdin=json.dumps({"cwd": str(project), **fields}), cwd=home)
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")
    assert [entry.source for entry in proposals(library)] == ["aios"]
    assert library.history()[-1].actor == agent(name)


def test_without_aios_the_conclusion_waits_even_in_auto_mode(home, library):
    write(home / ".katana/katana.toml", '[memory]\nmode = "auto"\n')
    write(home / "other/.git/HEAD", "ref: refs/heads/main\n")
    memo("ingest", stdin=json.dumps({"cwd": str(home / "other"), "last_assistant_message": REPLY}))
    assert [entry.source for entry in proposals(library)] == ["pending"]
    assert not (home / "other/.aios").exists()


def test_copilots_transcript_is_awaited(home, monkeypatch):
    def lines(*events):
        return "".join(json.dumps({"type": f"{kind}.message", "data": data}) + "\n" for kind, data in events)

    earlier = lines(("assistant", {"content": "old"}), ("user", {}), ("assistant", {"toolRequests": [1]}))
    path = write(home / "events.jsonl", earlier)
    threading.Timer(0.1, write, (path, earlier + lines(("assistant", {"content": REPLY})))).start()
    with write(home / "stdin", json.dumps({"cwd": "/x", "transcriptPath": str(path)})).open() as stdin:
        monkeypatch.setattr(sys, "stdin", stdin)
        reply = hook.take_reply()
    assert (reply.text, reply.agent, reply.cwd) == (REPLY, "copilot", "/x")


@pytest.mark.parametrize(
    "data",
    [
        b'{"cwd": 1, "last_assistant_message": null}',
        b'{"cwd": "/x", "transcriptPath": "/no/such\\u0000file"}',
        b'{"last_assistant_message": "cut o',
        b'{"a":' + b"[" * 100_000,
        b'{"a":"' + b"x" * hook.MAX_INPUT_BYTES,
        json.dumps({"cwd": "\0", "last_assistant_message": REPLY.replace(FACT, "\ud800")}).encode(),
        json.dumps({"cwd": "/no/such/folder", "last_assistant_message": REPLY}).encode(),
    ],
    ids=range(7),
)
def test_no_input_fails_a_hook(data):
    done = subprocess.run([*MEMO, "ingest"], input=data, capture_output=True)
    assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")


def test_a_hook_does_not_wait_for_an_open_pipe():
    with subprocess.Popen([*MEMO, "ingest"], stdin=subprocess.PIPE) as process:
        process.stdin.write(b'{"cwd": "/x", "last_assistant_message": "hi"}\n')
        process.stdin.flush()
        assert process.wait(30) == 0


def test_a_hook_gives_up_on_a_busy_store_and_can_be_repeated(home, project, library, workspace, monkeypatch):
    lock = write(project / ".aios/memo/.locks/canonical-events.lock", "{}\n")
    monkeypatch.setattr(agents, "HOOK_SECONDS", 1)
    with write(home / "stdin", json.dumps({"cwd": str(project), "prompt_response": REPLY})).open() as stdin:
        monkeypatch.setattr(sys, "stdin", stdin)
        start = time.monotonic()
        assert main(["ingest"]) == 0
    assert time.monotonic() - start < 9
    lock.unlink()
    workspace.agents.ingest(REPLY)
    assert len(proposals(library)) == 1


def test_a_reply_without_a_declaration_loads_no_library():
    done = subprocess.run(
        [sys.executable, "-X", "importtime", *MEMO[1:], "ingest", "--json"],
        input="No block here",
        capture_output=True,
        text=True,
    )
    assert (done.returncode, done.stdout) == (0, "[]\n")
    assert "memo_tui.cli" in done.stderr and "memo_tui.workspace" not in done.stderr
