"""A comparison sets all passages against each other, and weighs each verdict by who loads them."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterator
from functools import cache
from itertools import islice, product
from typing import NamedTuple

from memo_tui.analysis.overlap import questions
from memo_tui.analysis.overlap.candidates import Outlines, Pair, candidate_pairs
from memo_tui.analysis.overlap.compare import Verdict, judge
from memo_tui.analysis.overlap.relations import are_linked
from memo_tui.analysis.overlap.statements import Statement, is_compared, is_log
from memo_tui.analysis.secrets.scan import MASK
from memo_tui.health.excerpts import Excerpt
from memo_tui.health.scan import Scan
from memo_tui.loading.reach import Reach
from memo_tui.markdown.document import HEADING, ROW
from memo_tui.model import ALWAYS, Flag

_LONGEST_QUARREL = 3  # more values than this for one thing are a list of things
_MOST_RATED = 200
_MOST_CHANGES, _MOST_FACTS = 10, 100
_ALIKE = 0.1  # off the rate of each further pair from the same two sections
_MISLEADS = 0.2  # onto the rate of a dispute, which harms more than any repeat
_NEAR = 0.55  # between the index's vectors, which include the headings


class Item(NamedTuple):
    excerpt: Excerpt
    statement: Statement
    reach: Reach

    @property
    def size(self) -> float:
        return self.statement.claim.size


class Comparison:
    def __init__(self, scan: Scan, left_out: Container[int]) -> None:
        """`left_out` has the `id()` of each entry that is reported with its file."""
        self._catalog = scan.catalog
        self._excerpts = [one for one in _compared(scan) if id(one.entry) not in left_out]
        self._item = cache(self._build)  # only those that meet another are built
        outlines = scan.kept(Outlines).of([(one.entry, one.text) for one in self._excerpts])
        self._pairs = sorted(candidate_pairs(outlines))
        self._repeats: defaultdict[int, dict[int, Verdict]] = defaultdict(dict)
        self._opposed: dict[Pair, Verdict] = {}
        self._reported: dict[int, int] = {}  # each passage of a finding, and the one that leads it
        self._gone: set[int] = set()  # entries that are repeated whole, so that their passages are settled
        for a, b in self._pairs:
            one, other = self._item(a), self._item(b)
            if _are_comparable(one, other) and (verdict := judge(one.statement, other.statement)):
                if verdict.is_conflict:
                    self._opposed[a, b] = verdict
                else:
                    self._repeats[a][b] = self._repeats[b][a] = verdict

    def _build(self, at: int) -> Item:
        excerpt = self._excerpts[at]
        return Item(excerpt, _statement(excerpt), self._catalog.reach(excerpt.entry, excerpt.line))

    def conflicts(self) -> Iterator[tuple[list[Item], list[Item]]]:
        """Yield the two sides of each conflict. A side is a passage with its copies."""
        quarrels: defaultdict[Pair, tuple[set[int], set[int]]] = defaultdict(lambda: (set(), set()))
        for pair in self._opposed:
            if _hold_together(*map(self._item, pair)):
                (ours, a), (theirs, b) = sorted((min([at, *self._repeats.get(at, ())]), at) for at in pair)
                quarrels[ours, theirs][0].add(a)
                quarrels[ours, theirs][1].add(b)
        rivals = Counter(side for pair in quarrels for side in pair)
        for pair, (ones, others) in quarrels.items():
            is_list = max(map(rivals.__getitem__, pair)) >= _LONGEST_QUARREL
            if ones.isdisjoint(others) and not (is_list and self._opposed.get(pair) != Verdict.NEGATION):
                yield [self._item(at) for at in sorted(ones)], [self._item(at) for at in sorted(others)]

    def duplicates(self) -> Iterator[list[Item]]:
        """Yield a survivor with its needless copies. Each was compared with the survivor itself."""
        for at in sorted(self._repeats, key=self._keep_first):
            survivor = self._item(at)
            if at in self._reported:
                continue
            copies = [
                other
                for other in sorted(self._repeats[at])
                if other not in self._reported
                and self._gone.isdisjoint(id(self._excerpts[one].entry) for one in (at, other))
                and _stands_in(survivor, self._item(other))
            ]
            # The survivor can take one fuller wording, where that brings it to no other project.
            fuller = [other for other in copies if self._item(other).size > survivor.size]
            fits = [one for one in fuller if _can_take(survivor, self._item(one))][:1]
            copies = [other for other in copies if other in fits or other not in fuller]
            if copies:
                self._reported |= dict.fromkeys((at, *copies), at)
                self._gone |= {
                    id(self._excerpts[one].entry) for one in copies if self._excerpts[one].is_whole
                }
                yield [survivor, *map(self._item, copies)]

    def _keep_first(self, at: int) -> tuple[object, ...]:
        item = self._item(at)
        excerpt, widest = item.excerpt, widest_first(item.reach)
        is_block = excerpt.is_whole and "\n" in excerpt.text
        is_note = {Flag.PERSONA, Flag.PREFERENCE}.isdisjoint(excerpt.entry.flags)  # an agent may rewrite it
        return not is_block, *widest, excerpt.removal() is not None, is_note, -item.size, at

    def questions(self) -> Iterator[tuple[Item, Item]]:
        """Return the pairs that are worth a look, the most telling first.

        A passage comes at most once as a repeat, and once in a dispute.
        """
        embed = self._catalog.index.embedder()
        nearness = {pair: questions.common_share(*self._statements(pair)) for pair in self._pairs}
        if embed and self._excerpts:
            nearness |= {pair: max(near, nearness.get(pair, 0)) for pair, near in self._near_in_meaning()}
        asked = filter(self._is_askable, sorted(nearness, key=lambda pair: (-nearness[pair], pair)))
        pairs = list(dict.fromkeys([*islice(asked, _MOST_RATED), *filter(self._is_askable, self._changes())]))
        rates = questions.interests(list(map(self._statements, pairs)), embed)
        settled = {at for pair in self._opposed if _hold_together(*map(self._item, pair)) for at in pair}
        settled |= {at for at, leader in self._reported.items() if at != leader}
        ranked, taken, between = [], set[tuple[int, bool]](), Counter[object]()
        for rate, pair in sorted(zip(rates, pairs, strict=True), key=lambda one: -one[0]):
            is_disputed = questions.is_disputed(*self._statements(pair))
            parts = {(at, is_disputed) for at in pair}
            if rate >= questions.WORTH_A_LOOK and settled.isdisjoint(pair) and taken.isdisjoint(parts):
                taken |= parts
                # Two tables that were copied from each other must not fill the list.
                sections = tuple((one.entry.file, one.headings) for one in self._statements(pair))
                costs_nothing = not all(_is_always_prose(self._item(at)) for at in pair)
                harm = _MISLEADS if is_disputed else -_ALIKE * costs_nothing
                ranked.append((between[sections] * _ALIKE - rate - harm, pair))
                between[sections] += 1
        return ((self._item(a), self._item(b)) for _, (a, b) in sorted(ranked))

    def _near_in_meaning(self) -> Iterator[tuple[Pair, float]]:
        from memo_tui.analysis.overlap.nearest import close_pairs

        passages = [(one.entry, one.text, one.headings) for one in self._excerpts]
        if (vectors := self._catalog.index.passage_vectors(passages)) is not None:
            yield from close_pairs(vectors, _NEAR).items()

    def _changes(self) -> Iterator[Pair]:
        """Pair the latest texts such as "Moved to Lisbon" with short facts. They may share no word."""
        short = (at for at, one in enumerate(self._excerpts) if len(one.text) < 80)
        facts = {
            at: text for at in short if questions.is_short_fact(text := _statement(self._excerpts[at]).text)
        }
        changes = [at for at, text in facts.items() if questions.tells_of_change(text)]
        for change in sorted(changes, key=lambda at: self._excerpts[at].entry.date or "")[-_MOST_CHANGES:]:
            nearby = sorted(facts.keys() - {change}, key=lambda at: abs(at - change))[:_MOST_FACTS]
            pairs = ((min(pair), max(pair)) for pair in product([change], nearby))
            yield from (pair for pair in pairs if questions.may_replace(*self._statements(pair)))

    def _statements(self, pair: Pair) -> tuple[Statement, Statement]:
        return self._item(pair[0]).statement, self._item(pair[1]).statement

    def _is_askable(self, pair: Pair) -> bool:
        """Two agents each need their copy of a rule, so their files meet only in a dispute."""
        one, other = map(self._item, pair)
        if not (_are_comparable(one, other) and questions.is_askable(one.statement, other.statement)):
            return False
        if not self._gone.isdisjoint(id(item.excerpt.entry) for item in (one, other)):
            return False
        if questions.is_disputed(one.statement, other.statement):
            return _hold_together(one, other)
        return _stands_in(one, other) or _stands_in(other, one)


def _compared(scan: Scan) -> Iterator[Excerpt]:
    """Yield the passages to compare. An entry that stands twice is also compared whole."""
    copies = Counter(entry.text for entry in scan.stored if "\n" in entry.text)
    for excerpt in scan.excerpts:
        entry, passage = excerpt.entry, excerpt.passage
        if is_log(entry) or not is_compared(entry):
            continue
        if not excerpt.is_whole and copies[entry.text] > 1 and passage.start == 0 and MASK not in entry.text:
            yield scan.whole(entry)
        # Two different secrets look alike once they are masked.
        if not (
            MASK in passage.text
            or passage.kind == HEADING
            or passage.text.rstrip("*_ ").endswith((":", "："))
        ):
            yield excerpt


def widest_first(reach: Reach) -> tuple[bool, bool, bool, int]:
    return reach.loads != ALWAYS, bool(reach.project), bool(reach.applies_to), -len(reach.agents)


def _statement(excerpt: Excerpt) -> Statement:
    return Statement(excerpt.entry, excerpt.text, excerpt.headings)


def _is_always_prose(item: Item) -> bool:
    """Tell whether dropping it would save tokens at each start. A table needs all of its rows."""
    return item.reach.loads == ALWAYS and item.excerpt.passage.kind != ROW


def _are_comparable(one: Item, other: Item) -> bool:
    a, b = one.excerpt, other.excerpt
    return not (are_linked(a.entry, b.entry) or (a.entry is b.entry and (a.is_whole or b.is_whole)))


def _hold_together(one: Item, other: Item) -> bool:
    """Tell whether both hold in one place. A rule for fewer files is an exception to the other."""
    a, b = one.reach, other.reach
    meet = a.meets(b, any_agent=True) or one.excerpt.entry.file == other.excerpt.entry.file
    return meet and not (a.narrows(b) or b.narrows(a))


def covers(wider: Item, item: Item) -> bool:
    """Tell whether all who get a passage get the other too."""
    same_file = wider.excerpt.entry.file == item.excerpt.entry.file
    return wider.reach.includes(item.reach) and (same_file or bool(item.reach.live))


def hold_alike(one: Item, other: Item) -> bool:
    """Tell whether both hold in the same projects and for the same files."""
    return (one.reach.project, one.reach.applies_to) == (other.reach.project, other.reach.applies_to)


def _can_take(survivor: Item, fuller: Item) -> bool:
    return hold_alike(survivor, fuller) and fuller.size <= 2 * survivor.size


def _stands_in(survivor: Item, copy: Item) -> bool:
    """Tell whether a passage would do for another. Of two long notes, an agent may read only one."""
    a, b = survivor.excerpt, copy.excerpt
    is_whole_note = b.is_whole and bool(b.entry.summary)
    is_at_hand = survivor.reach.loads == ALWAYS or a.entry.file == b.entry.file or is_whole_note
    return covers(survivor, copy) and is_at_hand and not b.has_children
