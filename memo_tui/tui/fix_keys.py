"""These functions give each fix of a finding its key and its label."""

from collections.abc import Sequence

from memo_tui.model import CHORES, EntryAction, Finding, Fix, FixAction
from memo_tui.text.display import plural

OWN = ("merge", "edit", "move", "forget", "purge", "open")  # as in Memories
SPARE = ("first_fix", "second_fix", "third_fix")
IN_BATCHES = ("first_fix", "forget", "merge")
_BY_HAND = ("edit", "open", "move", "purge", *CHORES)
_SIDES = dict(zip(SPARE, ("this", "that", "third"), strict=True))
_PLACES = dict(zip(SPARE, ("here", "there", "into third"), strict=True))


def by_action(finding: Finding) -> dict[str, Fix]:
    """Give each fix the action that applies it. A fix that keeps one passage has the key of that side."""
    keyed: dict[str, Fix] = {}
    for fix in finding.fixes:
        verb = _verb(fix)
        if fix.action == FixAction.KEEP_BOTH:
            continue  # the same as dismissing
        if fix.keeps in finding.entries and not (verb == "merge" and finding.check.is_question):
            names: Sequence[str] = [SPARE[min(finding.entries.index(fix.keeps), len(SPARE) - 1)]]
        else:
            names = [verb] if verb in OWN else SPARE
        if name := next((name for name in names if name not in keyed), None):
            keyed[name] = fix
    if editable := tuple(side.entry.id for side in finding.sides if EntryAction.EDIT in side.entry.actions):
        keyed.setdefault("edit", Fix(FixAction.EDIT, "Edit", editable))
    return keyed


def on_key(finding: Finding, name: str) -> Fix | None:
    """Return the fix that an action applies. Whichever side a duplicate's merge keeps, it is a merge too."""
    return by_action(finding).get(name) or next((fix for fix in finding.fixes if _verb(fix) == name), None)


def is_automatic(fix: Fix) -> bool:
    return fix.action not in _BY_HAND or (fix.action == FixAction.EDIT and fix.text is not None)


def is_final(fix: Fix) -> bool:
    return fix.action in (FixAction.REDACT, FixAction.REDACT_FILE, FixAction.PURGE)


def batch(marked: Sequence[Finding], name: str) -> list[tuple[Finding, Fix]]:
    """Return what an action does to the marked findings. The first spare one applies each default fix.

    What only the person can answer is left out. So is a second finding about a passage, which the
    first fix may take away, and what cannot be undone, unless all of the batch is like that.
    """
    chosen: list[tuple[Finding, Fix]] = []
    touched: set[object] = set()
    for finding in marked:
        fix = next(iter(finding.fixes), None) if name == SPARE[0] else on_key(finding, name)
        passages = {(one.file, one.id, one.passage, one.matched_at) for one in finding.entries}
        if fix and is_automatic(fix) and not finding.check.needs_choice and touched.isdisjoint(passages):
            chosen.append((finding, fix))
            touched |= passages
    return [pair for pair in chosen if not is_final(pair[1])] or chosen


def short_label(finding: Finding, name: str) -> str:
    """Return a label for the footer. Answers read on from each other: keep this, that, both."""
    keyed = by_action(finding)
    keeps = [key for key, fix in keyed.items() if fix.keeps and key in SPARE]
    if name == "dismiss":
        return "both" if keeps and finding.check.needs_choice else "keep both" if finding.sides else name
    if name in keeps:
        verb, words = ("keep ", _SIDES) if finding.check.needs_choice else ("merge ", _PLACES)
        return verb * (name == min(keeps, key=SPARE.index)) + words[name]
    if (fix := keyed.get(name)) is None:
        return ""
    verb = fix.action.split("-")[0]
    return f"{verb} {len(fix.ids):,}" if _takes_several(fix) else verb


def long_label(name: str, fix: Fix) -> str:
    if fix.action == FixAction.KEEP and name in SPARE:
        return f"Keep only the {('first', 'second', 'third')[SPARE.index(name)]}"
    return f"{fix.label} ({plural(len(fix.ids), 'memory', 'memories')})" if _takes_several(fix) else fix.label


def _verb(fix: Fix) -> str:
    return fix.action.removesuffix("-passage")


def _takes_several(fix: Fix) -> bool:
    return fix.action in (FixAction.FORGET, FixAction.MOVE, FixAction.PURGE) and len(fix.ids) > 1
