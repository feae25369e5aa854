"""The help lists the actions with their keys, and what the marks mean."""

from collections.abc import Mapping, Sequence
from typing import Any

from textual.content import Content

from memo_tui.tui import keymap
from memo_tui.tui.actions import Action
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
    ("●", styled.WARN, "Marked with {mark}"),
    ("✗", styled.BAD, "Your last action on it was refused"),
    ("━━┄ ▃", styled.PRIMARY, "How much of its agent's limit a file uses"),
    ("━━━! !", styled.BAD, "A file is over that limit"),
)


def help_for(key_groups: Mapping[str, Sequence[Action[Any]]]) -> Reader:
    """Show the first group of keys, then what the marks mean, then the other groups."""
    groups: list[list[Block]] = []
    for title, actions in key_groups.items():
        keys = {action.name: keymap.all_shown(action.name) for action in actions}
        width = max(map(len, keys.values()), default=0) + 2
        rows = [
            Paragraph(Content(action.help), Content.styled(keys[action.name].ljust(width), styled.KEY))
            for action in actions
        ]
        groups.append([heading(title, styled.ACCENT), *rows])
    marks = [
        Paragraph(Content(says.format(mark=keymap.key("mark"))), Content.styled(mark.ljust(8), style))
        for mark, style, says in _LEGEND
    ]
    groups.insert(1, [heading("Marks", styled.ACCENT), *marks])
    return Reader(Content("Keys"), diffs.spaced(*groups))
