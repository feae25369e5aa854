"""This module makes line patches, and applies them to a file whose other lines have changed since."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Sequence

from memo_tui.files.encoding import bare, line_ending, split_lines
from memo_tui.model import Code, Hunk, Refusal, Splice

CONTEXT_LINES = 3


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:32]


def hunk_of(text: str, splice: Splice) -> Hunk:
    """Return the whole lines that a splice touches."""
    old = split_lines(text)
    new = split_lines(text[: splice.start] + splice.text + text[splice.end :])
    # Capped by the splice's own start, or equal neighbours would slide the hunk onto another entry.
    top = min(shared_start(old, new), len(split_lines(text[: splice.start] + ".")) - 1)
    room = min(len(old), len(new)) - top
    bottom = min(shared_start(reversed(old), reversed(new)), room, len(split_lines(text[splice.end :])))
    return _hunk(new, top, old[top : len(old) - bottom], len(new) - bottom, old, len(old) - bottom)


def hunks_between(before: str, after: str) -> tuple[Hunk, ...]:
    """Return hunks that turn one text into the other when applied in order."""
    old, new = split_lines(before), split_lines(after)
    top = shared_start(old, new)
    bottom = shared_start(reversed(old[top:]), reversed(new[top:]))
    last, end = len(old) - bottom, len(new) - bottom
    if top in (last, end):  # lines only come or only go, in one place; rapidfuzz costs megabytes to load
        return (_hunk(new, top, old[top:last], end, old, last),) if last != end else ()

    from rapidfuzz.distance import Levenshtein

    spans: list[list[int]] = []
    for tag, old_start, old_end, new_start, new_end in Levenshtein.opcodes(old, new, score_hint=32).as_list():
        if tag == "equal":
            continue
        if spans and spans[-1][1] == old_start:
            spans[-1][1], spans[-1][3] = old_end, new_end
        else:
            spans.append([old_start, old_end, new_start, new_end])
    return tuple(_hunk(new, start, old[first:last], end, old, last) for first, last, start, end in spans)


def _hunk(new: list[str], start: int, removed: list[str], end: int, old: list[str], resume: int) -> Hunk:
    above = tuple(map(bare, new[max(0, start - CONTEXT_LINES) : start]))
    below = tuple(map(bare, old[resume : resume + CONTEXT_LINES]))
    return Hunk(start, tuple(removed), tuple(new[start:end]), above, below)


def with_twins_counted(hunks: Sequence[Hunk], text: str) -> tuple[Hunk, ...]:
    """Count each hunk's equal places in the text that they made, so that taking one back never removes an
    equal line in its stead.
    """
    plain = [bare(line) for line in split_lines(text)]
    repeats = Counter(plain)

    def counted(hunk: Hunk) -> Hunk:
        new = [bare(line) for line in _without_line_end_changes(inverted(hunk)).old]
        if removed := _removed_lines(hunk):
            return hunk._replace(twins=len(_places(plain, removed)) if repeats[removed[0]] else 0)
        if not any(map(str.strip, new)) or min(repeats[line] for line in new) < 2:
            return hunk._replace(twins=0)
        return hunk._replace(twins=max(0, len(_places(plain, new)) - 1))

    return tuple(map(counted, hunks))


def _removed_lines(hunk: Hunk) -> list[str]:
    """Return what a hunk takes out, without blank lines around it; nothing if it also puts something in."""
    if any(map(str.strip, hunk.new)):
        return []
    lines = [bare(line) for line in hunk.old]
    filled = [at for at, line in enumerate(lines) if line.strip()]
    return lines[filled[0] : filled[-1] + 1] if filled else []


def is_back(hunks: Sequence[Hunk], text: str) -> bool:
    """Tell whether the hunks only removed lines, and someone has put all of those back since."""
    plain = [bare(line) for line in split_lines(text)]
    removed = [(_removed_lines(hunk), hunk.twins) for hunk in hunks]
    return all(lines and len(_places(plain, lines)) > twins for lines, twins in removed)


def inverted(hunk: Hunk) -> Hunk:
    return hunk._replace(old=hunk.new, new=hunk.old)


def apply(text: str, hunks: Iterable[Hunk], name: str, *, exact: bool) -> tuple[str, tuple[Hunk, ...]]:
    """Return the patched text, and the hunks as they were really applied.

    `exact` says that the text is the very one the hunks were made for. Otherwise each is found by its
    lines, which must be there unchanged; the lines around them only choose between equal places.
    """
    lines = split_lines(text)
    applied = []
    for hunk in hunks:
        if not exact:
            hunk = _relocated(hunk, lines, name)
        lines[hunk.line : hunk.line + len(hunk.old)] = hunk.new
        applied.append(hunk)
    return "".join(lines), tuple(applied)


def _relocated(hunk: Hunk, lines: list[str], name: str) -> Hunk:
    hunk = _without_line_end_changes(hunk)
    plain = [bare(line) for line in lines]
    wanted = [bare(line) for line in hunk.old]
    size = len(wanted)
    if not any(map(str.strip, wanted)):
        size, wanted = (size, wanted) if _places(plain, wanted) else (0, [])
    places = _places(plain, wanted)
    if not places:
        raise Refusal(f"Those lines of {name} have changed since", code=Code.CHANGED)
    start = max(places, key=lambda at: (_fit(hunk, plain, at, at + size), -abs(at - hunk.line)))
    end = start + size
    if size and len(places) <= hunk.twins and _fit(hunk, plain, start, end) < 1:  # only a twin is left
        raise Refusal(f"Those lines of {name} have changed since", code=Code.CHANGED)
    ending = line_ending("".join(lines[max(0, start - 1) : start + 1]) + "".join(lines[:1]))
    new = [bare(line) + ending for line in hunk.new]
    if end == len(lines) and lines and lines[-1] == plain[-1]:  # keep a missing final newline missing
        if start == end:
            start -= 1
            new.insert(0, lines[start] + ending)
        if new:
            new[-1] = bare(new[-1])
    return _hunk([*lines[:start], *new], start, lines[start:end], start + len(new), lines, end)


def _without_line_end_changes(hunk: Hunk) -> Hunk:
    """Leave out of a hunk the line that only gained a line end.

    An append to a file with no final newline also holds the line before, which is not ours.
    """
    if hunk.old and hunk.new and hunk.old[0] != hunk.new[0] and bare(hunk.old[0]) == bare(hunk.new[0]):
        above = (*hunk.above, bare(hunk.old[0]))
        return hunk._replace(line=hunk.line + 1, old=hunk.old[1:], new=hunk.new[1:], above=above)
    return hunk


def _places(plain: list[str], wanted: list[str]) -> Sequence[int]:
    if wanted:
        size = len(wanted)
        return [at for at, line in enumerate(plain) if line == wanted[0] and plain[at : at + size] == wanted]
    # Inserting above an indented line would take it away from its own entry.
    return [at for at in range(len(plain) + 1) if at == len(plain) or plain[at][:1] not in (" ", "\t")]


def _fit(hunk: Hunk, plain: list[str], start: int, end: int) -> float:
    """Return how well the remembered neighbours match around a place. Blank lines prove little."""
    score = 0.0
    for remembered, found, edge in (
        (hunk.above[::-1], plain[max(0, start - len(hunk.above)) : start][::-1], start == 0),
        (hunk.below, plain[end : end + len(hunk.below)], end == len(plain)),
    ):
        score += 0.5 * (edge and not remembered)
        for distance, line in enumerate(remembered):
            if found[distance : distance + 1] == [line]:
                score += (1 if line.strip() else 0.1) / (distance + 1)
            elif found[:1] == [line] and line.strip():
                score += 0.2  # a nearer neighbour is gone
    return score


def shared_start(first: Iterable[object], second: Iterable[object]) -> int:
    count = 0
    for one, other in zip(first, second, strict=False):
        if one != other:
            break
        count += 1
    return count
