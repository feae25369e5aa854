"""Health findings, as rows and in full."""

import os
from collections.abc import Mapping, Sequence

from textual.content import Content

from memo_tui.model import Entry, Finding, Fix, Refusal
from memo_tui.tui.views import diffs, entries, ink
from memo_tui.tui.views.blocks import Block, Columns, Paragraph, heading, muted, notice, offer

_KINDS = {
    "secret": ("!", ink.BAD),
    "hidden-text": ("¶", ink.BAD),
    "conflict": ("≠", ink.BAD),
    "over-budget": ("▲", ink.WARN),
    "broken": ("✗", ink.WARN),
    "duplicate": ("≈", ink.SECONDARY),
    "stale": ("◷", ink.ACCENT),
}
_OWN_KEYS = {"merge": "m", "edit": "e", "move": "t", "forget": "x", "purge": "X", "open": "o"}
MOST_ENTRIES = 12


def keyed_fixes(finding: Finding) -> dict[str, Fix]:
    """A fix keeps the key that its action has in Memories; the others get a, b and c."""
    keyed: dict[str, Fix] = {}
    actions = [fix.action for fix in finding.fixes]
    for fix in finding.fixes:
        own = _OWN_KEYS.get(fix.action, "") if actions.count(fix.action) == 1 else ""
        if key := next((key for key in (*own, "a", "b", "c") if key not in keyed), None):
            keyed[key] = fix
    return keyed


def kind(finding: Finding) -> Content:
    glyph, style = _KINDS.get(finding.kind, ("•", ink.WARN))
    return ink.line(f"{glyph} {finding.kind.replace('-', ' ')}", f"bold {style}")


def row(finding: Finding, refused: bool) -> list[Content]:
    paths = [entry.path for entry in finding.entries] or [finding.path or ""]
    names = ", ".join(dict.fromkeys(map(os.path.basename, paths[:4])))
    about = finding.entries and finding.kind not in ("broken", "over-budget")
    gist = entries.headline(finding.entries[0]) if about else _without_place(finding)
    marks = entries.badge("✗ refused", ink.BAD) if refused else None
    return [ink.dotted([kind(finding), marks, names]), Content("  ") + ink.tint_code(ink.line(gist))]


def _without_place(finding: Finding) -> str:
    head, _, rest = finding.message.partition(": ")
    return rest if rest and head.startswith(("~", os.sep)) else finding.message


def detail(finding: Finding, refusal: Refusal | None, preview: diffs.Preview | None) -> list[Block]:
    keyed = keyed_fixes(finding)
    fixes: list[Block] = [offer(key, fix.label) for key, fix in keyed.items()]
    if finding.kind in ("conflict", "duplicate") and len(finding.entries) > 1:
        one, other, *rest = finding.entries
        said = "These contradict each other. Which holds?" if finding.kind == "conflict" else finding.message
        about: list[Block] = [Columns(_side(one, keyed), _side(other, keyed))]
    else:
        said, rest, about = finding.message, list(finding.entries), []
    quoted = [_side(entry, {}) for entry in rest[:MOST_ENTRIES]]
    if len(rest) > MOST_ENTRIES:
        quoted.append([muted(f"and {len(rest) - MOST_ENTRIES:,} more")])
    first = next(iter(keyed), "")
    would = [*diffs.warnings(preview), *diffs.written(preview)] if preview else []
    return diffs.spaced(
        [Paragraph(ink.prose(said, "bold"))],
        [notice("✗", refusal.message, ink.BAD)] if refusal else [],
        about,
        *quoted[:2],
        [*fixes, offer("d", "Dismiss for good")],
        *quoted[2:],
        [Paragraph(ink.hint(first, "would change:").stylize(ink.MUTED, 1)), *would] if would else [],
    )


def _side(entry: Entry, keyed: Mapping[str, Fix]) -> Sequence[Block]:
    keeps = next((key for key, fix in keyed.items() if fix.ids[:1] == (entry.id,) and key in "abc"), None)
    facts = ink.dotted([", ".join(entry.readers), entry.date])
    title = heading(entry.short_id)
    if keeps:
        title = title._replace(title=ink.hint(keeps, "keeps this"))
    folder, name = os.path.split(ink.place(entry.path, entry.line))
    where = [muted(name), Paragraph(ink.line(f"in {folder}", ink.MUTED), lines=1), Paragraph(facts)]
    return [title, Paragraph(ink.prose(entry.text), lines=12), *where]


HEALTHY: list[Block] = diffs.spaced(
    [Paragraph(Content.styled("✓ All healthy", f"bold {ink.GOOD}"))],
    [
        muted(
            "Duplicates, conflicts, secrets, hidden text, stale entries, files that are too long "
            "for their agent and broken links would show here, each with a fix."
        )
    ],
)
