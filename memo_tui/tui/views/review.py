"""These views show a waiting item with all that a decision needs, and all the changes of a file."""

import os
from collections.abc import Sequence

from textual.content import Content

from memo_tui.model import OUTSIDE, Decision, Entry, EntryAction, Receipt, Refusal, Relation, audience
from memo_tui.tui import keymap
from memo_tui.tui.views import changes, diffs, entries, review_rows, styled
from memo_tui.tui.views.blocks import (
    GAP,
    Block,
    Fold,
    Paragraph,
    field,
    has_fold,
    heading,
    muted,
    offer,
    resolved,
)

MOST_ITEMS = 60  # of one file, drawn at once
_CURSOR = Content.styled("▌", styled.PRIMARY)


def _keys(entry: Entry, in_file: int) -> list[Block]:
    if entry.origin != OUTSIDE:
        return []
    keys: list[Block] = [offer("accept", "keeps this change"), offer("decline", "puts back what was there")]
    if in_file > 1:
        keys += [
            offer("accept_file", f"keeps the file's {in_file:,} changes"),
            offer("decline_file", "reverts them"),
        ]
    what = "block" if entry.change == "regenerated" else "file"
    keys.append(offer("trust", f"trusts this {what} from now on"))
    return keys + [offer("file_diff", "shows the file's whole diff")] * (in_file > 1)


def _change(entry: Entry, *, inline: bool = False) -> list[Block]:
    """Show why an item is risky, and then what it changes."""
    badge = review_rows.risk(entry)
    blocks: list[Block] = [Paragraph(badge)] if badge else []
    if not entry.diff:
        return [*blocks, *entries.body(entry)]
    if entry.summary and (entry.change or entry.summary != entry.text):
        blocks.append(Paragraph(styled.line(entry.summary, "bold"), lines=2))
    lines = entry.diff[1:] if entry.change == "renamed" else entry.diff  # its first line repeats the summary
    return [*blocks, *changes.shown(lines, entry.before or "", entry.text, inline=inline)]


def whole_file(items: Sequence[Entry], current: Entry) -> list[Block]:
    """Show all the changes of a file as one diff, with a bar beside the one under the cursor."""
    start = items.index(current) // MOST_ITEMS * MOST_ITEMS
    part = items[start : start + MOST_ITEMS]

    shown = [[*_change(item, inline=True), *entries.alerts(item, None, None)] for item in part]

    def drawn(whole: bool) -> list[Block]:
        blocks: list[Block] = [muted(f"{start:,} more above")] if start else []
        above: tuple[str | None, str | None] = None, None
        for item, own in zip(part, shown, strict=True):
            if (item.section, item.risk) != above:
                blocks.append(heading(item.section) if item.section and item.section != above[0] else GAP)
            above, is_current = (item.section, item.risk), item == current
            bar = _CURSOR if is_current else Content(" ")
            blocks += [
                block._replace(lead=bar + block.lead, focus=block.focus and is_current)
                for block in resolved(own, whole=whole)
                if isinstance(block, Paragraph)
            ]
        if below := len(items) - start - len(part):
            blocks.append(muted(f"{below:,} more below, which the cursor brings into view"))
        return blocks

    return [Fold(drawn(False), lambda: drawn(True))] if any(map(has_fold, shown)) else drawn(False)


def detail(
    entry: Entry,
    decision: Decision,
    alerts: Sequence[Block],
    preview: Receipt | Refusal | None,
    relations: Sequence[Relation],
    in_file: int,
) -> list[Block]:
    outcome: diffs.Preview = [preview] if isinstance(preview, Receipt) else preview or []
    if isinstance(preview, Receipt):
        outcome = [preview._replace(warnings=tuple(w for w in preview.warnings if w != entry.warning))]
    lines = diffs.line_diffs(saved_part(entry, preview).diffs) if isinstance(preview, Receipt) else []
    # A refusal that is already shown needs no second line from the preview.
    caution = [] if alerts and isinstance(preview, Refusal) else diffs.warnings(outcome)
    related = entries.related(relations)
    if entries.replaceable(relations) and EntryAction.ACCEPT in entry.actions and not entry.before:
        related.append(offer("replace", "accepts this in place of the old one"))
    facts = [
        *entries.facts(entry),
        *_destination(entry, decision, preview),
        *entries.known_elsewhere(relations),
    ]
    return diffs.spaced(_change(entry), [*alerts, *caution], facts, related, lines, _keys(entry, in_file))


def saved_part(entry: Entry, preview: Receipt) -> Receipt:
    """Return the preview without the item's removal from its queue, which would only distract."""
    saved = [diff for diff in preview.diffs if diff.path != entry.path or preview.path == entry.path]
    return preview._replace(diffs=tuple(saved) or preview.diffs)


def _destination(entry: Entry, decision: Decision, preview: Receipt | Refusal | None) -> list[Block]:
    if entry.kind == "change":  # its details name the file that it changes; its own is only in our inbox
        under = [field("Under", entry.section)] if entry.section else []
        return [*under, *([diffs.readers(entry.readers)] if entry.readers else [])]
    if not isinstance(preview, Receipt) or not preview.diffs or not preview.path:
        place = [field("Goes to", styled.place(decision.to))] if decision.to else entries.whereabouts(entry)
        return [*place, *([diffs.readers(entry.readers)] if entry.readers else [])]
    where = os.path.basename(preview.path) + (f" › {preview.section}" if preview.section else "")
    if wanted := audience.parse(preview.target or ""):  # each of its files is named over its lines
        where = wanted.label
    blocks: list[Block] = [field("Goes to", where)]
    if preview.doubtful and not decision.to:
        blocks.append(
            field(
                "",
                Content.assemble(
                    ("? a guess: ", styled.WARN), styled.hint(keymap.key("retarget"), "changes it")
                ),
            )
        )
    return [*blocks, diffs.readers(preview.readers or entry.readers)]
