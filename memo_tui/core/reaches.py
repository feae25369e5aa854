"""This module works out who gets an entry: from the loaders, or else from what its store says."""

from collections.abc import Iterator
from contextlib import suppress

from memo_tui.files.disk import Disk
from memo_tui.files.errors import refuse_on_error
from memo_tui.loading import READERS
from memo_tui.loading.reach import cuts_at, reach_of
from memo_tui.model import ALWAYS, NEVER, ON_DEMAND, Entry, Refusal, StoreFile
from memo_tui.stores.contract import Source
from memo_tui.stores.protocols import Budgeted


def with_reach(source: Source, file: StoreFile, entries: tuple[Entry, ...], disk: Disk) -> Iterator[Entry]:
    """Fill in `readers`, `loads` and `applies_to`. An entry counts as cut off when its first line is."""
    known = {READERS[route[0]] for route in file.routes}
    own = tuple(name for name in file.readers if name not in known)
    cut = _unloaded(source, file, disk) if own and entries else range(0)
    usual = source.role_loads.get(file.role, ON_DEMAND) if own or not file.routes else NEVER
    is_cut = any(route[4] for route in file.routes)
    reach = reach_of(file.routes)
    readers, loads, applies_to = reach.readers, reach.loads, reach.applies_to
    for entry in entries:
        if is_cut:
            reach = reach_of(file.routes, cuts_at(file.routes, entry.line))
            readers, loads = reach.readers, reach.loads
        by_store = NEVER if entry.line in cut else entry.loads or usual
        soonest = next((when for when in (ALWAYS, ON_DEMAND) if when in (by_store, loads)), NEVER)
        if not entry.is_stored:  # its readers are those that would get it
            yield entry._replace(readers=entry.readers or file.readers, loads=loads if file.routes else NEVER)
        elif entry.loads == NEVER:  # its store knows that it is withheld
            yield entry._replace(readers=(), applies_to=applies_to)
        else:
            names = entry.readers or (*(own if by_store != NEVER else ()), *readers)
            yield entry._replace(readers=names, loads=soonest, applies_to=applies_to)


def _unloaded(source: Source, file: StoreFile, disk: Disk) -> range:
    with suppress(Refusal), refuse_on_error(file.path):
        budget = source.budget(file, disk) if isinstance(source, Budgeted) else None
        if budget and budget.unloaded:
            return range(budget.unloaded[0], budget.unloaded[1] + 1)
    return range(0)
