"""These views show health findings, as rows and in full."""

import os
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import date

from textual.content import Content

from memo_tui.model import Entry, Finding, FindingKind, Fix, Refusal, Side, Urgency
from memo_tui.text.display import plural, short_path, visible
from memo_tui.tui import fix_keys, keymap
from memo_tui.tui.views import changes, diffs, entries, folds, styled
from memo_tui.tui.views.blocks import Block, Columns, Fold, Paragraph, Rule, muted, notice, offer, resolved

_STYLES = {Urgency.HIGH: styled.BAD, Urgency.MEDIUM: styled.WARN, Urgency.LOW: styled.SECONDARY}
_DIFFERS = f"bold underline {styled.WARN}"
_ASKED = {
    FindingKind.CONFLICT: "These contradict each other. Which holds?",
    FindingKind.OVERLAP: "These are on one subject. Do you need both?",
}
# Their passage alone would not say what is wrong with it.
_TOLD_BY_MESSAGE = (FindingKind.BROKEN, FindingKind.OVER_BUDGET, FindingKind.STALE)
MOST_ENTRIES = 12
_INDENT = Content("   ")  # under the label of a key
_SIDE_LINES = 6  # so that two fit one above the other on a small screen
_SIDE_CHARACTERS = 170
_LEAD = 10  # characters that a row keeps before the first difference
_CHANGED_LINES = 4  # of each file, until the pane is unfolded
Previews = Mapping[str, diffs.Preview | None]  # by the action of a fix


def name(finding: Finding) -> str:
    return "question" if finding.check.is_question else finding.kind.replace("-", " ")


def kind(finding: Finding) -> Content:
    return styled.line(f"{finding.check.symbol} {name(finding)}", f"bold {_STYLES[finding.check.urgency]}")


def questions_divider(count: int) -> Content:
    return styled.line(plural(count, "question"), f"bold {styled.SECONDARY}")


def row(finding: Finding, refused: bool) -> list[Content]:
    marks = entries.badge("✗ refused", styled.BAD) if refused else None
    if finding.check.is_question:
        one, other = (styled.tint_code(styled.line(_from_difference(side))) for side in finding.sides)
        return [
            Content.styled("? ", f"bold {styled.SECONDARY}") + styled.dotted([marks, one]),
            other.stylize_before(styled.MUTED).pad_left(2),
        ]
    paths = [entry.path for entry in finding.entries] or [finding.path or ""]
    names = ", ".join(dict.fromkeys(map(os.path.basename, paths[:4])))
    about = finding.entries and finding.kind not in _TOLD_BY_MESSAGE
    gist = _headline(finding.entries[0]) if about else _without_place(finding)
    return [styled.dotted([kind(finding), marks, names]), Content("  ") + styled.tint_code(styled.line(gist))]


def _from_difference(side: Side) -> str:
    """Leave out a long start that both sides share, or their two lines would read alike."""
    first = side.marks[0][0] if side.marks else 0
    start = side.text.rfind(" ", 0, first - _LEAD) + 1 if first > 2 * _LEAD else 0
    return "…" * bool(start) + side.text[start:]


def _headline(entry: Entry) -> str:
    return re.sub(r"\A\s*(?:```|~~~).*\n", "", entry.passage or entries.headline(entry))


def _without_place(finding: Finding) -> str:
    """Return the message with only the name of its file, which the row and the pane give beside it."""
    if not finding.path:
        return finding.message
    where = re.escape(short_path(finding.path))
    rest = re.sub(rf"^{where}(:\d+)?: ", "", finding.message)
    return rest.replace(short_path(finding.path), os.path.basename(finding.path))


def detail(finding: Finding, refusal: Refusal | None, previews: Previews) -> list[Block]:
    """Show the claim, the passages that it is about, and what each key would do."""
    keyed = fix_keys.by_action(finding)
    shown = finding.entries[: len(finding.sides) or 1]
    said = _ASKED.get(FindingKind(finding.kind)) or _without_place(finding)
    if shown:  # the passage stands below
        said = re.sub(r": “.*”$", "", said)
    if finding.sides:
        about: list[Block] = [Columns(*(_side(side, keyed) for side in finding.sides))]
    else:
        about = _passage(shown[0]) if shown else [muted(styled.place(finding.path or "", finding.line))]
    offers: list[Block] = []
    for action, fix in keyed.items():
        offers += [
            offer(action, fix_keys.long_label(action, fix)),
            *_would_change(previews.get(action), None if finding.sides else finding.path),
        ]
    rest = finding.entries[len(shown) :]
    others = [_passage(entry) for entry in rest[:MOST_ENTRIES]]
    if len(rest) > MOST_ENTRIES:
        others.append([muted(f"and {len(rest) - MOST_ENTRIES:,} more")])
    also = [muted(f"Also at {', '.join(map(line_of, rest[:MOST_ENTRIES]))}")] if rest else []
    return diffs.spaced(
        [Paragraph(styled.prose(said, "bold"))],
        [notice("✗", refusal.message, styled.BAD)] if refusal else [],
        [*about, *also],
        [
            *offers,
            offer("dismiss", "Keep both, and do not ask again" if finding.sides else "Dismiss for good"),
        ],
        *others,
    )


