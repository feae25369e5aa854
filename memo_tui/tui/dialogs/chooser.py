"""The chooser is a dialog that picks one item from a list, which typing narrows."""

from collections.abc import Callable, Sequence
from typing import ClassVar, Generic, NamedTuple, TypeVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.content import Content

from memo_tui.tui.dialogs.dialog import CANCEL, Dialog, Then
from memo_tui.tui.views import styled
from memo_tui.tui.views.blocks import muted
from memo_tui.tui.widgets.line_input import LineInput
from memo_tui.tui.widgets.line_list import LineList

T = TypeVar("T")
MOST_ROWS = 16


class Choice(NamedTuple, Generic[T]):
    value: T
    label: str
    note: str = ""
    words: str = ""  # also found by these
    listed: bool = True  # else only typing finds it


class Chooser(Dialog[T]):
    """A chooser offers `choices`, and `other` turns the typed text into one more.

    `browsed` is called with the value under the cursor, and with None on cancel. Until something is typed,
    a digit picks one of the first `numbered` choices.
    """

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "choose", "choose"),
        Binding("down,tab,ctrl+n", "step(1)", "next"),
        Binding("up,shift+tab,ctrl+p", "step(-1)", "previous"),
        Binding("pagedown", "step(10)", show=False),
        Binding("pageup", "step(-10)", show=False),
        CANCEL,
    ]

    def __init__(
        self,
        title: Content,
        choices: Sequence[Choice[T]],
        then: Then[T],
        *,
        start: int = 0,
        numbered: int = 0,
        other: Callable[[str], Choice[T]] | None = None,
        browsed: Callable[[T | None], None] = lambda _: None,
    ) -> None:
        self._choices = choices
        self._shown = [choice for choice in choices if choice.listed]
        self._start, self._other, self._browsed = start, other, browsed
        self._typed = ""
        self._digits = [str(number) for number in range(1, min(numbered, 9) + 1)]
        hint = "Press a number, or type to narrow" if numbered else "Type to narrow"
        self._field = LineInput(hint + (", or name a new one" if other else ""), self._narrow)
        self._rows = LineList(self._draw, moved=self._moved, chosen=lambda: self.app.simulate_key("enter"))
        self._rows.can_focus = False
        self._rows.styles.height = self._rows.styles.max_height = min(len(self._shown) + 1, MOST_ROWS)
        super().__init__(title, then, self._field)

    def body(self) -> ComposeResult:
        yield self._field
        yield self._rows

    def on_mount(self) -> None:
        self._rows.show(len(self._shown), self._start, hold=False)

    def on_resize(self) -> None:
        self._rows.styles.max_height = max(self.size.height - 8, 2)

    def action_step(self, rows: int) -> None:
        wrapped = (self._rows.cursor + rows) % max(len(self._shown), 1)
        self._rows.move_to(wrapped if abs(rows) == 1 else self._rows.cursor + rows)

    async def takes_key(self, key: str) -> bool:
        if picked := not self._typed and key in self._digits:
            await self.finish(self._shown[int(key) - 1].value)
        return picked

    async def action_choose(self) -> None:
        if self._shown:
            await self.finish(self._shown[self._rows.cursor].value)

    def action_cancel(self) -> None:
        self._browsed(None)
        super().action_cancel()

    def _narrow(self, typed: str) -> None:
        if typed == self._typed:
            return
        self._typed, words = typed, typed.casefold().split()

        def holds(text: str) -> bool:
            return all(word in text.casefold() for word in words)

        def distance(choice: Choice[T]) -> tuple[bool, bool]:
            return not choice.label.casefold().startswith(" ".join(words)), not holds(choice.label)

        found = [choice for choice in self._choices if holds(f"{choice.label} {choice.note} {choice.words}")]
        found = [choice for choice in found if words or choice.listed]
        found.sort(key=distance)
        if self._other and words and all(choice.label.casefold().split() != words for choice in found):
            found.append(self._other(typed.strip()))
        self._shown = found
        self._rows.show(len(found), 0, empty=[muted("Nothing matches.")], hold=False)
        self._moved()

    def _moved(self) -> None:
        if self._shown:
            self._browsed(self._shown[self._rows.cursor].value)

    def _draw(self, row: int, width: int) -> list[Content]:
        choice = self._shown[row]
        label = styled.highlighted(styled.line(choice.label), styled.matcher(self._typed.lower().split()))
        if self._digits and not self._typed:
            digit = self._digits[row] if row < len(self._digits) else " "
            label = Content.assemble((f"{digit} ", f"bold {styled.ACCENT}"), label)
        room = max(width - label.cell_length - 3, width // 3)
        return [
            styled.spread(label, styled.line(choice.note, styled.MUTED).truncate(room, ellipsis=True), width)
        ]
