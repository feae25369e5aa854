"""The lines of a change, fit to show."""

import os
from collections.abc import Callable, Iterable, Sequence

from memo_tui import stores
from memo_tui.analysis.secrets.scan import Known, mask
from memo_tui.files.encoding import bare
from memo_tui.model import Diff, Hunk, Part

_LONGEST_CONTEXT = 200  # the line above is only there to say where


def diffs_of(parts: Iterable[Part], data_dir: str) -> tuple[Diff, ...]:
    """One masked diff for each store file. Our own files are left out."""
    lines: dict[str, list[str]] = {}
    ours = data_dir + os.sep
    for part in parts:
        gist = stores.source_class(part.store.source).gist if part.store.source in stores.PACKAGES else str
        for patch in (patch for patch in part.patches if not patch.path.startswith(ours)):
            lines.setdefault(patch.path, []).extend(line for h in patch.hunks for line in _shown(h, gist))
    return tuple(Diff(path, tuple(shown)) for path, shown in lines.items())


def _shown(hunk: Hunk, gist: Callable[[str], str]) -> list[str]:
    old, new = ([gist(bare(line)) for line in side] for side in (hunk.old, hunk.new))
    above = list(hunk.above[-1:])
    text = hunk.shown_text
    values = (text[start:end] for start, end in zip(hunk.masks[::2], hunk.masks[1::2], strict=False))
    known = [(value, "secret") for value in values if value and "[" not in value]  # a wiped one says so
    while old and new and old[0] == new[0]:
        above = [old.pop(0)]
        new.pop(0)
    above = [line for line in above if line.strip("`~ \t") and len(line) <= _LONGEST_CONTEXT]
    return _marked(" ", above, known) + _marked("-", old, known) + _marked("+", new, known)


def _marked(sign: str, lines: Sequence[str], known: Known) -> list[str]:
    # Masked together, because a private key spans lines.
    return [sign + line for line in mask("\n".join(lines), known=known).split("\n")] if lines else []
