"""These views show a search result: as a row with its passage, and opened on that passage."""

import os
from collections.abc import Sequence
from functools import cache

from textual.content import Content

from memo_tui.model import Entry
from memo_tui.text.display import one_line
from memo_tui.text.results import own_folder, passage_of
from memo_tui.tui.views import entries, folds, markup, styled
from memo_tui.tui.views.blocks import Block, Paragraph
from memo_tui.workspace import INSTRUCTIONS

_LONGEST_ROW = 2000
_LONGEST_MATCH = 30  # characters past a row's edge, so that a word which is cut there is still highlighted
_MOST_PASSAGE_LINES = 4
_LONGEST_ORIGIN = 20
_NEAR = "≈ "


def near_divider(*, below_others: bool) -> Content:
    return styled.line(
        "Only near the query" if below_others else "No sure match; these are near", styled.WARN
    )


@cache
def _source_label(source: str | None) -> Content:
    return entries.row_end(source)


def _origin(entry: Entry) -> str:
    """Name the store. Of the many instruction files, the folder or the name tells more."""
    if entry.source != INSTRUCTIONS:
        return entry.source
    name = one_line(own_folder(entry) or os.path.basename(entry.path))
    return name if len(name) <= _LONGEST_ORIGIN else "…" + name[1 - _LONGEST_ORIGIN :]


def row(entry: Entry, marks: Sequence[Content], pattern: entries.Pattern, width: int) -> Content:
    """Show a result as the passage that matched, scrolled so that the match is in view."""
    source = _origin(entry) if width > 44 else None
    if entry.warning:
        marks = [entries.badge("▲", styled.WARN), *marks]
    where = entries.row_end(*marks, source) if marks else _source_label(source)
    passage = None if entry.reason == "summary" else passage_of(entry, _LONGEST_ROW)
    text = one_line(passage or entries.headline(entry), _LONGEST_ROW)
    if entry.summary and pattern and not pattern.search(text) and entry.reason == "content":
        text = one_line(entry.matched_line or text, _LONGEST_ROW)  # a note of one passage
    text = markup.without_stars(text)
    lead = _NEAR if entry.loose else ""
    room = width - where.cell_length - 2 - len(lead)
    if pattern and (match := pattern.search(text)) and Content(text[: match.end()]).cell_length > room:
        tail = room - 1 if Content(text).cell_length == len(text) else room // 2
        start = max(min(match.start() - room // 4, len(text) - tail), 0)
        text = "…" + text[text.find(" ", start, match.start()) + 1 or start :]
    shown = Content.styled(lead + text[: width + _LONGEST_MATCH], styled.MUTED if entry.loose else "")
    return styled.spread(styled.highlighted(shown, pattern), where, width)


def body(entry: Entry, pattern: entries.Pattern) -> list[Block]:
    """Show an entry, opened on its passage if a search or a filter has set one."""
    if entry.reason == "summary" or not passage_of(entry, _LONGEST_ROW):
        return entries.body(entry._replace(before=None), pattern)
    title = (
        [Paragraph(styled.highlighted(styled.line(entry.summary, "bold"), pattern), lines=2)]
        if entry.summary
        else []
    )
    under = (
        [Paragraph(styled.line(entry.passage_under, styled.ACCENT), lines=2)] if entry.passage_under else []
    )
    return [*title, *under, *folds.on_passage(_narrowed(entry), pattern)]


def _narrowed(entry: Entry) -> Entry:
    """Point at the line that matched when the passage is long, as a fence can be."""
    lines, best = (entry.passage or "").split("\n"), (entry.matched_line or "").strip("…")
    at = next((at for at, line in enumerate(lines) if best and best in line), None)
    if at is None or entry.matched_at is None or len(lines) <= _MOST_PASSAGE_LINES:
        return entry
    return entry._replace(passage=lines[at], matched_at=entry.matched_at + at)
