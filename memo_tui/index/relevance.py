"""This module decides, by words alone, which matches are sure, which are only near and which are noise."""

from memo_tui.analysis import word_lists
from memo_tui.index import excerpts
from memo_tui.index.query import SURELY_REPAIRED, SYNONYM, Query
from memo_tui.index.ranking import Match
from memo_tui.index.scope import Scope
from memo_tui.index.words import fold

ANSWERING_WORDS = 3  # of a question; fewer do not tell what it asks
# The share of the query that makes a match sure, when it has one word, two, or more.
SURE = 0.8, 0.5, 0.3
LONE_WORD = 0.3  # the share that one word must be, in a store that lacks the others
WEAKEST = 0.25  # of the best score
_MOST_TRIED = 10


def relevant(matches: list[Match], query: Query, scope: Scope, *, strays: bool) -> list[Match]:
    """The matches worth showing, each marked sure or loose. `strays` keeps one word beside a full match."""
    if not strays:
        matches = _without_strays(matches, query)
    matches = [match for match in matches if match.found or (query.phrases and match.score)]
    for match in matches:
        match.loose = not query.phrases and match.coverage < SURE[min(match.found, len(SURE)) - 1]
    matches.sort(key=lambda match: match.score, reverse=True)
    if all(match.loose for match in matches) and not any(
        _is_evidence(match, query, scope) for match in matches[:_MOST_TRIED]
    ):
        return []
    return [match for match in matches if match.score >= WEAKEST * matches[0].score or match.coverage > 0.75]


def words_answer(matches: list[Match], query: Query) -> bool:
    """Whether the best match has every word, so that meaning could add little."""
    if not matches or matches[0].coverage < 0.99 or any(len(one) < SURELY_REPAIRED for one in query.repairs):
        return False
    needed = [term.word for term in query.terms if term.need]
    return len(needed) >= ANSWERING_WORDS or query.is_keywords


def _without_strays(matches: list[Match], query: Query) -> list[Match]:
    """Beside a full match, one shared word is noise, unless it is part of the same story."""
    needed = sum(term.need > 0 for term in query.terms)
    if needed < 2 or query.when or not any(match.found == needed for match in matches):
        return matches
    stories = {match.story for match in matches if match.found == needed or _own_words(match) > 1}
    return [match for match in matches if match.story in stories]


def _own_words(match: Match) -> int:
    """The number of needed words that it has itself, and not by a synonym."""
    return min(match.found, sum(strength > SYNONYM for strength in match.strengths.values()))


def _is_evidence(match: Match, query: Query, scope: Scope) -> bool:
    """One word is evidence only as it was typed: `chess openings` is not about what is open."""
    if match.found > 1 or query.when:
        return True
    needed = [term for term in query.terms if term.need == 1]
    if match.coverage < LONE_WORD and 2 * sum(term.is_found for term in needed) <= len(needed):
        return False  # the store does not know most of what was asked
    (entry,) = excerpts.load(scope.connection, [match])
    text = fold(f"{entry.summary or ''} {entry.passage} {entry.project or ''}")
    terms = [term for number, term in enumerate(query.terms) if number in match.strengths]
    if any(term.need and not term.stems.keys().isdisjoint(query.split_stems) for term in terms):
        return True  # `rolled back` is `rollback`, written apart
    sure = {typed: word for typed, word in query.repairs.items() if len(typed) >= SURELY_REPAIRED}
    words = (sure.get(term.word, term.word) for term in terms if term.need and not term.joined)
    attributes = word_lists.words("search_attributes")
    return any(word in text and word not in attributes for word in (one.removesuffix("s") for one in words))
