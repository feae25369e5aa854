"""What one change does to the baselines: the person's decisions, and our own writes."""

import os
from collections import Counter
from contextlib import suppress
from typing import Any

from memo_tui.core.catalog import Catalog
from memo_tui.core.transaction import Transaction
from memo_tui.model import Part, Refusal, Store, StoreFile, Write
from memo_tui.review.outside import OWN_STORE
from memo_tui.review.outside.baseline import Baseline, Folder, Known, from_bytes
from memo_tui.review.outside.diff import Item, Seen, Tracked
from memo_tui.review.outside.scan import Looking
from memo_tui.storage.state import refuse_os_errors
from memo_tui.stores import PACKAGES


class Account:
    """One file's share. `minus` and `plus` are what left and entered its approved entries."""

    def __init__(self, tracked: Tracked) -> None:
        self.tracked = tracked
        self.minus: list[Known] = []
        self.plus: list[Known] = []
        self.trusted: bool | None = None

    def enter(self, old: Seen | None = None, new: Seen | None = None) -> None:
        minus, plus = ([seen.known] if seen else [] for seen in (old, new))
        baseline = self.tracked.baseline.changed(minus, plus)
        settled = {key for key, _ in minus + plus}
        self.tracked.baseline = baseline._replace(
            credit=tuple(owed for owed in baseline.credit if owed[0] not in settled),
            pinned=tuple(dict.fromkeys((*baseline.pinned, old.version))) if old else baseline.pinned,
        )
        self.minus += minus
        self.plus += plus

    def trust(self, trusted: bool) -> None:
        self.tracked.baseline = self.tracked.baseline._replace(trusted=trusted)
        self.trusted = trusted

    def enter_write(self, items: list[Item], before: bytes | None, after: bytes | None) -> None:
        """Approve what we wrote and no more. Writing over a waiting item settles that one item."""
        tracked = self.tracked
        sides = [tracked.entries(tracked.folder.offer(content)) for content in (before, after)]
        was, now = (Counter(seen.key for seen in side) for side in sides)
        by_key = {seen.key: seen for side in sides for seen in side}
        waiting = Counter(item.new.key for item in items if item.new)
        replaced = {item.new.key: item.old for item in items if item.new and item.old}
        missing = Counter(item.old.key for item in items if item.old)
        came, gone = now - was, was - now
        minus = [by_key[key].known for key in (gone - waiting).elements()]
        plus = [by_key[key].known for key in (came - missing).elements()]
        tracked.baseline = tracked.baseline.changed(minus, plus)
        self.minus += minus
        self.plus += plus
        for key in gone:
            if (old := replaced.get(key)) and old.key not in came:
                self.enter(old)
        tracked.compare(after)


class Ledger:
    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        self._accounts: dict[str, Account] = {}
        self._looking: Looking | None = None

    @property
    def looking(self) -> Looking:
        self._looking = self._looking or Looking(self._catalog, {})
        return self._looking

    def account(self, store: Store, file: StoreFile, content: bytes | None) -> tuple[Account, list[Item]]:
        """A file's account, and what waits in it when it holds that content."""
        if file.path not in self._accounts:
            self._accounts[file.path] = Account(self.looking.track(store, file, content))
        account = self._accounts[file.path]
        return account, account.tracked.compare(content, self.looking.reflogs.of(file.path))

    def close(self, transaction: Transaction) -> None:
        change = transaction.draft.change()
        writes = [step for step in change.steps if isinstance(step, Write)]
        before = {write.path: write.before for write in reversed(writes)}
        stores = {patch.path: part.store for part in change.parts for patch in part.patches}
        for path, store in stores.items():
            if located := self._reviewed(store, path):
                with suppress(Refusal):  # what is not text has no entries to approve
                    account, items = self.account(*located, before[path])
                    account.enter_write(items, before[path], transaction.draft.bytes(path))
        for path, account in self._accounts.items():
            tracked = account.tracked
            with refuse_os_errors(tracked.folder.path):
                tracked.folder.save_versions(tracked.baseline)
                self.looking.sightings.note_file(tracked.store, path)
                self.looking.sightings.save()
            entered: dict[str, Any] = {
                "minus": account.minus,
                "plus": account.plus,
                "trusted": account.trusted,
            }
            if os.path.islink(path):  # it may be gone when this is undone
                entered["target"] = os.path.realpath(path)
            _write(transaction, tracked.folder, tracked.baseline, {"path": path, **entered})

    def take_back(self, part: Part, transaction: Transaction) -> None:
        entered = part.undo
        folder = Folder.of(self._catalog.environment.data_dir, entered.get("target", entered["path"]))
        if baseline := from_bytes(transaction.draft.bytes(folder.record)):
            minus, plus = ([(key, version) for key, version in entered[side]] for side in ("plus", "minus"))
            trusted = None if entered["trusted"] is None else not entered["trusted"]
            baseline = baseline.changed(minus, plus)._replace(undone=True)
            baseline = baseline if trusted is None else baseline._replace(trusted=trusted)
            _write(
                transaction, folder, baseline, {**entered, "minus": minus, "plus": plus, "trusted": trusted}
            )

    def _reviewed(self, store: Store, path: str) -> tuple[Store, StoreFile] | None:
        located = self._catalog.files.get(path)
        if not located and store.source in PACKAGES:
            located = store, self._catalog.source(store).file_at(path)
        return located if located and located[1].reviewed else None


def _write(transaction: Transaction, folder: Folder, baseline: Baseline, entered: dict[str, Any]) -> None:
    transaction.enter_own(OWN_STORE)
    transaction.draft.write(folder.record, baseline.to_text())
    transaction.draft.leave_for_undo(entered)
