"""This module says what one entry repeats or contradicts among some others."""

from collections.abc import Sequence

from memo_tui.analysis.overlap.claims import CONDITIONS
from memo_tui.analysis.overlap.compare import Verdict, judge
from memo_tui.analysis.overlap.questions import WORTH_A_LOOK, Embed, common_share, interests, is_askable
from memo_tui.analysis.overlap.statements import Statement, is_compared, is_log, same_place
from memo_tui.markdown.passages import passages
from memo_tui.model import Entry, Flag, Relation
from memo_tui.text.headings import labels

_KINDS = ("conflict", "similar", "copy")
_MOST_PASSAGES = 20
_FEW_PASSAGES = 3
_MOST_NEAR = 4


def are_linked(a: Entry, b: Entry) -> bool:
    """Tell whether one is the other's own source or copy, such as a candidate and its promoted line."""
    return not ({a.id, *a.aliases}.isdisjoint(b.related) and {b.id, *b.aliases}.isdisjoint(a.related))


def statements_of(entry: Entry) -> list[Statement]:
    above = labels(entry.section, None if entry.summary else entry.context)
    return [Statement(entry, one.text, [*above, *one.headings]) for one in passages(entry)]


def relate(entry: Entry, candidates: Sequence[Entry], embed: Embed | None = None) -> list[Relation]:
    """Relate each candidate to an entry: conflicts first, then repeats, then other agents' copies."""
    own, found, near = statements_of(entry)[:_MOST_PASSAGES], [], []
    for other in candidates:
        is_logged = entry.is_stored and (is_log(entry) or is_log(other))  # a proposal can repeat a log
        is_itself = other.id == entry.id or are_linked(entry, other)
        if (
            is_logged
            or is_itself
            or Flag.SECRET in other.flags
            or not (other.is_stored and is_compared(other))
        ):
            continue
        theirs = statements_of(other)
        pairs = [(a, b) for b in theirs for a in own]
        verdicts = {verdict for pair in pairs if (verdict := judge(*pair))}
        is_opposed = any(verdict.is_conflict for verdict in verdicts)
        elsewhere = entry.readers and other.readers and set(entry.readers).isdisjoint(other.readers)
        if is_opposed and entry.applies_to == other.applies_to:  # or one is an exception
            found.append(Relation("conflict", other))
        elif verdicts:
            agrees = not is_opposed and (entry.is_stored or Verdict.SAME in verdicts)
            further = tuple(name for name in other.readers if agrees and name not in entry.readers)
            is_needed = elsewhere or (entry.is_stored and set(entry.readers) - set(other.readers))
            found.append(Relation("copy" if further and is_needed else "similar", other, further))
        elif not (elsewhere and entry.is_stored):
            # Any two long notes of a project have a line in common, so only their openings count.
            are_long = min(len(own), len(theirs)) > _FEW_PASSAGES
            closest = pairs[0] if are_long else max(pairs, key=lambda pair: common_share(*pair))
            if is_askable(*closest) or (not entry.is_stored and _is_near_miss(*closest)):
                near.append(closest)
    rated = zip(interests(near, embed), near, strict=True)
    best = sorted(
        ((max(rate, WORTH_A_LOOK * _is_near_miss(*pair)), pair[1].entry) for rate, pair in rated),
        key=lambda one: -one[0],
    )
    found += [Relation("similar", other) for rate, other in best[:_MOST_NEAR] if rate >= WORTH_A_LOOK]
    return sorted(found, key=lambda relation: _KINDS.index(relation.kind))


def _is_near_miss(a: Statement, b: Statement) -> bool:
    """Tell whether most words of the shorter text are in the other. That costs only a glance."""
    few, many = sorted((a.claim.words - CONDITIONS, b.claim.words - CONDITIONS), key=len)
    shared = len(few & many)
    is_of_another = len(few) == len(many) == shared + 1  # "Server A runs Debian", "Server B runs Debian"
    return shared >= max(2, 0.6 * len(few), 0.4 * len(many)) and same_place(a, b) and not is_of_another
