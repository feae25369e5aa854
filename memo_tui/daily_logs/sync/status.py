"""This module tells how the folder differs from the remote, and what a sync would do about it."""

import difflib

from memo_tui.analysis.secrets.scan import mask, secrets_by_context
from memo_tui.daily_logs.sync.contents import Content, Contents
from memo_tui.daily_logs.sync.folder import path_of
from memo_tui.daily_logs.sync.merge import Outcome
from memo_tui.daily_logs.sync.remote import Remote
from memo_tui.files.encoding import bare, split_lines
from memo_tui.model import Diff, SyncStatus
from memo_tui.text.display import one_line, plural

_NEXT_STEP = {
    ("local-only", True): "a push sends it",
    ("local-only", False): "deleted elsewhere; a pull deletes it here",
    ("remote-only", True): "a pull brings it",
    ("remote-only", False): "deleted here; a push deletes it there",
}


def describe(
    root: str, remote: Remote, tip: str | None, here: Contents, there: Contents, outcome: Outcome, diffs: bool
) -> SyncStatus:
    names = sorted((here.files.keys() | there.files.keys()) - outcome.skipped.keys())
    groups = {
        "local-only": tuple(name for name in names if name not in there.files),
        "remote-only": tuple(name for name in names if name not in here.files),
        "modified": tuple(
            n for n in names if n in here.files and here.files[n] != there.files.get(n, here.files[n])
        ),
    }
    incoming, outgoing = outcome.changes_to(here), outcome.changes_to(there)
    lines = []
    for group, members in groups.items():
        for name in members:
            changed = " and ".join(["here"] * (name in outgoing) + ["elsewhere"] * (name in incoming))
            step = _NEXT_STEP.get((group, name in outcome.files), f"changed {changed}")
            if name in outcome.clashes:
                step = "changed here and elsewhere; a sync keeps both versions"
            lines.append(f"{group:12} {name} ({step})")
    if tip is None:
        message = f"{remote.label} does not exist yet; {plural(len(names), 'local file')} to push"
    elif lines:
        message = f"{plural(len(incoming), 'file')} to pull from {remote.label}, {len(outgoing)} to push"
    else:
        message = f"In sync with {remote.label}"
    different = [name for members in groups.values() for name in members] if diffs else []
    return SyncStatus(
        message,
        remote.name,
        remote.branch,
        tip is not None,
        groups["local-only"],
        groups["remote-only"],
        groups["modified"],
        tuple(lines),
        tuple(
            _diff(path_of(root, n), there.files.get(n, ""), here.files.get(n, "")) for n in sorted(different)
        ),
        tuple(skip_notices(outcome)),
    )


def skip_notices(outcome: Outcome) -> list[str]:
    return [f"{one_line(name, 100)} is not synced: {why}" for name, why in sorted(outcome.skipped.items())]


def _diff(path: str, remote: Content, local: Content) -> Diff:
    """Return the diff from the remote's version to ours, with its `@@` lines."""
    if isinstance(remote, bytes) or isinstance(local, bytes):
        return Diff(path, (" (not text; the versions differ)",))
    known = (*secrets_by_context(remote), *secrets_by_context(local))
    before, after = ([bare(line) for line in split_lines(mask(t, known=known))] for t in (remote, local))
    return Diff(path, tuple(difflib.unified_diff(before, after, lineterm=""))[2:])
