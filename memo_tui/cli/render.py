"""Entries, receipts and events as lines for people. All outside text is made safe here."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import TextIO

from memo_tui.model import AGENT_PREFIX, PERSON, STORED, WAITING, Diff, Entry, Event, Problem, Receipt
from memo_tui.text import one_line, short_path, visible

_MOST_DIFF_LINES = 40


class Style:
    """Colour and width for one stream. Meaning never rests on the colour."""

    def __init__(self, stream: TextIO | None) -> None:
        terminal = bool(stream and stream.isatty())
        self._coloured = terminal and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
        self.width = (os.get_terminal_size(stream.fileno()).columns or 80) if terminal and stream else None

    def _paint(self, code: str, text: str) -> str:
        return f"\x1b[{code}m{text}\x1b[0m" if self._coloured and text else text

    def bold(self, text: str) -> str:
        return self._paint("1", text)

    def dim(self, text: str) -> str:
        return self._paint("2", text)

    def id(self, text: str) -> str:
        return self._paint("36", text)

    def good(self, text: str) -> str:
        return self._paint("32", text)

    def bad(self, text: str) -> str:
        return self._paint("31", text)

    def warning(self, text: str) -> str:
        return self._paint("33", text)

    def highlighted(self, text: str, words: Sequence[str]) -> str:
        if not (self._coloured and words):
            return text
        longest_first = sorted(filter(None, words), key=len, reverse=True)
        choices = "|".join(
            rf"(?<![a-z0-9]){re.escape(w)}" if w.isascii() else re.escape(w) for w in longest_first
        )
        return re.sub(choices, lambda found: self._paint("1;33", found.group()), text, flags=re.IGNORECASE)

    def wrapped(self, text: str, indent: int) -> list[str]:
        """One line of safe text, folded at the terminal's width in cells. A pipe gets it whole."""
        room = max(20, (self.width or 0) - indent - 1)
        if self.width is None or len(text) * 2 <= room:
            return [text]
        from unicodedata import east_asian_width

        lines, start, cells, space = [], 0, 0, 0
        for at, character in enumerate(text):
            cells += 1 + (east_asian_width(character) in "WF")
            space = at + 1 if character == " " else space
            if cells > room:
                end = space if space > start else at
                lines.append(text[start:end].rstrip())
                start, cells = end, sum(1 + (east_asian_width(c) in "WF") for c in text[end : at + 1])
        return [*lines, text[start:]]


def place(entry: Entry) -> str:
    parts = [entry.source, os.path.basename(entry.path), entry.project, entry.date]
    if entry.status == WAITING:
        parts[1] = f"{entry.kind} → {short_path(entry.target)}" if entry.target else entry.kind
    elif entry.status != STORED:
        parts.append(entry.status)
    return one_line(" · ".join(filter(None, parts)))


def entry_rows(
    entries: Sequence[Entry], style: Style, highlights: Sequence[str] = (), *, placed: bool = True
) -> Iterator[str]:
    width = max((len(one_line(entry.short_id)) for entry in entries), default=0)
    indent = " " * (width + 2)
    for entry in entries:
        title = one_line(entry.summary or entry.text, 300)
        for number, line in enumerate(style.wrapped(title, len(indent))):
            lead = indent if number else style.id(one_line(entry.short_id).ljust(width)) + "  "
            yield lead + style.highlighted(line, highlights)
        notes = []
        if entry.matched_line and (matched := one_line(entry.matched_line, 300)).rstrip("…") not in title:
            notes.append(f"… {matched}")
        if entry.status == WAITING and entry.before and entry.before != entry.text:
            notes += _changed_lines(entry.before, entry.text, title)
        if entry.status == WAITING and entry.quote:
            notes.append(f"“{one_line(entry.quote, 300)}”")
        for note in notes:
            yield from (
                indent + style.highlighted(line, highlights) for line in style.wrapped(note, len(indent))
            )
        if placed:
            yield indent + style.dim(place(entry) + (f" · by {entry.reason}" if entry.reason else ""))
        if entry.warning:
            yield indent + style.warning(f"! {one_line(entry.warning)}")


def _changed_lines(before: str, text: str, title: str) -> list[str]:
    old, new = before.split("\n"), text.split("\n")
    gone = one_line(" ".join(line for line in old if line not in new), 300)
    come = one_line(" ".join(line for line in new if line not in old), 300)
    return [
        f"{label}: {lines}" for label, lines in (("was", gone), ("now", come)) if lines not in ("", title)
    ]


