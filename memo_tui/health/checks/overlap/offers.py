"""These functions word a duplicate, a conflict or a question, and build its fixes."""

from collections.abc import Sequence

from memo_tui.health.checks.overlap.comparison import Item, covers, hold_alike
from memo_tui.health.excerpts import Excerpt
from memo_tui.health.findings import about_excerpts, allowed_fixes, file_name, listed, place, quoted
from memo_tui.model import Finding, FindingKind, Fix, FixAction, Side
from memo_tui.text.differences import differing_words
from memo_tui.text.headings import self_contained

_KINDS = (FindingKind.DUPLICATE, FindingKind.CONFLICT, FindingKind.OVERLAP)
_SURVIVORS_OFFERED = 3


def duplicate(copies: Sequence[Item]) -> Finding:
    first = copies[0].excerpt
    agents = list(dict.fromkeys(name for copy in copies[1:] for name in copy.reach.readers))
    times = "twice" if len(copies) == 2 else f"{len(copies):,} times"
    who = (
        f"{listed(agents)} load{'s' * (len(agents) == 1)}"
        if agents
        else f"{file_name(first.entry.path)} holds"
    )
    fullest = max(copies, key=lambda copy: copy.size)
    # Between equal lines of one section there is nothing to choose.
    choices = {
        (one.excerpt.entry.file, one.statement.headings, one.excerpt.text): one for one in copies[::-1]
    }
    fixes = [
        fix
        for survivor in [one for one in copies if one in choices.values()][:_SURVIVORS_OFFERED]
        if all(covers(survivor, copy) for copy in copies)
        for fix in _merge(survivor, copies, _said(fullest.excerpt) if fullest.size > survivor.size else None)
    ]
    return _finding(FindingKind.DUPLICATE, copies, f"{who} this {times}: {quoted(first.shown)}", fixes)


def conflict(older: Sequence[Item], newer: Sequence[Item]) -> Finding:
    if _is_later(older[0], newer[0]):
        older, newer = newer, older
    message = f"{_cited(newer[0])} contradicts {_cited(older[0])}"
    fixes = [*_keep(newer, older), *_keep(older, newer)]
    return _finding(FindingKind.CONFLICT, [newer[0], older[0], *newer[1:], *older[1:]], message, fixes)


def question(older: Item, newer: Item) -> Finding:
    if _is_later(older, newer):
        older, newer = newer, older
    ids = tuple(dict.fromkeys(one.excerpt.entry.id for one in (older, newer)))
    fixes = [*_keep([older], [newer]), *_keep([newer], [older]), Fix(FixAction.KEEP_BOTH, "Keep both", ids)]
    for wider, other in ((older, newer), (newer, older)):
        if covers(wider, other) and hold_alike(wider, other):
            joined = f"{_said(older.excerpt).rstrip('.')}. {_said(newer.excerpt)}"
            fixes += _merge(wider, [wider, other], joined, "with both wordings")
            break
    fixes += allowed_fixes(older.excerpt.entry, "edit") or allowed_fixes(newer.excerpt.entry, "edit")
    return _finding(
        FindingKind.OVERLAP, [older, newer], f"Keep both {_cited(older)} and {_cited(newer)}?", fixes
    )


def _finding(kind: str, items: Sequence[Item], message: str, fixes: Sequence[Fix]) -> Finding:
    """A dismissal holds for the same passages, whichever of the three kinds they are reported as."""
    excerpts = [item.excerpt for item in items]
    finding = about_excerpts(
        kind, excerpts, message, fixes or allowed_fixes(excerpts[0].entry, "edit", "open")
    )
    others = [about_excerpts(other, excerpts, "", ()) for other in _KINDS if other != kind]
    texts = list(map(_said, excerpts[:2]))
    return finding._replace(
        aliases=(*finding.aliases, *(id for other in others for id in (other.id, *other.aliases))),
        sides=tuple(map(Side, finding.entries, texts, differing_words(*texts))),
    )


def _merge(
    survivor: Item, copies: Sequence[Item], text: str | None, wording: str = "in the fuller wording"
) -> list[Fix]:
    kept, others = survivor.excerpt, [copy.excerpt for copy in copies if copy is not survivor]
    is_plain = all(_said(one) == one.text and not one.text.startswith("|") for one in (kept, *others))
    edits = [kept.reworded(text) if text else kept.unchanged(), *(other.removal() for other in others)]
    if None in edits or (text and not is_plain):
        return []
    label = f"Merge into {file_name(kept.entry.path)}:{kept.line or 1}" + (f" ({wording})" if text else "")
    ids = tuple(dict.fromkeys(one.entry.id for one in (kept, *others)))
    # Whole entries go the way of any merge, which also keeps what only their titles and dates say.
    if all(other.is_whole for other in others) and (kept.text == kept.entry.text or not text):
        return [Fix(FixAction.MERGE, label, ids, text, keeps=kept.shown)]
    return [Fix(FixAction.MERGE, label, ids, edits=tuple(filter(None, edits)), keeps=kept.shown)]


def _keep(kept: Sequence[Item], dropped: Sequence[Item]) -> list[Fix]:
    edits = [*(one.excerpt.unchanged() for one in kept), *(one.excerpt.removal() for one in dropped)]
    if None in edits:
        return []
    label = f"Keep {quoted(kept[0].excerpt.shown, 44)}"
    ids = tuple(dict.fromkeys(one.excerpt.entry.id for one in kept))
    if all(one.excerpt.is_whole for one in (*kept, *dropped)):
        return [Fix(FixAction.KEEP, label, ids, keeps=kept[0].excerpt.shown)]
    # An agent that gets only the dropped passage must not be left without a rule.
    for at, one in enumerate(dropped, len(kept)):
        is_elsewhere = set(one.reach.agents) - {agent for item in kept for agent in item.reach.agents}
        can_reword = not (one.statement.forbidden or one.excerpt.text.startswith("|"))
        if is_elsewhere and can_reword and hold_alike(one, kept[0]):
            if kept[0].excerpt.text.startswith("|"):
                return []  # a row means nothing away from its table
            edits[at] = one.excerpt.reworded(_said(kept[0].excerpt)) or edits[at]
    return [Fix(FixAction.KEEP, label, ids, edits=tuple(filter(None, edits)), keeps=kept[0].excerpt.shown)]


def _is_later(one: Item, other: Item) -> bool:
    """Without dates, the later word is the lower line of a file."""
    return (one.excerpt.entry.date or "") > (other.excerpt.entry.date or "9")


def _said(excerpt: Excerpt) -> str:
    """Return the text as it must read away from a heading such as "Never"."""
    *outer, nearest = excerpt.headings or [""]
    return self_contained(excerpt.text, nearest, " › ".join(outer))


def _cited(item: Item) -> str:
    return f"{quoted(item.excerpt.shown)} ({place(item.excerpt.entry.path, item.excerpt.line)})"
