"""These views show a row of the tree of stores, and how much of a file its agent loads."""

from textual.content import Content

from memo_tui.model import Budget
from memo_tui.tui.store_tree import Node
from memo_tui.tui.views import styled


def is_over(budget: Budget) -> bool:
    return bool(budget.unloaded) or budget.used > budget.limit


def gauge(budget: Budget, cells: int) -> Content:
    share = budget.used / max(budget.limit, 1)
    style = styled.BAD if is_over(budget) else styled.WARN if share > 0.8 else styled.PRIMARY
    if cells == 1:
        return Content.styled("!" if style == styled.BAD else "▁▂▃▄▅▆▇█"[min(int(share * 8), 7)], style)
    full = min(max(round(share * cells), 1), cells)
    over = "!" if style == styled.BAD else ""
    return Content.assemble(("━" * full + over, style), ("┄" * (cells - full), styled.FAINT))


def load(budget: Budget) -> Content:
    return gauge(budget, 10).append_text(f" {budget.used:,} of {budget.limit:,} ") + styled.line(budget.unit)


def row(node: Node, unfolded: bool, budget: Budget | None, width: int) -> Content:
    fold = "" if not node.key else ("▾ " if unfolded else "▸ ") if node.children else "  "
    label = node.short or node.label
    style = ("bold", "", styled.MUTED)[node.depth]
    count = Content.styled(f"{node.size:>2,}", styled.MUTED)
    right = gauge(budget, 1 if width < 24 else 5).pad_right(1) + count if budget else count
    if node.depth == 0:
        label = _with_its_end(label, width - len(fold) - right.cell_length - 1)
    left = Content.assemble(" " * node.depth, (fold, styled.MUTED), styled.line(label, style))
    return styled.spread(left, right, width)


def _with_its_end(label: str, room: int) -> str:
    """Shorten a label but keep its end, because the stores of one tool differ only there."""
    head, bracket, tail = label.partition(" (")
    if len(label) <= room or not bracket:
        return label
    tail = tail.removesuffix(")")
    return f"{head if len(head) + len(tail) < room else head.partition(' ')[0]} {tail}"


def file_divider(file: Node | None, store: str) -> Content:
    return styled.dotted([styled.line(store, f"bold {styled.ACCENT}"), file and file.label])


def limit_divider(budget: Budget) -> Content:
    return styled.line(
        f"▲ {budget.reader} stops loading here, at {budget.limit:,} {budget.unit}", f"bold {styled.BAD}"
    )