def entry_in_full(entry: Entry, style: Style) -> Iterator[str]:
    yield style.id(one_line(entry.id)) + style.dim(
        f"  {entry.source} {entry.kind} · {one_line(entry.status)}"
    )
    if entry.summary and entry.summary != entry.text:
        yield style.bold(one_line(entry.summary))
    yield from ("", visible(entry.text), "")
    facts = (
        ("Was", entry.before),
        ("Quote", entry.quote),
        ("Goes to", entry.target and short_path(entry.target)),
        ("File", short_path(entry.path) + (f":{entry.line}" if entry.line else "")),
        ("Section", entry.section),
        ("Under", None if entry.context in dict(entry.details).values() else entry.context),
        ("Project", entry.project),
        ("Date", entry.date),
        ("Read by", ", ".join(entry.readers)),
        *entry.details,
        ("Warning", entry.warning),
    )
    shown = [(one_line(label), one_line(value)) for label, value in facts if value]
    width = max(len(label) for label, _ in shown)
    yield from (f"{style.dim(label.ljust(width))}  {value}" for label, value in shown)


def diff_lines(diffs: Iterable[Diff], style: Style, *, named: bool = True) -> Iterator[str]:
    for diff in diffs:
        if named:
            yield "  " + style.dim(one_line(short_path(diff.path)))
        for line in diff.lines[:_MOST_DIFF_LINES]:
            paint = {"+": style.good, "-": style.bad}.get(line[:1], style.dim)
            yield "  " + paint(f"{line[:1]} {visible(line[1:])}".rstrip())
        if len(diff.lines) > _MOST_DIFF_LINES:
            yield "  " + style.dim(f"… and {len(diff.lines) - _MOST_DIFF_LINES:,} more lines")


def receipt_lines(receipt: Receipt, style: Style) -> Iterator[str]:
    if receipt.dry_run:
        yield from plan_lines(receipt, style)
        yield style.dim("Nothing was written.")
        return
    message = one_line(receipt.message)
    known = receipt.id is None or receipt.id[-8:] in message
    mark = style.warning("…") if receipt.status == WAITING else style.good("✓")
    guess = " (the target is a guess; --to sets it)" if receipt.doubtful else ""
    yield f"{mark} {message}{guess}" + ("" if known else "  " + style.id(one_line(receipt.id or "")))


def plan_lines(receipt: Receipt, style: Style) -> Iterator[str]:
    """What a dry run would do. Its message is in the past tense, so it is not used."""
    where = short_path(receipt.target or "")
    tag = ", ".join(filter(None, (receipt.section, receipt.project, receipt.date)))
    heading = (
        f"Save to {where}"
        if receipt.action == "remember"
        else f"{receipt.action.capitalize()} {receipt.id or ''}"
    )
    notes = [f"({tag})" if tag else "", f"· read by {', '.join(receipt.readers)}" if receipt.readers else ""]
    guess = style.warning(" · only a guess") if receipt.doubtful else ""
    yield f"{style.bold(one_line(heading))} {style.dim(one_line(' '.join(notes)))}".rstrip() + guess
    yield from diff_lines(receipt.diffs, style)


def event_lines(events: Sequence[Event], style: Style, *, diffs: bool = False) -> Iterator[str]:
    for event in events:
        actor = "you" if event.actor == PERSON else event.actor.removeprefix(AGENT_PREFIX)
        about = one_line(f"{event.time[:16].replace('T', ' ')} · {actor} · {event.action}")
        yield f"{style.id(one_line(event.id))}  {style.dim(about)}" + style.warning(
            " (undone)" * event.undone
        )
        yield f"  {one_line(event.message)}"
        if (
            event.text
            and one_line(event.text, 40).rstrip("…") not in event.message
            and not (diffs and event.diffs)
        ):
            yield f"  {one_line(event.text, 200)}"
        if diffs:
            if event.quote and event.quote != event.text:
                yield f"  “{one_line(event.quote, 300)}”"
            yield from diff_lines(event.diffs, style)


def problem_line(problem: Problem) -> str:
    path = short_path(problem.path)
    where = f"{path}:{problem.line}" if problem.line else path
    return one_line(problem.message if problem.message.startswith(path) else f"{where}: {problem.message}")
