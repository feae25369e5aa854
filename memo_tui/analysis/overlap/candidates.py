"""This module picks the statements worth comparing, in time that grows with their number, not its square."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, combinations

from memo_tui.analysis.overlap.claims import FAMILIES, NAME, Claim, read_claim
from memo_tui.analysis.overlap.statements import Statement
from memo_tui.analysis.overlap.words import canonical, tokens

Topic = tuple[str, ...]
_RAREST = 3
_NEIGHBOURS = 12


def topics_of(statement: Statement) -> tuple[Topic, ...]:
    """Return what a statement is about, whichever value it gives.

    A repeat or a contradiction differs by a word at most.
    """
    claim = statement.claim
    topics = [_topic(claim, claim.words)]
    if claim.rejected:
        topics.append(_topic(claim, claim.words | claim.rejected))
    if statement.head:
        topics.append(_topic(statement.head, statement.head.words))
    return tuple(topics)


def _topic(claim: Claim, words: frozenset[str]) -> Topic:
    topic = set()
    for word in words:
        if families := FAMILIES.get(word):
            topic.add(families[0].name)
        elif word not in claim.slots:
            topic.add(word)
        elif claim.slots[word] == NAME:
            topic.add(NAME)
    return tuple(topic or claim.light)


def candidate_pairs(topics: Sequence[tuple[Topic, ...]], texts: Sequence[str]) -> set[tuple[int, int]]:
    """Return positions of statements that share two of their three rarest words."""
    counts = Counter(chain.from_iterable(chain.from_iterable(topics)))
    first_with: dict[int, int] = {}
    crowds: defaultdict[int, list[int]] = defaultdict(list)
    for at, own in enumerate(topics):
        for key in {key for topic in own for key in _keys(topic, counts)}:
            if first_with.setdefault(key, at) != at:
                crowds[key].append(at)
    pairs = set()
    for key, later in crowds.items():
        crowd = [first_with[key], *later]
        if len(crowd) > _NEIGHBOURS:  # sorting brings the closest together
            crowd.sort(key=lambda at: (sorted(topics[at][0]), texts[at].lower()))
        for place, at in enumerate(crowd):
            for other in crowd[place + 1 : place + 1 + _NEIGHBOURS]:
                if are_close(topics[at], topics[other]):
                    pairs.add((min(at, other), max(at, other)))
    return pairs


def _keys(topic: Topic, counts: Counter[str]) -> Iterator[int]:
    shared = sorted((count, word) for word in topic if (count := counts[word]) > 1)
    if len(topic) - len(shared) > 2:
        return
    rarest = [word for _, word in shared[:_RAREST]]
    yield from map(hash, combinations(rarest, 2))
    if len(rarest) < _RAREST:
        yield from map(hash, rarest)


def are_close(ours: tuple[Topic, ...], theirs: tuple[Topic, ...]) -> bool:
    return any(
        not words.isdisjoint(other) and len(words.symmetric_difference(other)) <= 3
        for words in map(set, ours)
        for other in theirs
    )


def search_queries(text: str) -> list[str]:
    """Return queries for a text's repeats and, with its values left out, for its contradictions."""
    text = " ".join(text[:400].split()[:24])
    claim = read_claim(text)
    subject = [word for word in tokens(text.lower()) if canonical(word) in claim.words - claim.slots.keys()]
    return list(dict.fromkeys(filter(None, (text, " ".join(subject)))))
