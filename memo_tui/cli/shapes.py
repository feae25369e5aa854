"""This module shapes the JSON of the commands. Keys may be added here; none is ever renamed or removed."""

from collections.abc import Mapping
from typing import Any

from memo_tui import model
from memo_tui.cli.hints import worded
from memo_tui.files.encoding import readable
from memo_tui.model import Entry, Hinted, Receipt
from memo_tui.text.display import inert_json

# The keys are spelt out, so that a new field of the model does not become a promise by accident.
KEYS: dict[type, str] = {
    Entry: "id source kind status text path line section project date end_line summary context quote before "
    "target actions readers flags details aliases related owner warning reason matched_line loose matched_at "
    "loads applies_to "
    "origin effect risk change diff",
    Receipt: "ok action message id status target text path section project date readers warnings diffs "
    "doubtful dry_run event code reason",
    model.Diff: "path lines",
    model.Event: "id time actor action message ids text quote diffs undone undoable unseen by_us",
    model.Finding: "id kind ids message entries path line fixes sides",
    model.Side: "text marks",
    model.Fix: "action label ids text",
    model.Overview: "waiting stored written forgotten cited unseen warnings elsewhere",
    model.Problem: "path line message remedy chore",
    model.StoreReport: "source path label stored waiting files readers project problems unread",
    model.SyncStatus: "message remote branch branch_exists local_only remote_only modified lines diffs "
    "warnings",
}
_QUOTING = ("text", "section", "quote", "lines")


def dumps(value: object) -> str:
    import json

    text = inert_json(json.dumps(shaped(value), ensure_ascii=False, default=str))
    return text if _stdout_is_utf8() else json.dumps(json.loads(text))


def shaped(value: Any) -> Any:
    if isinstance(value, Hinted):
        return worded(value)
    if isinstance(value, Receipt) and value.dry_run:
        value = value._replace(status="planned", message=f"Dry run, nothing written: {worded(value.message)}")
    if isinstance(value, tuple) and hasattr(value, "_fields"):
        fields = {key: shaped(getattr(value, key)) for key in KEYS[type(value)].split()}
        if isinstance(value, Receipt | model.Event | model.Diff):  # they quote files as those are
            fields |= {key: _readable(fields[key]) for key in _QUOTING if fields.get(key)}
        if isinstance(value, Entry):
            fields["details"] = [{"label": label, "value": text} for label, text in value.details]
        return fields
    if isinstance(value, list | tuple):
        return [shaped(item) for item in value]
    if isinstance(value, Mapping):
        return {key: shaped(item) for key, item in value.items()}
    return value


def _readable(value: str | list[str]) -> str | list[str]:
    return readable(value) if isinstance(value, str) else list(map(readable, value))


def _stdout_is_utf8() -> bool:
    import sys

    return (sys.stdout.encoding or "utf-8").lower().replace("-", "") == "utf8"
