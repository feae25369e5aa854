"""A batch acts on several entries as one step of undo."""

from collections.abc import Callable, Sequence

from memo_tui.core.catalog import Catalog, Ref
from memo_tui.core.runner import ChangeRunner
from memo_tui.model import Entry, Receipt, Refusal

Step = Callable[[Ref, Entry | Refusal], Receipt]


def run_batch(
    catalog: Catalog, runner: ChangeRunner, name: str, refs: Sequence[Ref], step: Step
) -> list[Receipt]:
    """Run the step on each, until a refusal ends the batch as a last receipt that is not ok.

    Ids are looked up first, so that none comes to name what an earlier step has made.
    """
    frozen = [(ref, _looked_up(catalog, ref)) for ref in refs]
    receipts = []
    with runner.group():
        for ref, found in frozen:
            try:
                receipts.append(step(ref, found))
            except Refusal as refusal:
                id = found.id if isinstance(found, Entry) else str(ref)
                receipts.append(Receipt.refused(name, refusal, id))
                break
    return receipts


def _looked_up(catalog: Catalog, ref: Ref) -> Entry | Refusal:
    try:
        return catalog.resolve(ref)
    except Refusal as refusal:
        return refusal
