"""The key bar is the footer, which shows the keys that work now."""

from collections.abc import Sequence
from typing import NamedTuple

from textual.binding import Binding
from textual.content import Content

from memo_tui.tui import keymap
from memo_tui.tui.actions import HasActions, action_of
from memo_tui.tui.keyboard import TakesText
from memo_tui.tui.views import styled
from memo_tui.tui.widgets.bar import Bar, Part

# When the line is too short, these actions are the last to go.
_KEPT = ("undo", "search", "help")
_FIRST_TO_GO = ("why", "quit")


class Relabels:
    """This mixin lets a dialog with fixed keys change their labels in the footer."""

    def label_for(self, action: str) -> str | None:
        return None


class Offer(NamedTuple):
    name: str
    key: str
    label: str


class KeyBar(Bar):
    offered: tuple[Offer, ...] = ()

    def update_keys(self) -> None:
        by_node: dict[object, dict[str, Offer]] = {}
        typing = isinstance(self.screen.focused, TakesText)
        for key, (node, binding, enabled, _) in self.screen.active_bindings.items():
            if typing and len(keymap.shown(key)) == 1 and keymap.shown(key).isascii():
                continue  # it would be typed
            name, offers = binding.id or binding.action, by_node.setdefault(node, {})
            if enabled and binding.show and name not in offers:
                offers[name] = Offer(name, key, _label(node, binding))
        found = (
            offer
            for node, offers in by_node.items()
            for offer in _in_declared_order(node, offers)
            if offer.label
        )
        offered = tuple(sorted(found, key=lambda offer: offer.name != "save_anyway"))
        if offered != self.offered:
            self.offered = offered
            self.refresh()

    def parts(self, width: int) -> Sequence[Part]:
        parts: dict[str, Part] = {
            name: (styled.hint(keymap.shown(key), label).pad_right(2), key)
            for name, key, label in self.offered
        }
        needed = sum(text.cell_length for text, _ in parts.values()) - 2
        if needed <= width:
            whole = list(parts.values())
            return [*whole[:-1], *((text.rstrip(), key) for text, key in whole[-1:])]
        kept = _KEPT if width >= 70 else _KEPT[-1:]
        spare = [name for name in reversed(list(parts)[1:]) if name not in kept]
        for name in sorted(spare, key=lambda name: name not in _FIRST_TO_GO):
            if needed + 3 > width:
                needed -= parts.pop(name)[0].cell_length
        # Help's last key is the one that also works while typing.
        return [*parts.values(), (Content.styled("…", styled.MUTED), keymap.keys_of("help")[-1])]


def _label(node: object, binding: Binding) -> str:
    if (action := action_of(node, binding)) and callable(action.footer):
        return action.footer(node)
    return (isinstance(node, Relabels) and node.label_for(binding.action)) or binding.description


def _in_declared_order(node: object, offers: dict[str, Offer]) -> list[Offer]:
    """Sort a widget's offers as it declares them, because Textual moves a rebound key to the end."""
    names = node.actions_by_name if isinstance(node, HasActions) else offers
    return [offers[name] for name in names if name in offers]
