"""This module shows AIOS's log to Review as the facts that hold, and takes it back to earlier ones."""

import re
from collections import Counter
from collections.abc import Iterable

from memo_tui.model import STORED, UPCOMING
from memo_tui.stores.aios import undo
from memo_tui.stores.aios.appends import Appender
from memo_tui.stores.aios.facts import SHARED, Fact
from memo_tui.stores.aios.ledger import Ledger
from memo_tui.stores.aios.proposals import Claim
from memo_tui.stores.protocols import LOG_SEPARATOR

_USUAL = ("default", SHARED, "")
_AUDIENCE = re.compile(r"\(space (\S+), (\w+)(?: to (.*))?\)")


def outline(ledger: Ledger) -> bytes:
    """Return the facts sorted and without ids, since an undo writes a fact again at the end with a new id."""
    text = f"\n{LOG_SEPARATOR}\n".join(sorted(map(_lines, _holding(ledger))))
    return text.replace("\0", " ").encode(errors="replace")


def outlined(ledger: Ledger) -> dict[str, str]:
    """Return each fact's id under its lines. Of equal facts, one that holds is taken."""
    return {_lines(fact): fact.id for fact in (*_facts(ledger), *_holding(ledger))}


def restore(wanted: str, log: Appender) -> None:
    """Retract the facts that an outline lacks, and write again those that only it has."""
    missing = Counter(filter(None, map(str.strip, f"\n{wanted}\n".split(f"\n{LOG_SEPARATOR}\n"))))
    extra = []
    for fact in _holding(log.ledger):
        missing[_lines(fact)] -= 1
        extra += [fact] if missing[_lines(fact)] < 0 else []
    ended = {_lines(fact): fact for fact in _facts(log.ledger) if log.ledger.successor(fact)}
    for lines in missing.elements():
        undo.remember(log.draft, made=[log.copy(ended[lines]) if lines in ended else _anew(lines, log)])
    for fact in extra:
        log.retract(fact)
    undo.remember(log.draft, ended=extra)


def _anew(lines: str, log: Appender) -> Fact:
    """Write a fact whose event was rewritten or cut out of the log, as far as the outline knows it."""
    text, _, rest = lines.partition("\n")
    space, scope, agent = found.groups("") if (found := _AUDIENCE.fullmatch(rest)) else _USUAL
    return log.verify(Claim(text, log.ledger.now, space, scope, agent), "memo-tui:undo")


def _facts(ledger: Ledger) -> Iterable[Fact]:
    return (fact for fact in ledger.facts.values() if not (fact.is_candidate or fact.is_retraction))


def _holding(ledger: Ledger) -> list[Fact]:
    return [fact for fact in _facts(ledger) if ledger.status(fact) in (STORED, UPCOMING)]


def _lines(fact: Fact) -> str:
    """Return a fact's words, and below them whom it is for, unless that is everyone."""
    space, scope, agent = fact.audience
    audience = f"(space {space}, {scope} to {agent})" if agent else f"(space {space}, {scope})"
    lines = [fact.text] if fact.audience == _USUAL else [fact.text, audience]
    return "\n".join(" ".join(line.split()) for line in lines)
