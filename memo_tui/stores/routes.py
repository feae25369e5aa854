"""Give each store's files the routes by which the loaders say that agents get them."""

import os
from collections.abc import Iterable
from functools import lru_cache

from memo_tui.loading import READERS
from memo_tui.loading.surveys import Survey
from memo_tui.model import NEVER, FileRoute, Store, StoreFile

Routes = tuple[FileRoute, ...]


class Router:
    """The first survey is of the working directory. A later one speaks only for its own project's files."""

    def __init__(self, surveys: Iterable[Survey]) -> None:
        here, *others = surveys
        self._files = dict(here.routes)
        self._folders: dict[str, list[FileRoute]] = {}
        self._inherited: dict[str, Routes] = {}
        for folder, route in here.folders:
            self._folders.setdefault(folder, []).append(route)
        for survey in others:
            for path, routes in survey.routes.items():
                if not _loads(self._files.get(path, ())) and (path not in self._files or _loads(routes)):
                    self._files[path] = _apart(path, routes, survey, here)
            for folder, route in survey.folders:
                if not _loads(tuple(self._folders.get(folder, ()))):
                    self._folders[folder] = [route]
        self._tops = {os.path.dirname(path) + os.sep for path in self._files}
        self._tops.update(folder + os.sep for folder in self._folders)

    def routed(self, store: Store) -> Store:
        root = store.root + os.sep
        if store.readers and not any(top.startswith(root) or root.startswith(top) for top in self._tops):
            return store
        files = tuple(map(self._routed, store.files))
        readers = store.readers or tuple(dict.fromkeys(name for file in files for name in file.readers))
        return store._replace(files=files, readers=readers)

    def _routed(self, file: StoreFile) -> StoreFile:
        routes = self._around(file.path.rpartition(os.sep)[0])
        if own := self._files.get(file.path):
            named = {route[0] for route in own}
            routes = (*own, *(route for route in routes if route[0] not in named))
        if not routes:
            return file
        return file._replace(routes=routes, readers=_readers(routes, file.readers))

    def _around(self, folder: str) -> Routes:
        """Return each agent's route to the notes of the nearest folder that it has one for."""
        if folder not in self._inherited:
            parent = os.path.dirname(folder)
            routes = {route[0]: route for route in (self._around(parent) if parent != folder else ())}
            routes |= {route[0]: route for route in reversed(self._folders.get(folder, ()))}
            self._inherited[folder] = tuple(routes.values())
        return self._inherited[folder]


@lru_cache(maxsize=256)
def _readers(routes: Routes, own: tuple[str, ...]) -> tuple[str, ...]:
    """Return the store's own readers that no loader speaks for, and those that get the file."""
    known = {READERS[route[0]] for route in routes}
    live = (READERS[route[0]] for route in routes if route[1] != NEVER)
    return tuple(dict.fromkeys((*(name for name in own if name not in known), *live)))


def _loads(routes: Routes) -> bool:
    return any(route[1] != NEVER for route in routes)


def _apart(path: str, routes: Routes, survey: Survey, here: Survey) -> Routes:
    """Make another checkout's file hold there alone, or it would be a duplicate of this one's."""
    own, ours = survey.environment.repository, here.environment.repository
    if not own or not path.startswith(own.top + os.sep):
        return routes
    if own.top == own.main and not (ours and ours.main == own.main):
        return routes
    return tuple((*route[:3], (f"checkout:{own.top}", *route[3][1:]), route[4]) for route in routes)
