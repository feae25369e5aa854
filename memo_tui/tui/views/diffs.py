"""These views show what a write would do, line by line. Signs carry the meaning, and colour only helps."""

from collections.abc import Sequence

from textual.content import Content

from memo_tui.model import Diff, Receipt, Refusal
from memo_tui.text.display import visible
from memo_tui.tui.hints import worded
from memo_tui.tui.views import changes, styled
from memo_tui.tui.views.blocks import GAP, Block, Paragraph, field, heading, muted, notice

MOST_LINES = 400
Preview = Sequence[Receipt] | Refusal


def line_diffs(diffs: Sequence[Diff], most: int = MOST_LINES) -> list[Block]:
    blocks: list[Block] = []
    for diff in diffs:
        blocks += [*([GAP] if blocks else []), heading(styled.place(diff.path))]
        for text in diff.lines[:most]:
            sign, body = text[:1], visible(text[1:2000].rstrip("\r\n"))
            style, fill = changes.SIGNS.get(sign, (styled.MUTED, ""))
            lead = Content.styled(f"{sign} " if fill else "  ", f"bold {style}")
            blocks.append(Paragraph(Content.styled(body, style), lead, fill, None if fill else 1))
        if len(diff.lines) > most:
            blocks.append(muted(f"… {len(diff.lines) - most:,} more lines"))
    return blocks


def word_diff(before: str, after: str) -> list[Block]:
    """Show the old text over the new one, with the words that differ struck out or underlined."""
    return changes.shown(changes.between(before, after))


def warnings(preview: Preview) -> list[Block]:
    if isinstance(preview, Refusal):
        return [notice("✗", preview.message, styled.BAD)]
    refused = [notice("✗", worded(receipt.message), styled.BAD) for receipt in preview if not receipt.ok]
    texts = dict.fromkeys(worded(text) for receipt in preview for text in receipt.warnings)
    return [*refused, *(notice("▲", text, styled.WARN) for text in texts)]


def written(preview: Preview, typed: str = "") -> list[Block]:
    """Show the lines that a dry run would write, once each, though several receipts may carry them."""
    if isinstance(preview, Refusal):
        return []
    diffs = list(dict.fromkeys(diff for receipt in preview for diff in receipt.diffs))
    return line_diffs(_typed_first(diffs, typed) if typed.strip() else diffs)


def _typed_first(diffs: Sequence[Diff], typed: str) -> list[Diff]:
    """Put the typed lines first, so that a new file's template does not push them out of view."""
    start = typed.strip().splitlines()[0][:24].casefold()
    own: list[Diff] = []
    rest: list[Diff] = []
    for diff in diffs:
        found = [at for at, line in enumerate(diff.lines) if line[:1] == "+" and start in line.casefold()]
        above = found[-1] - 2 if found else 0
        if above > 1 and all(line[:1] == "+" for line in diff.lines[:above]):
            own.append(diff._replace(lines=(f" … {above:,} more new lines above", *diff.lines[above:])))
        else:
            (own if found else rest).append(diff)
    return own + rest


def readers(names: Sequence[str]) -> Paragraph:
    return field("Read by", ", ".join(names)) if names else field("Read by", "no agent", styled.WARN)


def plan(preview: Preview, typed: str = "") -> list[Block]:
    """Show a whole dry run: its warnings, who will read the text, and the lines."""
    blocks = warnings(preview)
    if not isinstance(preview, Refusal):
        if names := list(dict.fromkeys(name for receipt in preview for name in receipt.readers)):
            blocks.append(readers(names))
        blocks += written(preview, typed) or [muted(receipt.message) for receipt in preview if receipt.ok]
    return blocks


def spaced(*groups: Sequence[Block]) -> list[Block]:
    """Join the groups that are not empty, with a blank line between them."""
    return [block for group in groups if group for block in (GAP, *group)][1:]
