"""The help, made from the bindings."""

from textual.content import Content

from memo_tui.tui import keys
from memo_tui.tui.dialogs.reader import Reader
from memo_tui.tui.views import diffs, ink
from memo_tui.tui.views.blocks import Block, Paragraph, heading


def help_for(tab: str) -> Reader:
    """The keys of one tab first, then those that belong to none."""
    names = [tab.capitalize(), *list(keys.GROUPS)[4:]]
    groups: list[list[Block]] = []
    for name in names:
        width = max(len(keys.all_shown(binding)) for binding in keys.GROUPS[name])
        rows = [
            Paragraph(
                Content(binding.tooltip), Content.styled(keys.all_shown(binding).ljust(width + 2), ink.KEY)
            )
            for binding in keys.GROUPS[name]
        ]
        groups.append([heading(name, ink.ACCENT), *rows])
    return Reader(Content("Keys"), diffs.spaced(*groups))
