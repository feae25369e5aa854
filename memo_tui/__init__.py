"""One inbox and one search for everything your AI agents remember."""

from memo_tui.version import __version__

__all__ = ["Entry", "Event", "Finding", "Library", "Receipt", "Refusal", "__version__"]

# Spelt out so that a command that exits early does not pay for importing `typing`.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from memo_tui.library import Library
    from memo_tui.model import Entry, Event, Finding, Receipt, Refusal


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from importlib import import_module

    return getattr(import_module("memo_tui.library" if name == "Library" else "memo_tui.model"), name)
