"""This module turns a file's entries into the rows that the index holds: one for each passage."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from memo_tui.index.records import HIDDEN, OWNED, date_mark, key_of, mark, pack, raw, sign_marks
from memo_tui.index.successors import subject_mark
from memo_tui.index.words import Analyser, fold
from memo_tui.markdown.passages import passages
from memo_tui.model import SUPERSEDED, Entry, Flag
from memo_tui.text.headings import labels, lead_in

_HEADINGS_EMBEDDED = 2  # the nearest ones; more would drown a short passage
_LONGEST_GIST = 2000  # characters, which is more than the model reads
_MOST_PREDECESSORS = 10
_EARLIER_SENTENCES = re.compile(r".*(?:[^\W\d]\w[`*_)]*[.!?][*_)]* |[。！？])(?=\S.{3})")


class PassageRow(NamedTuple):
    """The first four fields are searched. They hold marks and stems, parted by spaces."""

    marks: str
    title: str
    body: str
    around: str
    shown: bytes | None  # its line, text and headings, unless it is the entry's whole text
    gist_key: int
    gist: bytes  # what is embedded


class RowMaker:
    """Makes the rows of one file's entries."""

    def __init__(self, analyser: Analyser, entries: Sequence[Entry]) -> None:
        self._terms = analyser.terms
        self._label_terms = lru_cache(maxsize=256)(analyser.terms)
        self._outdated = {entry.id: entry for entry in entries if entry.status == SUPERSEDED}

    def rows(self, entry: Entry) -> Iterator[PassageRow]:
        # With a summary, the context is the entry's name, which is as much a title.
        title = f"{entry.summary} {entry.context or ''}" if entry.summary else ""
        outer = labels(entry.section, None if entry.summary else entry.context)
        if "\n" not in entry.text:
            yield self._row(entry, title, entry.text, outer, None)
            return
        parts = passages(entry)
        if title and len(parts) > 1:  # in every passage, it would make each of them a match
            yield self._row(entry, title, "", outer, pack((entry.line, entry.summary, "")))
            title = ""
        for part in parts:
            shown = pack((entry.line and part.line, part.text, " › ".join(part.headings)))
            yield self._row(entry, title, part.text, [*outer, *part.headings], shown)

    def _row(self, entry: Entry, title: str, text: str, under: list[str], shown: bytes | None) -> PassageRow:
        day, said = day_of(entry), _undated(text, entry)
        marks = f"{marks_of(entry)}{sign_marks(text + title)} "
        if day:
            marks += f"{_date_marks(day)} {subject_mark(said, entry.project)} "
        around = [
            *map(_introducing, under),
            entry.project,
            *(entry.applies_to or ()),
            *self._predecessors(entry),
        ]
        gist = gist_of(entry, text, under, titled=bool(title))
        return PassageRow(
            marks,
            self._terms(title) if title else "",
            self._terms(text),
            " ".join(map(self._label_terms, filter(None, around))),
            shown,
            key_of(gist),
            raw(gist),
        )

    def _predecessors(self, entry: Entry) -> list[str]:
        """The texts that an entry has replaced, so that a search for an outdated fact finds today's."""
        names = list(entry.related) if entry.is_stored else []
        texts: list[str] = []
        while names and len(texts) < _MOST_PREDECESSORS:
            if old := self._outdated.get(names.pop()):
                texts.append(old.text)
                names += old.related
        return texts


def marks_of(entry: Entry) -> str:
    """What filters and lifts ask of an entry, with a space at both ends."""
    return _marks(entry.source, entry.status, entry.flags, entry.project, entry.owner, entry.is_stored)


@lru_cache(maxsize=1024)
def _marks(
    source: str, status: str, flags: tuple[str, ...], project: str | None, owner: str | None, stored: bool
) -> str:
    marks = [mark("s", source), mark("t", status), *(mark("f", flag) for flag in flags)]
    if project:
        marks += mark("p", fold(project)), mark("n", fold(project).rpartition("/")[2])  # owner/name
    if owner is not None:
        marks += OWNED, mark("o", owner)
    if not (stored or Flag.SEARCHED in flags):
        marks.append(HIDDEN)
    return f" {' '.join(marks)} "


def gist_of(entry: Entry, text: str, under: Sequence[str], *, titled: bool) -> str:
    """What is embedded for a passage."""
    summary = entry.summary if titled and entry.summary and entry.summary not in text else ""
    said = _undated(text, entry)
    nearest = map(_introducing, under[-_HEADINGS_EMBEDDED:])
    return "\n".join(filter(None, (*nearest, summary, said)))[:_LONGEST_GIST]


@lru_cache(maxsize=256)
def _introducing(label: str) -> str:
    """A heading, or the last sentence of a lead-in. Its other sentences are not about the list below."""
    earlier = lead_in(label) and _EARLIER_SENTENCES.match(label)
    return label[earlier.end() :] if earlier else label


def day_of(entry: Entry) -> str:
    day = (entry.date or "")[:10]
    return day if day.isascii() and day.replace("-", "").isdigit() else ""


@lru_cache(maxsize=4096)
def _date_marks(day: str) -> str:
    return " ".join(map(date_mark, (day, day[:7], day[4:7], day[:4])))


def _undated(text: str, entry: Entry) -> str:
    """The text without a leading date, which would make all dated entries alike."""
    if entry.date and (rest := text.lstrip("[(*")).startswith(entry.date):
        return rest.removeprefix(entry.date).lstrip("])*:-–— ") or text
    return text
