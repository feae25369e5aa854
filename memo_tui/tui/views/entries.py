"""These views show an entry as a row of a list and in a detail pane."""

import os
import re
from collections.abc import Sequence
from datetime import datetime

from textual.content import Content

from memo_tui.model import (
    OUTSIDE,
    STORED,
    WAITING,
    Code,
    Effect,
    Entry,
    EntryAction,
    Flag,
    Refusal,
    Relation,
    audience,
)
from memo_tui.text.display import one_line
from memo_tui.text.headings import labels, wording
from memo_tui.tui import keymap
from memo_tui.tui.views import diffs, markup, styled
from memo_tui.tui.views.blocks import Block, Paragraph, field, heading, notice

_RELATIONS = {"conflict": ("≠ Contradicts", styled.BAD), "similar": ("≈ Similar", styled.WARN)}
_FLAG_BADGES = {Flag.OUTDATED: styled.WARN, Flag.SECRET: styled.BAD, Flag.PINNED: styled.ACCENT}
Pattern = re.Pattern[str] | None


def badge(word: str, style: str) -> Content:
    return styled.line(word, f"bold {style}", 16)


def badges(entry: Entry, refusal: Refusal | None, has_draft: bool) -> list[Content]:
    found = [badge(flag, style) for flag, style in _FLAG_BADGES.items() if flag in entry.flags]
    if refusal:
        found.insert(0, badge("✗ changed" if refusal.code == Code.CHANGED else "✗ refused", styled.BAD))
    if has_draft:
        found.append(badge("draft", styled.ACCENT))
    if entry.status not in (STORED, WAITING):
        found.append(styled.line(entry.status, styled.ACCENT, 16))
    return found


def headline(entry: Entry) -> str:
    return entry.summary or (entry.text and wording(entry)) or entry.before or entry.warning or ""


def origin(entry: Entry) -> str:
    if entry.origin == OUTSIDE:
        return f"{entry.change or entry.kind} in {os.path.basename(entry.path)}"
    if entry.kind == "change":
        return f"change to {os.path.basename(dict(entry.details)['Changes'])}"
    return f"{entry.source} {entry.kind}" + (f" → {destination(entry.goes_to)}" if entry.goes_to else "")


def destination(target: str) -> str:
    """Name a target by who gets the text and where, or else by its file."""
    wanted = audience.parse(target)
    return wanted.label if wanted else os.path.basename(target)


def row_end(*parts: str | Content | None) -> Content:
    return styled.dotted(parts).pad_left(1).rstrip()


def stored_row(entry: Entry, marks: Sequence[Content], width: int, *, unloaded: bool) -> Content:
    text, about = styled.line(markup.without_stars(one_line(headline(entry), 400))), [styled.age(entry.date)]
    if title := dict(entry.details).get("Title"):
        text = styled.line(title)
        if entry.summary and entry.summary != title:
            text += styled.line(entry.summary, styled.MUTED).pad_left(2)
        size = styled.size(len(entry.text.encode(errors="replace")))
        about = [dict(entry.details).get("Type", ""), styled.age(entry.date or _changed(entry.path)), size]
    text = text.stylize(styled.MUTED) if unloaded else styled.tint_code(text)
    return styled.spread(text, row_end(*marks, *about), width)


def _changed(path: str) -> str | None:
    try:
        return datetime.fromtimestamp(os.path.getmtime(path)).isoformat()
    except (OSError, ValueError, OverflowError):
        return None


def title(entry: Entry) -> Content:
    return styled.dotted([styled.line(entry.short_id, "bold", 24), origin(entry), styled.ago(entry.date)])


def body(entry: Entry, pattern: Pattern = None) -> list[Block]:
    if entry.before and entry.before != entry.text:
        return diffs.word_diff(entry.before, entry.text)
    if entry.effect == Effect.REMOVE:
        return diffs.word_diff(entry.text, "")
    blocks: list[Block] = []
    if entry.summary and entry.summary != entry.text:
        blocks.append(Paragraph(styled.highlighted(styled.prose(entry.summary, "bold"), pattern)))
    stands_out = "bold" if not blocks and entry.status == WAITING and len(entry.text) < 300 else ""
    return [*blocks, Paragraph(styled.highlighted(markup.markdown(entry.text, stands_out), pattern))]


def alerts(entry: Entry, refusal: Refusal | None, draft: str | None) -> list[Block]:
    blocks: list[Block] = [notice("✗", refusal.message, styled.BAD)] if refusal else []
    if draft is not None:
        blocks.append(
            field(
                "You typed", styled.line(draft) + Content("  ") + styled.hint(keymap.key("edit"), "goes on")
            )
        )
    if entry.warning:
        blocks.append(notice("▲", entry.warning, styled.WARN))
    elif Flag.OUTDATED in entry.flags:
        blocks.append(notice("▲", "Outdated: the text that it would replace is gone.", styled.WARN))
    return blocks


def facts(entry: Entry) -> list[Block]:
    blocks: list[Block] = [field("Quote", f"“{entry.quote}”", "italic")] if entry.quote else []
    return blocks + [field(label, value) for label, value in entry.details if label != "Title"]


def whereabouts(entry: Entry) -> list[Block]:
    under = " › ".join(labels(entry.section, entry.context))
    return [
        field("File", styled.place(entry.path, entry.matched_at or entry.line)),
        *([field("Under", under)] if under else []),
        *([field("Project", entry.project)] if entry.project else []),
    ]


def replaceable(relations: Sequence[Relation]) -> list[Relation]:
    found = [one for one in relations if one.kind in _RELATIONS and EntryAction.FORGET in one.entry.actions]
    return sorted(found, key=lambda relation: relation.kind != "conflict")


def related(relations: Sequence[Relation]) -> list[Block]:
    blocks: list[Block] = []
    for kind, (label, style) in _RELATIONS.items():
        if others := [relation.entry for relation in relations if relation.kind == kind]:
            blocks.append(heading(label, style))
        for other in others[:5]:
            blocks.append(Paragraph(styled.tint_code(styled.line(headline(other))), lines=3))
            blocks.append(
                Paragraph(styled.dotted([other.short_id, styled.place(other.path, other.line)]), lines=1)
            )
    return blocks


def also_known_to(relations: Sequence[Relation]) -> list[str]:
    return list(dict.fromkeys(name for relation in relations for name in relation.known_to))


def known_elsewhere(relations: Sequence[Relation]) -> list[Block]:
    names = also_known_to(relations)
    return [field("Also", f"known to {', '.join(names)}")] if names else []
