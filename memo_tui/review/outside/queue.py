"""Accepting, declining and trusting, each only for an item that is still as it was displayed."""

import os
from typing import NamedTuple
from weakref import WeakKeyDictionary

from memo_tui.core.catalog import Catalog
from memo_tui.core.checks import checked_text
from memo_tui.core.reader import read_file
from memo_tui.core.transaction import Transaction
from memo_tui.files.disk import Disk
from memo_tui.model import STORED, Code, Decision, Entry, Flag, Hint, Receipt, Refusal, Store, StoreFile
from memo_tui.review.outside import REMOVED
from memo_tui.review.outside.baseline import Folder
from memo_tui.review.outside.diff import Item, key_of
from memo_tui.review.outside.updates import Account, Ledger
from memo_tui.stores.contract import Source
from memo_tui.stores.protocols import writable
from memo_tui.text.display import plural, short_path

_KEPT = {"added": "Kept the addition to", "changed": "Kept the change to", "removed": "Kept it out of"}
_DECLINED = {
    "added": "Took the addition out of",
    "changed": "Put the old text back in",
    "removed": "Put it back in",
}


class Found(NamedTuple):
    account: Account
    item: Item
    items: list[Item]  # all that wait in its file

    @property
    def text(self) -> str:
        old, new = self.item.entries
        return new.text if new else old.text if old else ""


class OutsideQueue:
    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        self._ledgers: WeakKeyDictionary[Transaction, Ledger] = WeakKeyDictionary()

    def ledger(self, transaction: Transaction) -> Ledger:
        return self._ledgers.setdefault(transaction, Ledger(self._catalog))

    def real_text(self, shown: Entry) -> str:
        return self._find(shown, Ledger(self._catalog), Disk()).text

    def accept(self, shown: Entry, decision: Decision, transaction: Transaction) -> Receipt:
        if decision.to and self._catalog.environment.expand(decision.to) != shown.path:
            raise Refusal(f"{shown.short_id} is in {short_path(shown.path)} already; accept it, then move it")
        transaction.ids.append(shown.id)
        # A rewording needs the store's lock before the file is read; a plain accept writes nothing there.
        source = None if decision.text is None else transaction.enter(self._locate(shown.file)[0])
        found = self._find(shown, self.ledger(transaction), transaction.draft)
        old, new = found.item.entries
        transaction.ids += [old.id] if old else []
        if source is None or decision.text is None or decision.text == found.text:
            found.account.enter(*found.item)
            status = "forgotten" if shown.kind == REMOVED else STORED
            return _receipt(shown, "accept", _KEPT, status)._replace(id=new.id if new else shown.id)
        text = checked_text(decision.text, allow_secret=True, replacing=found.text)
        if new is None:
            self._put_back(found, source, transaction)
        key = key_of(new or old or shown)
        twins = [entry for entry in self._current(found, source, transaction) if key_of(entry) == key]
        if not twins:
            raise Refusal(f"{shown.short_id} cannot be reworded in place; decline it, then edit it")
        return writable(source).edit(
            next((e for e in twins if e.line == shown.line), twins[-1]), text, transaction.draft
        )

    def decline(self, shown: Entry, reason: str | None, transaction: Transaction) -> Receipt:
        transaction.ids.append(shown.id)
        source = transaction.enter(self._locate(shown.file)[0])
        found = self._find(shown, self.ledger(transaction), transaction.draft)
        transaction.ids += [entry.id for entry in found.item.entries if entry]
        warnings = self._put_back(found, source, transaction).warnings
        return _receipt(shown, "decline", _DECLINED, "declined")._replace(warnings=warnings)

    def trust(self, shown: Entry, transaction: Transaction) -> Receipt:
        found = self._find(shown, self.ledger(transaction), transaction.draft)
        found.account.trust(True)
        name = short_path(shown.path)
        message = f"Trusted {name}: kept {plural(len(found.items), 'change')}, and later ones will not wait"
        return Receipt("trust", message, shown.id, "trusted", path=shown.path, readers=shown.readers)

    def untrust(self, path: str, transaction: Transaction) -> Receipt:
        folder = Folder.of(self._catalog.environment.data_dir, path)
        if not ((baseline := folder.baseline()) and baseline.trusted):
            raise Refusal(f"{short_path(path)} is not trusted", hint=Hint.LIST_TRUSTED)
        store, file = self._catalog.files.get(path) or (baseline.store, baseline.file)
        account, items = self.ledger(transaction).account(store, file, transaction.draft.bytes(path))
        for item in items:
            account.enter(*item)
        account.trust(False)
        return Receipt("untrust", f"From now on, changes to {short_path(path)} wait in Review", path=path)

    def _put_back(self, found: Found, source: Source, transaction: Transaction) -> Receipt:
        tracked, item = found.account.tracked, found.item
        old, new = item.entries
        current = self._current(found, source, transaction)
        now = next((entry for entry in current if new and (entry.id, entry.line) == (new.id, new.line)), None)
        after = None if now else tracked.above(item, found.items, current)
        clean = tracked.baseline.version if tracked.baseline.clean is None else tracked.baseline.clean
        past = tracked.past(item.old.version if item.old else clean)
        # The ledger then approves what this writes, as it does for every write of ours.
        found.account.enter(item.old)
        return writable(source).put_back(old, now, after, past, transaction.draft)

    def _current(self, found: Found, source: Source, transaction: Transaction) -> list[Entry]:
        file, draft = found.account.tracked.file, transaction.draft
        return list(read_file(source, file, draft).entries) if draft.exists(file.path) else []

    def _find(self, shown: Entry, ledger: Ledger, disk: Disk) -> Found:
        store, file = self._locate(shown.file)
        account, items = ledger.account(store, file, disk.bytes(file.path))
        listed = account.tracked.shown(items)
        same = [at for at, entry in enumerate(listed) if _displayed(entry) == _displayed(shown)]
        # Equal items change ids as one of them is decided. Masked ones may only look equal.
        named = [at for at in same if listed[at].id == shown.id] or same[-1:] * (
            Flag.SECRET not in shown.flags
        )
        if named and not account.tracked.baseline.trusted:
            return Found(account, items[named[0]], items)
        raise Refusal(
            f"{shown.short_id} changed again in {short_path(shown.path)}, or is decided already; look again",
            code=Code.CHANGED,
            entry=next((entry for entry in listed if entry.line == shown.line), None),
        )

    def _locate(self, path: str) -> tuple[Store, StoreFile]:
        if located := self._catalog.files.get(path):
            return located
        baseline = Folder.of(self._catalog.environment.data_dir, path).baseline()
        # An instruction file's store depends on the working directory, so its root may be another now.
        for store in sorted(self._catalog.stores, key=lambda store: -len(store.root)):
            around = baseline and (store.root == baseline.root or path.startswith(store.root + os.sep))
            if baseline and around and store.source == baseline.file.source:
                return store, baseline.file._replace(path=path)
        raise Refusal(f"The store of {short_path(path)} is no longer open; look again", code=Code.CHANGED)


def _displayed(entry: Entry) -> tuple[object, ...]:
    return entry.kind, entry.text, entry.before, entry.summary, entry.details


def _receipt(shown: Entry, action: str, wording: dict[str, str], status: str) -> Receipt:
    return Receipt(
        action,
        f"{wording[shown.kind]} {os.path.basename(shown.path)}",
        shown.id,
        status,
        shown.path,
        shown.text,
        path=shown.path,
        section=shown.section,
        project=shown.project,
        readers=shown.readers,
    )
