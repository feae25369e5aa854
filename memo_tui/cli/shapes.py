"""The JSON of the commands. Keys may be added here; none is ever renamed or removed."""

from collections.abc import Mapping
from typing import Any

from memo_tui.model import Entry, Receipt
from memo_tui.text.display import inert_json


def dumps(value: object) -> str:
    import json

    text = inert_json(json.dumps(shaped(value), ensure_ascii=False, default=str))
    return text if _stdout_is_utf8() else json.dumps(json.loads(text))


def shaped(value: Any) -> Any:
    if isinstance(value, Receipt) and value.dry_run:
        value = value._replace(status="planned", message=f"Dry run, nothing written: {value.message}")
    if isinstance(value, tuple) and hasattr(value, "_fields"):
        fields = {key: shaped(item) for key, item in zip(value._fields, value, strict=True)}
        if isinstance(value, Entry):
            del fields["file"]
            fields["details"] = [{"label": label, "value": text} for label, text in value.details]
        return {"ok": value.ok, **fields} if isinstance(value, Receipt) else fields
    if isinstance(value, list | tuple):
        return [shaped(item) for item in value]
    if isinstance(value, Mapping):
        return {key: shaped(item) for key, item in value.items()}
    return value


def _stdout_is_utf8() -> bool:
    import sys

    return (sys.stdout.encoding or "utf-8").lower().replace("-", "") == "utf8"
