"""Keep the words of a save's options where the target has no place for them."""

from memo_tui.markdown.standalone import labelled
from memo_tui.model import AGENT_PREFIX, Note, Target

_WORDED = ("name", "summary", "topic", "evidence", "entities")  # the other options are settings


def unused_settings(note: Note, target: Target) -> tuple[str, ...]:
    return tuple(name for name in note.options if name not in (*target.options, *_WORDED))


def without_unheld(note: Note, target: Target) -> Note:
    unheld = _unheld(note, target)
    return note._replace(options={name: value for name, value in note.options.items() if name not in unheld})


def folded(note: Note, target: Target) -> tuple[Note, str | None]:
    """Return the note with what the target cannot hold in its text, and a warning that says so.

    The options of an agent's or a store's own proposal are grounds for the reviewer, and stay out.
    """
    is_typed = bool(note.author) and not (note.author or "").startswith(AGENT_PREFIX)
    names = [name for name in _unheld(note, target) if is_typed and note.options[name].strip()]
    text = note.text
    if remarks := "; ".join(f"{name}: {' '.join(note.options[name].split())}" for name in names):
        text += ("\n\n" if "\n" in text else " ") + f"({remarks})"
    if note.section and not target.has_sections:
        text, names = labelled(note.section, text), ["section", *names]
        note = note._replace(section=None)
    if not names:
        return note, None
    warning = f"{target.label} has no place for the {' or the '.join(names)}, which the text now includes"
    return without_unheld(note, target)._replace(text=text), warning


def _unheld(note: Note, target: Target) -> list[str]:
    held = target.options
    if "topic" in held and note.options.get("topic"):
        held += ("summary",)  # it is the topic's purpose
    return [name for name in _WORDED if name in note.options and name not in held]
