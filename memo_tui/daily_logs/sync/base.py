"""This module keeps the base of the three-way merge: the remote commit that this folder last took in whole.

Undoing a sync takes the remote's notes out of the folder again. Against the old base that would read as
deleting them, so each sync that writes also adds a line to a journalled trail, and a base counts only
while the lines that it was recorded with are all still there.
"""

import os
from collections.abc import Iterable
from typing import NamedTuple

from memo_tui.daily_logs.sync.remote import Remote
from memo_tui.files.disk import Disk
from memo_tui.files.patches import digest
from memo_tui.git import GitFailed, run_git
from memo_tui.storage.state import read_state, state_lock, write_state


class Base(NamedTuple):
    commit: str
    skipped: tuple[str, ...]  # in the commit, perhaps, but never written to the folder


class BaseRecord:
    def __init__(self, data_dir: str, root: str, remote: Remote) -> None:
        key = digest(os.fsencode("\0".join((os.path.realpath(root), remote.url, remote.branch))))[:16]
        self.refs = f"refs/memo-tui/{key}"
        self.trail = os.path.join(data_dir, "sync", f"{key}.log")
        self._data_dir = data_dir
        self._state = f"sync-{key}"
        self._top = remote.top

    def load(self) -> Base | None:
        try:
            state = read_state(self._data_dir, self._state)
            base = Base(state["commit"], tuple(state["skipped"]))
            # A new clone in the same place has the state, but not the ref.
            held = run_git(self._top, "rev-parse", "--verify", f"{self.refs}/base").decode().strip()
            trail = (Disk().bytes(self.trail) or b"")[: state["trail_bytes"]]
            return base if held == base.commit and digest(trail) == state["trail"] else None
        except (GitFailed, KeyError, TypeError):
            return None

    def save(self, commit: str, skipped: Iterable[str]) -> None:
        trail = Disk().bytes(self.trail) or b""
        state = {
            "commit": commit,
            "skipped": sorted(skipped),
            "trail": digest(trail),
            "trail_bytes": len(trail),
        }
        with state_lock(self._data_dir):
            run_git(self._top, "update-ref", f"{self.refs}/base", commit)
            write_state(self._data_dir, self._state, state)
