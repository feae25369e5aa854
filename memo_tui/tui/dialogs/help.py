"""The help, made from the bindings."""

from textual.content import Content

from memo_tui.tui import keys
from memo_tui.tui.dialogs.reader import Reader
from memo_tui.tui.views import diffs, styled
from memo_tui.tui.views.blocks import Block, Paragraph, heading

_LEGEND = (
    ("◆", styled.ACCENT, "Something new is proposed"),
    ("+", styled.GOOD, "Added to a file outside memo"),
    ("±", styled.WARN, "A change to a memory"),
    ("−", styled.BAD, "A removal"),
    ("▲", styled.WARN, "It has a warning; the detail says which"),
    ("?", styled.BAD, "It cannot be accepted as it is"),
    ("●", styled.WARN, "Marked with space"),
    ("✗", styled.BAD, "Your last action on it was refused"),
    ("━━┄ ▃", styled.PRIMARY, "How much of its agent's limit a file uses"),
    ("━━━! !", styled.BAD, "A file is over that limit"),
)


def help_for(tab: str) -> Reader:
    """The keys of one tab first, then the marks, then the keys that belong to none."""
    names = [tab.capitalize(), *list(keys.GROUPS)[4:]]
    groups: list[list[Block]] = []
    for name in names:
        width = max(len(keys.all_shown(binding)) for binding in keys.GROUPS[name])
        rows = [
            Paragraph(
                Content(binding.tooltip), Content.styled(keys.all_shown(binding).ljust(width + 2), styled.KEY)
            )
            for binding in keys.GROUPS[name]
        ]
        groups.append([heading(name, styled.ACCENT), *rows])
    marks = [Paragraph(Content(says), Content.styled(mark.ljust(8), style)) for mark, style, says in _LEGEND]
    groups.insert(1, [heading("Marks", styled.ACCENT), *marks])
    return Reader(Content("Keys"), diffs.spaced(*groups))
