"""These views show a change with its words marked and the rest folded. Signs carry the meaning."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import groupby

from textual.content import Content

from memo_tui.text.differences import Stretch, compared, word_stretches
from memo_tui.text.display import one_line, plural, visible
from memo_tui.tui.views import folds, styled
from memo_tui.tui.views.blocks import Block, Fold, Paragraph

LEFT_OUT = " …"  # the line of a diff that stands for unchanged ones
MOST_LINES = 200  # of one run, until it is unfolded
MOST_INLINE = 2  # changes in one text; more are easier to read as two lines
NEAR = 32  # unchanged characters that stay beside a change in a long line
SIGNS = {
    "-": (styled.BAD, "on $error 10%"),
    "+": (styled.GOOD, "on $success 10%"),
    "±": (styled.WARN, ""),
}
_MARKS = {"-": f"strike {styled.BAD} on $error 18%", "+": f"bold underline {styled.GOOD} on $success 18%"}
_BULLET = re.compile(r"^\s*[-*+] +")


def between(before: str, after: str) -> list[str]:
    """Return every line of two texts, each after `+`, `-` or a space."""
    old, new = before.splitlines(), after.splitlines()
    lines: list[str] = []
    for kept, gone, come in compared(old, new):
        lines += [f" {line}" for line in new[come]] if kept else [f"-{line}" for line in old[gone]]
        lines += [] if kept else [f"+{line}" for line in new[come]]
    return lines


def shown(lines: Sequence[str], before: str = "", after: str = "", *, inline: bool = False) -> list[Block]:
    """Show a diff. The texts give the lines that it has left out, once it is unfolded.

    With `inline`, a reworded line stands once, with the old words beside the new.
    """

    def whole() -> list[Block]:
        if LEFT_OUT not in lines:
            return _drawn(tuple(lines), True)
        every = between(before, after)
        known = set(every)
        beside = [line for line in lines if line[:1] != " " and line not in known]  # such as frontmatter
        return _drawn((*beside, *every), True)

    short = _drawn(tuple(lines), False, inline)
    is_cut = any(
        isinstance(block, Paragraph) and (block.lines or " …" in block.body.plain) for block in short
    )
    return [Fold(short, whole)] if is_cut else [*short]


def gist(lines: Sequence[str]) -> Content | None:
    """Return a diff's first change as one line, which starts close to the changed words."""
    runs = (list(run) for kept, run in groupby(lines, key=_is_kept) if not kept)
    old, new = next((pair for run in runs for pair in _pairs(run) if "".join(pair).strip()), ("", ""))
    stretches = word_stretches(old, new)
    at = next((at for at, stretch in enumerate(stretches) if not stretch.kept), None)
    if at is None:
        text = one_line(_BULLET.sub("", new.strip() or old.strip()), 400)
        return Content.styled(text, "" if new.strip() else _MARKS["-"]) if text else None
    start = one_line(_BULLET.sub("", stretches[0].new)[-400:]) if at else ""
    gap = " " * (bool(start) and (stretches[at].new or stretches[at].old)[0].isspace())
    gone, come = (one_line(text, 200) for text in stretches[at][:2])
    return Content.assemble(
        (start if len(start) <= 12 else "…" + _tail(start, 12)) + gap,
        _swap(one_line(gone, 16) if come else gone, come),
        "".join(stretch.new for stretch in stretches[at + 1 :])[:200].replace("\n", " "),
    )


def _is_kept(line: str) -> bool:
    return line[:1] == " "


@lru_cache(256)
def _drawn(lines: tuple[str, ...], whole: bool, inline: bool = False) -> list[Block]:
    blocks: list[Block] = []
    runs = [(kept, list(run)) for kept, run in groupby(lines, key=_is_kept)]
    for at, (kept, run) in enumerate(runs):
        if kept:
            blocks += _context(run, whole, after_change=at > 0, before_change=at < len(runs) - 1)
            continue
        for old, new in _pairs(run):
            stretches = word_stretches(old, new)
            if inline and 0 < sum(not stretch.kept for stretch in stretches) <= MOST_INLINE:
                blocks += _side("±", _marked(stretches, "±", whole), whole)
                continue
            for sign, text in zip("-+", (old, new), strict=True):
                marked = _marked(stretches, sign, whole) if stretches else Content(text.removesuffix("\n"))
                blocks += _side(sign, marked, whole) if text else []
    return blocks


