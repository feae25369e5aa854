"""This module holds the templates of Katana's files, and words a note for each of them."""

import re

from memo_tui import clock
from memo_tui.markdown.dates import leading_date, split_date
from memo_tui.markdown.document import section_key
from memo_tui.model import Note
from memo_tui.text.fences import BLOCK_START

NEW = "NEW: "
LEARNED = "Learned Behaviors"
UNTAGGED, UNTITLED = "general", "Note"
SECTIONS = {
    "soul": ("Core Truths", "Boundaries", "Vibe", LEARNED),
    "user": ("Identity", "Preferences", "Current Focus", "Recent Context"),
    "routines": ("Workflows", "Conventions"),
}
MAX_WORK_SENTENCES = 3
_SENTENCE_END = re.compile(r"(?<=[^\s\d.])[.!?](?=\s+[^\sa-z]|\s*$)|[。！？]")
_STEPS = re.compile(r"\b(?:first|then|before|after|steps?)\b|\n\s*\d[.)]", re.IGNORECASE)


def template(role: str) -> str:
    kind, title = ("work-log", "Work Log") if role == "work" else (role, role.title())
    sections = "".join(f"\n## {section}\n" for section in SECTIONS.get(role, ()))
    return f"---\ntype: {kind}\nupdated: {clock.today()}\n---\n\n# {title}\n{sections}"


def without_new(text: str) -> str:
    return text.removeprefix(NEW).lstrip() or text


def with_heading(body: str, day: str | None, title: str | None, project: str | None) -> str:
    """Return a log entry as a text that still says, in any other file, all that its heading did."""
    # A list or a fence has to start and end on a line of its own.
    first, last = body.partition("\n")[0], body.rpartition("\n")[2]
    lead = [day] if day and day != leading_date(body) else []
    lead += [title] if title and title not in body else []
    text = ": ".join(lead) + (":\n" if BLOCK_START.match(first) else ": ") + body if lead else body
    if project and project != UNTAGGED and project.casefold() not in text.casefold():
        text += ("\n" if last.startswith(("```", "~~~", "|")) else " ") + f"({project})"
    return text


def without_heading(text: str, day: str, title: str | None, project: str | None) -> str:
    """Return the body of a log entry, without what its heading will say."""
    leading, rest = split_date(text)
    body = rest if leading == day else text
    body = body.removeprefix(f"{title}:") if title else body
    return (body.removesuffix(f"({project})") if project else body).strip() or text


def worded(note: Note, role: str, sections: tuple[str, ...]) -> Note:
    """Return the note with the section and the prefix that it gets in a file of bullets."""
    if role == "user":
        from memo_tui.analysis.classify.classifier import user_section

        text = note.text if leading_date(note.text) else f"{note.date or clock.today()}: {note.text}"
        return note._replace(text=text, section=note.section or user_section(split_date(note.text)[1]))
    if role == "soul":
        learned = next((name for name in sections if _is_learned(name)), LEARNED)
        section = learned if not note.section or _is_learned(note.section) else note.section
        return note._replace(
            text=NEW + without_new(note.text) if section == learned else note.text, section=section
        )
    if role == "routines" and not note.section:
        return note._replace(section="Workflows" if _STEPS.search(note.text) else "Conventions")
    return note


def length_hints(text: str) -> tuple[str, ...]:
    sentences = len(_SENTENCE_END.findall(text))
    if sentences <= MAX_WORK_SENTENCES and len(text) < 800:
        return ()
    return (
        f"This is long for a work entry, which Katana keeps to {MAX_WORK_SENTENCES} sentences; none is cut",
    )


def _is_learned(section: str) -> bool:
    return section_key(section).startswith("learned behavio")
