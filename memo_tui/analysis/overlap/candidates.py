"""This module picks the pairs worth comparing, in time that grows with the passages, not their square."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from memo_tui.analysis.overlap.claims import ALTERNATIVES, read_claim
from memo_tui.analysis.overlap.statements import Statement
from memo_tui.analysis.overlap.words import canonical, tokens
from memo_tui.model import Entry

Pair = tuple[int, int]
_RAREST = 5
_CROWD = 12  # a word in more passages than this says little about any of them


class Outline(NamedTuple):
    """An outline is the little that is kept of every statement, since a claim is many times its text."""

    words: tuple[str, ...]
    frames: tuple[int, ...]  # hashes of the words without the values, and likewise of the first clause
    denied: tuple[str, ...]  # the names that it rules out


class Outlines:
    """This keeps the outlines by their texts. Reading them is most of the work, and few of them change."""

    def __init__(self) -> None:
        self._known: dict[str, Outline] = {}

    def of(self, passages: Sequence[tuple[Entry, str]]) -> list[Outline]:
        known = self._known
        self._known = {
            text: known.get(text) or _outline(Statement(entry, text, ())) for entry, text in passages
        }
        return [self._known[text] for _, text in passages]

    def on_subject(self, entry: Entry, entries: Sequence[Entry]) -> Iterator[Entry]:
        """Yield the entries with the same frame, which search misses where they use synonyms."""
        frames = set(_outline(Statement(entry, entry.text, ())).frames)
        outlines = self.of([(other, other.text) for other in entries])
        return (one for one, its in zip(entries, outlines, strict=True) if frames.intersection(its.frames))


def _outline(statement: Statement) -> Outline:
    claims = (statement.claim, *statement.heads[:1])
    frames = {hash(claim.words.difference(claim.values, ALTERNATIVES)) for claim in claims}
    claim = statement.claim
    return Outline(tuple(claim.words | claim.rejected), tuple(frames), tuple(claim.denied))


def candidate_pairs(outlines: Sequence[Outline]) -> set[Pair]:
    """Return the positions of statements that have one frame, or share rare words."""
    return {(min(pair), max(pair)) for pair in chain(_of_one_frame(outlines), _with_rare_words(outlines))}


def _of_one_frame(outlines: Sequence[Outline]) -> Iterator[Pair]:
    crowds = defaultdict(list)
    for at, outline in enumerate(outlines):
        for frame in outline.frames:
            crowds[frame].append(at)
    for crowd in crowds.values():
        for place, at in enumerate(crowd):
            yield from ((at, other) for other in crowd[place + 1 : place + 1 + _CROWD])


def _with_rare_words(outlines: Sequence[Outline]) -> Iterator[Pair]:
    holders = defaultdict(list)
    for at, outline in enumerate(outlines):
        for word in outline.words:
            holders[word].append(at)
    rare = {word: places for word, places in holders.items() if 1 < len(places) <= _CROWD}
    for at, outline in enumerate(outlines):
        rarest = sorted((rare[word] for word in sorted(outline.words) if word in rare), key=len)[:_RAREST]
        words = set(outline.words)
        for other, count in Counter(chain.from_iterable(rarest)).items():
            if other != at and (count > 1 or len(words) < 6) and _are_close(words, outlines[other].words):
                yield at, other
        for other in chain.from_iterable(rare.get(name, ()) for name in outline.denied):
            if other != at and len(words.intersection(outlines[other].words)) > 2:
                yield at, other


def _are_close(words: set[str], others: Sequence[str]) -> bool:
    return 2 * len(words.intersection(others)) >= min(len(words), len(others)) > 0


def search_queries(text: str) -> list[str]:
    """Return queries for a text's repeats and, with its values left out, for its contradictions."""
    text = " ".join(text[:400].split()[:24])
    claim = read_claim(text)
    subject = [word for word in tokens(text.lower()) if canonical(word) in claim.words - claim.values.keys()]
    return list(dict.fromkeys(filter(None, (text, " ".join(subject)))))
