"""Find a project's AIOS memo (events, candidates and pinned notes), and the two files of every project."""

import os
from typing import NamedTuple

from memo_tui import clock
from memo_tui.config import Environment
from memo_tui.files.folders import files_in, folders_in, is_inside
from memo_tui.loading import surveys
from memo_tui.model import Refusal, Store, StoreFile, Watch
from memo_tui.stores.discovery import single_file

NAME = "aios"
READERS = ("AIOS",)
SESSION_FILE = "session-close-memory-candidate.json"
# By role: the file's usual name, and the start of the variables that set its path and its limit.
PERSONAL = {"soul": ("SOUL.md", "AIOS_PERSONA"), "user": ("USER.md", "AIOS_USER_PROFILE")}
_STORAGES = {"file": "file", "stream": "file", "file-stream": "file", "split": "split"}
_WATCHED_SESSIONS = 100


class Layout(NamedTuple):
    root: str
    context: str
    storage: str  # `file` or `split`
    fault: str | None = None  # of config.json

    @property
    def config(self) -> str:
        return os.path.join(self.root, "memo", "config.json")

    @property
    def events(self) -> str:
        """Return the path of the events: one file, or with `split` a folder that has one for each space."""
        return os.path.join(
            self.root, "memo", self.storage, "events.jsonl" if self.storage == "file" else "events"
        )

    @property
    def pinned(self) -> str:
        return os.path.join(self.root, "memo", self.storage, "pinned")

    @property
    def receipts(self) -> str:
        return os.path.join(self.context, "governance", "memory-candidates.jsonl")

    @property
    def feedback(self) -> str:
        return os.path.join(self.context, "telemetry", "memory-recall-feedback.jsonl")

    @property
    def sessions(self) -> str:
        return os.path.join(self.context, "sessions")

    def session_files(self) -> list[str]:
        paths = (os.path.join(folder, SESSION_FILE) for folder in folders_in(self.sessions))
        return list(filter(os.path.isfile, paths))


def layout_of(root: str, repository: str | None) -> Layout:
    context = os.path.join(root, "context-db")
    if repository and not os.path.isdir(context):
        former = os.path.join(repository, "memory", "context-db")
        context = former if os.path.isdir(former) else context
    layout = Layout(root, context, "file")
    if not os.path.exists(layout.config):
        return layout
    try:
        return layout._replace(storage=_active_storage(layout.config))
    except Refusal as refusal:
        is_split = not os.path.exists(layout.events) and os.path.isdir(
            layout._replace(storage="split").events
        )
        return layout._replace(storage="split" if is_split else "file", fault=refusal.message)


def _active_storage(path: str) -> str:
    import json

    from memo_tui.files.disk import Disk

    try:
        active = json.loads(Disk().text(path).strip() or "{}").get("active") or "file"
        return _STORAGES[active.strip().lower()]
    except (ValueError, KeyError, AttributeError, RecursionError):
        raise Refusal('this must be JSON with "active" set to "file" or "split"; mend or delete it') from None


def discover(environment: Environment) -> list[Store]:
    stores = {store.root: store for store in project_stores(environment)}
    for other in surveys.other_repositories(environment):
        for store in project_stores(other):
            if store.exists and store.boundary:
                stores.setdefault(store.root, store)
    return [*stores.values(), *(_personal(role, environment) for role in PERSONAL)]


def _personal(role: str, environment: Environment) -> Store:
    name, prefix = PERSONAL[role]
    folder = environment.variables.get("AIOS_IDENTITY_HOME", "").strip() or "~/.aios"
    path = environment.variables.get(f"{prefix}_PATH", "").strip() or os.path.join(folder, name)
    return single_file(NAME, environment.expand(path, environment.cwd), f"AIOS {name}", role, READERS)


def project_stores(environment: Environment) -> list[Store]:
    repository = environment.repository
    if not repository:
        return []
    if chosen := environment.variables.get("AIOS_PROJECT_STATE_DIR", "").strip():
        root = environment.expand(chosen, repository.top)
        boundary = repository.top if root.startswith(repository.top + os.sep) else None
        return [_store(root, repository.name, repository.top, boundary)]
    has_own = repository.top == repository.main or os.path.isdir(os.path.join(repository.top, ".aios"))
    top = repository.top if has_own else repository.main
    return [_store(os.path.join(top, ".aios"), repository.name, top, top)]


def claim(environment: Environment, folder: str) -> Store | None:
    marks = (("file", "events.jsonl"), ("file", "pinned"), ("split", "events"), ("split", "pinned"))
    if os.path.basename(folder) != ".aios" and not any(
        os.path.exists(os.path.join(folder, "memo", *mark)) for mark in marks
    ):
        return None
    top = os.path.dirname(folder)
    return _store(folder, os.path.basename(top), top, top if is_inside(folder, top) else None)


def _store(root: str, project: str, top: str, boundary: str | None) -> Store:
    store = Store(NAME, root, "AIOS", readers=READERS, project=project, boundary=boundary)
    whole = Watch(root, ("memo", "context-db"))
    if not os.path.isdir(root):
        return store._replace(watches=(whole,), exists=False)
    layout = layout_of(root, top)
    watches = [
        whole,
        Watch(os.path.dirname(layout.config), ("config.json",)),
        Watch(layout.pinned),
        *(
            Watch(os.path.dirname(log), (os.path.basename(log),))
            for log in (layout.receipts, layout.feedback)
        ),
        Watch(layout.sessions, ("*",)),
        *(Watch(folder, (SESSION_FILE,)) for folder in folders_in(layout.sessions)[-_WATCHED_SESSIONS:]),
    ]
    if layout.storage == "file":
        watches.append(Watch(os.path.dirname(layout.events), ("events.jsonl",)))
        events = [layout.events] if os.path.exists(layout.events) else []
    else:
        spaces = folders_in(layout.events)
        watches += [Watch(layout.events, ("*",)), *(Watch(space, ("*.json",)) for space in spaces)]
        events = [path for space in spaces for path in files_in(space, ".json")]
    return store._replace(files=_files(layout, events, project), watches=tuple(watches))


def _files(layout: Layout, events: list[str], project: str) -> tuple[StoreFile, ...]:
    files = [
        StoreFile(NAME, path, "pinned", READERS, project, reviewed=True) for path in files_in(layout.pinned)
    ]
    # Any event can end any other, so a folder of single events is read as one.
    depends = (layout.config, layout.receipts, layout.feedback, *events)
    if events:
        today = str(clock.utc_now().date())  # a fact may be valid from a later day
        files.append(
            StoreFile(NAME, layout.events, "events", READERS, project, depends, today, reviewed=True)
        )
    if sessions := layout.session_files():
        files.append(StoreFile(NAME, layout.sessions, "sessions", READERS, project, (*depends, *sessions)))
    return tuple(files)
