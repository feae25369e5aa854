"""This module finds duplicates and conflicts among entries."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from memo_tui.analysis.overlap.candidates import Topic, are_close, candidate_pairs, topics_of
from memo_tui.analysis.overlap.compare import CONFLICT, DUPLICATE, OTHER_CHOICE, OTHER_VALUE, Verdict
from memo_tui.analysis.overlap.statements import (
    Statement,
    is_compared,
    judge,
    project_of,
    projects_of,
    same_place,
    says_something,
)
from memo_tui.model import Entry, EntryAction, Flag, Relation

if TYPE_CHECKING:
    from memo_tui.analysis.overlap.meaning import Embed

_LONGEST_QUARREL = 3  # more values than this for one thing are a list of things
_MOST_NEAR_MISSES = 4
Verdicts = dict[tuple[int, int], Verdict]


class Conflict(NamedTuple):
    """A conflict has two sides, each of which is one memory with its copies."""

    sides: tuple[tuple[Entry, ...], tuple[Entry, ...]]
    reason: str


class Overlaps(NamedTuple):
    duplicates: list[tuple[Entry, ...]]  # the best one to keep comes first
    conflicts: list[Conflict]


class TopicCache:
    """This cache keeps each text's topics.

    Reading the texts is most of the work, and few of them change between two runs of the app.
    """

    def __init__(self) -> None:
        self._known: tuple[frozenset[str], dict[str, tuple[Topic, ...]]] = frozenset(), {}

    def topics(self, entries: Sequence[Entry], projects: frozenset[str]) -> list[tuple[Topic, ...]]:
        known_projects, known = self._known
        if known_projects != projects:
            known = {}
        topics = [known.get(entry.text) or topics_of(Statement(entry, projects)) for entry in entries]
        self._known = projects, {entry.text: own for entry, own in zip(entries, topics, strict=True)}
        return topics

    def on_topic(self, entry: Entry, entries: Sequence[Entry]) -> list[Entry]:
        projects = projects_of(entries)
        own = topics_of(Statement(entry, projects))
        others = zip(entries, self.topics(entries, projects), strict=True)
        return [other for other, topics in others if are_close(own, topics)]


def find_overlaps(
    entries: Iterable[Entry], embed: "Embed | None" = None, cache: TopicCache | None = None
) -> Overlaps:
    alike: defaultdict[tuple[object, ...], list[Entry]] = defaultdict(list)
    for entry in (entry for entry in entries if Flag.LOG not in entry.flags and is_compared(entry)):
        alike[entry.text, entry.project, entry.section, entry.context, entry.owner, entry.flags].append(entry)
    groups = list(alike.values())
    projects = projects_of(group[0] for group in groups)
    # A statement is many times the size of its text, so only those that meet another are kept.
    kept: dict[int, Statement] = {}

    def statement(at: int) -> Statement:
        if at not in kept:
            kept[at] = Statement(groups[at][0], projects)
        return kept[at]

    texts = [group[0].text for group in groups]
    topics = (cache or TopicCache()).topics([group[0] for group in groups], projects)
    pairs = sorted(candidate_pairs(topics, texts))
    verdicts = {(a, b): verdict for a, b in pairs if (verdict := judge(statement(a), statement(b)))}
    if embed and len(groups) > 1:
        from memo_tui.analysis.overlap.meaning import close_pairs, judge_by_meaning

        vectors = embed(texts)
        for a, b in close_pairs(vectors):
            cosine = float(vectors[a] @ vectors[b])
            if (a, b) not in verdicts and (
                verdict := judge_by_meaning(statement(a), statement(b), cosine, embed)
            ):
                verdicts[a, b] = verdict
    twins = _neighbours(pair for pair, verdict in verdicts.items() if verdict.kind == DUPLICATE)
    for at, group in enumerate(groups):
        if len(group) > 1 and says_something(statement(at)):
            twins.setdefault(at, set())
    return Overlaps(list(_duplicates(groups, twins)), list(_conflicts(groups, verdicts, twins)))


def _neighbours(pairs: Iterable[tuple[int, int]]) -> dict[int, set[int]]:
    neighbours: dict[int, set[int]] = {}
    for a, b in pairs:
        neighbours.setdefault(a, set()).add(b)
        neighbours.setdefault(b, set()).add(a)
    return neighbours


def _loaders(entry: Entry) -> tuple[str, ...]:
    return entry.readers or (entry.file,)


def are_linked(a: Entry, b: Entry) -> bool:
    """Tell whether one is the other's own source or copy, such as a candidate and the line it was promoted
    to.
    """
    return not ({a.id, *a.aliases}.isdisjoint(b.related) and {b.id, *b.aliases}.isdisjoint(a.related))


def _keep_first(entry: Entry) -> tuple[object, ...]:
    """Rank duplicates for survival: first what cannot be removed, then what reaches the most projects and
    agents, and says the most.
    """
    removable = EntryAction.FORGET in entry.actions
    return removable, project_of(entry) is not None, -len(entry.readers), -len(entry.text.split())


def _duplicates(groups: Sequence[list[Entry]], twins: dict[int, set[int]]) -> Iterator[tuple[Entry, ...]]:
    """Group each repeat with a survivor that it was itself compared with, so that likeness is not passed
    along a chain.
    """
    members = sorted(
        ((entry, at) for at in sorted(twins) for entry in groups[at]), key=lambda m: _keep_first(m[0])
    )
    led_by: dict[tuple[int, str], list[Entry]] = {}
    found = []
    for entry, at in members:
        led = (led_by.get((twin, agent)) for twin in (at, *sorted(twins[at])) for agent in _loaders(entry))
        if joined := next((group for group in led if group and not are_linked(group[0], entry)), None):
            joined.append(entry)
        else:
            found.append([entry])
            for agent in _loaders(entry):
                led_by.setdefault((at, agent), found[-1])
    return (tuple(group) for group in found if len(group) > 1)


def _conflicts(
    groups: Sequence[list[Entry]], verdicts: Verdicts, twins: dict[int, set[int]]
) -> Iterator[Conflict]:
    def side(at: int) -> int:
        return min((at, *twins.get(at, ())))

    opposed = {pair: verdict for pair, verdict in verdicts.items() if verdict.kind == CONFLICT}
    rivals = _neighbours((side(a), side(b)) for a, b in opposed)
    quarrels: dict[tuple[int, int], tuple[set[int], set[int], str]] = {}
    for pair, verdict in opposed.items():
        a, b = sorted(pair, key=side)
        is_list = max(len(rivals[side(a)]), len(rivals[side(b)])) >= _LONGEST_QUARREL
        if (is_list and verdict in (OTHER_VALUE, OTHER_CHOICE)) or are_linked(groups[a][0], groups[b][0]):
            continue
        ours, theirs, _ = quarrels.setdefault((side(a), side(b)), (set(), set(), verdict.reason))
        ours.add(a)
        theirs.add(b)
    for ours, theirs, reason in quarrels.values():
        one, other = (tuple(entry for at in sorted(half) for entry in groups[at]) for half in (ours, theirs))
        yield Conflict((one, other), reason)


def relate(entry: Entry, candidates: Sequence[Entry], embed: "Embed | None" = None) -> list[Relation]:
    """Relate each candidate to an entry: conflicts first, then repeats, then other agents' copies."""
    others = [
        other
        for other in candidates
        if not (entry.is_stored and Flag.LOG in (*entry.flags, *other.flags))  # a proposal can repeat a log
        and is_compared(other)
        and other.is_stored
        and other.id != entry.id
        and not are_linked(entry, other)
    ]
    projects = projects_of([entry, *others])
    own = Statement(entry, projects)
    pairs = [(own, Statement(other, projects)) for other in others]
    verdicts = [judge(*pair) for pair in pairs]
    if embed and pairs:
        from memo_tui.analysis.overlap.meaning import judge_by_meaning

        vectors = embed([entry.text, *(other.text for other in others)])
        for at, cosine in enumerate((vectors[1:] @ vectors[0]).tolist()):
            verdicts[at] = verdicts[at] or judge_by_meaning(*pairs[at], cosine, embed)
    found = []
    near: list[tuple[float, Entry]] = []
    for other, pair, verdict in zip(others, pairs, verdicts, strict=True):
        if verdict and verdict.kind == CONFLICT:
            found.append(Relation("conflict", other))
        elif not (verdict or entry.is_stored):
            near.append((_shared_part(*pair), other))
        elif verdict or _one_extends_other(*pair):
            elsewhere = entry.readers and other.readers and set(entry.readers).isdisjoint(other.readers)
            if verdict or not elsewhere:
                found.append(Relation("copy" if elsewhere else "similar", other))
    near.sort(key=lambda one: -one[0])
    found += [Relation("similar", other) for share, other in near[:_MOST_NEAR_MISSES] if share]
    return sorted(found, key=lambda relation: ("conflict", "similar", "copy").index(relation.kind))


def _shared_part(a: Statement, b: Statement) -> float:
    """Return the share of words that two texts have in common, or 0 when that is little.

    Before accepting, a near miss costs only a glance.
    """
    few, many = sorted((a.claim.words, b.claim.words), key=len)
    shared = len(few & many)
    if len(few) == len(many) == shared + 1:
        return 0  # the same said of another thing: "Server A runs Debian", "Server B runs Debian"
    is_near = shared >= max(2, 0.6 * len(few), 0.25 * len(many)) and same_place(a, b)
    return shared / len(few | many) if is_near else 0


def _one_extends_other(a: Statement, b: Statement) -> bool:
    """Tell whether one text extends the other. That is too loose for a finding, yet worth a glance."""
    few, many = sorted((a.claim.words, b.claim.words), key=len)
    agree = a.claim.negated == b.claim.negated and same_place(a, b)
    return agree and few < many and len(few) >= max(2, 0.6 * len(many))
