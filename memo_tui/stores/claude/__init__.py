"""Find Claude Code's auto memory: for each project, a folder of notes and their index."""

import os

from memo_tui.config import Environment
from memo_tui.files.folders import files_in, find_named, folders_below, folders_in
from memo_tui.git import find_repository
from memo_tui.loading import surveys
from memo_tui.loading.places import home_of, is_below
from memo_tui.model import Store, StoreFile, Watch
from memo_tui.stores.claude import links

NAME = "claude"
READERS = ("Claude Code",)
INDEX_NAME = "MEMORY.md"
INDEX = "index"
NOTE = "note"


def discover(environment: Environment) -> list[Store]:
    home = home_of(NAME, environment)
    stores: dict[str, Store] = {}
    for survey in surveys.everywhere(environment):
        start = survey.environment
        top = start.repository and start.repository.top
        for folder, (agent, _, _, (project, *_, sub_agent), _) in survey.folders:
            if agent != NAME or folder in stores or (stores and not os.path.isdir(folder)):
                continue
            store = _store(folder, project and (start.project or os.path.basename(start.cwd)), sub_agent)
            in_project = top and is_below(folder, top) and not is_below(folder, home)
            stores[folder] = store._replace(boundary=top) if in_project else store
    for beside in folders_in(os.path.join(home, "projects")) if environment.all_projects else ():
        if (folder := os.path.join(beside, "memory")) not in stores and os.path.isdir(folder):
            stores[folder] = _store(folder, _project_name(beside))
    return list(stores.values())


def claim(environment: Environment, folder: str) -> Store | None:
    if os.path.basename(os.path.dirname(folder)) == "projects":
        folder = os.path.join(folder, "memory")
    beside = os.path.dirname(folder)
    if os.path.basename(os.path.dirname(beside)) == "projects" and os.path.isdir(folder):
        return _store(folder, _project_name(beside))
    if find_named(folder, "SOUL.md") or find_named(folder, "USER.md"):
        return None
    index = find_named(folder, INDEX_NAME)
    if index and (os.path.basename(folder) == "memory" or links.lines_by_note(index)):
        return _store(folder, None)
    return None


def _project_name(folder: str) -> str:
    """Return the project of a folder. Its name cannot be decoded, but its transcripts say where they ran."""
    from memo_tui.loading.projects import claude_start

    if not (cwd := claude_start(folder)):
        return os.path.basename(folder).strip("-")
    repository = find_repository(cwd) if os.path.isdir(cwd) else None
    return repository.name if repository else os.path.basename(cwd.replace("\\", "/"))


def _store(root: str, project: str | None, sub_agent: str | None = None) -> Store:
    whose = ", ".join(filter(None, (project, sub_agent and f"sub-agent {sub_agent}")))
    label = f"Claude Code ({whose})" if whose else "Claude Code"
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
