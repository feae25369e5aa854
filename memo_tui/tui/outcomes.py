"""These functions collect the outcome of a write and put it into one line."""

from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple, TypeVar

from memo_tui.model import Code, Receipt, Refusal
from memo_tui.text.display import one_line, plural
from memo_tui.tui import keymap
from memo_tui.tui.hints import worded

T = TypeVar("T")
Tone = Literal["done", "info", "warning", "refused", "working"]
Outcome = Receipt | Sequence[Receipt]


class Said(NamedTuple):
    text: str = ""
    tone: Tone = "info"


def quoted(text: str) -> str:
    return f"“{one_line(text, 48)}”"


def _advised(refusal: Refusal) -> Refusal:
    if not refusal.can_override:  # wording it would drop the hint that offers the key
        refusal.message = worded(refusal.message)
    return refusal


def attempt(work: Callable[[], T]) -> T | Refusal:
    try:
        return work()
    except Refusal as refusal:
        return _advised(refusal)


def unexpected(error: Exception) -> Refusal:
    return Refusal(f"Something went wrong: {type(error).__name__}: {error}")


def of(
    work: Callable[[], Outcome], failed: Callable[[Exception], None]
) -> tuple[list[Receipt], Refusal | None]:
    """Run a write, and return its receipts and the refusal that ended it.

    A fault counts as a refusal, so that typed text is kept.
    """
    try:
        outcome = work()
    except Refusal as refusal:
        return [], _advised(refusal)
    except Exception as error:
        failed(error)
        return [], unexpected(error)
    receipts = [outcome] if isinstance(outcome, Receipt) else list(outcome)
    if receipts and not receipts[-1].ok:
        return receipts[:-1], _advised(Refusal(receipts[-1].message, code=receipts[-1].code or Code.REFUSED))
    return receipts, None


def _with_text(receipt: Receipt) -> str:
    """Add the entry's text to a receipt's message, because the list shows no ids."""
    start = one_line(receipt.text or "")[:16]
    if not receipt.text or start in receipt.message or receipt.action == "purge":
        return worded(receipt.message)
    what, semicolon, rest = receipt.message.removesuffix(".").partition("; ")  # the end may be cut off
    return f"{what}: {quoted(receipt.text)}{semicolon}{rest}"


def summary(receipts: Sequence[Receipt], undoable: bool) -> tuple[str, Tone, str]:
    """Return the message for some receipts, its tone, and a hint at how to take them back."""
    if not receipts:
        return "There was nothing to do", "info", ""
    messages = [_with_text(receipt) for receipt in receipts]
    if len(messages) > 2:
        messages = [f"{plural(len(messages), 'change')} made. Last: {messages[-1]}"]
    warnings = list(dict.fromkeys(worded(warning) for receipt in receipts for warning in receipt.warnings))
    hint = (
        f"{keymap.key('redo')} to redo" if receipts[-1].action == "undo" else f"{keymap.key('undo')} to undo"
    )
    journalled = undoable and any(receipt.event for receipt in receipts)
    return " · ".join(messages + warnings), "warning" if warnings else "done", hint if journalled else ""
