"""What to show of a match: the words to highlight, and the line that matched."""

import re
from collections.abc import Sequence

from memo_tui.analysis.stems import BASE_FORMS, stem
from memo_tui.index.query import Query
from memo_tui.index.words import fold, is_unspaced, parts, written_words
from memo_tui.model import Entry

LONGEST_LINE = 240
_SCANNED_ENTRIES = 30  # for other forms of the query's words; in the rest, stems find most of them
_SCANNED_CHARACTERS = 20_000
_MOST_HIGHLIGHTS = 100
_NO_PROSE = re.compile(r"#{1,6} |```|~~~|[-=*_]{3,}\s*$")


def highlights(query: Query, entries: Sequence[Entry]) -> tuple[str, ...]:
    """The query's words, and the forms in which these entries have them, in lower case."""
    stems = {one for term in query.terms for one in term.stems}.union(query.when_words)
    stems.update(one for phrase in query.phrases for one in phrase.split())
    starts = {one[:2] for one in stems}
    typed = [query.repairs.get(term.word, term.word) for term in query.terms if term.is_found]
    found = dict.fromkeys(typed)
    if len(entries) > _SCANNED_ENTRIES:
        found.update(dict.fromkeys(term.stem for term in query.terms if len(term.stem) > 3))
        entries = entries[:_SCANNED_ENTRIES]
    text = "\n".join(f"{entry.summary or ''} {entry.text[:_SCANNED_CHARACTERS]}" for entry in entries)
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
        lines = [line for line in lines if not _NO_PROSE.match(line)] or lines
        line = max(lines, key=lambda line: sum(map(len, filter(line.lower().__contains__, present))))
    line = line.strip()
    if len(line) <= LONGEST_LINE:
        return line
    lowered = line.lower()
    first = lowered.find(max((word for word in marked if word in lowered), key=len, default=""))
    start = max(0, min(first - LONGEST_LINE // 4, len(line) - LONGEST_LINE))
    end = start + LONGEST_LINE
    return "…" * (start > 0) + line[start:end] + "…" * (end < len(line))
