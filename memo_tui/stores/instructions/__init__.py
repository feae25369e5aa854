"""Find instruction files such as AGENTS.md, CLAUDE.md and GEMINI.md, and open any other folder of
Markdown.
"""

import os

from memo_tui.config import Environment
from memo_tui.model import Store
from memo_tui.stores.instructions import places
from memo_tui.stores.instructions.finder import NAME, Finder


def discover(environment: Environment) -> list[Store]:
    finder = Finder(environment)
    for place in places.home_places(environment):
        label = f"{place.readers[0]} instructions" if place.readers else "Shared instructions"
        finder.begin(Store(NAME, place.folder, label))
        names = finder.place(place)
        if places.GEMINI in place.readers and "projects.json" in names:
            finder.gemini_memories(place.folder)
    root = places.project_root(environment)
    folders = [environment.cwd]
    while (parent := os.path.dirname(folders[0])) != folders[0]:
        folders.insert(0, parent)
    depth = folders.index(root)
    for folder in folders[:depth]:
        finder.above_project(folder)
    finder.begin(Store(NAME, root, "Project instructions", project=environment.project, boundary=root))
    for folder in folders[depth:]:
        finder.project_folder(folder)
    for place in places.project_places(root):
        finder.place(place)
    return finder.stores()


def claim(environment: Environment, folder: str) -> Store | None:
    """Claim any folder, since this package is the last to be asked."""
    finder = Finder(environment)
    is_project = os.path.lexists(os.path.join(folder, ".git"))
    finder.begin(
        Store(NAME, folder, os.path.basename(folder) or folder, boundary=folder if is_project else None)
    )
    finder.project_folder(folder)
    for place in places.project_places(folder):
        finder.place(place)
    finder.markdown_below(folder)
    return finder.stores(list_imports=False)[0]._replace(exists=True)
