"""These views show waiting items as rows under their files, with what loosens a safeguard first."""

import os
from collections import Counter
from collections.abc import Iterable, Sequence

from textual.content import Content

from memo_tui.model import OUTSIDE, Effect, Entry, EntryAction, Flag
from memo_tui.tui.views import changes, entries, styled
from memo_tui.workspace import PENDING

_GLYPHS: dict[str | None, tuple[str, str]] = {
    Effect.ADD: ("+", styled.GOOD),
    Effect.REPLACE: ("±", styled.WARN),
    Effect.REMOVE: ("−", styled.BAD),
}
_CHANGE_GLYPHS = {"moved": "→", "renamed": "→", "reordered": "↕", "regenerated": "↻"}
Group = tuple[str, str | None]


def group_of(entry: Entry) -> Group:
    """Name what an item is listed under: its file, or for a proposal its store."""
    return (entry.changed_file, None) if entry.changed_file else (entry.source, entry.project)


class Order:
    """The order puts the risky items first and then the others, both file by file.

    A file keeps the place that it first had, so that a decision never changes which row comes next.
    """

    def __init__(self) -> None:
        self._places: dict[Group, int] = {}

    def arranged(self, items: Iterable[Entry]) -> list[Entry]:
        return sorted(items, key=self._place)

    def _place(self, item: Entry) -> tuple[bool, int]:
        return not item.risk, self._places.setdefault(group_of(item), len(self._places))


def file_names(items: Sequence[Entry]) -> dict[str, str]:
    """Name each changed file. Where two have one name, those not at a project's top get their folder."""
    projects = {item.changed_file: item.project for item in items if item.changed_file}
    names = {path: os.path.basename(path) for path in projects}
    times = Counter(names.values())
    folders = {path: os.path.basename(os.path.dirname(path)) for path in names}
    on_top = {path for path, project in projects.items() if folders[path] == project}
    return {
        path: name if times[name] == 1 or path in on_top else os.path.join(folders[path], name)
        for path, name in names.items()
    }


def agents(entry: Entry) -> str:
    """Name those who read an item's file in a few characters, such as `Claude +2`."""
    first, *others = entry.readers or (entry.source,)
    return first.partition(" ")[0] + (f" +{len(others)}" if others else "")


def divider(entry: Entry, name: str | None, here: str | None, width: int) -> Content:
    """Show the file and its agent, or the store of a proposal. Another project is named first."""
    project = styled.line(entry.project, f"bold {styled.ACCENT}", 16) if entry.project else None
    start = project + Content(" ") if project and entry.project != here else Content()
    if name is None:
        whose = "from your agents" if entry.source == PENDING else entry.source
        # A store's global proposals are a group apart, and two headings must not read alike.
        return start + styled.dotted(
            [Content.styled("Proposals", "bold"), whose, None if start else entry.project]
        )
    file = start + styled.line(name, "bold")
    gone = Content() if os.path.lexists(entry.changed_file or "") else Content.styled(" deleted", styled.BAD)
    whole, short = styled.dotted([file + gone, ", ".join(entry.readers) or entry.source]), agents(entry)
    if whole.cell_length <= width:
        return whole
    if gone:
        return file.truncate(max(width - gone.cell_length, 12), ellipsis=True) + gone
    return styled.dotted([file.truncate(max(width - len(short) - 3, 12), ellipsis=True), short])


def risk(entry: Entry) -> Content | None:
    return styled.line(f"▲ {entry.risk}", f"bold {styled.BAD}") if entry.risk else None


def what(entry: Entry) -> str:
    """Say what happened to an outside change's text, and where in its file."""
    details = dict(entry.details)
    if was := details.get("Was under", "").rpartition(" › ")[2] or os.path.basename(
        details.get("Was in", "")
    ):
        return f"{entry.change or 'moved'} from {was}"
    return (entry.change or entry.kind) + (f" in {entry.section}" if entry.section else "")


def _rewording(entry: Entry) -> Sequence[str]:
    """Return an item's diff, without the headings that part the two sides of a text that also moved."""
    has_moved = "Was under" in dict(entry.details)
    return [line for line in entry.diff if not (has_moved and line[:1] == " ")]


def row(entry: Entry, marks: Sequence[Content], width: int) -> list[Content]:
    is_outside = entry.origin == OUTSIDE
    fallback = ("?", styled.BAD) if EntryAction.ACCEPT not in entry.actions else ("◆", styled.ACCENT)
    is_new_proposal = not is_outside and entry.effect == Effect.ADD
    glyph, style = fallback if is_new_proposal else _GLYPHS.get(entry.effect, fallback)
    glyph = _CHANGE_GLYPHS.get(entry.change or "", glyph)
    if entry.warning and Flag.OUTDATED not in entry.flags:
        glyph, style = "▲", styled.WARN
    is_reworded = entry.effect == Effect.REPLACE and not entry.change and entry.before != entry.text
    text = changes.gist(_rewording(entry)) if is_reworded else None
    badges = [risk(entry), *marks]
    about = styled.dotted(
        [*badges, *([agents(entry), what(entry)] if is_outside else [entries.origin(entry)])]
    )
    if (
        entry.risk and is_outside and about.cell_length + 2 > width
    ):  # its divider is near, and names the agent
        about = styled.dotted([*badges, entry.change])
    elif entry.goes_to and about.cell_length + 2 > width:  # where it goes matters more than its kind
        about = styled.dotted([*badges, f"→ {entries.destination(entry.goes_to)}"])
    age = styled.line(styled.age(entry.date), styled.MUTED)
    about = about.pad_left(2)
    return [
        Content.assemble(
            (glyph + " ", f"bold {style}"), text or styled.tint_code(styled.line(entries.headline(entry)))
        ),
        styled.spread(about, age, width) if about.cell_length + age.cell_length < width else about,
    ]
