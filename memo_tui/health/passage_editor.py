"""The passage editor changes or forgets lines inside entries, and leaves the rest as it is."""

from collections import defaultdict
from collections.abc import Sequence
from difflib import SequenceMatcher

from memo_tui.core.catalog import Catalog
from memo_tui.core.checks import checked_text
from memo_tui.core.generated import lasting
from memo_tui.core.runner import ChangeRunner, Plan
from memo_tui.core.transaction import Transaction, real_entry
from memo_tui.health.findings import place
from memo_tui.memories import Memories
from memo_tui.model import Code, Entry, EntryAction, PassageEdit, Receipt, Refusal
from memo_tui.stores.protocols import writable


class PassageEditor:
    """One editor serves one batch of fixes, and follows each entry through the edits that it has made."""

    def __init__(self, catalog: Catalog, runner: ChangeRunner, memories: Memories, dry_run: bool) -> None:
        self._catalog = catalog
        self._runner = runner
        self._memories = memories
        self._dry_run = dry_run
        self._new_ids: dict[tuple[str, str], str] = {}

    def apply(self, edits: Sequence[PassageEdit]) -> list[Receipt]:
        """Make the edits of one fix. Nothing is written unless each passage still stands as it was shown."""
        by_entry = defaultdict(list)
        for edit in edits:
            by_entry[edit.entry.file, edit.entry.id].append(edit)
        planned = {}
        for key, own in by_entry.items():
            entry, text = self._current(own[0].entry, self._new_ids.get(key))
            if (new := _edited(entry, text, own)) != text:
                planned[entry] = (key, new)

        def write(entry: Entry) -> Receipt:
            key, new = planned[entry]
            if not new.strip():
                return self._memories.forget(entry, dry_run=self._dry_run)
            receipt = self._runner.run("edit", replacing(entry, new), dry_run=self._dry_run)
            if not self._dry_run and receipt.id:
                self._new_ids[key] = receipt.id
            return receipt

        # What is reworded goes first, so that a refusal there comes before any text is dropped.
        order = sorted(planned, key=lambda entry: len(planned[entry][1]) < len(entry.text))
        return self._memories.batch("edit", order, write)

    def _current(self, shown: Entry, new_id: str | None) -> tuple[Entry, str]:
        """Return the entry as it is now, and its real text. Its other passages may have changed."""
        entry = shown._replace(id=new_id or shown.id)
        try:
            return entry, real_entry(self._catalog, entry).text
        except Refusal as refusal:
            if not (refusal.entry and refusal.entry.id == entry.id):
                raise
            return refusal.entry, real_entry(self._catalog, refusal.entry).text


def replacing(shown: Entry, text: str) -> Plan:
    """Return the plan that gives an entry another text.

    A secret that it holds already has its own finding, and must not block a fix. The runner refuses new ones.
    """

    def plan(transaction: Transaction) -> Receipt:
        source, entry = transaction.open(shown, EntryAction.EDIT)
        new = checked_text(text, allow_secret=True, replacing=entry.text)
        return writable(source).edit(entry, new, transaction.draft)

    return lasting(plan)


def _edited(entry: Entry, real_text: str, edits: Sequence[PassageEdit]) -> str:
    masked, lines = entry.text.split("\n"), real_text.split("\n")
    located = sorted({(_located(edit, entry, masked), len(edit.old), edit.new, edit.old) for edit in edits})
    for at, count, new, old in reversed(located):
        if new == old:
            continue
        if count == len(masked):
            return "\n".join(new)
        if len(masked) != real_text.count("\n") + 1:
            raise Refusal(f"{place(entry.path, entry.line)} holds a secret of several lines; redact it first")
        lines[at : at + count] = new
        if not new and 0 < at < len(lines) and not (lines[at - 1].strip() or lines[at].strip()):
            del lines[at]  # the blank line that set it apart
    return "\n".join(lines)


def _located(edit: PassageEdit, entry: Entry, lines: list[str]) -> int:
    """Return where the edit's lines stand now. They must be the same lines, not merely equal ones."""
    if entry.text == edit.entry.text:
        return edit.first
    shown = edit.entry.text.split("\n")
    if len(edit.old) < len(shown):
        for was, now, count in SequenceMatcher(None, shown, lines, autojunk=False).get_matching_blocks():
            if was <= edit.first and edit.first + len(edit.old) <= was + count:
                at = now + edit.first - was
                if not _has_grown(shown, edit.first, lines, at, len(edit.old)):
                    return at
    where = place(entry.path, edit.entry.matched_at or (edit.entry.line or 1) + edit.first)
    raise Refusal(
        f"The passage at {where} has changed; look again and repeat", code=Code.CHANGED, entry=entry
    )


def _has_grown(shown: list[str], first: int, lines: list[str], at: int, count: int) -> bool:
    """Return whether a new line below the passage continues it or stands under it."""
    below = lines[at + count] if at + count < len(lines) else ""
    if not below.strip() or below in shown[first + count :]:
        return False
    indent, own = (len(line) - len(line.lstrip()) for line in (below, lines[at]))
    return indent > own or below.lstrip()[0].isalpha()
