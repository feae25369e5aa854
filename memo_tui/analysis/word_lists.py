"""This module reads the word lists in `data/`, each when it is first asked for. `#` starts a comment line."""

import os
from functools import cache


@cache
def lines(name: str) -> tuple[str, ...]:
    # Importing importlib.resources would take longer than a search does.
    with open(os.path.join(os.path.dirname(__file__), "data", f"{name}.txt"), encoding="utf-8") as file:
        return tuple(line for line in file.read().splitlines() if line and not line.startswith("#"))


@cache
def words(name: str) -> frozenset[str]:
    return frozenset(" ".join(lines(name)).split())


@cache
def groups(name: str) -> list[list[str]]:
    """Return a list whose items are several words joined by commas or a colon, in the file's order."""
    return [item.replace(":", ",").split(",") for line in lines(name) for item in line.split()]
