"""Read config.yaml as Amplifier does: any fault voids the whole file."""

import os
from typing import NamedTuple

from memo_tui.files.disk import Disk
from memo_tui.files.settings import load_yaml
from memo_tui.model import Refusal
from memo_tui.stores.amplifier import CONFIG
from memo_tui.text.display import one_line

_SHAPE = {"enabled": bool, "llm": {"judge": dict.fromkeys(("role", "provider", "model", "bundle"), str)}}


class Settings(NamedTuple):
    enabled: bool = True
    fault: str | None = None


def read_settings(root: str, disk: Disk) -> Settings:
    try:
        text = disk.text(os.path.join(root, CONFIG))
        values = load_yaml(text, typed=True) if text.strip() else None
    except Refusal as refusal:
        return Settings(fault=refusal.message)
    if fault := _fault(values, _SHAPE, "the file"):
        return Settings(fault=fault)
    return Settings((values or {}).get("enabled", True))


def _fault(value: object, shape: object, name: str) -> str | None:
    if isinstance(shape, type):
        return (
            None
            if isinstance(value, shape)
            else f"{name} must be {'text' if shape is str else 'true or false'}"
        )
    if value is None:
        return None
    if not isinstance(value, dict) or not isinstance(shape, dict):
        return f"{name} must hold keys and values"
    for key, inner in value.items():
        if key not in shape:
            return f"the key {one_line(str(key), 40)!r} is unknown"
        if fault := _fault(inner, shape[key], key):
            return fault
    return None
