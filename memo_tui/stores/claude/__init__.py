"""Find Claude Code's auto memory: for each project, a folder of notes and their index."""

import os

from memo_tui.config import Environment
from memo_tui.files.folders import files_in, find_named, folders_below, folders_in
from memo_tui.model import Store, StoreFile, Watch
from memo_tui.stores.claude import folders, links

NAME = "claude"
READERS = ("Claude Code",)
INDEX_NAME = "MEMORY.md"
INDEX = "index"
NOTE = "note"


def discover(environment: Environment) -> list[Store]:
    project = environment.project or os.path.basename(environment.cwd)
    own, *older = folders.of_current_project(environment)
    stores = [_store(own, project), *(_store(folder, project) for folder in older if os.path.isdir(folder))]
    top = environment.repository and environment.repository.top
    if top and own.startswith(top + os.sep) and not own.startswith(folders.config_dir(environment) + os.sep):
        stores[0] = stores[0]._replace(boundary=top)  # a setting has put it among the project's files
    if environment.all_projects:
        for beside in folders_in(os.path.join(folders.config_dir(environment), "projects")):
            folder = os.path.join(beside, "memory")
            if folder not in (own, *older) and os.path.isdir(folder):
                stores.append(_store(folder, folders.project_name(beside)))
    return stores


def claim(environment: Environment, folder: str) -> Store | None:
    if os.path.basename(os.path.dirname(folder)) == "projects":
        folder = os.path.join(folder, "memory")
    beside = os.path.dirname(folder)
    if os.path.basename(os.path.dirname(beside)) == "projects" and os.path.isdir(folder):
        return _store(folder, folders.project_name(beside))
    if find_named(folder, "SOUL.md") or find_named(folder, "USER.md"):
        return None
    index = find_named(folder, INDEX_NAME)
    if index and (os.path.basename(folder) == "memory" or links.lines_by_note(index)):
        return _store(folder, None)
    return None


def _store(root: str, project: str | None) -> Store:
    label = f"Claude Code ({project})" if project else "Claude Code"
    if not os.path.isdir(root):
        return Store(NAME, root, label, (), (Watch(root),), READERS, project, exists=False)
    watched = folders_below(root, depth=3) if folders_in(root) else [root]
    paths = [path for folder in watched for path in files_in(folder)]
    wanted = os.path.join(root, INDEX_NAME).lower()
    index = next((path for path in paths if path.lower() == wanted), None)
    # With its index line as its variant, a note is read again only when that one line changes.
    lines = links.lines_by_note(index) if index else {}
    files = [StoreFile(NAME, index, INDEX, READERS, project, reviewed=True)] if index else []
    files += [
        StoreFile(NAME, path, NOTE, READERS, project, (), lines.get(path.lower(), ""), True)
        for path in paths
        if path != index
    ]
    return Store(NAME, root, label, tuple(files), tuple(map(Watch, watched)), READERS, project)
