"""This view is the empty inbox: what waits elsewhere, what was found, and the worst of it."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from textual.content import Content

from memo_tui.model import Finding, Urgency
from memo_tui.text.display import plural
from memo_tui.tui.checkup import MOST_ENTRIES_UNASKED
from memo_tui.tui.snapshots import Snapshot
from memo_tui.tui.views import diffs, styled
from memo_tui.tui.views.blocks import Block, Paragraph, muted, offer

MOST_NAMED = 3  # projects, and findings
_ABOUT = "What your agents propose, or change in their files, waits here."


class Cost(NamedTuple):
    """This is what an agent loads at the start of every conversation."""

    agent: str
    files: int
    tokens: int
    cut: int  # the files that do not arrive whole


def blocks(
    snapshot: Snapshot,
    elsewhere: Mapping[str, int] | None,
    costs: Sequence[Cost],
    findings: Sequence[Finding] | None,
    has_transcripts: bool,
) -> list[Block]:
    """Show what is known so far. None stands for an answer that has not come yet."""
    offers: list[Block] = [offer("new", "remember something new")]
    if snapshot.stored:
        offers.insert(0, offer("show_memories", "browse your memories"))
    if has_transcripts:
        offers.insert(0, offer("suggest", "look for lasting preferences in your agents' transcripts"))
    found = _found(snapshot, costs) if snapshot.stored else [muted("`memo setup` connects your agents.")]
    worst = _worst(findings, snapshot.stored) if snapshot.stored or findings else []
    return diffs.spaced(_waiting(elsewhere), worst, found, offers)


def _waiting(elsewhere: Mapping[str, int] | None) -> list[Block]:
    if elsewhere is None:
        return [muted("Looking in your other projects…"), muted(_ABOUT)]
    if not elsewhere:
        return [Paragraph(Content.styled("✓ Nothing is waiting", f"bold {styled.GOOD}")), muted(_ABOUT)]
    total, most = sum(elsewhere.values()), sorted(elsewhere, key=lambda name: -elsewhere[name])
    named = [f"{name or 'no project'} {elsewhere[name]:,}" for name in most[:MOST_NAMED]]
    named += [f"{len(most) - MOST_NAMED:,} more"] * (len(most) > MOST_NAMED)
    title = styled.line(f"{total:,} waiting in {plural(len(most), 'other project')}", f"bold {styled.WARN}")
    return [Paragraph(styled.dotted([title, *named]), lines=2), offer("projects", "review them here")]


def _worst(findings: Sequence[Finding] | None, stored: int) -> list[Block]:
    if findings is None and stored <= MOST_ENTRIES_UNASKED:
        return [muted("Checking for secrets, conflicts and stale facts…")]
    if findings is None:
        return [offer("show_health", "check for secrets, conflicts and stale facts")]
    findings = [finding for finding in findings if not finding.check.is_question]
    if not findings:
        return [muted("No secret, conflict or stale fact was found.")]
    from memo_tui.tui.views.findings import row

    style = styled.BAD if findings[0].check.urgency == Urgency.HIGH else styled.WARN
    rows = [row(finding, False) for finding in findings[:MOST_NAMED]]
    return [
        Paragraph(styled.line(f"{plural(len(findings), 'finding')} to look at", f"bold {style}")),
        *(Paragraph(Content.assemble(*lines), Content("  "), lines=1) for lines in rows),
        offer("show_health", "open them, the worst first"),
    ]


def _found(snapshot: Snapshot, costs: Sequence[Cost]) -> list[Block]:
    files = plural(len({shelf.file for shelf in snapshot.shelves}), "file")
    sources = ", ".join(dict.fromkeys(shelf.source for shelf in snapshot.shelves))
    title = styled.line(f"Found {plural(snapshot.stored, 'memory', 'memories')} in {files}", "bold")
    lines: list[Block] = [Paragraph(styled.dotted([title, sources]), lines=1)]
    width = max((len(cost.agent) for cost in costs), default=0)
    for cost in costs:
        loads = f"{cost.tokens:,} tokens at every start, from {plural(cost.files, 'file')}"
        cut = styled.line(f"{cost.cut:,} cut off", styled.BAD) if cost.cut else None
        about = styled.dotted([f"about {loads}" if cost.files else "loads nothing here", cut])
        lines.append(Paragraph(about, Content(f"  {cost.agent:{width}}  "), lines=1))
    return lines
