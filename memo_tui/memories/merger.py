"""This module merges duplicates and settles conflicts, so that no agent is left without the rule."""

from collections.abc import Mapping, Sequence

from memo_tui import loading
from memo_tui.core.catalog import Ref
from memo_tui.core.transaction import real_entry
from memo_tui.files.disk import Disk
from memo_tui.loading.reach import Reach
from memo_tui.memories import transfer
from memo_tui.memories.editor import Editor
from memo_tui.model import Code, Entry, EntryAction, Receipt, Refusal
from memo_tui.stores.protocols import writable
from memo_tui.text.display import short_path
from memo_tui.text.headings import is_reversed, unsaid, wording
from memo_tui.text.sameness import store_lead


class Merger(Editor):
    """The merger keeps one of several memories for each agent that loads any of them."""

    def merge(
        self,
        survivor: Ref,
        duplicates: Sequence[Ref],
        *,
        text: str | None = None,
        allow_secret: bool = False,
        dry_run: bool = False,
    ) -> list[Receipt]:
        """Keep the survivor, or in its place a copy that reaches further, and forget what no agent needs."""
        entries = self._merged(survivor, duplicates)
        reaches = self._reaches(entries)
        kept, *also = needed = _needed(entries, reaches)
        gone = [entry for entry in entries if entry not in needed]
        if (
            text is None
            and entries[0] in gone
            and unsaid([entries[0].text], " ".join(e.text for e in needed))
        ):
            raise Refusal(
                f"{kept.short_id} reaches further and would stay, so the wording of {entries[0].short_id} "
                "would be lost; make that one the survivor, or give the merged wording",
                code=Code.WOULD_LOSE,
            )
        texts = dict.fromkeys(needed, text) if text is not None else {kept: self._with_asides(kept, gone)}
        if not gone and all(text is None or text.strip() == entry.text for entry in needed):
            only = next(r for r in reaches[also[0]].live if not reaches[kept].includes(Reach((r,))))
            raise Refusal(
                f"{loading.AGENTS.get(only.agent, only.agent)} would lose this, since "
                f"{short_path(kept.path)} does not reach it where {short_path(also[0].path)} does",
                code=Code.WOULD_LOSE,
            )
        return self._keep({entry: texts.get(entry) for entry in needed}, gone, allow_secret, dry_run)

    def settle(self, kept: Ref, dropped: Sequence[Ref], *, dry_run: bool = False) -> list[Receipt]:
        """End a conflict, in each copy of the dropped rule too.

        A dropped entry is reworded if its agent would otherwise be left with no rule.
        """
        winner, *losers = self._merged(kept, dropped)
        copies = self.copies(winner)
        settled = {entry.id for entry in (winner, *copies, *losers)}
        echoes = {one.id: one for entry in losers for one in self.copies(entry) if one.id not in settled}
        reaches = self._reaches([winner, *copies, *losers, *echoes.values()])
        losers += [one for one in echoes.values() if _hold_alike(one, winner, reaches)]
        staying = [winner, *(copy for copy in copies if copy not in losers)]
        texts: dict[Entry, str | None] = {winner: None}
        for entry in losers:
            known = Reach(tuple(route for one in staying for route in reaches[one].routes))
            can_reword = EntryAction.EDIT in entry.actions and not is_reversed(entry)
            if can_reword and _hold_alike(entry, winner, reaches) and not known.includes(reaches[entry]):
                texts[entry] = store_lead(entry.text) + wording(winner).removeprefix(store_lead(winner.text))
                staying.append(entry)
        return self._keep(texts, [entry for entry in losers if entry not in texts], False, dry_run)

    def _merged(self, survivor: Ref, duplicates: Sequence[Ref]) -> list[Entry]:
        entries = [self._stored(ref, "merge") for ref in (survivor, *duplicates)]
        if not duplicates or len({(entry.file, entry.id) for entry in entries}) < len(entries):
            raise Refusal("A merge takes a survivor and at least one other memory, each named once")
        if odd := next((entry for entry in entries if not entry.is_stored), None):
            raise Refusal(f"Cannot merge {odd.short_id}: it is {odd.status}, not a stored memory")
        return entries

    def _keep(
        self, texts: Mapping[Entry, str | None], gone: Sequence[Entry], allow_secret: bool, dry_run: bool
    ) -> list[Receipt]:
        """Give each kept entry its new text, if it has one, and then forget the others."""

        def step(entry: Entry) -> Receipt:
            if entry not in texts:
                return self.forget(entry, dry_run=dry_run)
            if (text := texts[entry]) is not None and text.strip() != entry.text:
                return self.edit(entry, text, allow_secret=allow_secret, dry_run=dry_run)
            real_entry(self._catalog, entry)  # the others may go only while it still says the same
            message = f"Kept {entry.short_id}"
            return Receipt("merge", message, entry.id, entry.status, text=entry.text, dry_run=dry_run)

        receipts = self.batch("merge", [*texts, *gone], step)
        return receipts if dry_run else [self._under_new_id(receipts[0], next(iter(texts))), *receipts[1:]]

    def _with_asides(self, kept: Entry, others: Sequence[Entry]) -> str | None:
        """Return the survivor's text with what only the others' titles, headings, ticks and dates say."""

        def asides(entry: Entry) -> Sequence[str]:
            return writable(self._source_of(entry)).asides(entry, Disk())

        said = " ".join([kept.text, *asides(kept), *(other.text for other in others)])
        extra = unsaid([aside for other in others for aside in asides(other)], said)
        if not (extra := [*extra, *transfer.lost_marks(kept, others), *transfer.lost_headings(kept, others)]):
            return None
        text = self.editable_text(kept)
        return text + ("\n\n" if "\n" in text else " ") + f"({'; '.join(extra)})"

    def _under_new_id(self, receipt: Receipt, entry: Entry) -> Receipt:
        """Give the receipt the survivor's new id, which changes when its twins in the file are forgotten."""
        if not receipt.ok or self._catalog.current().find(receipt.id or ""):
            return receipt
        same = (e.id for e in self._catalog.entries(file=entry.file) if e.text == receipt.text)
        return receipt._replace(id=next(same, receipt.id))

    def _reaches(self, entries: Sequence[Entry]) -> dict[Entry, Reach]:
        return {entry: self._catalog.reach(entry) for entry in entries}


def _needed(entries: Sequence[Entry], reaches: Mapping[Entry, Reach]) -> list[Entry]:
    """Return the entries without which some agent would get the rule later, less widely or not at all.

    Of those that reach equally far, the earlier stays.
    """
    needed = list(entries)
    for entry in reversed(entries):
        rest = [other for other in needed if other is not entry]
        if rest and Reach(tuple(r for other in rest for r in reaches[other].routes)).includes(reaches[entry]):
            needed = rest
    return needed


def _hold_alike(one: Entry, other: Entry, reaches: Mapping[Entry, Reach]) -> bool:
    """Tell whether two entries hold in the same projects and for the same files, if for different agents."""
    places = [(entry.project, reaches[entry].applies_to) for entry in (one, other)]
    return places[0] == places[1]
