"""List the instruction files that the loaders find, and open any other folder of Markdown."""

import os
from collections.abc import Iterator

from memo_tui.config import Environment
from memo_tui.files.folders import PACKAGE_FOLDERS, files_in, find_named, folders_in
from memo_tui.loading import surveys
from memo_tui.loading.places import is_below
from memo_tui.model import Store, StoreFile, Watch
from memo_tui.stores.instructions import places

NAME = "instructions"
INSTRUCTIONS, IMPORTED, NOTES, DIARY = "instructions", "imported", "notes", "diary"
_MARKDOWN = (".md", ".markdown")
_RULES = (*_MARKDOWN, ".mdc", ".txt", "")  # an agent's settings can name a file of any kind
_FOLDER_DEPTH = 4


def discover(environment: Environment) -> list[Store]:
    homes = places.home_places(environment)
    stores = {place.folder: Store(NAME, place.folder, place.label) for place in homes}
    here, *others = surveys.everywhere(environment)
    own = Store(NAME, here.top, "Project instructions", project=environment.project, boundary=here.top)
    stores.setdefault(here.top, own)
    for survey in others:
        name = survey.environment.project or os.path.basename(survey.top)
        label = f"Project instructions ({os.path.basename(survey.top)})"
        stores.setdefault(survey.top, Store(NAME, survey.top, label, project=name, boundary=survey.top))

    roots: dict[str, str] = {}  # of each file's store
    files: dict[str, list[StoreFile]] = {}
    shared = find_named(homes[-1].folder, homes[-1].file)
    first = [(shared, None)] if shared and os.path.isfile(shared) else []
    linked = {os.path.realpath(path) for path, _ in first}
    for survey in (here, *others):
        around = sorted((*(place.folder for place in homes), survey.top), key=len, reverse=True)
        for path, importer in (*first, *_instructions(survey)):
            if path in roots or (linked and path != shared and os.path.realpath(path) in linked):
                continue
            root = roots.get(importer or "") or next((one for one in around if is_below(path, one)), None)
            root = roots[path] = root or _owner(path)
            store = stores.setdefault(root, Store(NAME, root, "Instructions outside the project"))
            file = StoreFile(NAME, path, IMPORTED if importer else INSTRUCTIONS, (), store.project)
            files.setdefault(root, []).append(file._replace(reviewed=True))
    return [_filled(store, files.get(root, [])) for root, store in stores.items()]


def claim(environment: Environment, folder: str) -> Store | None:
    """Claim any folder, since this package is the last to be asked."""
    is_project = os.path.lexists(os.path.join(folder, ".git"))
    store = Store(NAME, folder, os.path.basename(folder) or folder, boundary=folder if is_project else None)
    found = _instructions(surveys.of(environment.at(folder)))
    roles = {path: INSTRUCTIONS for path, importer in found if not importer and is_below(path, folder)}
    seen = set(map(os.path.realpath, roles))
    folders = list(_folders_of_notes(folder))
    for path in sorted((path for one in folders for path in files_in(one, "")), key=os.path.islink):
        name = os.path.basename(path).lower()
        if name.endswith(_MARKDOWN) and path not in roles:
            if os.path.islink(path) and os.path.realpath(path) in {*seen, *roles}:
                continue
            roles[path] = DIARY if name[:10].replace("-", "").isdigit() and name[4] == "-" else NOTES
    files = tuple(StoreFile(NAME, path, role, reviewed=role != DIARY) for path, role in roles.items())
    return store._replace(files=files, watches=tuple(Watch(one, ("*.md", "*.markdown")) for one in folders))


def _instructions(survey: surveys.Survey) -> Iterator[tuple[str, str | None]]:
    """Yield each file with its importer. An imported script or list of packages holds no memories."""
    for path, importer, is_memory in survey.files:
        if not is_memory and os.path.splitext(path)[1].lower() in (_MARKDOWN if importer else _RULES):
            yield path, importer


def _owner(path: str) -> str:
    """Return the folder that a file outside the project speaks for."""
    return os.path.dirname(path).partition(f"{os.sep}.claude")[0] or os.sep


def _filled(store: Store, files: list[StoreFile]) -> Store:
    """The loaders' own watches bring new files. These tell Review what each folder held."""
    folders = dict.fromkeys((store.root, *(os.path.dirname(file.path) for file in files)))
    return store._replace(files=tuple(files), watches=tuple(map(Watch, folders)), exists=bool(files))


def _folders_of_notes(top: str) -> Iterator[str]:
    level = [top]
    for _ in range(_FOLDER_DEPTH):
        yield from level
        inner = (path for folder in level for path in folders_in(folder))
        level = [p for p in inner if os.path.basename(p) not in PACKAGE_FOLDERS and not os.path.islink(p)]
