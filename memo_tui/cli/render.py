"""This module turns entries, receipts and events into lines for people, and makes their text safe."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING

from memo_tui.cli.hints import worded
from memo_tui.cli.style import Style
from memo_tui.model import (
    AGENT_PREFIX,
    OUTSIDE,
    PERSON,
    STORED,
    SUPERSEDED,
    WAITING,
    Entry,
    Flag,
    Hint,
    Hinted,
    Problem,
)
from memo_tui.text.display import one_line, short_path, visible
from memo_tui.text.headings import wording
from memo_tui.text.results import file_and_line, first_near, passage_of, under_headings

if TYPE_CHECKING:
    from memo_tui.model import Diff, Event, Receipt, Relation

_MOST_DIFF_LINES = 40
_RELATIONS = {"similar": "≈ similar to", "conflict": "≠ contradicts", "copy": "= also in"}


def place(entry: Entry) -> str:
    name = file_and_line(entry)
    if entry.status == WAITING:
        name = f"{entry.kind} → {short_path(entry.goes_to)}" if entry.goes_to else entry.kind
        name += f" in {short_path(entry.path)}" if entry.origin == OUTSIDE else ""
    parts = [entry.source, name, entry.project, entry.date, *_labels(entry, (STORED, WAITING))]
    return one_line(" · ".join(filter(None, parts)))


def _labels(entry: Entry, unremarkable: Sequence[str]) -> list[str]:
    private = [f"private to {entry.owner}"] if entry.owner else []
    return private if entry.status in unremarkable else [entry.status, *private]


def entry_rows(
    entries: Sequence[Entry],
    style: Style,
    highlights: Sequence[str] = (),
    *,
    placed: bool = True,
    related: Mapping[str, Sequence[Relation]] = {},
) -> Iterator[str]:
    width = max((len(one_line(entry.short_id)) for entry in entries), default=0)
    indent = " " * (width + 2)
    near = first_near(entries)
    for at, entry in enumerate(entries):
        if at == near:
            yield "\n" * bool(at) + style.warning(
                "Only near the query:" if at else "No sure match; these are near:"
            )
        title = one_line(entry.summary or wording(entry), 300)
        for number, line in enumerate(style.wrapped(title, len(indent))):
            lead = indent if number else style.id(one_line(entry.short_id).ljust(width)) + "  "
            yield lead + style.highlighted(line, highlights)
        for note in _notes(entry, title):
            lines = style.wrapped(note, len(indent))
            yield from (indent + style.highlighted(line, highlights) for line in lines)
        about = place(entry) if placed else one_line(" · ".join(_labels(entry, (STORED,))))
        about += f" · by {entry.reason}" if entry.reason not in (None, "content") else ""
        alerts = [relation_line(one) for one in related.get(entry.id, ()) if one.kind != "copy"][:2]
        alerts += [f"! {one_line(text)}" for text in (entry.risk, entry.warning) if text]
        if entry.status == SUPERSEDED and (successor := dict(entry.details).get("Replaced by")):
            alerts.append(f"! Replaced by {one_line(successor)}")
        for paint, text in [(style.dim, about), *((style.warning, alert) for alert in alerts)]:
            yield from (indent + paint(line) for line in style.wrapped(text, len(indent)) if line)


def _notes(entry: Entry, title: str) -> Iterator[str]:
    if (passage := one_line(passage_of(entry, 300) or "", 400)) not in title:
        yield "… " + under_headings(entry, passage)
    elif entry.matched_line and (matched := one_line(entry.matched_line, 300)).strip("…# ") not in title:
        yield f"… {matched}"
    elif entry.summary and Flag.WORK in entry.flags:  # a log's heading alone says little
        yield one_line(entry.text, 300)
    if entry.status != WAITING:
        return
    if entry.before:
        for label, lines in zip(("was", "now"), _changed_lines(entry.before, entry.text), strict=True):
            if (shown := one_line(" ".join(lines), 300)) not in ("", title):
                yield f"{label}: {shown}"
    if entry.quote:
        yield f"“{one_line(entry.quote, 300)}”"


def _changed_lines(before: str, text: str) -> tuple[list[str], list[str]]:
    old, new = before.split("\n"), text.split("\n")
    kept = set(old) & set(new)
    return [line for line in old if line not in kept], [line for line in new if line not in kept]


def relation_line(relation: Relation) -> str:
    other = relation.entry
    return one_line(f"{_RELATIONS[relation.kind]} {other.short_id} ({other.source}): {wording(other)}", 160)


def entry_in_full(entry: Entry, style: Style, related: Sequence[Relation] = ()) -> Iterator[str]:
    about = one_line(f"{entry.source} {entry.kind} · {entry.status}")
    yield f"{style.id(one_line(entry.id))}  {style.dim(about)}"
    if entry.summary and entry.summary != entry.text:
        yield style.bold(one_line(entry.summary))
    if entry.diff:
        yield from ("", *_marked(entry.diff, style, None))
    yield from ("", visible(entry.text), "")
    if not entry.diff and entry.before and entry.before != entry.text:
        gone, come = _changed_lines(entry.before, entry.text)
        yield from _marked([*("-" + line for line in gone), *("+" + line for line in come)], style)
        yield ""
    facts = (
        ("Quote", entry.quote),
        ("Goes to", entry.goes_to and short_path(entry.goes_to)),
        ("File", short_path(entry.path) + (f":{entry.line}" if entry.line else "")),
        ("Section", entry.section),
        ("Under", None if entry.context in dict(entry.details).values() else entry.context),
        ("Project", entry.project),
        ("Date", entry.date),
        ("Read by", ", ".join(entry.readers)),
        ("Loads", entry.when_loaded),
        *entry.details,
        ("Risk", entry.risk),
        ("Warning", entry.warning),
    )
    shown = [(one_line(label), one_line(value)) for label, value in facts if value]
    width = max(len(label) for label, _ in shown)
    yield from (f"{style.dim(label.ljust(width))}  {value}" for label, value in shown)
    if related:
        yield from ("", *(style.warning(relation_line(relation)) for relation in related))


def diff_lines(
    diffs: Iterable[Diff], style: Style, *, named: bool = True, most: int | None = _MOST_DIFF_LINES
) -> Iterator[str]:
    for diff in diffs:
        if named:
            yield "  " + style.dim(one_line(short_path(diff.path)))
        yield from _marked(diff.lines, style, most)


def _marked(lines: Sequence[str], style: Style, most: int | None = _MOST_DIFF_LINES) -> Iterator[str]:
    # The bar keeps a line's own bullet from reading as a removal.
    for line in lines[:most]:
        paint = {"+": style.good, "-": style.bad}.get(line[:1], style.dim)
        yield "  " + paint(f"{line[:1]} │ {visible(line[1:])}".rstrip())
    if most and len(lines) > most:
        yield "  " + style.dim(f"… and {len(lines) - most:,} more lines")


def receipt_lines(receipt: Receipt, style: Style) -> Iterator[str]:
    if receipt.dry_run:
        yield from plan_lines(receipt, style)
        return
    message = one_line(worded(receipt.message))
    mark = style.warning("…") if receipt.status == WAITING else style.good("✓")
    names_an_entry = receipt.status in (STORED, WAITING, "wip") and receipt.action not in ("decline", "redo")
    if receipt.id and names_an_entry and receipt.id[-8:] not in message:
        message += style.dim(" · id ") + style.id(one_line(receipt.id))
    yield f"{mark} {message}"
    if receipt.doubtful:
        yield style.dim("  The target is a guess; --to sets it.")


def plan_lines(receipt: Receipt, style: Style) -> Iterator[str]:
    """Describe what a dry run would do. The receipt's message is in the past tense, so it is not used."""
    from memo_tui.model.audience import parse

    audience = parse(receipt.target or "")
    where = (
        audience.label.replace("All agents", "all agents") if audience else short_path(receipt.target or "")
    )
    heading = {
        "remember": f"Save to {where}",
        "accept": f"Accept into {where}" if where else "Accept",
        "move": f"Move to {where}",
        "merge": f"Keep {receipt.id}: {one_line(receipt.text or '', 60)}",
    }.get(receipt.action, f"{receipt.action.capitalize()} {receipt.id or ''}")
    tag = ", ".join(filter(None, (receipt.section, receipt.project, receipt.date)))
    notes = [f"({tag})" if tag else "", f"· read by {', '.join(receipt.readers)}" if receipt.readers else ""]
    guess = style.warning(" · only a guess") if receipt.doubtful else ""
    yield f"{style.bold(one_line(heading))} {style.dim(one_line(' '.join(notes)))}".rstrip() + guess
    yield from diff_lines(receipt.diffs, style)


def event_lines(events: Sequence[Event], style: Style, *, diffs: bool = False) -> Iterator[str]:
    for event in events:
        actor = "you" if event.actor == PERSON else event.actor.removeprefix(AGENT_PREFIX)
        about = one_line(f"{event.time[:16].replace('T', ' ')} · {actor} · {event.action}")
        state = style.warning(" (undone)") if event.undone else ""
        yield f"{style.id(one_line(event.id))}  {style.dim(about)}{state}"
        yield f"  {one_line(event.message)}"
        said = one_line(event.text or "", 40).rstrip("…") in event.message
        if not (said or (diffs and event.diffs)):
            yield f"  {one_line(event.text or '', 200)}"
        if diffs:
            if event.quote and event.quote != event.text:
                yield f"  “{one_line(event.quote, 300)}”"
            yield from diff_lines(event.diffs, style)


def problem_line(problem: Problem) -> str:
    path = short_path(problem.path)
    where = f"{path}:{problem.line}" if problem.line else path
    message = worded(Hinted(problem.message, Hint(problem.chore))) if problem.chore else problem.message
    return one_line(message if message.startswith(path) else f"{where}: {message}")
