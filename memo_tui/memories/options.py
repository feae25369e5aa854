"""Keep the words of a save's options where the target has no place for them."""

from memo_tui.markdown.standalone import labelled
from memo_tui.model import Note, Target
from memo_tui.text.headings import unsaid

_WORDED = ("name", "summary", "topic", "evidence", "entities")  # the other options are settings


def unused_settings(note: Note, target: Target) -> tuple[str, ...]:
    return tuple(name for name in note.options if name not in (*target.options, *_WORDED))


def folded(note: Note, target: Target) -> tuple[Note, str | None]:
    """Return the note with what the target cannot hold in its text, and a warning that says so."""
    unheld = _unheld(note, target)
    names = [name for name in unheld if unsaid([note.options[name]], note.text)]
    text = note.text
    if remarks := "; ".join(f"{name}: {' '.join(note.options[name].split())}" for name in names):
        text += ("\n\n" if "\n" in text else " ") + f"({remarks})"
    if note.section and not target.has_sections:
        text, names = labelled(note.section, text), ["section", *names]
        note = note._replace(section=None)
    note = note._replace(text=text, options={k: v for k, v in note.options.items() if k not in unheld})
    if not names:
        return note, None
    return note, f"{target.label} has no place for the {' or the '.join(names)}, which the text now includes"


def _unheld(note: Note, target: Target) -> list[str]:
    held = target.options
    if "topic" in held and note.options.get("topic"):
        held += ("summary",)  # it is the topic's purpose
    return [name for name in _WORDED if name in note.options and name not in held]
