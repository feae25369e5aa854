"""Report a memory folder that no project belongs to, or that several share.

A folder's name is its project's path with every sign turned into a dash. So a project that moves leaves its
memory behind, and `a-b` and `a_b` get the same folder.
"""

import os
import re
from collections.abc import Iterator

from memo_tui.config import Environment
from memo_tui.files.folders import files_in
from memo_tui.git import find_repository
from memo_tui.loading import surveys
from memo_tui.loading.claude_memory import MAX_KEY
from memo_tui.loading.places import claude_key
from memo_tui.loading.projects import transcript_cwd
from memo_tui.model import Problem, Store
from memo_tui.text.display import short_path

_MOST_TRANSCRIPTS = 50
_TOP = re.compile(r"(?:([A-Za-z])-)?-")  # what `/` or `C:\` becomes


def problems(store: Store, environment: Environment) -> list[Problem]:
    beside = os.path.dirname(store.root)
    parent, key = os.path.split(beside)
    if not store.files or os.path.basename(parent) != "projects" or not (top := _TOP.match(key)):
        return []
    recorded = {
        cwd for path in files_in(beside, ".jsonl")[:_MOST_TRANSCRIPTS] if (cwd := transcript_cwd(path))
    }
    present = {cwd for cwd in recorded if os.path.isdir(cwd)}
    if store.root in dict(surveys.of(environment).folders):
        present.add(environment.cwd)
    projects = {os.path.realpath(place) for place in map(_project_at, present) if claude_key(place) == key}
    if len(projects) > 1:
        names = " and ".join(map(short_path, sorted(projects)))
        cause = f"{names} share this memory folder, so Claude Code gives each the other's notes; rename one"
    elif (
        present
        or (len(key) > MAX_KEY and not recorded)
        or next(_folders_with_key(f"{top[1]}:{os.sep}" if top[1] else os.sep, key), None)
    ):
        return []
    else:
        gone = f"{short_path(min(recorded, key=len))} is gone" if recorded else "its project is gone"
        cause = f"no project belongs to this memory folder, so Claude Code never loads it: {gone}"
    return [Problem(store.files[0].path, None, cause)]


def _project_at(cwd: str) -> str:
    repository = find_repository(cwd)
    return repository.main if repository else cwd


def _folders_with_key(folder: str, key: str) -> Iterator[str]:
    """Yield the folders that have a key. Only those whose own key begins it are entered."""
    if (own := claude_key(folder)) == key:
        yield folder
    elif key.startswith(own):
        try:
            inside = [os.path.join(folder, name) for name in os.listdir(folder)]
        except PermissionError:
            yield folder  # the project may be in there
        except OSError:
            return
        else:
            for path in inside:
                yield from _folders_with_key(path, key)
