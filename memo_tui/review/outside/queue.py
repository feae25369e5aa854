"""The outside queue accepts, declines and trusts changes to files, each only as it was displayed."""

import os
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple
from weakref import WeakKeyDictionary

from memo_tui.core.catalog import Catalog
from memo_tui.core.checks import checked_text
from memo_tui.core.reader import read_file
from memo_tui.core.transaction import Transaction
from memo_tui.files.disk import Disk
from memo_tui.files.encoding import readable
from memo_tui.model import (
    STORED,
    Code,
    Decision,
    Diff,
    Effect,
    Entry,
    Hint,
    Receipt,
    Refusal,
    Store,
    StoreFile,
)
from memo_tui.review.outside.baseline import Folder, short_hash
from memo_tui.review.outside.diff import REGENERATED, Change, Comparison
from memo_tui.review.outside.items import file_diff, frames_of, ids_of, is_one_entry, items_of, text_of
from memo_tui.review.outside.updates import BaselineUpdate, BaselineUpdates
from memo_tui.stores.protocols import writable
from memo_tui.text.display import plural, short_path

ACCEPT, DECLINE = "accept", "decline"
_WORDING: dict[tuple[str, str | None], str] = {
    (ACCEPT, Effect.ADD): "Kept the addition to",
    (ACCEPT, Effect.REPLACE): "Kept the change to",
    (ACCEPT, Effect.REMOVE): "Kept it out of",
    (DECLINE, Effect.ADD): "Took the addition out of",
    (DECLINE, Effect.REPLACE): "Put the old text back in",
    (DECLINE, Effect.REMOVE): "Put it back in",
}


class Found(NamedTuple):
    """This is an item's change in one of its files."""

    update: BaselineUpdate
    comparison: Comparison
    change: Change


class _Finder:
    """A finder finds displayed items again, and never the same change twice."""

    def __init__(self, queue: "OutsideQueue", updates: BaselineUpdates, disk: Disk) -> None:
        self._queue, self._updates, self._disk = queue, updates, disk
        self._files: dict[str, tuple[BaselineUpdate, dict[str, list[Change]]]] = {}
        self._taken: set[Change] = set()

    def find(self, shown: Entry) -> list[Found]:
        found = [self._part(shown, path, *name.split()) for path, name in shown.parts]
        if not found:
            raise Refusal(f"{shown.short_id} is not as Review lists it; look again", code=Code.CHANGED)
        return found

    def _part(self, shown: Entry, path: str, id: str, key: str, *frames: str) -> Found:
        update, named = self._file(path)
        # Equal items change ids as one of them is decided, and keep their key.
        alike = sorted(named.get(key, ()), key=lambda one: _section(one) == shown.section)[::-1]
        for change in (*named.get(id, ()), *alike):
            assert update.comparison
            if change not in self._taken and set(frames_of(update.comparison, change)) <= set(frames):
                self._taken.add(change)
                return Found(update, update.comparison, change)
        listed = items_of(update.tracked, update.comparison) if named and update.comparison else []
        raise Refusal(
            f"{shown.short_id} changed again in {short_path(path)}, or is decided already; look again",
            code=Code.CHANGED,
            entry=next((item.entry for item in listed if item.entry.line == shown.line), None),
        )

    def _file(self, path: str) -> tuple[BaselineUpdate, dict[str, list[Change]]]:
        if path not in self._files:
            update = self._updates.of(*self._queue.locate(path), self._disk)
            named: defaultdict[str, list[Change]] = defaultdict(list)
            if (comparison := update.comparison) and not update.tracked.baseline.trusted:
                keys = [comparison.key(change) for change in comparison.changes]
                for id, key, change in zip(
                    ids_of(update.tracked, keys), keys, comparison.changes, strict=True
                ):
                    named[id].append(change)
                    named[key].append(change)
            self._files[path] = update, named
        return self._files[path]


def _section(change: Change) -> str | None:
    return next((entry.section for entry in (*change.new, *change.old)), None)


