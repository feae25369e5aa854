"""This module puts the newer of two dated statements on one subject first.

A subject is what stands before the verb in "Staging database is…" or "The staging database moved…".
"""

import re
from collections.abc import Iterable

from memo_tui.analysis import word_lists
from memo_tui.analysis.stems import stem
from memo_tui.index.ranking import Match, Ranking
from memo_tui.index.records import mark
from memo_tui.index.scope import Scope
from memo_tui.index.words import fold, written_words

_VERB = r"\b(?:is|are|was|were|has|have|now|moved|changed|switched|became|uses|runs|lives)\b"
_LONGEST_SUBJECT = 60  # characters
_SUBJECT_MARK = " " + mark("u", "")
_MOST_STATEMENTS = 50


def subject_mark(text: str, project: str | None) -> str:
    """The mark that statements on one subject share, or nothing. One word is too little to go by."""
    opening = text[:_LONGEST_SUBJECT]
    if not (verb := re.search(_VERB, opening)):
        return ""
    stop_words = word_lists.words("search_stop_words")
    words = [stem(word) for word in written_words(fold(opening[: verb.start()])) if word not in stop_words]
    return mark("u", " ".join([*words, project or ""])) if len(words) > 1 else ""


def _subject_of(match: Match) -> str | None:
    at = match.marks.find(_SUBJECT_MARK)
    return None if at < 0 else match.marks[at:].split()[0]


def successor_of(match: Match, matches: Iterable[Match]) -> Match | None:
    """The latest of these matches that is a later statement on the same subject."""
    if not (match.date and (subject := _subject_of(match))):
        return None
    later = (other for other in matches if other.date > match.date and _subject_of(other) == subject)
    return max(later, key=lambda other: other.date, default=None)


def with_successor(matches: list[Match], ranking: Ranking, scope: Scope) -> list[Match]:
    """Bring in the latest statement on the subject of the best match.

    It leads, unless the query has a word that only the older one has, such as the old value.
    """
    if not matches or not (subject := _subject_of(matches[0])):
        return matches
    best = matches[0]
    rows = scope.postings(f'"{subject}"', _MOST_STATEMENTS, counted=False).rows
    latest = max(ranking.matches(rows), key=lambda match: match.date, default=best)
    if latest.date <= best.date:
        return matches
    latest.loose = best.loose
    pair = [latest, best] if latest.strengths.keys() >= best.strengths.keys() else [best, latest]
    return [*pair, *(match for match in matches[1:] if match.entry != latest.entry)]
