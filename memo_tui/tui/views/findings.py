"""These views show health findings, as rows and in full."""

import os
from collections.abc import Mapping, Sequence

from textual.content import Content

from memo_tui.model import Entry, Finding, FindingKind, Fix, FixAction, Refusal, Urgency
from memo_tui.text.display import one_line, plural
from memo_tui.text.headings import wording
from memo_tui.tui import keymap
from memo_tui.tui.views import diffs, entries, styled
from memo_tui.tui.views.blocks import Block, Columns, Paragraph, heading, muted, notice, offer

_STYLES = {Urgency.HIGH: styled.BAD, Urgency.MEDIUM: styled.WARN, Urgency.LOW: styled.SECONDARY}
OWN_ACTIONS = ("merge", "edit", "move", "forget", "purge", "open")
SPARE_ACTIONS = ("first_fix", "second_fix", "third_fix")
MOST_ENTRIES = 12


def fixes_by_action(finding: Finding) -> dict[str, Fix]:
    """Give each fix the action that applies it: the one of the same name in Memories, or a spare one."""
    keyed: dict[str, Fix] = {}
    actions = [fix.action.removesuffix("-passage") for fix in finding.fixes]
    for fix, action in zip(finding.fixes, actions, strict=True):
        own = [action] if action in OWN_ACTIONS and actions.count(action) == 1 else []
        if name := next((name for name in (*own, *SPARE_ACTIONS) if name not in keyed), None):
            keyed[name] = fix
    return keyed


def short_labels(keyed: Mapping[str, Fix]) -> dict[str, str]:
    """Return a footer label for each fix: how many memories it takes, or how it differs from others."""
    labels = {}
    for key, fix in keyed.items():
        verb, alike = fix.action.split("-")[0], [one for one in keyed.values() if one.action == fix.action]
        if len(alike) == 1:
            labels[key] = f"{verb} {len(fix.ids):,}" if _takes_several(fix) else verb
        elif len(set(map(_short_label, alike))) == len(alike):
            labels[key] = _short_label(fix)
        else:
            labels[key] = f"{verb} #{alike.index(fix) + 1}"
    return labels


def _short_label(fix: Fix) -> str:
    return one_line(fix.label[:1].lower() + fix.label[1:].partition(" (")[0].replace(" into ", " → "), 20)


def _takes_several(fix: Fix) -> bool:
    return fix.action in (FixAction.FORGET, FixAction.MOVE, FixAction.PURGE) and len(fix.ids) > 1


def _long_label(fix: Fix) -> str:
    return f"{fix.label} ({plural(len(fix.ids), 'memory', 'memories')})" if _takes_several(fix) else fix.label


def kind(finding: Finding) -> Content:
    glyph, style = finding.check.symbol, _STYLES[finding.check.urgency]
    return styled.line(f"{glyph} {finding.kind.replace('-', ' ')}", f"bold {style}")


def row(finding: Finding, refused: bool) -> list[Content]:
    paths = [entry.path for entry in finding.entries] or [finding.path or ""]
    names = ", ".join(dict.fromkeys(map(os.path.basename, paths[:4])))
    about = finding.entries and finding.kind not in (FindingKind.BROKEN, FindingKind.OVER_BUDGET)
    gist = _headline(finding.entries[0]) if about else _without_place(finding)
    marks = entries.badge("✗ refused", styled.BAD) if refused else None
    return [styled.dotted([kind(finding), marks, names]), Content("  ") + styled.tint_code(styled.line(gist))]


def _headline(entry: Entry) -> str:
    return entry.passage or entries.headline(entry)


def _without_place(finding: Finding) -> str:
    head, _, rest = finding.message.partition(": ")
    return rest if rest and head.startswith(("~", os.sep)) else finding.message


def detail(finding: Finding, refusal: Refusal | None, preview: diffs.Preview | None) -> list[Block]:
    keyed = fixes_by_action(finding)
    fixes: list[Block] = [offer(name, _long_label(fix)) for name, fix in keyed.items()]
    if finding.sides:
        one, other, *rest = finding.entries
        said = (
            "These contradict each other. Which holds?"
            if finding.kind == FindingKind.CONFLICT
            else finding.message
        )
        about: list[Block] = [Columns(_side(one, keyed), _side(other, keyed))]
    else:
        said, rest, about = finding.message, list(finding.entries), []
    quoted = [_side(entry, {}) for entry in rest[:MOST_ENTRIES]]
    if len(rest) > MOST_ENTRIES:
        quoted.append([muted(f"and {len(rest) - MOST_ENTRIES:,} more")])
    first = keymap.key(next(iter(keyed))) if keyed else ""
    would = [*diffs.warnings(preview), *diffs.written(preview)] if preview else []
    return diffs.spaced(
        [Paragraph(styled.prose(said, "bold"))],
        [notice("✗", refusal.message, styled.BAD)] if refusal else [],
        about,
        *quoted[:2],
        [*fixes, offer("dismiss", "Dismiss for good")],
        *quoted[2:],
        [Paragraph(styled.hint(first, "would change:").stylize(styled.MUTED, len(first))), *would]
        if would
        else [],
    )


def _side(entry: Entry, keyed: Mapping[str, Fix]) -> Sequence[Block]:
    keeps = next(
        (key for key, fix in keyed.items() if fix.ids[:1] == (entry.id,) and key in SPARE_ACTIONS), None
    )
    facts = styled.dotted([", ".join(entry.readers), entry.date])
    title = heading(entry.short_id)
    if keeps:
        title = title._replace(title=styled.hint(keymap.key(keeps), "keeps this"))
    folder, name = os.path.split(styled.place(entry.path, entry.matched_at or entry.line))
    where = [muted(name), Paragraph(styled.line(f"in {folder}", styled.MUTED), lines=1), Paragraph(facts)]
    return [title, Paragraph(styled.prose(entry.passage or wording(entry)), lines=12), *where]


HEALTHY: list[Block] = diffs.spaced(
    [Paragraph(Content.styled("✓ All healthy", f"bold {styled.GOOD}"))],
    [
        muted(
            "Duplicates, conflicts, secrets, hidden text, stale entries, files that are too long "
            "for their agent and broken links would show here, each with a fix."
        )
    ],
)
