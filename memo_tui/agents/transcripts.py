"""This module streams what the person typed out of Claude Code's and Codex's transcripts."""

import codecs
import json
import os
import re
from collections.abc import Iterator
from datetime import datetime
from typing import Any, BinaryIO, NamedTuple

from memo_tui.config import Environment
from memo_tui.files.folders import files_in, folders_below, folders_in
from memo_tui.stores import disabled_sources

# Longer lines are tool output or pictures. They are skipped without ever being held whole.
MAX_LINE_BYTES = 8 * 1024 * 1024
_REPORT_EVERY_BYTES = 4 * 1024 * 1024
_LINES_TRIED = 20
_CODEX_REQUEST = "## My request for Codex:"
_OPENING_TAG = re.compile(r"<([A-Za-z][\w-]{0,60})(?: [^<>\n]{0,200})?>")
_NOT_TYPED = ("isMeta", "isSidechain", "isCompactSummary")
_SENT_THROUGH = ("entrypoint", "promptSource", "turnOrigin")
_PROGRAMS = ("sdk", "mcp", "claude-code-github-action")


class Transcript(NamedTuple):
    agent: str
    path: str


class Turn(NamedTuple):
    text: str
    agent: str
    folder: str | None = None
    day: str | None = None


def find_transcripts(environment: Environment) -> Iterator[Transcript]:
    projects = os.path.join(agent_folder(environment, "claude"), "projects")
    for project in () if "claude" in disabled_sources(environment) else folders_in(projects):
        yield from (Transcript("claude", path) for path in files_in(project, ".jsonl"))
    for day in folders_below(os.path.join(agent_folder(environment, "codex"), "sessions"), depth=3):
        yield from (Transcript("codex", path) for path in files_in(day, ".jsonl"))


def agent_folder(environment: Environment, agent: str) -> str:
    if agent == "gemini":
        return os.path.join(environment.folder_from("GEMINI_CLI_HOME") or environment.home, ".gemini")
    variable = {"claude": "CLAUDE_CONFIG_DIR", "codex": "CODEX_HOME", "copilot": "COPILOT_HOME"}[agent]
    return environment.folder_from(variable) or os.path.join(environment.home, "." + agent)


def is_unreadable(file: BinaryIO) -> bool:
    """Tell whether none of the first lines is a record. One line that is still being written is fine."""
    file.seek(0)
    faulty = False
    for _ in range(_LINES_TRIED):
        line = file.readline(MAX_LINE_BYTES).removeprefix(codecs.BOM_UTF8).lstrip()
        is_open = line.startswith(b"{") and not line.endswith(b"\n") and b"\r" not in line
        if is_open or _record(line).get("type"):
            return False
        faulty = faulty or bool(line)
    return faulty


def read_turns(file: BinaryIO, agent: str, offset: int) -> Iterator[tuple[Turn | None, int]]:
    """Yield each typed turn with the offset to resume at, and now and then just the offset."""
    file.seek(0)
    session = _mapping(_record(file.readline(MAX_LINE_BYTES)).get("payload")) if agent == "codex" else {}
    if _is_run_by_a_program(session):
        yield None, file.seek(0, os.SEEK_END)
        return
    reported = position = file.seek(offset)
    overlong = False
    while line := file.readline(MAX_LINE_BYTES):
        position += len(line)
        if not line.endswith(b"\n"):
            overlong = overlong or len(line) == MAX_LINE_BYTES
            if overlong:
                yield None, offset
                continue
            if not _record(line):
                break  # still being written
        offset = position
        turn = None if overlong else _claude_turn(line) if agent == "claude" else _codex_turn(line, session)
        overlong = False
        if turn or offset - reported > _REPORT_EVERY_BYTES:
            reported = offset
            yield turn, offset
    yield None, offset


