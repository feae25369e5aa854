"""What the writer is about to do, on disk before it starts, so that a crash can be completed."""

import base64
from typing import Any, NamedTuple

from memo_tui.model import Commit, Write
from memo_tui.storage.journal import Record, hunks_from, record_from, to_json
from memo_tui.storage.state import read_state, remove_state, write_state

_NAME = "intent"


class Intent(NamedTuple):
    record: Record
    steps: tuple[Write | Commit, ...]
    heads: dict[str, str | None]  # of each repository, before the change
    started: float


def save(data_dir: str, intent: Intent) -> None:
    steps = [
        step
        if isinstance(step, Commit)
        else step._replace(before=_text(step.before), after=_text(step.after))
        for step in intent.steps
    ]
    write_state(data_dir, _NAME, to_json(intent._replace(steps=tuple(steps))))


def load(data_dir: str) -> Intent | None:
    data = read_state(data_dir, _NAME)
    try:
        steps = tuple(map(_step, data["steps"]))
        return Intent(record_from(data["record"]), steps, data["heads"], data["started"])
    except (TypeError, KeyError, ValueError):
        return None


def clear(data_dir: str) -> None:
    remove_state(data_dir, _NAME)


def _text(content: bytes | None) -> Any:
    return None if content is None else base64.b64encode(content).decode()


def _step(data: dict[str, Any]) -> Write | Commit:
    if "repository" in data:
        return Commit(data["repository"], data["message"], tuple(data["paths"]))
    before, after = (
        None if data[key] is None else base64.b64decode(data[key]) for key in ("before", "after")
    )
    return Write(data["path"], before, after, hunks_from(data["hunks"]), data.get("mode"))
