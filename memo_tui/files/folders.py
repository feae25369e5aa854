"""This module lists folders for discovery, which runs before every look-up and must stay cheap."""

import os
from collections.abc import Callable, Container, Iterator

PACKAGE_FOLDERS = ("node_modules", "venv", "site-packages", "__pycache__")


def files_in(folder: str, suffix: str = ".md") -> list[str]:
    """Return paths of the visible files with that ending, in any letter case, in name order."""
    prefix = folder + os.sep
    return [
        prefix + item.name
        for item in visible_items(folder)
        if item.name.lower().endswith(suffix) and item.is_file()
    ]


def folders_in(folder: str) -> list[str]:
    return [item.path for item in visible_items(folder) if item.is_dir()]


def folders_below(folder: str, depth: int = 8) -> list[str]:
    """Return the folder and those inside it, each once however it is linked."""
    seen = {os.path.realpath(folder)}
    found = level = [folder]
    for _ in range(depth):
        inner = {os.path.realpath(path): path for parent in level for path in folders_in(parent)}
        level = [path for real, path in inner.items() if real not in seen]
        seen.update(inner)
        found = found + level
    return found


def outside_code(top: str, most: int, without: Container[str] = ()) -> Iterator[tuple[str, list[str]]]:
    """Yield up to `most` folders from the top down, each with its Markdown files.

    Hidden and linked folders are left out, and so is code: packages and other repositories.
    """
    folders = [top]
    for folder in folders:
        items = visible_items(folder)
        yield folder, [i.path for i in items if i.name.lower().endswith((".md", ".markdown")) and i.is_file()]
        for item in items:
            is_own = item.is_dir(follow_symlinks=False) and item.name not in PACKAGE_FOLDERS
            if is_own and len(folders) < most and item.path not in without:
                folders += [] if os.path.lexists(os.path.join(item.path, ".git")) else [item.path]


def find_named(folder: str, name: str) -> str | None:
    """Return the file or folder of that name in any case, as the disk spells it. The exact name wins."""
    if os.path.exists(os.path.join(folder, name)):
        return os.path.join(folder, _spelling(folder, name))
    return next((item.path for item in visible_items(folder) if item.name.lower() == name.lower()), None)


def real_path(path: str) -> str:
    """Return the one path of a file: links followed, and on a Mac each name as the disk spells it."""
    folder, *names = os.path.realpath(path).split(os.sep)
    folder += os.sep
    for name in names:
        folder = os.path.join(folder, _spelling(folder, name))
    return folder


def _spelling(folder: str, name: str) -> str:
    """The folder is listed only when a second spelling answers too, which shows that it may ignore case."""
    if not os.path.lexists(os.path.join(folder, name.swapcase())):
        return name
    try:
        listed = os.listdir(folder)
    except OSError:
        return name
    if name in listed or not os.path.lexists(os.path.join(folder, name)):
        return name
    return next((other for other in listed if folded(other) == folded(name)), name)


def folded(name: str) -> str:
    """Return a name in the form that is equal for all the spellings that a Mac takes for one file."""
    if name.isascii():
        return name.lower()
    import unicodedata

    return unicodedata.normalize("NFC", name).casefold()


def is_path(text: str) -> bool:
    """Tell whether the system takes the text as a path. JSON can hold a NUL or half a character."""
    try:
        return b"\0" not in os.fsencode(text)
    except UnicodeEncodeError:
        return False


def is_inside(path: str, folder: str) -> bool:
    """Tell whether the path stays in the folder once every link is followed."""
    resolvers: tuple[Callable[[str], str], ...] = (os.path.realpath, real_path)
    return any(
        (resolve(path) + os.sep).startswith(resolve(folder).rstrip(os.sep) + os.sep)
        for resolve in resolvers  # the first is quicker, and nearly always enough
    )


def visible_items(folder: str) -> list[os.DirEntry[str]]:
    try:
        with os.scandir(folder) as items:
            return sorted((item for item in items if item.name[0] != "."), key=lambda item: item.name)
    except OSError:
        return []
