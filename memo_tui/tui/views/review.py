"""These views show a waiting item with all that a decision needs, and the empty inbox."""

import os
from collections.abc import Sequence

from textual.content import Content

from memo_tui.model import OUTSIDE, Decision, Entry, EntryAction, Receipt, Refusal, Relation
from memo_tui.text.display import plural
from memo_tui.tui import keymap
from memo_tui.tui.views import diffs, entries, styled
from memo_tui.tui.views.blocks import GAP, Block, Paragraph, field, muted, offer


def _outside_keys() -> list[Block]:
    return [
        muted("This was changed outside memo."),
        offer("accept", "keeps the change"),
        offer("decline", "puts back what was there"),
        offer("trust", "trusts this file from now on"),
    ]


def detail(
    entry: Entry,
    decision: Decision,
    alerts: Sequence[Block],
    preview: Receipt | Refusal | None,
    relations: Sequence[Relation],
) -> list[Block]:
    outcome: diffs.Preview = [preview] if isinstance(preview, Receipt) else preview or []
    if isinstance(preview, Receipt):
        outcome = [preview._replace(warnings=tuple(w for w in preview.warnings if w != entry.warning))]
    lines = diffs.line_diffs(saved_part(entry, preview).diffs) if isinstance(preview, Receipt) else []
    if entry.origin == OUTSIDE:
        lines += [*([GAP] if lines else []), *_outside_keys()]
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
    return diffs.spaced(entries.body(entry), [*alerts, *caution], facts, related, lines)


def saved_part(entry: Entry, preview: Receipt) -> Receipt:
    """Return the preview without the item's removal from its queue, which would only distract."""
    saved = [diff for diff in preview.diffs if diff.path != entry.path or preview.path == entry.path]
    return preview._replace(diffs=tuple(saved) or preview.diffs)


def _destination(entry: Entry, decision: Decision, preview: Receipt | Refusal | None) -> list[Block]:
    if not isinstance(preview, Receipt) or not preview.diffs or not preview.path:
        place = [field("Goes to", styled.place(decision.to))] if decision.to else entries.whereabouts(entry)
        return [*place, *([diffs.readers(entry.readers)] if entry.readers else [])]
    where = os.path.basename(preview.path) + (f" › {preview.section}" if preview.section else "")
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


def empty(stored: int, has_transcripts: bool | None) -> list[Block]:
    offers: list[Block] = [offer("new", "remember something new")]
    if stored:
        offers.insert(0, offer("show_memories", f"browse your {plural(stored, 'memory', 'memories')}"))
    if has_transcripts:
        offers.insert(0, offer("suggest", "look for lasting preferences in your agents' transcripts"))
    about = "What your agents propose, and what they change in their files, waits here for your answer."
    return diffs.spaced(
        [Paragraph(Content.styled("✓ Nothing is waiting", f"bold {styled.GOOD}"))],
        [muted(about), muted("`memo setup` connects them.")],
        offers,
    )
