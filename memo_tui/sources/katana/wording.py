"""What Katana's files look like when they are new, and how a note is worded in each."""

import re

from memo_tui import clock
from memo_tui.markdown.dates import leading_date, split_date
from memo_tui.markdown.document import section_key
from memo_tui.model import Note

NEW = "NEW: "
LEARNED = "Learned Behaviors"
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


def worded(note: Note, role: str, sections: tuple[str, ...]) -> Note:
    """The note with the section and the prefix that it gets in a file of bullets."""
    if role == "user":
        from memo_tui.capture.classify import user_section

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
