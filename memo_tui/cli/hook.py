"""This module reads the input of `memo ingest`.

It runs after every reply of an agent, and most declare nothing, so it decides that before other imports.
"""

import json
import os
import sys
import time

MAX_INPUT_BYTES = 32 * 1024 * 1024
_TRANSCRIPT_TAIL_BYTES = 4 * 1024 * 1024
_TRANSCRIPT_WAIT_SECONDS = 1.0
_HOOK_KEYS = {"cwd", "hook_event_name", "last_assistant_message", "prompt_response", "transcriptPath"}


class Reply:
    def __init__(
        self, text: str | None, *, from_hook: bool = False, agent: str | None = None, cwd: str | None = None
    ) -> None:
        self.text = text  # None: over the limit
        self.from_hook = from_hook
        self.agent = agent
        self.cwd = cwd


_read: list[Reply] = []


def exits_early(arguments: list[str]) -> bool:
    """Answer `memo ingest` at once if the reply cannot hold a declaration, and tell whether it did."""
    if arguments not in (["ingest"], ["ingest", "--json"]) or sys.stdin is None or sys.stdin.isatty():
        return False
    reply = take_reply()
    text = reply.text
    if text is None or (text.rstrip().endswith("-->") and "memory" in text.lower()):
        _read.append(reply)
        return False
    report_nothing(reply, as_json="--json" in arguments)
    return True


def report_nothing(reply: Reply, *, as_json: bool) -> None:
    if as_json:
        print("[]")
    elif not reply.from_hook:
        print("The reply ends in no <!--memory: …--> that asks for anything", file=sys.stderr)


def take_reply() -> Reply:
    return _read.pop() if _read else _parse(_read_input())


def _read_input() -> bytes:
    """Read stdin to its end, or to the end of a hook's JSON, since an agent may leave the pipe open."""
    data = bytearray()
    tries = 20
    try:
        while sys.stdin is not None and (chunk := os.read(sys.stdin.fileno(), 1 << 20)):
            data += chunk
            if len(data) > MAX_INPUT_BYTES:
                break
            if tries and chunk.rstrip().endswith(b"}"):
                tries -= 1
                if _HOOK_KEYS & _object(_decoded(bytes(data))).keys():
                    break
    except OSError:
        pass
    return bytes(data)


def _parse(data: bytes) -> Reply:
    text = _decoded(data)
    looks_like_json = text.lstrip().startswith("{")
    if len(data) > MAX_INPUT_BYTES:
        return Reply("", from_hook=True) if looks_like_json else Reply(None)
    if not (hook := _object(text)):
        return Reply(text, from_hook=looks_like_json)
    if "prompt_response" in hook:
        agent, reply = "gemini", hook["prompt_response"]
    elif "last_assistant_message" not in hook and isinstance(path := hook.get("transcriptPath"), str):
        agent, reply = "copilot", _copilot_reply(path)
    else:
        agent, reply = "codex" if "turn_id" in hook else "claude", hook.get("last_assistant_message")
    if hook.get("hook_event_name") in ("SubagentStop", "subagentStop") or not isinstance(reply, str):
        reply = ""  # a sub-agent may not write
    cwd = hook.get("cwd")
    return Reply(reply, from_hook=True, agent=agent, cwd=cwd if isinstance(cwd, str) else None)


def _copilot_reply(path: str) -> object:
    """Wait for the reply in Copilot's transcript, which lags behind the hook that names it."""
    deadline = time.monotonic() + _TRANSCRIPT_WAIT_SECONDS
    while (reply := _final_reply(path)) is None and time.monotonic() < deadline:
        time.sleep(0.05)
    return reply


def _final_reply(path: str) -> object:
    if not os.path.isfile(path):
        return None
    try:
        with open(path, "rb") as file:
            file.seek(max(0, os.fstat(file.fileno()).st_size - _TRANSCRIPT_TAIL_BYTES))
            lines = file.read(_TRANSCRIPT_TAIL_BYTES).split(b"\n")
    except OSError:
        return None
    for line in reversed(lines):
        event = _object(_decoded(line)) if b".message" in line else {}
        if event.get("type") == "user.message":
            return None
        if event.get("type") == "assistant.message" and isinstance(data := event.get("data"), dict):
            return None if data.get("toolRequests") else data.get("content")
    return None


def _decoded(data: bytes) -> str:
    return data.decode("utf-8-sig", "replace")


def _object(text: str) -> dict[str, object]:
    try:
        value = json.loads(text)
    except (ValueError, RecursionError):
        return {}
    return value if isinstance(value, dict) else {}
