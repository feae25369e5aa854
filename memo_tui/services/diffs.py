"""The lines of a change, fit to show."""

import os
from collections.abc import Iterable, Sequence

from memo_tui.curate.secrets import mask
from memo_tui.files.encoding import bare
from memo_tui.model import Diff, Part


def diffs_of(parts: Iterable[Part], data_dir: str) -> tuple[Diff, ...]:
    """One masked diff for each store file. Our own files are left out."""
    lines: dict[str, list[str]] = {}
    ours = data_dir + os.sep
    for patch in (patch for part in parts for patch in part.patches if not patch.path.startswith(ours)):
        for hunk in patch.hunks:
            old, new = [bare(line) for line in hunk.old], [bare(line) for line in hunk.new]
            above = [line for line in hunk.above[-1:] if line.strip()]
            while old and new and old[0] == new[0]:
                above = [old.pop(0)]
                new.pop(0)
            lines.setdefault(patch.path, []).extend(
                _marked(" ", above) + _marked("-", old) + _marked("+", new)
            )
    return tuple(Diff(path, tuple(shown)) for path, shown in lines.items())


def _marked(sign: str, lines: Sequence[str]) -> list[str]:
    # Masked together, because a private key spans lines.
    return [sign + line for line in mask("\n".join(lines)).split("\n")] if lines else []
