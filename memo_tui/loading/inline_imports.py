"""This module expands `@path` imports where they stand, as Gemini CLI and Copilot CLI do."""

import os
from collections.abc import Callable, Iterable
from typing import NamedTuple

from memo_tui.loading.collector import Collector
from memo_tui.loading.context import NEVER, Scope
from memo_tui.loading.places import is_below
from memo_tui.model import Problem

MAX_FILES = 5_000  # files that import each other are expanded again on every branch


class Rules(NamedTuple):
    find: Callable[[str], Iterable[tuple[int, str]]]  # where each import ends in a text, and its path
    depth: int
    reimports_first: bool  # whether an import can bring the first file in a second time


def add_with_imports(
    out: Collector, rules: Rules, path: str, loads: str, reason: str, scope: Scope, boundary: str
) -> None:
    """List a file and what it imports from inside the boundary."""
    inside = os.path.realpath(boundary)

    def expand(path: str, reason: str, chain: tuple[str, ...]) -> None:
        file = out.add(path, loads, reason, scope, (), chain[-1] if chain else None, send=False)
        if not file or file.loads == NEVER:
            return
        chain, sent = (*chain, path), 0
        for end, written in rules.find(file.source) if "@" in file.source else ():
            target = os.path.normpath(os.path.join(os.path.dirname(path), written))
            if target in chain[rules.reimports_first :]:
                continue
            if not out.view.exists(target):
                out.lacks(file.real, written)
            elif not is_below(os.path.realpath(target), inside):
                why = f"{out.name(path)} imports it from outside {out.name(boundary)}"
                out.add(target, NEVER, why, scope, (), path)
            elif len(chain) > rules.depth:
                out.add(target, NEVER, f"imports stop {rules.depth} levels deep", scope, (), path)
            elif len(out.files) > MAX_FILES:
                message = f"its imports are not counted past {MAX_FILES:,} files"
                out.view.problems[chain[0]] = Problem(chain[0], None, message)
            else:
                out.send(file, sent, end)
                sent = end
                expand(target, f"imported by {out.name(path)}", chain)
        out.send(file, sent, len(file.source))

    expand(path, reason, ())
