"""Read how many characters each of Hermes's files may hold."""

import os

from memo_tui.files.disk import Disk
from memo_tui.files.settings import load_yaml
from memo_tui.model import Problem, Refusal

DEFAULTS = {"memory": 2200, "user": 1375}


def read_limits(root: str, disk: Disk) -> tuple[dict[str, int], list[Problem]]:
    path = os.path.join(root, "config.yaml")
    limits = dict(DEFAULTS)
    try:
        text = disk.text(path)
        config = load_yaml(text) if "_char_limit" in text else None
    except Refusal as refusal:
        return limits, [Problem(path, None, f"{refusal.message}; using Hermes's default limits")]
    settings = config.get("memory") if isinstance(config, dict) else None
    problems = []
    for role, default in DEFAULTS.items():
        key = f"{role}_char_limit"
        value = settings.get(key) if isinstance(settings, dict) else None
        digits = str(value).replace("_", "").replace(",", "")
        if digits.isdecimal() and len(digits) < 12 and int(digits):
            limits[role] = int(digits)
        elif value:
            problems.append(Problem(path, None, f"memory.{key} is not a positive number; using {default:,}"))
    return limits, problems
