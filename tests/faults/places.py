"""The places that actions are tried in: each source, and each of its files that is written in its own way."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from tests.stores.aios.conftest import Files
from tests.stores.aios.test_copies import COPIES
from tests.support import write

PINS = "tide-api/.aios/memo/file/pinned/default.md"
PINS_COPY, FACTS_COPY = (f"tide-api/.aios/{COPIES}/{name}" for name in ("pinned.md", "l2-events.jsonl"))


class Place(NamedTuple):
    source: str
    target: str | None = None  # by default its file, or else the source's first target
    file: str | None = None  # from the home; by default any of the source's
    lay_out: Callable[[Path], None] | None = None  # adds what the samples lack


def second_copies(home):
    """What `aios memo add` and `aios memo pin add` repeat under context-db/."""
    files = Files(home / "tide-api/.aios")
    live = files.live()
    facts = [event for event in files.events() if event["eventId"] in live]
    rows = [{"kind": "memo", **{key: fact[key] for key in ("ts", "seq", "text")}} for fact in facts]
    write(home / FACTS_COPY, "".join(json.dumps(row) + "\n" for row in rows))
    write(
        (home / FACTS_COPY).with_name("state.json"), json.dumps({"lastEventSeq": rows[-1]["seq"]}, indent=2)
    )
    write(home / PINS_COPY, (home / PINS).read_bytes())


def full_work_log(home):
    """So that a save moves the oldest entries to the archive."""
    write(home / ".katana/katana.toml", '[memory]\nmode = "manual"\nmax_entries = 4\n')


PLACES = {
    "katana": Place("katana", "work"),
    "amplifier": Place("amplifier", "amplifier"),
    "copilot": Place("copilot", "copilot"),
    "aios": Place("aios", "aios", "tide-api/.aios/memo/file/events.jsonl"),
    "mem-auto": Place("mem-auto", "candidate"),
    "instructions": Place("instructions", "agents"),
    "claude": Place("claude"),
    "openclaw": Place("openclaw"),
    "hermes": Place("hermes"),
    "codex-memory": Place("codex-memory"),
    "gemini-memory": Place("gemini-memory"),
    "vscode": Place("vscode"),
    "hermes_soul": Place("hermes", file=".hermes/SOUL.md"),
    "aios_user": Place("aios", file=".aios/USER.md"),
    "aios_copies": Place("aios", "aios", "tide-api/.aios/memo/file/events.jsonl", second_copies),
    "aios_pins": Place("aios", "aios", PINS, second_copies),
    "katana_archive": Place("katana", "work", lay_out=full_work_log),
}