def _context(run: Sequence[str], whole: bool, *, after_change: bool, before_change: bool) -> list[Block]:
    def drawn(part: Sequence[str]) -> list[Block]:
        return [
            folds.marker("unchanged")
            if line == LEFT_OUT
            else Paragraph(styled.prose(line[1:], styled.MUTED), Content("  "), lines=None if whole else 1)
            for line in part
            if whole or line.strip()
        ]

    head, tail = folds.NEAR_LINES * after_change, folds.NEAR_LINES * before_change
    if whole or LEFT_OUT in run or len(run) <= head + tail + 2:
        return drawn(run)
    hidden = folds.marker(plural(len(run) - head - tail, "line"))
    return [*drawn(run[:head]), hidden, *drawn(run[len(run) - tail :])]


def _side(sign: str, text: Content, whole: bool) -> list[Block]:
    colour, fill = SIGNS[sign]
    lead, lines = Content.styled(f"{sign} ", f"bold {colour}"), text.split("\n", allow_blank=True)
    lines = lines if whole else [line for line in lines if line.plain.strip()]
    left = lines if whole else lines[:MOST_LINES]
    blocks: list[Block] = []
    for line in left:
        is_cut = not whole and len(line) > styled.LONGEST_TEXT
        blocks.append(Paragraph(line[: styled.LONGEST_TEXT] if is_cut else line, lead, fill, focus=True))
        blocks += [folds.marker("the rest of this line")] * is_cut
    return blocks + [folds.marker(plural(len(lines) - len(left), "more line"))] * (len(lines) > len(left))


def _pairs(run: Sequence[str]) -> list[tuple[str, str]]:
    """Return a run's old and new text: line by line, or as a whole where it may have been rewrapped."""
    old, new = ([visible(line[1:]) + "\n" for line in run if line[:1] == sign] for sign in "-+")
    pairs = [("".join(old), "".join(new))]
    if 1 < len(run) <= MOST_LINES:
        if len(old) == len(new) and all(map(word_stretches, old, new)):
            pairs = list(zip(old, new, strict=True))
        elif sum(bool(_BULLET.match(line)) for line in (*old, *new)) > 2 * bool(old and new):
            pairs = list(_aligned(old, new))
    return list(map(_without_bullets, pairs))


def _aligned(old: Sequence[str], new: Sequence[str]) -> Iterator[tuple[str, str]]:
    """Set each line of a rewritten list beside the next new one that has most of its words."""
    words, done = [set(_BULLET.sub("", line).split()) for line in new], 0
    for line in old:
        own = set(_BULLET.sub("", line).split())
        shares = {at: len(own & words[at]) / len(own | words[at]) for at in range(done, len(new)) if own}
        best = max(shares, key=shares.__getitem__, default=None)
        if best is None or shares[best] < 0.5:
            yield line, ""
            continue
        yield from (("", added) for added in new[done:best])
        yield line, new[best]
        done = best + 1
    yield from (("", added) for added in new[done:])


def _without_bullets(pair: tuple[str, str]) -> tuple[str, str]:
    """Drop the bullet that both sides start with, since beside a sign it reads as a minus."""
    old, new = pair
    return (old[2:], new[2:]) if all(side[:2] in ("- ", "") and "\n- " not in side for side in pair) else pair


def _marked(stretches: Sequence[Stretch], sign: str, whole: bool) -> Content:
    parts: list[str | tuple[str, str] | Content] = []
    for at, stretch in enumerate(stretches):
        text = stretch.old if sign == "-" else stretch.new
        if stretch.kept:
            parts.append(text if whole else _clipped(text, before_change=at < len(stretches) - 1))
        elif sign == "±":
            parts += [" " * (text or stretch.old)[:1].isspace(), _swap(stretch.old.strip(), text.strip())]
        else:
            words = text.lstrip()
            parts += [text.removesuffix(words), (words, _MARKS[sign])]
    return Content.assemble(*parts)


def _swap(gone: str, come: str) -> Content:
    """Show old words beside new ones, so that it can be read without colour."""
    if gone and come:
        return Content.assemble((gone, _MARKS["-"]), (" → ", styled.MUTED), (come, _MARKS["+"]))
    sign = "-" if gone else "+"
    return Content.assemble((f"[{sign}", styled.MUTED), (gone or come, _MARKS[sign]), ("]", styled.MUTED))


def _clipped(text: str, *, before_change: bool) -> str:
    """Cut the middle out of long unchanged words, so that the changed ones come into view."""
    if len(text) <= 3 * NEAR:
        return text
    head = text[:NEAR].rsplit(" ", 1)[0] or text[:NEAR]
    return f"{head} …" + (f" {_tail(text, NEAR)}" if before_change else "")


def _tail(text: str, length: int) -> str:
    """Return the end of a text, from the start of a word if there is one."""
    return text[-length - 1 :].split(" ", 1)[-1] or text[-length:]
