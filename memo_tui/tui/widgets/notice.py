"""The notice is a line under the tabs that counts the changes made without the person."""

from collections.abc import Sequence

from textual.content import Content

from memo_tui.text.display import plural
from memo_tui.tui import keymap
from memo_tui.tui.views import styled
from memo_tui.tui.widgets.bar import Bar, Part
from memo_tui.tui.widgets.top_bar import TopBar


class UnseenNotice(Bar):
    _count = 0

    def show(self, count: int) -> None:
        if count != self._count:
            self._count = count
            self.set_class(bool(count), "-shown").refresh()

    def press(self, key: str) -> None:
        self.post_message(TopBar.TabClicked(key))

    def parts(self, width: int) -> Sequence[Part]:
        said = f"● {plural(self._count, 'change was', 'changes were')} made without you"
        return [
            (
                Content.assemble(
                    (said, f"bold {styled.WARN}"),
                    "  ",
                    styled.hint(keymap.key("show_history"), "shows History"),
                ),
                "history",
            )
        ]
