"""Find Copilot's memos: one file with frontmatter for each note, with all repositories' in one folder."""

import os
from typing import NamedTuple
from zlib import crc32

from memo_tui.config import Environment
from memo_tui.files.folders import folders_in
from memo_tui.model import Store, StoreFile, Watch
from memo_tui.stores.copilot.names import family_of, prefix_of, rest_of
from memo_tui.stores.copilot.origin import repository_or_none

NAME = "copilot"
READERS = ("Copilot",)
ROLE = "memo"


class View(NamedTuple):
    """A view says whose memos are shown. Each file's variant holds it, so a change rereads the file."""

    everything: bool
    repository: str  # empty outside one
    parent: str = ""  # the folder that holds this clone, and perhaps others
    listing: str = ""  # a checksum of the folders in it

    def variant(self) -> str:
        return "\n".join(("all" if self.everything else "", self.repository, self.parent, self.listing, ""))

    @classmethod
    def of(cls, variant: str) -> "View":
        everything, repository, *rest = variant.split("\n")
        return cls(bool(everything), repository, *(rest[:2] if os.path.isabs(rest[0]) else ()))


def discover(environment: Environment) -> list[Store]:
    folder = environment.folder_from("MEMO_DIR") or os.path.join(environment.home, ".copilot", "memo")
    return [_store(environment, folder)]


def claim(environment: Environment, folder: str) -> Store | None:
    if folder.endswith(os.path.join(os.sep + ".copilot", "memo")):
        return _store(environment, folder)
    for name in [name for name in memo_names(folder) or () if rest_of(name)][:5]:
        try:
            with open(os.path.join(folder, name), "rb") as file:
                if b"memo_id" in file.read(2048):
                    return _store(environment, folder)
        except OSError:
            continue
    return None


def memo_names(folder: str) -> list[str] | None:
    try:
        with os.scandir(folder) as items:
            names = [item.name for item in items if item.is_file()]
    except OSError:
        return None
    return sorted(name for name in names if name[-3:].lower() == ".md" and name[0] != ".")


def view_of(environment: Environment) -> View:
    repository = repository_or_none(environment.repository)
    everything = environment.all_projects or bool(environment.only_folder and not repository)
    if environment.repository is None or not repository:
        return View(everything, "")
    # One listing notices a new clone. The clones' origins are read only when a memo needs them.
    parent = os.path.dirname(environment.repository.main)
    return View(everything, repository, parent, str(crc32(os.fsencode("".join(folders_in(parent))))))


def _store(environment: Environment, folder: str) -> Store:
    names = memo_names(folder)
    files = _files(folder, names, view_of(environment)) if names else ()
    return Store(NAME, folder, "Copilot memos", files, (Watch(folder),), READERS, exists=names is not None)


def _files(folder: str, names: list[str], view: View) -> tuple[StoreFile, ...]:
    """List the memos without opening one. A new memo can reassign only those of its own family."""
    prefix = prefix_of(view.repository) if view.repository else ""
    families = [
        family_of(rest, prefix) if view.everything or (prefix and rest.startswith(prefix)) else ""
        for rest in map(rest_of, names)
    ]
    members: dict[str, list[str]] = {}
    for name, family in zip(names, families, strict=True):
        members.setdefault(family, []).append(name)
    shared = view.variant()
    variants = {family: shared + str(crc32(os.fsencode("".join(kin)))) for family, kin in members.items()}
    variants[""] = view._replace(parent="", listing="").variant()  # no other clone can claim these
    folder += os.sep
    return tuple(
        [
            StoreFile(NAME, folder + name, ROLE, READERS, None, (), variants[family], True)
            for name, family in zip(names, families, strict=True)
        ]
    )
