"""Read the two untracked logs, which say which memories were cited and who ran each session."""

import json
import os
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any, NamedTuple

from memo_tui import clock
from memo_tui.files.disk import Disk
from memo_tui.files.encoding import split_lines
from memo_tui.model import Refusal
from memo_tui.stores.amplifier import SESSIONS, USAGE


class Citation(NamedTuple):
    id: str
    time: datetime


def citations(root: str, disk: Disk) -> Iterator[Citation]:
    for row in _rows(os.path.join(root, USAGE), disk, containing="cited"):
        try:
            time = datetime.fromisoformat(row["ts"])
            if row["event"] == "cited":
                yield Citation(str(row["target"]), time if time.tzinfo else time.replace(tzinfo=UTC))
        except (KeyError, TypeError, ValueError):
            continue


def citation_line(memory_id: str, session: str) -> str:
    row = {"ts": clock.utc_now().isoformat(), "event": "cited", "target": memory_id, "session_id": session}
    return json.dumps(row)


def origin_of(session: str, root: str, disk: Disk) -> str:
    """Return who ran a session, given its id's start. An unlisted one is human, as for the daily job."""
    rows = _rows(os.path.join(root, SESSIONS), disk, containing=session)
    origins = [str(row.get("origin")) for row in rows if str(row.get("session_id")).startswith(session)]
    return "human" if "human" in origins or not origins else origins[0]


def _rows(path: str, disk: Disk, containing: str) -> Iterator[dict[str, Any]]:
    try:
        text = disk.text(path)
    except Refusal:
        return  # memories read without their statistics
    for line in split_lines(text):
        try:
            if containing in line and isinstance(row := json.loads(line), dict):
                yield row
        except (ValueError, RecursionError):
            continue
