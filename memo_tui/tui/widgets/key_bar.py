"""The footer: the keys that work now."""

from collections.abc import Sequence

from textual.content import Content

from memo_tui.tui import keys
from memo_tui.tui.keyboard import TakesText
from memo_tui.tui.views import styled
from memo_tui.tui.widgets.bar import Bar, Part

# When the line is too short, these are the last to go.
_KEPT = ("u", "slash", "question_mark")
_FIRST_TO_GO = ("w", "q")


class Relabels:
    """A widget whose keys say more than their bindings do, such as `accept 3`."""

    def label_for(self, action: str) -> str | None:
        return None


class KeyBar(Bar):
    offered: tuple[tuple[str, str], ...] = ()

    def update_keys(self) -> None:
        labels: dict[str, tuple[str, str]] = {}
        typing = isinstance(self.screen.focused, TakesText)
        for key, (node, binding, enabled, _) in self.screen.active_bindings.items():
            if typing and len(keys.shown(key)) == 1 and keys.shown(key).isascii():
                continue  # it would be typed
            if enabled and binding.show and binding.action not in labels:
                label = node.label_for(binding.action) if isinstance(node, Relabels) else None
                labels[binding.action] = (key, binding.description if label is None else label)
        offered = tuple(pair for pair in labels.values() if pair[1])
        offered = tuple(sorted(offered, key=lambda pair: pair[0] != "exclamation_mark"))
        if offered != self.offered:
            self.offered = offered
            self.refresh()

    def parts(self, width: int) -> Sequence[Part]:
        parts: list[Part] = [
            (styled.hint(keys.shown(key), label).pad_right(2), key) for key, label in self.offered
        ]
        needed = sum(text.cell_length for text, _ in parts) - 2
        if needed <= width:
            return [*parts[:-1], *((text.rstrip(), key) for text, key in parts[-1:])]
        kept = _KEPT if width >= 70 else _KEPT[-1:]
        spare = [part for part in reversed(parts[1:]) if part[1] not in kept]
        for part in sorted(spare, key=lambda part: part[1] not in _FIRST_TO_GO):
            if needed + 3 > width:
                parts.remove(part)
                needed -= part[0].cell_length
        return [*parts, (Content.styled("…", styled.MUTED), "f1")]