class OutsideQueue:
    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        self._updates: WeakKeyDictionary[Transaction, BaselineUpdates] = WeakKeyDictionary()

    def updates(self, transaction: Transaction) -> BaselineUpdates:
        return self._updates.setdefault(transaction, BaselineUpdates(self._catalog))

    def real_text(self, shown: Entry) -> str:
        _, comparison, change = _lead(
            shown, _Finder(self, BaselineUpdates(self._catalog), Disk()).find(shown)
        )
        before, after = text_of(comparison, change)
        return after or before or ""

    def diff(self, path: str) -> Diff:
        update = BaselineUpdates(self._catalog).of(*self.locate(path), Disk())
        return Diff(path, file_diff(update.tracked, update.comparison) if update.comparison else ())

    def accept(self, shown: Entry, decision: Decision, transaction: Transaction) -> Receipt:
        is_elsewhere = decision.to and self._catalog.environment.expand(decision.to) != shown.path
        if is_elsewhere or decision.project or decision.section not in (None, shown.section):
            raise Refusal(f"{shown.short_id} is in {short_path(shown.path)} already; accept it, then move it")
        if decision.evidence:
            raise Refusal(f"{shown.short_id} has no place for evidence; put it into the text")
        if decision.text is None or decision.text == readable(self.real_text(shown)):
            return self._one(ACCEPT, shown, transaction)
        return self._reword(shown, decision.text, transaction)

    def decline(self, shown: Entry, reason: str | None, transaction: Transaction) -> Receipt:
        return self._one(DECLINE, shown, transaction)

    def decide(
        self, verdicts: Sequence[tuple[str, Entry]], transaction: Transaction
    ) -> tuple[list[Receipt], Refusal | None]:
        """Accept and decline items, with one comparison and one write for each file.

        The first item that is refused ends this, and those before it stand.
        """
        self._lock((shown for verb, shown in verdicts if verb == DECLINE), transaction)
        finder = _Finder(self, self.updates(transaction), transaction.draft)
        decided: list[tuple[str, Found]] = []
        receipts, refused = [], None
        for verb, shown in verdicts:
            try:
                if verb not in shown.actions:
                    raise Refusal(f"Cannot {verb} {shown.short_id}: {shown.warning}; accept it")
                found = finder.find(shown)
            except Refusal as refusal:
                refused = refusal
                break
            decided += ((verb, one) for one in found)
            change = _lead(shown, found).change
            transaction.ids += (shown.id, *(entry.id for entry in (*change.old, *change.new)))
            receipts.append(_receipt(verb, shown, change))
        self._carry_out(decided, transaction)
        return receipts, refused

    def trust(self, shown: Entry, transaction: Transaction) -> Receipt:
        """Stop reviewing the item's file, or only its block if another tool generates that."""
        found = _lead(shown, _Finder(self, self.updates(transaction), transaction.draft).find(shown))
        tracked, name = found.update.tracked, short_path(shown.path)
        if found.change.form == REGENERATED:
            block = short_hash(found.comparison.generator(found.change.steps) or "")
            self._carry_out([(ACCEPT, found)], transaction)
            tracked.baseline = tracked.baseline._replace(blocks=(*tracked.baseline.blocks, block))
            message = f"Trusted that generated block of {name}; the rest of the file is still reviewed"
        else:
            tracked.baseline = tracked.baseline._replace(trusted=True)
            kept = plural(len(found.comparison.changes), "change")
            message = f"Trusted {name}: kept {kept}, and later ones will not wait"
        found.update.is_decision = True
        return Receipt("trust", message, shown.id, "trusted", path=shown.path, readers=shown.readers)

    def untrust(self, path: str, transaction: Transaction) -> Receipt:
        """Review a trusted file or its trusted blocks again, from how they are now."""
        baseline = Folder.of(self._catalog.environment.data_dir, path).baseline()
        if not (baseline and (baseline.trusted or baseline.blocks)):
            raise Refusal(f"{short_path(path)} is not trusted", hint=Hint.LIST_TRUSTED)
        store, file = self._catalog.files.get(path) or (baseline.store, baseline.file)
        update = self.updates(transaction).of(store, file, transaction.draft)
        tracked, update.is_decision = update.tracked, True
        if baseline.trusted:
            tracked.approve(tracked.content)
        tracked.baseline = tracked.baseline._replace(trusted=False, blocks=())
        return Receipt("untrust", f"From now on, changes to {short_path(path)} wait in Review", path=path)

    def locate(self, path: str) -> tuple[Store, StoreFile]:
        if located := self._catalog.files.get(path):
            return located
        baseline = Folder.of(self._catalog.environment.data_dir, path).baseline()
        # An instruction file's store depends on the working directory, so its root may be another now.
        for store in sorted(self._catalog.stores, key=lambda store: -len(store.root)):
            around = baseline and (store.root == baseline.root or path.startswith(store.root + os.sep))
            if baseline and around and store.source == baseline.file.source:
                return store, baseline.file._replace(path=path)
        raise Refusal(f"The store of {short_path(path)} is no longer open; look again", code=Code.CHANGED)

    def _one(self, verb: str, shown: Entry, transaction: Transaction) -> Receipt:
        receipts, refusal = self.decide([(verb, shown)], transaction)
        if refusal:
            raise refusal
        return receipts[0]

    def _lock(self, items: Iterable[Entry], transaction: Transaction) -> None:
        """Take the locks of the stores that will be written, before their files are read."""
        stores = (self.locate(path)[0] for path in {path for shown in items for path, _ in shown.parts})
        for store in {(store.source, store.root): store for store in stores}.values():
            transaction.enter(store)

    def _carry_out(self, decided: Sequence[tuple[str, Found]], transaction: Transaction) -> None:
        files: defaultdict[BaselineUpdate, defaultdict[str, list[Change]]] = defaultdict(
            lambda: defaultdict(list)
        )
        for verb, found in decided:
            files[found.update][verb].append(found.change)
        # Text comes back before it goes, so that an interrupted move has lost nothing.
        for update in sorted(files, key=lambda one: not any(change.old for change in files[one][DECLINE])):
            tracked, comparison = update.tracked, update.comparison
            accepted, declined = files[update][ACCEPT], files[update][DECLINE]
            assert comparison
            content = tracked.content
            if len(declined) == len(comparison.changes):
                content = tracked.approved
            elif declined:
                content = tracked.encoded(comparison.without_declined(declined), content, tracked.approved)
            tracked.accept(comparison, accepted)
            if declined:
                text = None if content is None else tracked.decoded(content)
                writable(transaction.enter(tracked.store)).restore(tracked.file, text, transaction.draft)
                content = tracked.read(transaction.draft)
            if len(accepted) + len(declined) == len(comparison.changes):
                tracked.approve(content)
            update.is_decision = True
            update.compare_again(content)

    def _reword(self, shown: Entry, text: str, transaction: Transaction) -> Receipt:
        self._lock([shown], transaction)
        parts = _Finder(self, self.updates(transaction), transaction.draft).find(shown)
        update, _, change = lead = _lead(shown, parts)
        if not is_one_entry(change) or (len(parts) > 1 and shown.change):
            raise Refusal(f"{shown.short_id} is not one memory, so it cannot be reworded")
        entry, tracked = (change.new or change.old)[0], update.tracked
        transaction.ids += (shown.id, *(one.id for one in change.old))
        text = checked_text(text, allow_secret=True, replacing=entry.text)
        self._carry_out([(ACCEPT if lead.change.new else DECLINE, part) for part in parts], transaction)
        source = transaction.enter(tracked.store)
        entries = read_file(source, tracked.file, transaction.draft).entries
        twins = [one for one in entries if one.text == entry.text and one.is_stored]
        if not twins:
            raise Refusal(f"{shown.short_id} cannot be reworded in place; decline it, then edit it")
        return writable(source).edit(
            next((e for e in twins if e.line == shown.line), twins[-1]), text, transaction.draft
        )


def _lead(shown: Entry, found: Sequence[Found]) -> Found:
    """Return the part of an item that is in the file which it names."""
    return next((one for one in found if one.update.tracked.file.path == shown.file), found[0])


def _receipt(verb: str, shown: Entry, change: Change) -> Receipt:
    is_kept = verb == ACCEPT and is_one_entry(change) and change.new
    status = "declined" if verb == DECLINE else "forgotten" if shown.effect == Effect.REMOVE else STORED
    return Receipt(
        verb,
        f"{_WORDING[verb, shown.effect]} {os.path.basename(shown.path)}",
        change.new[0].id if is_kept else shown.id,
        status,
        shown.path,
        shown.text,
        path=shown.path,
        section=shown.section,
        project=shown.project,
        readers=shown.readers,
    )