def _is_run_by_a_program(session: dict[str, Any]) -> bool:
    """Tell whether the "user" of a Codex session is a script or another agent."""
    return (
        session.get("source") in ("exec", "mcp")
        or "subagent" in _mapping(session.get("source"))
        or str(session.get("originator")).startswith(("codex_exec", "codex_sdk"))
        or session.get("thread_source") not in (None, "user")
    )


def _claude_turn(line: bytes) -> Turn | None:
    # Most bytes are tool results and replies, which are not worth parsing.
    if b'"tool_result"' in line or not (b'"user"' in line or b'"queued_command"' in line):
        return None
    record = _record(line)
    attachment = _mapping(record.get("attachment"))
    if not (_is_typed(record) and _is_typed(attachment)):
        return None
    if record.get("type") == "user":
        return _turn(_texts(_mapping(record.get("message")).get("content")), "claude", record)
    if attachment.get("type") == "queued_command" and attachment.get("commandMode") in (None, "prompt"):
        return _turn(_texts(attachment.get("prompt")), "claude", record)
    return None


def _is_typed(record: dict[str, Any]) -> bool:
    origin = _mapping(record.get("origin")).get("kind", "human")
    by_script = any(str(record.get(key)).startswith(_PROGRAMS) for key in _SENT_THROUGH)
    return origin == "human" and not by_script and not any(record.get(key) for key in _NOT_TYPED)


def _codex_turn(line: bytes, session: dict[str, Any]) -> Turn | None:
    if b'"UserMessage"' not in line and b'"user_message"' not in line:
        return None
    record = _record(line)
    payload = _mapping(record.get("payload")) if record.get("type") == "event_msg" else {}
    item = _mapping(payload.get("item"))
    if payload.get("type") == "user_message":
        texts = _texts(payload.get("message"))
    elif (payload.get("type"), item.get("type")) == ("item_completed", "UserMessage"):
        texts = _texts(item.get("content"))
    else:
        return None
    return _turn(
        ["\n".join(texts).rpartition(_CODEX_REQUEST)[2]],
        "codex",
        {**session, "timestamp": record.get("timestamp")},
    )


def _turn(texts: list[str], agent: str, place: dict[str, Any]) -> Turn | None:
    text = "\n".join(map(_without_tagged, texts)).replace("\0", "").strip().encode(errors="replace").decode()
    folder = place.get("cwd")
    day = _local_day(place.get("timestamp"))
    return Turn(text, agent, folder if isinstance(folder, str) else None, day) if text else None


def _local_day(timestamp: object) -> str | None:
    try:
        return datetime.fromisoformat(str(timestamp)).astimezone().date().isoformat()
    except (ValueError, OverflowError, OSError):
        return None


def _without_tagged(text: str) -> str:
    """Remove what tools inject in tags. A tag that merely stands in a sentence is the person's."""
    kept = []
    unclosed: set[str] = set()
    start = at = 0
    while tag := _OPENING_TAG.search(text, at):
        at = tag.end()
        if tag[1] in unclosed:
            continue
        if (closing := text.find(f"</{tag[1]}>", at)) >= 0:
            kept.append(text[start : tag.start()])
            start = at = closing + len(tag[1]) + 3
            continue
        unclosed.add(tag[1])
        injected = not tag[1].isalnum() and text[tag.start() - 1 : tag.start()] in ("", "\n")
        if injected or len(unclosed) > 20:
            return "".join(kept) + text[start : tag.start()]
    return "".join(kept) + text[start:]


def _texts(content: object) -> list[str]:
    if isinstance(content, str):
        return [content]
    blocks = map(_mapping, content if isinstance(content, list) else ())
    return [b["text"] for b in blocks if b.get("type") == "text" and isinstance(b.get("text"), str)]


def _record(line: bytes) -> dict[str, Any]:
    try:
        return _mapping(json.loads(line.decode("utf-8-sig", "replace")))
    except (ValueError, RecursionError):
        return {}


def _mapping(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}
