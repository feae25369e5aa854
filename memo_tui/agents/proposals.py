"""This module handles an agent's own proposals and citations."""

from collections.abc import Sequence

from memo_tui.core.catalog import Catalog
from memo_tui.memories import Memories
from memo_tui.model import STORED, Code, EntryAction, Note, Receipt, Refusal, reworded
from memo_tui.text.display import one_line


def remember(
    catalog: Catalog, memories: Memories, note: Note, evidence: str | None, supersedes: str | None
) -> Receipt:
    options = {"evidence": evidence} if evidence else {}
    if not supersedes:
        return memories.remember(note._replace(options=options), yes=False)
    old = catalog.resolve(supersedes)
    if not (old.is_stored and EntryAction.FORGET in old.actions):
        raise Refusal(f"{old.short_id} is not a stored memory that can be replaced; leave `supersedes` out")
    options |= {"supersedes": old.id, "replaces": one_line(old.text, 300)}
    own = [target for target in memories.targets() if target.source == old.source]
    homes = [t for t in own if t.path == old.path] or [t for t in own if "supersedes" in t.options]
    to = note.to or (homes[0].name if homes else None)
    # It ends a memory, which is never left to auto mode.
    return memories.propose(note._replace(to=to, options=options))


def cite(memories: Memories, ids: Sequence[str]) -> Receipt:
    receipts = memories.batch("cite", list(dict.fromkeys(ids)), memories.cite)
    message = "; ".join(receipt.message for receipt in receipts)
    if failed := next((receipt for receipt in receipts if not receipt.ok), None):
        raise Refusal(reworded(failed.message, message), code=failed.code or Code.REFUSED)
    return Receipt("cite", message, receipts[0].id if len(receipts) == 1 else None, STORED)
