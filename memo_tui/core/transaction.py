"""This module plans one change, which may span stores, against what is on disk now."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import Any

from memo_tui import stores
from memo_tui.config import Environment
from memo_tui.core.catalog import Catalog
from memo_tui.core.reader import masked, read_file
from memo_tui.files.draft import Draft, ensure_inside
from memo_tui.files.encoding import readable
from memo_tui.model import Code, Entry, Flag, Lock, Refusal, Store, StoreFile
from memo_tui.stores.contract import Source
from memo_tui.stores.protocols import Guarded
from memo_tui.text.display import one_line, short_path

_INSTEAD = {"waiting": "it is still waiting; accept or decline it", "stored": "it is not waiting for review"}


def own_store(environment: Environment, name: str) -> Store:
    """Return a store for files of our own that change along with a store's, and are undone with them."""
    return Store(name, environment.data_dir, "memo-tui")


class Transaction:
    """A transaction is what a plan writes into. Call `enter` before each store's share of the writes."""

    def __init__(
        self,
        catalog: Catalog,
        action: str,
        hold: Callable[[Sequence[Lock]], None],
        renamed: Mapping[str, str] = {},
    ) -> None:
        self.catalog = catalog
        self.action = action
        self.draft = Draft()
        self.ids: list[str] = []  # the entries acted on, under the ids they had before
        self.journalled: dict[str, Any] = {}  # more fields for the journal's record
        self.opened: list[tuple[Entry, Entry]] = []  # each of them as it was shown, and unmasked
        self.wipe: Callable[[str], str] = str  # takes what is purged out of a commit's message
        self._hold = hold
        self._renamed = renamed
        self._twins: list[tuple[Source, StoreFile, Entry, list[str]]] = []

    def enter(self, store: Store, environment: Environment | None = None) -> Source:
        """Take the store's locks and start its part of the change."""
        source = stores.open_source(store, environment or self.catalog.environment)
        locks = source.locks() if isinstance(source, Guarded) else ()
        for lock in locks:
            ensure_inside(lock.path, store)
        self._hold(locks)
        if isinstance(source, Guarded):
            source.ensure_writable(self.draft, self.action)
        self.draft.begin(store)
        return source

    def enter_own(self, name: str) -> None:
        self.draft.begin(own_store(self.catalog.environment, name))

    def open(self, shown: Entry, action: str | None) -> tuple[Source, Entry]:
        """Enter an entry's store and find the entry again, unmasked. Refuse unless it is as displayed."""
        store, file = self.catalog.locate(shown)
        source = self.enter(store)
        entry = self.find(shown, source, file)
        if action and action not in entry.actions:
            raise Refusal(_not_allowed(entry, action))
        self.ids.append(entry.id)
        self.opened.append((shown, entry))
        return source, entry

    def renamed_twins(self) -> dict[str, str]:
        """Return the new ids of equal lines beside those acted on, so that a batch can go on to them."""
        renamed: dict[str, str] = {}
        for source, file, gone, twins in self._twins:
            with suppress(Refusal):
                left = [e.id for e in read_file(source, file, self.draft).entries if e.text == gone.text]
                if len(left) == len(twins):
                    renamed.update(zip(twins, left, strict=True))
        return renamed

    def find(self, shown: Entry, source: Source, file: StoreFile) -> Entry:
        entries = read_file(source, file, self.draft).entries
        named = [entry for entry in entries if entry.id == self._renamed.get(shown.id, shown.id)]
        same = [entry for entry in named if _displayed(masked(entry)) == _displayed(shown)]
        if same:
            found = next((entry for entry in same if entry.line == shown.line), same[0])
            if twins := [entry.id for entry in entries if entry.text == found.text and entry is not found]:
                self._twins.append((source, file, found, twins))
            return found
        # Only to show the person what is there now; it is never acted on.
        now = next(iter(named or [entry for entry in entries if entry.line == shown.line]), None)
        where = short_path(shown.path)
        if named and now:
            current = masked(now)
            message = f"{shown.short_id} changed in {where} and now reads {one_line(current.text, 80)!r}"
            raise Refusal(f"{message}; look again and repeat", code=Code.CHANGED, entry=current)
        message = f"{shown.short_id} was changed or removed in {where}; look again and repeat"
        raise Refusal(message, code=Code.CHANGED, entry=now and masked(now))


def _displayed(entry: Entry) -> tuple[object, ...]:
    return entry.text, entry.status, entry.before, entry.summary


def _not_allowed(entry: Entry, action: str) -> str:
    reviewing = action in ("accept", "decline", "expire", "retarget")
    if entry.is_stored == reviewing and entry.status in _INSTEAD:
        return f"Cannot {action} {entry.short_id}: {_INSTEAD[entry.status]}"
    allowed = ", ".join(name for name in entry.actions if name not in ("open", "retarget"))
    cause = entry.warning or f"it is a {entry.status} {entry.kind}"
    verb = "close" if action == "done" else action
    way_out = f"It allows only: {allowed}" if allowed else "It is read-only"
    return f"Cannot {verb} {entry.short_id}: {cause}. {way_out}"


def real_entry(catalog: Catalog, shown: Entry) -> Entry:
    """Return the entry as its file has it now, unmasked. Refuse unless it is as displayed."""
    store, file = catalog.locate(shown)
    return Transaction(catalog, "read", lambda locks: None).find(shown, catalog.source(store), file)


def editable_text(catalog: Catalog, shown: Entry) -> str:
    """Return the entry's real text for an editor, never the masked one."""
    return readable(real_entry(catalog, shown).text) if Flag.SECRET in shown.flags else shown.text
