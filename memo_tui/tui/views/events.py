"""These views show events of the history, as rows and in full."""

import re
from collections.abc import Sequence
from datetime import datetime

from textual.content import Content

from memo_tui.model import AGENT_PREFIX, PERSON, Event
from memo_tui.tui.views import diffs, styled
from memo_tui.tui.views.blocks import Block, Paragraph, Rule, field, muted
from memo_tui.tui.views.entries import badge

_GLYPHS = {
    **dict.fromkeys(("accept", "done", "fix"), ("✓", styled.GOOD)),
    **dict.fromkeys(("remember", "save", "checkpoint"), ("+", styled.GOOD)),
    **dict.fromkeys(("decline", "expire"), ("✗", styled.BAD)),
    **dict.fromkeys(("forget", "purge", "clean"), ("−", styled.BAD)),
    **dict.fromkeys(("edit", "open", "rewrite", "merge"), ("±", styled.WARN)),
    **dict.fromkeys(("move", "redo"), ("→", styled.SECONDARY)),
    "undo": ("←", styled.SECONDARY),
}


def who(event: Event) -> str:
    return "you" if event.actor == PERSON else event.actor.removeprefix(AGENT_PREFIX)


def when(event: Event) -> str:
    try:
        moment = datetime.fromisoformat(event.time)
        return f"{moment.astimezone():%Y-%m-%d %H:%M}" if len(event.time) > 10 else event.time
    except (ValueError, OverflowError):
        return event.time


def _glyph(event: Event) -> Content:
    glyph, style = _GLYPHS.get(event.action, ("•", styled.ACCENT))
    return Content.styled(glyph + " ", f"bold {style}")


def row(event: Event, unseen: bool, width: int) -> list[Content]:
    marks = [
        badge("● new", styled.WARN) if unseen else None,
        badge("undone", styled.MUTED) if event.undone else None,
    ]
    actor = styled.line(who(event), styled.MUTED if event.actor == PERSON else styled.ACCENT)
    about = Content("  ") + styled.dotted([*marks, actor, event.message if event.text else event.action])
    title = re.match(r"#+ (.+)\n", event.text or "")
    said = title[1] if title else event.text or event.message
    return [
        _glyph(event) + styled.line(said, f"strike {styled.MUTED}" if event.undone else ""),
        styled.spread(about, styled.line(styled.age(event.time), styled.MUTED), width),
    ]


def detail(event: Event) -> list[Block]:
    facts: list[Block] = [field("By", who(event)), field("When", when(event))]
    if event.ids:
        facts.append(field("Ids", ", ".join(event.ids[:20]) + (" …" if len(event.ids) > 20 else "")))
    if event.quote:
        facts.append(field("Quote", f"“{event.quote}”", "italic"))
    if event.undone:
        facts.append(field("State", "undone"))
    text = [Paragraph(styled.prose(event.text))] if event.text and not event.diffs else []
    return diffs.spaced(
        [Paragraph(styled.prose(event.message, "bold"))], text, facts, diffs.line_diffs(event.diffs)
    )


def story(events: Sequence[Event]) -> list[Block]:
    """Show everything that happened to one entry, oldest first."""
    groups: list[list[Block]] = []
    for event in events:
        undone = "undone" if event.undone else None
        about = styled.dotted([styled.line(event.action, "bold"), who(event), when(event), undone])
        group: list[Block] = [Rule(_glyph(event) + about), Paragraph(styled.prose(event.message))]
        if event.text and event.text not in event.message:
            group.append(field("Text", event.text))
        if event.quote:
            group.append(field("Quote", f"“{event.quote}”", "italic"))
        groups.append(group)
    return diffs.spaced(*groups) or [muted("Nothing is recorded: it was here before memo was.")]
