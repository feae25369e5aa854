"""These functions collect the outcome of a write and put it into one line."""

import re
from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple, TypeVar

from memo_tui.model import Receipt, Refusal
from memo_tui.text.display import one_line, plural
from memo_tui.tui import keymap

T = TypeVar("T")
Tone = Literal["done", "info", "warning", "refused", "working"]
Outcome = Receipt | Sequence[Receipt]
# The workspace names command-line options as ways out; the app has keys for them.
_APP_WORDS = {
    r",? or [^,.;]{0,60}--allow-secret(` for a false alarm)?": "",
    r"(?<=; give )--evidence ": "",
    r"(?<=own words), with --text": ", with e",
    r"name a target with --to": "choose a target",
    r"(?<=; reword )--summary": "it",
    r"`memo review`, or add --expire": "Review",
    r"(?<=; )--adopt(?= moves)": "`memo handoff migrate --adopt`",
}


class Said(NamedTuple):
    text: str = ""
    tone: Tone = "info"


def quoted(text: str) -> str:
    return f"“{one_line(text, 48)}”"


def in_app_words(message: str) -> str:
    for option, words in _APP_WORDS.items():
        message = re.sub(option, words, message)
    return message


def without_options(refusal: Refusal) -> Refusal:
    refusal.message = in_app_words(refusal.message)
    return refusal


def attempt(work: Callable[[], T]) -> T | Refusal:
    try:
        return work()
    except Refusal as refusal:
        return without_options(refusal)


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
        return [], without_options(refusal)
    except Exception as error:
        failed(error)
        return [], unexpected(error)
    receipts = [outcome] if isinstance(outcome, Receipt) else list(outcome)
    if receipts and not receipts[-1].ok:
        return receipts[:-1], without_options(
            Refusal(receipts[-1].message, code=receipts[-1].code or "refused")
        )
    return receipts, None


def _with_text(receipt: Receipt) -> str:
    """Add the entry's text to a receipt's message, because the list shows no ids."""
    start = one_line(receipt.text or "")[:16]
    if not receipt.text or start in receipt.message or receipt.action == "purge":
        return receipt.message
    what, semicolon, rest = receipt.message.removesuffix(".").partition("; ")  # the end may be cut off
    return f"{what}: {quoted(receipt.text)}{semicolon}{rest}"


def summary(receipts: Sequence[Receipt], undoable: bool) -> tuple[str, Tone, str]:
    """Return the message for some receipts, its tone, and a hint at how to take them back."""
    if not receipts:
        return "There was nothing to do", "info", ""
    messages = [_with_text(receipt) for receipt in receipts]
    if len(messages) > 2:
        messages = [f"{plural(len(messages), 'change')} made. Last: {messages[-1]}"]
    warnings = list(dict.fromkeys(warning for receipt in receipts for warning in receipt.warnings))
    hint = (
        f"{keymap.key('redo')} to redo" if receipts[-1].action == "undo" else f"{keymap.key('undo')} to undo"
    )
    journalled = undoable and any(receipt.event for receipt in receipts)
    return " · ".join(messages + warnings), "warning" if warnings else "done", hint if journalled else ""
