"""Find Copilot's memory in VS Code: the person's own, and that of each repository."""

import os

from memo_tui.config import Environment
from memo_tui.loading import places
from memo_tui.model import Store
from memo_tui.stores.discovery import Files, with_files

NAME = "vscode"
READERS = ("Copilot",)
USER, NOTES = "user", "notes"
_MEMORIES = os.path.join("memory-tool", "memories")
_NOTES = Files(NOTES, depth=4)


def discover(environment: Environment) -> list[Store]:
    if not os.path.isdir(home := places.home_of("vscode", environment)):
        return []
    own = Store(NAME, os.path.join(home, _MEMORIES), "Copilot memory in VS Code", readers=READERS)
    found = [with_files(own, (Files(USER), Files(USER, name="*.txt"), _NOTES))._replace(exists=True)]
    storage = os.path.join(places.vscode_user(environment), "workspaceStorage")
    for name in sorted(os.listdir(storage)) if os.access(storage, os.R_OK | os.X_OK) else ():
        root = os.sep.join((storage, name, "GitHub.copilot-chat", _MEMORIES, "repo"))
        if os.access(root, os.F_OK):
            folder = _opened_folder(os.path.join(storage, name, "workspace.json")) or name
            is_here = places.is_of_project(folder, environment)
            if is_here or environment.all_projects:
                project = (is_here and environment.project) or os.path.basename(folder)
                store = Store(NAME, root, f"{own.label} ({project})", readers=READERS, project=project)
                found.append(with_files(store, (_NOTES,)))
    return found


def _opened_folder(path: str) -> str | None:
    """Return the folder that a workspace's record names. One with several folders goes by its own file's."""
    import json

    try:
        record = json.loads(places.small_text(path))
        address = record.get("folder") or record["workspace"].rpartition("/")[0]
        folder: str = address.partition("://")[2].partition("/")[2]
    except (ValueError, LookupError, AttributeError, RecursionError):
        return None
    if "%" in folder:
        from urllib.parse import unquote

        folder = unquote(folder)
    return os.path.normpath(folder if os.name == "nt" else "/" + folder)
