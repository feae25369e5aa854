"""This package holds the plain frozen data that every layer shares. It does no I/O.

Import every name from here. The records are named tuples, because importing `dataclasses` would cost a
look-up a third of its time. The closed sets are `StrEnum`s, and come back from JSON and the index as plain
strings: compare them with `==`, never with `is`.
"""

from typing import TYPE_CHECKING

from memo_tui.model.entries import *
from memo_tui.model.refusals import *
from memo_tui.model.stores import *

if TYPE_CHECKING:
    from memo_tui.model.actions import *
    from memo_tui.model.changes import *
    from memo_tui.model.findings import *
    from memo_tui.model.receipts import *
    from memo_tui.model.reports import *
    from memo_tui.model.targets import *
    from memo_tui.model.tidying import *
else:

    def __getattr__(name: str) -> object:
        """Load the types of writing, reports and health on first use, since a look-up needs none."""
        for subject in ("actions", "receipts", "targets", "reports", "changes", "findings", "tidying"):
            if name in (names := vars(__import__(f"{__name__}.{subject}", fromlist=[name]))):
                return globals().setdefault(name, names[name])
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
