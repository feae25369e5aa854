"""This module takes and respects the lock that Gemini holds while it looks for new memories."""

import json
import os
import uuid
from datetime import UTC, datetime, timedelta

from memo_tui.loading.places import small_text
from memo_tui.model import Lock

FILE_NAME = ".extraction.lock"
_STALE = timedelta(minutes=35)


def ours(path: str) -> Lock:
    holder = {"pid": os.getpid(), "startedAt": datetime.now(UTC).isoformat(), "id": str(uuid.uuid4())}
    return Lock(path, created=True, content=json.dumps(holder))


def is_held_by_another(path: str) -> bool:
    """Judge as Gemini does: a lock that is damaged, old or without its process holds nobody back."""
    try:
        holder = json.loads(small_text(path))
        if datetime.now(UTC) - datetime.fromisoformat(holder["startedAt"]) > _STALE or holder["pid"] <= 0:
            return False
        if os.name != "nt":  # there, this would end the process
            os.kill(holder["pid"], 0)
    except (ValueError, LookupError, TypeError, OverflowError, RecursionError, OSError):
        return False
    return bool(holder["pid"] != os.getpid())
