"""Find mem-auto's stores: candidates in daily logs, and one handoff file for each open task."""

import os

from memo_tui import clock
from memo_tui.config import Environment
from memo_tui.files.folders import files_in, find_named, folders_in, real_path
from memo_tui.loading import surveys
from memo_tui.model import Store, StoreFile, Watch
from memo_tui.stores.mem_auto.names import HANDOFFS, PROJECT_FOLDER, SENTINEL, is_conflict_copy, log_date

NAME = "mem-auto"
# What a StoreFile is. Whether a legacy handoff is open depends on every later log, so those of a
# whole store are read together, under the folder's own path.
LOG, NOTE, HANDOFF, LEGACY = "log", "note", "handoff", "legacy"


def discover(environment: Environment) -> list[Store]:
    home = global_folder(environment)
    stores = [_project_store(folder) for folder in project_folders(environment)]
    others = (
        folder for other in surveys.other_repositories(environment) for folder in project_folders(other)
    )
    stores += [_project_store(folder) for folder in dict.fromkeys(others) if os.path.isdir(folder)]
    stores.append(_store(home, "mem-auto (global)"))
    if stores[-1].exists and (folders := folders_in(os.path.join(home, "projects"))):
        stores += _home_projects(environment, folders)
    return stores


def _home_projects(environment: Environment, folders: list[str]) -> list[Store]:
    """Return the stores of later versions of mem-auto, each in `<folder name>-<hash of its path>`.

    Where two projects have one name, any but the current one keeps its hash as part of its name.
    """
    from hashlib import md5

    top = real_path(environment.repository.main if environment.repository else environment.cwd)
    own = f"{os.path.basename(top)}-{md5(os.fsencode(top), usedforsecurity=False).hexdigest()[:6]}"
    names = [slug.rsplit("-", 1)[0] for slug in {own, *map(os.path.basename, folders)}]
    stores = []
    for folder in folders:
        slug = os.path.basename(folder)
        name = slug.rsplit("-", 1)[0]
        if slug == own or environment.all_projects:
            project = name if slug == own or names.count(name) == 1 else slug
            stores.append(_store(folder, f"mem-auto ({project}, in the home folder)", project))
    return stores


def claim(environment: Environment, folder: str) -> Store | None:
    if os.path.basename(folder) == PROJECT_FOLDER:
        return _project_store(folder)
    if os.path.isdir(inner := os.path.join(folder, PROJECT_FOLDER)):
        return _project_store(inner)
    if folder == global_folder(environment):
        return _store(folder, "mem-auto (global)")
    from memo_tui.stores.mem_auto.recognition import holds_logs

    return _store(folder, f"mem-auto ({os.path.basename(folder)})") if holds_logs(folder) else None


def global_folder(environment: Environment) -> str:
    return os.path.join(environment.home, ".agents", "memories")


def project_folders(environment: Environment) -> list[str]:
    """Return the folders, the one to write to first. A worktree without one uses its repository's."""
    if not (repository := environment.repository):
        return []
    main, own = (os.path.join(top, PROJECT_FOLDER) for top in (repository.main, repository.top))
    if own == main or not os.path.isdir(own):
        return [main]
    return [own, main] if os.path.isdir(main) else [own]


def _project_store(folder: str) -> Store:
    from memo_tui.git import find_repository

    top = os.path.dirname(folder)
    repository = find_repository(top)
    project = repository.name if repository else os.path.basename(top)
    return _store(folder, f"mem-auto ({project})", project, top, repository and repository.common_dir)


def _store(
    root: str, label: str, project: str | None = None, boundary: str | None = None, git_dir: str | None = None
) -> Store:
    exists = os.path.isdir(root)
    handoffs = (exists and find_named(root, HANDOFFS)) or os.path.join(root, HANDOFFS)
    watches = [Watch(root, ("*.md", SENTINEL, HANDOFFS)), Watch(handoffs)]
    files = []
    if tasks := _originals(handoffs) if exists else []:
        refs = _ref_paths(git_dir) if git_dir else ()
        today = clock.today().isoformat()
        files += [StoreFile(NAME, path, HANDOFF, (), project, refs, today) for path in tasks]
        watches += [Watch(os.path.join(git_dir, "refs", "heads"), ("*",))] if git_dir else []
    for path in reversed(_originals(root) if exists else []):
        files.append(StoreFile(NAME, path, LOG if log_date(path) else NOTE, (), project))
    if logs := tuple(file.path for file in files if file.role == LOG):
        files.append(StoreFile(NAME, root, LEGACY, (), project, logs))
    return Store(NAME, root, label, tuple(files), tuple(watches), (), project, boundary, exists)


def _originals(folder: str) -> list[str]:
    return [path for path in files_in(folder) if not is_conflict_copy(path)]


def _ref_paths(git_dir: str) -> tuple[str, ...]:
    """Return the paths that change with a branch: git renames a file into one of these folders."""
    folders = [os.path.join(git_dir, "refs", kind) for kind in ("heads", "remotes")]
    for folder in folders:  # grows as it goes
        if len(folders) < 200:
            folders += folders_in(folder)
    return (os.path.join(git_dir, "packed-refs"), os.path.join(git_dir, "reftable"), *folders)
