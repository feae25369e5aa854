import io
import json

import pytest

from memo_tui.agents import transcripts
from memo_tui.agents.transcripts import read_turns


def line(record):
    return json.dumps(record).encode() + b"\n"


def said(content, **more):
    return line({"type": "user", "message": {"content": content}, **more})


def read(data, agent="claude", offset=0):
    items = list(read_turns(io.BytesIO(data), agent, offset))
    return [turn.text for turn, _ in items if turn], items[-1][1]


@pytest.mark.parametrize(
    "data",
    [
        said("x", isSidechain=True),
        said("x", isMeta=True),
        said("x", origin={"kind": "channel"}),
        said([{"type": "tool_result", "content": "x"}, {"type": "text", "text": "x"}]),
        said("<system-reminder>x</system-reminder>"),
        said("<local-command-stdout>cut off"),
        said({"odd": 1}),
        line({"type": "attachment", "attachment": {"type": "queued_command", "prompt": "x", "isMeta": True}}),
        line(["user"]),
        b'"user" \xff\xfe not json\n',
        b'["user",' + b"[" * 100_000 + b"\n",
    ],
    ids=range(11),
)
def test_what_the_person_did_not_type_is_passed_over(data):
    assert read(data + said("mine")) == (["mine"], len(data + said("mine")))


def test_keeps_typed_words_around_injected_ones():
    data = said("Never use <br> here\n<system-reminder>\nx\n</system-reminder>")
    assert read(b"\xef\xbb\xbf" + data.replace(b"\n", b"\r\n"))[0] == ["Never use <br> here"]


def test_resumes_at_a_half_written_line():
    first, second = said("one"), said("two")
    assert read(first + second[:20]) == (["one"], len(first))
    assert read(first + second, offset=len(first)) == (["two"], len(first + second))


def test_skips_a_line_over_the_limit(monkeypatch):
    monkeypatch.setattr(transcripts, "MAX_LINE_BYTES", 100)
    assert read(said("x" * 1000) + said("short"))[0] == ["short"]


def test_codex_drops_editor_context_and_sub_agents():
    message = "# Context\nAlways x\n## My request for Codex:\nmine"
    turn = line({"type": "event_msg", "payload": {"type": "user_message", "message": message}})
    assert read(line({"type": "session_meta", "payload": {"source": "cli"}}) + turn, "codex")[0] == ["mine"]
    assert (
        read(line({"type": "session_meta", "payload": {"source": {"subagent": "review"}}}) + turn, "codex")[0]
        == []
    )


@pytest.mark.parametrize(
    "mark", [{"entrypoint": "sdk-cli"}, {"entrypoint": "sdk-py"}, {"promptSource": "sdk"}]
)
def test_a_scripts_prompt_to_claude_is_not_the_persons(mark):
    assert read(said("Always answer in JSON only.", **mark) + said("mine", entrypoint="cli"))[0] == ["mine"]


@pytest.mark.parametrize(
    ("session", "expected"),
    [
        ({"source": "exec"}, []),
        ({"source": "mcp"}, []),
        ({"originator": "codex_exec"}, []),
        ({"source": "cli"}, ["x"]),
    ],
)
def test_a_scripts_prompt_to_codex_is_not_the_persons(session, expected):
    turn = line({"type": "event_msg", "payload": {"type": "user_message", "message": "x"}})
    assert read(line({"type": "session_meta", "payload": session}) + turn, "codex")[0] == expected
