"""This module chooses what to show of a match: the words to highlight, and the line that matched."""

import re
import sqlite3
from collections.abc import Sequence

from memo_tui.analysis.stems import BASE_FORMS, stem
from memo_tui.index import lists
from memo_tui.index.database import listed
from memo_tui.index.query import Query
from memo_tui.index.ranking import Match
from memo_tui.index.records import unpack
from memo_tui.index.words import fold, is_unspaced, parts, written_words
from memo_tui.model import Entry

LONGEST_LINE = 240
_SCANNED_ENTRIES = 30  # for other forms of the query's words; in the rest, stems find most of them
_SCANNED_CHARACTERS = 20_000
_MOST_HIGHLIGHTS = 100
_NO_PROSE = r"#{1,6} |```|~~~|[-=*_]{3,}\s*$"


def load(connection: sqlite3.Connection, matches: Sequence[Match]) -> list[Entry]:
    """The entry of each match, with the passage that matched."""
    rows = listed(match.row for match in matches)
    shown = dict(connection.execute(f"SELECT row, shown FROM passages WHERE row IN ({rows})"))
    found = []
    for match, entry in zip(matches, lists.load(connection, [m.entry for m in matches]), strict=True):
        data = shown[match.row]
        line, text, under = unpack(data) if data else (entry.text_line or entry.line, entry.text, "")
        found.append(
            entry._replace(loose=match.loose, matched_at=line, passage=text, passage_under=under or None)
        )
    return found


def highlights(query: Query, entries: Sequence[Entry]) -> tuple[str, ...]:
    """The query's words, and the forms in which these entries have them, in lower case."""
    stems = {one for term in query.terms for one in " ".join(term.stems).split()}.union(query.when_words)
    stems.update(one for phrase in query.phrases for one in phrase.split())
    starts = {one[:2] for one in stems}
    typed = [
        query.repairs.get(term.word, term.word)
        for term in query.terms
        if term.is_found and not term.is_character
    ]
    found = dict.fromkeys(typed)
    if len(entries) > _SCANNED_ENTRIES:
        found.update(dict.fromkeys(term.stem for term in query.terms if len(term.stem) > 3))
        entries = entries[:_SCANNED_ENTRIES]
    text = "\n".join(
        f"{entry.summary or ''} {entry.passage or ''} {entry.text[:_SCANNED_CHARACTERS]}" for entry in entries
    )
    for chunk in dict.fromkeys(text.split()):
        if chunk.isascii() and chunk.isalpha() and chunk[1:].islower():
            word = chunk.lower()
            if (word[:2] in starts or word in BASE_FORMS) and stem(word) in stems:
                found[word] = None
            continue
        for written in written_words(chunk) if chunk.isascii() else re.findall(r"[\w\u0300-\u036f]+", chunk):
            if not is_unspaced(written):
                forms = [written.lower(), *parts(written)]
                if matching := [form for form in forms if stem(fold(form)) in stems]:
                    found.update(dict.fromkeys([forms[0], *matching]))
    return tuple(found)[:_MOST_HIGHLIGHTS]


def matched_line(text: str, marked: Sequence[str]) -> str:
    """The line with the most highlights, headings aside; of a very long one, the part around the first."""
    line = text
    if "\n" in text:
        lowered = text.lower()
        present = [word for word in marked if word in lowered]
        # Forms of one word count once.
        present = [
            word for word in present if not any(word != start and word.startswith(start) for start in present)
        ]
        lines = [line for line in text.split("\n") if line.strip()] or [""]
        lines = [line for line in lines if not re.match(_NO_PROSE, line)] or lines
        line = max(lines, key=lambda line: sum(map(len, filter(line.lower().__contains__, present))))
    line = line.strip()
    if len(line) <= LONGEST_LINE:
        return line
    lowered = line.lower()
    first = lowered.find(max((word for word in marked if word in lowered), key=len, default=""))
    start = max(0, min(first - LONGEST_LINE // 4, len(line) - LONGEST_LINE))
    end = start + LONGEST_LINE
    return "…" * (start > 0) + line[start:end] + "…" * (end < len(line))
