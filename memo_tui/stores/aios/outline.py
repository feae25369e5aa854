"""This module shows AIOS's log to Review as the facts that hold, and takes it back to earlier ones."""

from collections import Counter
from collections.abc import Iterable

from memo_tui.model import STORED, UPCOMING, Refusal
from memo_tui.stores.aios import undo
from memo_tui.stores.aios.appends import Appender
from memo_tui.stores.aios.facts import Fact
from memo_tui.stores.aios.ledger import Ledger
from memo_tui.stores.protocols import LOG_SEPARATOR
from memo_tui.text.display import one_line


def outline(ledger: Ledger) -> bytes:
    """Return the facts sorted and without ids, since an undo writes a fact again at the end with a new id."""
    text = f"\n{LOG_SEPARATOR}\n".join(sorted(map(_words, _holding(ledger))))
    return text.replace("\0", " ").encode(errors="replace")


def restore(wanted: str, log: Appender) -> None:
    """Retract the facts that an outline lacks, and write again those that only it has."""
    missing = Counter(line.strip() for line in wanted.split("\n"))
    del missing[LOG_SEPARATOR], missing[""]
    extra = []
    for fact in _holding(log.ledger):
        missing[_words(fact)] -= 1
        extra += [fact] if missing[_words(fact)] < 0 else []
    ended = {_words(fact): fact for fact in _facts(log.ledger) if log.ledger.successor(fact)}
    for words in missing.elements():
        if words not in ended:
            raise Refusal(f"AIOS's log no longer holds {one_line(words, 60)!r}; save it again")
        undo.remember(log.draft, made=[log.copy(ended[words])])
    for fact in extra:
        log.retract(fact)
    undo.remember(log.draft, ended=extra)


def _facts(ledger: Ledger) -> Iterable[Fact]:
    return (fact for fact in ledger.facts.values() if not (fact.is_candidate or fact.is_retraction))


def _holding(ledger: Ledger) -> list[Fact]:
    return [fact for fact in _facts(ledger) if ledger.status(fact) in (STORED, UPCOMING)]


def _words(fact: Fact) -> str:
    return " ".join(fact.text.split())
