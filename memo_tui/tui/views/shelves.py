"""A row of the tree of stores, and how much of a file its agent loads."""

from textual.content import Content

from memo_tui.model import Budget
from memo_tui.tui.shelving import Node
from memo_tui.tui.views import ink


def gauge(budget: Budget, cells: int) -> Content:
    share = budget.used / max(budget.limit, 1)
    style = ink.BAD if budget.unloaded or share > 1 else ink.WARN if share > 0.8 else ink.PRIMARY
    if cells == 1:
        return Content.styled("!" if style == ink.BAD else "▁▂▃▄▅▆▇█"[min(int(share * 8), 7)], style)
    full = min(max(round(share * cells), 1), cells)
    over = "!" if style == ink.BAD else ""
    return Content.assemble(("━" * full + over, style), ("┄" * (cells - full), ink.FAINT))


def load(budget: Budget) -> Content:
    return gauge(budget, 10).append_text(f" {budget.used:,} of {budget.limit:,} ") + ink.line(budget.unit)


def row(node: Node, unfolded: bool, budget: Budget | None, width: int) -> Content:
    fold = "" if not node.key else ("▾ " if unfolded else "▸ ") if node.children else "  "
    label = node.short or node.label
    style = ("bold", "", ink.MUTED)[node.depth]
    left = Content.assemble(" " * node.depth, (fold, ink.MUTED), ink.line(label, style))
    count = Content.styled(f"{node.size:>2,}", ink.MUTED)
    return ink.spread(
        left, gauge(budget, 1 if width < 24 else 5).pad_right(1) + count if budget else count, width
    )


def file_divider(file: Node | None, store: str) -> Content:
    return ink.dotted([ink.line(store, f"bold {ink.ACCENT}"), file and file.label])


def limit_divider(budget: Budget) -> Content:
    return ink.line(
        f"▲ {budget.reader} stops loading here, at {budget.limit:,} {budget.unit}", f"bold {ink.BAD}"
    )