def line_of(entry: Entry) -> str:
    return f"{os.path.basename(entry.path)}:{entry.matched_at or entry.line or 1}"


def _facts(entry: Entry) -> Paragraph:
    """Show when an entry was written, or else its file last was, and where that file is."""
    day = entry.date and entry.date[:10]
    if not day:
        with suppress(OSError):
            day = f"file saved {date.fromtimestamp(os.path.getmtime(entry.path))}"
    return Paragraph(styled.dotted([day, os.path.dirname(styled.place(entry.path))]), lines=1)


def _passage(entry: Entry) -> list[Block]:
    title = styled.dotted([styled.line(line_of(entry), f"bold {styled.MUTED}"), ", ".join(entry.readers)])
    return [Rule(title), *folds.on_passage(entry)]


def _side(side: Side, keyed: Mapping[str, Fix]) -> list[Block]:
    key = next((key for key, fix in keyed.items() if fix.keeps == side.entry and key in fix_keys.SPARE), None)
    title = styled.line(line_of(side.entry), "bold")
    if key:
        title = Content.styled(f"{keymap.key(key)}  ", styled.KEY) + title
    whole = Paragraph(_marked(side))
    if len(side.text) <= _SIDE_CHARACTERS:
        return [Rule(title), whole, _facts(side.entry)]
    first = side.marks[0][0] if side.marks else 0
    start = side.text.rfind(" ", 0, first - 40) + 1 if first > _SIDE_CHARACTERS // 2 else 0
    short = Paragraph(Content("… " * bool(start)) + _marked(side, start), lines=_SIDE_LINES)
    return [Rule(title), Fold([short], lambda: [whole]), _facts(side.entry)]


def _marked(side: Side, start: int = 0) -> Content:
    """Show a side's text from `start` on, with the words marked that the other side lacks."""
    text, parts = side.text[: styled.LONGEST_TEXT], []
    for first, end in side.marks:
        if first >= start:
            parts += [(visible(text[start:first]), ""), (visible(text[first:end]), _DIFFERS)]
            start = end
    return Content.assemble(*parts, visible(text[start:]))


def _would_change(preview: diffs.Preview | None, path: str | None) -> list[Block]:
    """Show only the lines that a fix would change. Unfolded, they stand among their neighbours."""
    if not preview or isinstance(preview, Refusal):
        return diffs.warnings(preview or ())
    short: list[Block] = []
    changed: dict[str, list[str]] = {}
    for diff in dict.fromkeys(diff for receipt in preview for diff in receipt.diffs):
        old, new = ("\n".join(line[1:] for line in diff.lines if line[:1] == sign) for sign in "-+")
        changed.setdefault(diff.path, []).extend(
            line for line in changes.between(old, new) if line[:1] != " " and line[1:].strip()
        )
    for file, lines in changed.items():
        if len(changed) > 1 or file != path:
            short.append(Paragraph(styled.line(f"in {styled.place(file)}", styled.MUTED), _INDENT, lines=1))
        short += [
            block._replace(lead=_INDENT + block.lead, lines=block.lines or 2, focus=False)
            for block in resolved(changes.shown(lines[:_CHANGED_LINES]), whole=False)
            if isinstance(block, Paragraph)
        ]
        if len(lines) > _CHANGED_LINES:
            short.append(folds.marker(plural(len(lines) - _CHANGED_LINES, "more line")))
    return [*diffs.warnings(preview), *([Fold(short, lambda: diffs.written(preview))] if short else [])]


def redaction(secrets: Sequence[Finding]) -> list[Block]:
    warning = "This cannot be undone. The value leaves its file and memo's history; copy it if you need it."
    listed = [Paragraph(styled.line(_without_place(one)), Content("− "), lines=2) for one in secrets]
    return diffs.spaced([notice("▲", warning, styled.WARN)], listed)


def saved(sentence: str) -> Content:
    return styled.line(f"↓ {sentence}", styled.GOOD)


HEALTHY: list[Block] = diffs.spaced(
    [Paragraph(Content.styled("✓ All healthy", f"bold {styled.GOOD}"))],
    [
        muted(
            "Duplicates, conflicts, secrets, hidden text, stale entries, files that are too long "
            "for their agent and broken links would show here, each with a fix."
        )
    ],
)
