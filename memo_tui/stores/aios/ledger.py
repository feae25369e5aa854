"""The ledger folds the whole store into what holds now: which facts are live and which candidates wait."""

import os
from collections import Counter
from collections.abc import Iterator

from memo_tui import clock
from memo_tui.files.disk import Disk
from memo_tui.files.folders import files_in, folders_in
from memo_tui.model import STORED, SUPERSEDED, UPCOMING, WAITING, Problem
from memo_tui.stores.aios import Layout
from memo_tui.stores.aios.facts import Fact, event_fact, session_fact
from memo_tui.stores.aios.rows import Row, Values, read_rows, text_of

RECEIPT = "memory.candidate-governance-receipt"
OUTCOMES = {"promote": "promoted", "reject": "rejected", "expire": "expired"}
USEFUL, NOT_USEFUL = "useful", "useful-undone"


class Ledger:
    def __init__(self, layout: Layout, disk: Disk) -> None:
        self.layout = layout
        self.now = clock.utc_now()
        self.facts: dict[str, Fact] = {}
        self.decisions: dict[str, Values] = {}  # by candidate: the receipt that settled it
        self.promotions: dict[str, Fact] = {}  # by candidate: the event that accepting it made
        self.copies: dict[str, Fact] = {}  # by original: the copy that an undo made
        self.problems = [Problem(layout.config, None, layout.fault)] if layout.fault else []
        self.highest_seq = 0
        self._successors: dict[str, list[Fact]] = {}
        self._disk = disk
        for path in self._event_files():
            for row in self._rows(path):
                self.take_event(row)
        for path in layout.session_files():
            for fact in filter(None, map(session_fact, self._rows(path))):
                self.facts.setdefault(fact.id, fact)
        for row in self._rows(layout.receipts):
            self.take_receipt(row.values)

    def _event_files(self) -> Iterator[str]:
        if self.layout.storage == "file":
            yield self.layout.events
            return
        for space in dict.fromkeys(
            [*folders_in(self.layout.events), os.path.join(self.layout.events, "default")]
        ):
            yield from self.split_files(space)

    def split_files(self, space: str) -> list[str]:
        """Return a space's event files in order, with those that a draft has only planned."""
        paths = [path for path in files_in(space, ".json") if os.path.basename(path)[:-5].isdecimal()]
        seq = max(map(seq_of, paths), default=0)
        while self._disk.exists(planned := split_path(space, seq := seq + 1)):
            paths.append(planned)
        return paths

    def _rows(self, path: str) -> list[Row]:
        rows, problems = read_rows(path, self._disk)
        self.problems += problems
        return rows

    def take_event(self, row: Row) -> None:
        if isinstance(seq := row.values.get("seq"), int):
            self.highest_seq = max(self.highest_seq, seq)
        if not (fact := event_fact(row)):
            return
        self.facts[fact.id] = fact
        if original := fact.field("restores"):
            self.copies[original] = fact
        if not fact.is_candidate:
            for ended in fact.supersedes:
                self._successors.setdefault(ended, []).append(fact)
            if candidate := fact.field("promotionOf"):
                self.promotions.setdefault(candidate, fact)

    def take_receipt(self, receipt: Values) -> None:
        is_final = receipt.get("decision") == "ALLOW" and text_of(receipt, "action") in OUTCOMES
        if is_final and receipt.get("kind") == RECEIPT:
            self.decisions[text_of(receipt, "candidateId")] = receipt

    def successor(self, fact: Fact) -> Fact | None:
        """Return the fact that has ended this one by now, if any. The earliest end wins."""
        enders = [
            other
            for other in self._successors.get(fact.id, ())
            if other.id != fact.id and other.audience == fact.audience and other.valid_from <= self.now
        ]
        return min(enders, key=lambda other: other.valid_from, default=None)

    def status(self, fact: Fact) -> str:
        if not fact.is_candidate:
            return SUPERSEDED if self.successor(fact) else UPCOMING if fact.valid_from > self.now else STORED
        if decision := self.decisions.get(fact.id):
            return OUTCOMES[text_of(decision, "action")]
        if fact.id in self.promotions:
            return OUTCOMES["promote"]
        return SUPERSEDED if fact.self_verified and self.successor(fact) else WAITING

    def current(self, fact_id: str) -> Fact | None:
        """Return the fact, or the copy that has stood in for it since an undo."""
        fact, seen = self.facts.get(fact_id), {fact_id}
        while fact and (copy := self.copies.get(fact.id)) and copy.id not in seen:
            seen.add(copy.id)
            fact = copy
        return fact

    def replaced_by(self, candidate: Fact) -> list[Fact]:
        """Return the live facts that accepting a candidate would end."""
        named = filter(None, map(self.current, dict.fromkeys(candidate.supersedes)))
        return [fact for fact in named if fact.audience == candidate.audience and self.status(fact) == STORED]

    def shown_retractions(self) -> list[Fact]:
        """Return the retractions that nothing has ended, which AIOS shows as memories."""
        return [fact for fact in self.facts.values() if fact.is_retraction and not self.successor(fact)]

    def unreceipted(self) -> list[Fact]:
        """Return the candidates whose promotion was cut short between its event and its receipt."""
        return [
            candidate
            for candidate in filter(None, map(self.facts.get, self.promotions))
            if candidate.is_candidate and candidate.id not in self.decisions
        ]


def seq_of(path: str) -> int:
    return int(os.path.basename(path)[:-5])


def split_path(space: str, seq: int) -> str:
    return os.path.join(space, f"{seq:012}.json")


def useful_marks(rows: list[Row]) -> Counter[str]:
    marks: Counter[str] = Counter()
    for row in rows:
        signal = text_of(row.values, "signal")
        marks[text_of(row.values, "eventId")] += (signal == USEFUL) - (signal == NOT_USEFUL)
    return +marks
