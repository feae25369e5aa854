"""This part of the stale check finds what has run out: deadlines, relative times, to-dos and placeholders."""

import os
from collections.abc import Iterator, Sequence
from datetime import date
from functools import cache

from memo_tui import clock
from memo_tui.analysis.stale import todos
from memo_tui.analysis.stale.cues import SENTENCE_END
from memo_tui.analysis.stale.deadlines import dates_in, passed_deadline
from memo_tui.analysis.stale.expiry import Expiry, recent_heading, relative_time
from memo_tui.analysis.stale.placeholders import placeholder
from memo_tui.files.disk import Disk
from memo_tui.files.encoding import split_lines
from memo_tui.health.excerpts import Excerpt
from memo_tui.health.findings import about_excerpts, allowed_fixes, forgetting, listed, quoted
from memo_tui.health.project.owners import Projects
from memo_tui.markdown.dates import leading_date
from memo_tui.markdown.lines import ITEM_MARKER
from memo_tui.model import Finding, FindingKind, Refusal
from memo_tui.text.display import one_line
from memo_tui.text.fences import FENCE

_NOT_CODE = (".md", ".txt", ".rst", ".png", ".jpg", ".svg", ".pdf")  # a plan or a picture of it is no proof


def find(sections: Sequence[Sequence[Excerpt]], projects: Projects) -> Iterator[Finding]:
    today, boxes = clock.today(), cache(_boxes)
    for section in sections:
        headings = section[0].headings
        # Inside a note, a passage that starts with a date is a line of its timeline.
        prose = [
            e
            for e in section
            if not FENCE.match(e.text.partition("\n")[0]) and (e.is_whole or not leading_date(e.text))
        ]
        own = boxes(section[0].entry.file)
        texts = [own.get(excerpt.line or 0, "") + excerpt.text for excerpt in prose]
        ticked = [one for one, text in zip(prose, texts, strict=True) if todos.is_ticked(text, headings)]
        if ticked:
            claim = (
                "This to-do is ticked off" if len(ticked) == 1 else f"{len(ticked):,} to-dos are ticked off"
            )
            yield _finding(ticked, claim, "done", forget_first=True)
        for excerpt, text in zip(prose, texts, strict=True):
            if not todos.is_settled(text) and (finding := _run_out(excerpt, text, today, projects)):
                yield finding
        yield from _done_lead_in(section, projects)


def _done_lead_in(section: Sequence[Excerpt], projects: Projects) -> Iterator[Finding]:
    """Yield a finding where the to-do is the sentence that introduces a list of its details."""
    first = section[0]
    *outer, lead = first.headings or [""]
    if not (lead.endswith(":") and (todo := todos.open_todo(lead, outer))):
        return
    if evidence := _done(first, todo, projects):
        finding = _finding(
            section, f"“{one_line(lead, 60)}” looks done, since {evidence}", "done", forget_first=False
        )
        above = enumerate(_lines(first.entry.file)[: first.line], 1)
        yield finding._replace(line=max((at for at, line in above if lead in line), default=first.line))


def _lines(path: str) -> list[str]:
    try:
        return split_lines(Disk().text(path))
    except Refusal:
        return []


def aged(sections: Sequence[Sequence[Excerpt]], projects: Projects) -> Iterator[Finding]:
    """Yield one finding for each section whose heading calls it recent or current, and that is old."""
    for section in sections:
        first = section[0]
        heading = next((one for one in reversed(first.headings) if not one.rstrip("*").endswith(":")), "")
        if not (expiry := recent_heading(heading)) or any(dates_in(excerpt.text) for excerpt in section):
            continue
        if claim := _expired(first, expiry, max(dates_in(heading), default=None), clock.today(), projects):
            yield _finding(section, claim, "old", forget_first=False)


def _boxes(path: str) -> dict[int, str]:
    """Return the checkbox of each line that has one. It is part of the bullet, not of a passage's text."""
    boxed = ((number, line) for number, line in enumerate(_lines(path), 1) if "[" in line)
    bullets = ((number, ITEM_MARKER.match(line.lstrip())) for number, line in boxed)
    return {number: bullet[2] for number, bullet in bullets if bullet and bullet[2]}


def _run_out(excerpt: Excerpt, boxed: str, today: date, projects: Projects) -> Finding | None:
    text, headings, written = excerpt.text, excerpt.headings, _written(excerpt)
    if day := passed_deadline(text, today, written):
        return _finding([excerpt], f"{day} has passed", "deadline", forget_first=True)
    if placeholder(text):
        return _finding([excerpt], "A placeholder was never filled in", "placeholder", forget_first=False)
    if (todo := todos.open_todo(boxed, headings)) and (evidence := _done(excerpt, todo, projects)):
        return _finding([excerpt], f"This to-do looks done, since {evidence}", "done", forget_first=False)
    if expiry := relative_time(text):
        stated = max((day for one in (text, *headings) for day in dates_in(one)), default=None)
        if claim := _expired(
            excerpt, expiry, max(filter(None, (written, stated)), default=None), today, projects
        ):
            is_all = expiry.is_fixed and not SENTENCE_END.search(text)
            return _finding([excerpt], claim, "relative", forget_first=is_all)
    return None


def _expired(
    excerpt: Excerpt, expiry: Expiry, written: date | None, today: date, projects: Projects
) -> str | None:
    day = written or _written(excerpt) or projects.last_change(excerpt.entry.file)
    if not day or (age := (today - day).days) <= expiry.days:
        return None
    ago = f"{age // 30} months" if age >= 60 else f"{age} days"
    return f"“{one_line(expiry.words)}” was written {ago} ago or more, by {day}"


def _done(excerpt: Excerpt, todo: str, projects: Projects) -> str | None:
    """Return what in the project shows that a to-do is done."""
    wanted, numbers = todos.file_to_make(todo), todos.issues(todo)
    if not (wanted or numbers) or not (project := projects.of(excerpt)):
        return None
    if wanted:
        files = project.ending_in(wanted.removeprefix("./")) if "." in wanted else project.named_like(wanted)
        if made := [file for file in files if "." in wanted or not file.lower().endswith(_NOT_CODE)]:
            return (
                f"{one_line(made[-1])} exists"
                if os.path.exists(os.path.join(project.root, made[-1]))
                else None
            )
    closed = [f"#{n} (commit {project.history.closed[n]})" for n in numbers if n in project.history.closed]
    return f"git has closed {listed(closed)}" if closed else None


def _written(excerpt: Excerpt) -> date | None:
    try:
        return date.fromisoformat((excerpt.entry.date or leading_date(excerpt.text) or "")[:10])
    except ValueError:
        return None


def _finding(excerpts: Sequence[Excerpt], claim: str, cause: str, *, forget_first: bool) -> Finding:
    forget, edit = forgetting(excerpts), allowed_fixes(excerpts[0].entry, "edit")
    message = f"{claim}: {quoted(excerpts[0].shown, 90)}"
    return about_excerpts(
        FindingKind.STALE, excerpts, message, forget + edit if forget_first else edit + forget, cause
    )
