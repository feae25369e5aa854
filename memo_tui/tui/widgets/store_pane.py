"""This pane lists the stores, their files and their sections."""

from collections.abc import Callable, Mapping, Sequence

from textual.content import Content

from memo_tui.model import Budget
from memo_tui.tui.store_tree import EVERYTHING, Node, is_unfolded, unfolded_rows
from memo_tui.tui.views import store_rows
from memo_tui.tui.widgets.line_list import LineList


class StorePane(LineList):
    def __init__(self, moved: Callable[[], None]) -> None:
        super().__init__(self._row, moved=moved, chosen=self.toggle_fold, id="stores", classes="pane")
        self.root = EVERYTHING
        self.budgets: Mapping[str, Budget] = {}
        self._nodes_shown: Sequence[Node] = [EVERYTHING]
        self._folds: dict[tuple[str, ...], bool] = {}

    @property
    def current(self) -> Node:
        return self._nodes_shown[self.cursor]

    def take(self, root: Node) -> None:
        """Show a new tree. The cursor stays on its node, or goes to the nearest one above that is left."""
        key = self.current.key
        self.root, self._nodes_shown = root, unfolded_rows(root, self._folds)
        holding = [at for at, node in enumerate(self._nodes_shown) if key[: len(node.key)] == node.key]
        self.show(len(self._nodes_shown), holding[-1])

    def toggle_fold(self) -> None:
        self._folds[self.current.key] = not is_unfolded(self.current, self._folds)
        self.take(self.root)

    def _row(self, row: int, width: int) -> list[Content]:
        node = self._nodes_shown[row]
        unfolded = is_unfolded(node, self._folds)
        # A folded store of one file stands for that file.
        stands_for = node.children[0] if node.key and len(node.children) == 1 and not unfolded else node
        file = node if node.depth == 1 else stands_for
        budget = self.budgets.get(file.file or "") if file.depth == 1 else None
        if node.key and node.depth == 0 and not unfolded:
            budgets = (self.budgets.get(child.file or "") for child in node.children)
            budget = next((one for one in budgets if one and store_rows.is_over(one)), budget)
        return [store_rows.row(node, unfolded, budget, width)]
