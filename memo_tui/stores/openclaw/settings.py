"""Read openclaw.json, a JSON5 file that says where the workspaces are and how much of a file is loaded."""

from contextlib import suppress
from functools import lru_cache
from typing import Any

from memo_tui.config import Environment
from memo_tui.files.disk import Disk
from memo_tui.loading.openclaw_workspaces import settings_path
from memo_tui.model import Refusal

MAX_JSON5_CHARACTERS = 64 * 1024  # its parser is written in Python, and slow


def agents_or_none(environment: Environment) -> object:
    try:
        return read_agents(environment)
    except Refusal:  # the source's `check` reports it
        return None


def read_agents(environment: Environment) -> dict[str, Any]:
    text = Disk().text(settings_path(environment))
    if not any(key in text for key in ("workspace", "bootstrap", "entries", "list")) or "agents" not in text:
        return {}
    try:
        return _table(_table(_parsed(text)).get("agents"))
    except ValueError as error:
        raise Refusal(f"invalid JSON5: {str(error).replace('<string>:', 'line ')}") from None
    except RecursionError:
        raise Refusal("invalid JSON5: it is nested too deeply") from None


@lru_cache(maxsize=1)
def _parsed(text: str) -> object:
    import json

    with suppress(ValueError):  # OpenClaw itself writes plain JSON, which is far quicker to read
        return json.loads(text)
    if len(text) > MAX_JSON5_CHARACTERS:
        raise Refusal(
            f"its JSON5 is over the limit of {MAX_JSON5_CHARACTERS // 1024} KB; save it as plain JSON"
        )
    import json5

    return json5.loads(text)


def _table(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}
