"""This module turns the lines of a change into diffs that are safe to show."""

import os
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress

from memo_tui import stores
from memo_tui.analysis.secrets.scan import Known, mask
from memo_tui.core.reader import secrets_in_file
from memo_tui.files.disk import Disk
from memo_tui.files.encoding import bare, split_lines
from memo_tui.model import Diff, Hunk, Part, Refusal
from memo_tui.stores.protocols import KeepsHistory

_LONGEST_CONTEXT = 200  # the line above is only there to say where


def diffs_of(parts: Iterable[Part], data_dir: str, known: Known = ()) -> tuple[Diff, ...]:
    """Return one masked diff for each store file. Our own files are left out."""
    lines: dict[str, list[str]] = {}
    ours = data_dir + os.sep
    for part in parts:
        source = stores.source_class(part.store.source) if part.store.source in stores.PACKAGES else None
        shorten = source.diff_line if source and issubclass(source, KeepsHistory) else str
        for patch in (patch for patch in part.patches if not patch.path.startswith(ours)):
            lines.setdefault(patch.path, []).extend(
                line for h in patch.hunks for line in _shown(h, shorten, known)
            )
    return tuple(Diff(path, tuple(shown)) for path, shown in lines.items())


def secrets_around(parts: Iterable[Part], data_dir: str) -> Known:
    """Return the secrets that changed lines would be in their files as those are now.

    A record holds only a few lines around its change, and one of an earlier release marks no secret in them.
    """
    hunks: dict[str, list[Hunk]] = {}
    for patch in (patch for part in parts for patch in part.patches):
        if not patch.path.startswith(data_dir + os.sep):
            hunks.setdefault(patch.path, []).extend(patch.hunks)
    known: set[tuple[str, str]] = set()
    for path, changes in hunks.items():
        text = ""
        with suppress(Refusal):
            text = Disk().text(path)
        alone = "\n# \n".join("\n".join((*h.above, *map(bare, (*h.old, *h.new)))) for h in changes)
        for reading in (text, alone, _with_removed_lines(text, changes)):
            known.update(secrets_in_file(path, reading))
    return known


def _with_removed_lines(text: str, hunks: Iterable[Hunk]) -> str:
    """Put each hunk's lines back below the line that was above them."""
    lines = [bare(line) for line in split_lines(text)]
    places: dict[str, list[int]] = {}
    for at, line in enumerate(lines):
        places.setdefault(line, []).append(at)
    for hunk in hunks if lines else ():
        anchor = next((line for line in reversed(hunk.above) if line.strip() and line in places), None)
        near = places[anchor] if anchor else [max(0, min(hunk.line, len(lines)) - 1)]
        at = min(near, key=lambda at: abs(at - hunk.line))
        lines[at] += "".join(f"\n{bare(line)}" for line in (*hunk.old, *hunk.new) if line.strip())
    return "\n".join(lines)


def _shown(hunk: Hunk, shorten: Callable[[str], str], known: Known) -> list[str]:
    old, new = ([shorten(bare(line)) for line in side] for side in (hunk.old, hunk.new))
    above = list(hunk.above[-1:])
    known = [*known, *((value, "secret") for value in hunk.marked)]
    while old and new and old[0] == new[0]:
        above = [old.pop(0)]
        new.pop(0)
    above = [line for line in above if line.strip("`~ \t") and len(line) <= _LONGEST_CONTEXT]
    gone, come = _marked("-", old, known), _marked("+", new, known)
    # The equal lines at the end go only after masking, since they may be what gives a secret away.
    while (
        old and new and old[-1] == new[-1] and gone[-1:] == [f"-{old[-1]}"] and come[-1:] == [f"+{new[-1]}"]
    ):
        del old[-1], new[-1], gone[-1], come[-1]
    return _marked(" ", above, known) + gone + come


def _marked(sign: str, lines: Sequence[str], known: Known) -> list[str]:
    # Masked together, because a private key spans lines.
    return [sign + line for line in mask("\n".join(lines), known=known).split("\n")] if lines else []
