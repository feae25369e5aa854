"""Read katana.toml, which says whether saves ask first and how long the work log may grow."""

import os
from typing import NamedTuple

from memo_tui.files.folders import find_named
from memo_tui.files.settings import read_toml
from memo_tui.model import Problem, Refusal
from memo_tui.stores.katana import OLD_VAULT
from memo_tui.text.display import one_line

DEFAULT_LIMIT = 200
_FILE = "katana.toml"


class Settings(NamedTuple):
    automatic: bool = False
    limit: int | None = DEFAULT_LIMIT  # None while the setting cannot be read: nothing is archived then
    problems: tuple[Problem, ...] = ()


def read_settings(vault: str, home: str) -> Settings:
    if not (path := _settings_path(vault, home)):
        return Settings()
    try:
        table = read_toml(path).get("memory", {})
        if not isinstance(table, dict):
            raise Refusal("memory must be a table, written [memory]")
    except Refusal as refusal:
        message = f"{refusal.message}; until it is mended, saves ask first and nothing is archived"
        return Settings(limit=None, problems=(Problem(path, None, message),))
    faults = []
    mode = str(table.get("mode", "manual")).strip().lower()
    if mode not in ("manual", "auto"):
        faults.append(f'mode must be "manual" or "auto", not {one_line(mode, 30)!r}; saves ask first')
    limit = table.get("max_entries", DEFAULT_LIMIT)
    if type(limit) is not int or limit < 1:
        shown = one_line(repr(limit), 30)
        faults.append(f"max_entries must be a whole number above 0, not {shown}; nothing is archived")
        limit = None
    return Settings(mode == "auto", limit, tuple(Problem(path, None, fault) for fault in faults))


def _settings_path(vault: str, home: str) -> str | None:
    if vault == os.path.join(home, OLD_VAULT):
        return find_named(os.path.join(home, ".katana"), _FILE)
    beside = os.path.basename(vault).lower() == "memory" and find_named(os.path.dirname(vault), _FILE)
    return beside or find_named(vault, _FILE)
