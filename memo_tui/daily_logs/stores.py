"""This module finds the mem-auto stores that a chore works on."""

from memo_tui.core.catalog import Catalog
from memo_tui.model import Hint, Refusal
from memo_tui.stores import disabled_sources
from memo_tui.stores.mem_auto import NAME, project_folders
from memo_tui.stores.mem_auto.source import MemAuto
from memo_tui.text.display import short_path

SCOPES = ("project", "global")


def open_sources(catalog: Catalog, scope: str | None = None) -> list[MemAuto]:
    """Open the stores that exist. Notes in the later layout have no retention and need no migration."""
    if scope not in (None, *SCOPES):
        raise Refusal(f"There is no scope {scope!r}; choose from {', '.join(SCOPES)}")
    return [
        source
        for source in _discovered(catalog)
        if source.store.exists
        and not source.is_later_layout
        and scope in (None, "global" if source.is_global else "project")
    ]


def project_source(catalog: Catalog, what: str) -> MemAuto:
    environment = catalog.environment
    for source in _discovered(catalog):
        if environment.only_folder and not source.is_global:
            return source
        if [source.store.root] == project_folders(environment)[:1]:
            return source
    if environment.only_folder:
        folder = short_path(environment.only_folder)
        raise Refusal(
            f"{what} belongs to a project, and {folder} is no project's .memories", hint=Hint.OPEN_ALL_STORES
        )
    raise Refusal(
        f"{what} belongs to a project, and {short_path(environment.cwd)} is not in a git repository; "
        "run this inside one"
    )


def _discovered(catalog: Catalog) -> list[MemAuto]:
    if NAME in disabled_sources(catalog.environment):
        config = short_path(catalog.environment.config_path)
        raise Refusal(f"{NAME} is turned off; take it out of `disabled` in {config}")
    catalog.refresh()
    return [MemAuto(store, catalog.environment) for store in catalog.stores if store.source == NAME]
