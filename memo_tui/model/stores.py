"""These types describe stores and their files."""

from typing import Any, NamedTuple

# One way in which an agent gets a file, as plain data: the agent, when it loads, why, the fields of its
# `loading.context.Scope`, and the first line, last line and cause of each part that a limit cuts off.
FileRoute = tuple[str, str, str, tuple[Any, ...], tuple[tuple[int, int, str], ...]]


class StoreFile(NamedTuple):
    """This is the unit of reading and indexing.

    It is read again when its stamp or one of `depends` changes.
    """

    source: str
    path: str
    role: str  # the source's own word for what the file is
    readers: tuple[str, ...] = ()
    project: str | None = None
    depends: tuple[str, ...] = ()
    variant: str = ""  # whatever else its entries depend on, such as today's date
    reviewed: bool = False  # changes made by others wait in Review
    routes: tuple[FileRoute, ...] = ()  # what the loaders say of it; discovery fills this in


class Watch(NamedTuple):
    """A watch names a folder to watch, never recursively. It need not exist yet."""

    folder: str
    patterns: tuple[str, ...] = ("*.md",)  # names that matter, matched without case


class Store(NamedTuple):
    """This is one store as discovery sees it, without parsing.

    `exists` is false for one a save could create.
    """

    source: str
    root: str
    label: str
    files: tuple[StoreFile, ...] = ()
    watches: tuple[Watch, ...] = ()
    readers: tuple[str, ...] = ()
    project: str | None = None
    boundary: str | None = None  # a project's root: nothing outside it is written through a link
    exists: bool = True
