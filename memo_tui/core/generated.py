"""This module refuses a change that a generator's next run would wipe."""

from collections.abc import Callable
from contextlib import suppress

from memo_tui.core.transaction import Transaction
from memo_tui.files.disk import Disk
from memo_tui.files.draft import Draft
from memo_tui.markdown import generated
from memo_tui.markdown.parser import parse
from memo_tui.model import Code, Receipt, Refusal, Write
from memo_tui.text.display import one_line, short_path

_MARKS = (b"<", b"enerated", b"ENERATED")  # a file without any is not worth parsing


def lasting(plan: Callable[[Transaction], Receipt]) -> Callable[[Transaction], Receipt]:
    """Add this check to a plan. Undo, decline and purge go without it, since they take text back."""

    def checked(transaction: Transaction) -> Receipt:
        receipt = plan(transaction)
        refuse_generated(transaction.draft)
        return receipt

    return checked


def refuse_generated(draft: Draft) -> None:
    originals = {step.path: step.before for step in reversed(draft.change().steps) if isinstance(step, Write)}
    for path, data in originals.items():
        if not (data and _is_markdown(path) and any(mark in data for mark in _MARKS)):
            continue
        before = parse(data.decode("utf-8-sig", "replace"))
        if draft.exists(path) and (part := generated.changed(before, parse(draft.text(path)))):
            what = "is generated" if part[:2] == (0, len(before.text)) else "has a generated block there"
            raise Refusal(
                f"{short_path(path)} {what}, so the change would be wiped; make it in the source. "
                f"The file says: “{one_line(part.notice, 200)}”",
                code=Code.GENERATED,
            )


def generated_lines(path: str) -> list[range]:
    """Return the numbers of the lines in each generated part of a file."""
    with suppress(Refusal):
        text = Disk().text(path) if _is_markdown(path) else ""
        if any(mark.decode() in text for mark in _MARKS):
            return [
                range(text.count("\n", 0, part.start) + 1, text.count("\n", 0, part.end - 1) + 2)
                for part in generated.parts(parse(text))
            ]
    return []


def _is_markdown(path: str) -> bool:
    return path.lower().endswith((".md", ".mdc"))
