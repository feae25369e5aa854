"""All that a decision needs, and what an empty inbox says."""

from collections.abc import Sequence

from textual.content import Content

from memo_tui.model import Decision, Entry, Receipt, Refusal, Relation
from memo_tui.text import plural
from memo_tui.tui.views import diffs, entries, ink
from memo_tui.tui.views.blocks import Block, Paragraph, field, muted, offer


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
    # A refusal that is already shown needs no second line from the preview.
    caution = [] if alerts and isinstance(preview, Refusal) else diffs.warnings(outcome)
    related = entries.related(relations)
    if entries.replaceable(relations) and "accept" in entry.actions and not entry.before:
        related.append(offer("r", "accepts this in place of the old one"))
    facts = [
        *entries.facts(entry),
        *_destination(entry, decision, preview),
        *entries.known_elsewhere(relations),
    ]
    return diffs.spaced(entries.body(entry), [*alerts, *caution], facts, related, diffs.written(outcome))


def _destination(entry: Entry, decision: Decision, preview: Receipt | Refusal | None) -> list[Block]:
    if not isinstance(preview, Receipt) or not preview.diffs or not preview.path:
        place = [field("Goes to", ink.place(decision.to))] if decision.to else entries.whereabouts(entry)
        return [*place, *([diffs.readers(entry.readers)] if entry.readers else [])]
    where = ink.place(preview.path) + (f" › {preview.section}" if preview.section else "")
    blocks: list[Block] = [field("Goes to", where)]
    if preview.doubtful and not decision.to:
        blocks.append(field("", Content.assemble(("? a guess: ", ink.WARN), ink.hint("t", "changes it"))))
    return [*blocks, diffs.readers(preview.readers or entry.readers)]


def empty(stored: int, has_transcripts: bool | None) -> list[Block]:
    offers: list[Block] = [offer("+", "remember something new")]
    if stored:
        offers.insert(0, offer("2", f"browse your {plural(stored, 'memory', 'memories')}"))
    if has_transcripts:
        offers.insert(0, offer("S", "look for lasting preferences in your agents' transcripts"))
    about = "What your agents propose, and what they change in their files, waits here for your answer."
    return diffs.spaced(
        [Paragraph(Content.styled("✓ Nothing is waiting", f"bold {ink.GOOD}"))],
        [muted(about), muted("`memo setup` connects them.")],
        offers,
    )
