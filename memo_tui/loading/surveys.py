"""A survey is the loaders' answers without the files' text. It is kept, so a look-up runs no loader."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, NamedTuple

from memo_tui.config import Environment
from memo_tui.loading.evidence import Evidence, kept
from memo_tui.model import FileRoute


class Survey(NamedTuple):
    """What the agents load when they start in one folder."""

    environment: Environment
    # Each file once, under its own name rather than a link's: path, importer, whether it is a memory.
    files: tuple[tuple[str, str | None, bool], ...]
    folders: tuple[tuple[str, FileRoute], ...]  # of notes, present or not, in the loaders' order
    routes: dict[str, tuple[FileRoute, ...]]  # by each name of a file

    @property
    def top(self) -> str:
        repository = self.environment.repository
        return repository.top if repository else self.environment.cwd


class _Held(NamedTuple):
    thorough: bool
    found: dict[str, Any]
    evidence: list[Evidence]


_held: ContextVar[_Held | None] = ContextVar("held", default=None)


@contextmanager
def held(*, thorough: bool = False) -> Iterator[list[Evidence]]:
    """Check each answer only once inside the block, and gather what they rest on.

    In a repository too large to look through, only `thorough` asks git for files that it does not track.
    """
    state = _held.get() or _Held(thorough, {}, [])
    token = _held.set(state)
    try:
        yield state.evidence
    finally:
        _held.reset(token)


def of(environment: Environment, *, is_other: bool = False) -> Survey:
    thorough, found, gathered = _held.get() or _Held(False, {}, [])
    if environment.cwd not in found:
        names, nested = listed(environment, thorough=thorough and not is_other)

        def work() -> tuple[Any, Evidence]:
            from memo_tui.loading.surveyor import survey

            return survey(environment, names)

        given = tuple(environment.repository or ()), names
        (files, folders, routes), evidence = kept(environment, f"files {environment.cwd}", given, work)
        found[environment.cwd] = Survey(environment, files, folders, routes)
        gathered += evidence, nested
    result: Survey = found[environment.cwd]
    return result


def listed(environment: Environment, *, thorough: bool) -> tuple[list[str], Evidence]:
    """The work tree's Markdown files, as `nested.list_markdown` gives them."""
    if not (repository := environment.repository):
        return [], Evidence()

    def work() -> tuple[Any, Evidence]:
        from memo_tui.loading.nested import list_with_evidence

        return list_with_evidence(repository)

    name = f"nested {repository.top}"
    (names, _), evidence = kept(environment, name, None, work, unless=lambda was: thorough and not was[1])
    return names, evidence


def everywhere(environment: Environment) -> list[Survey]:
    """The survey of this folder and then, if all projects are shown, that of each other known one."""
    here = of(environment)
    if not environment.all_projects:
        return [here]
    others = (environment.at(top) for top in _known(environment) if top != here.top)
    return [here, *(of(other, is_other=True) for other in others)]


def other_repositories(environment: Environment) -> list[Environment]:
    """A start in each known work tree of another repository, if all projects are shown."""
    own = environment.repository and environment.repository.main
    starts = map(environment.at, _known(environment) if environment.all_projects else ())
    return [start for start in starts if start.repository and start.repository.main != own]


def _known(environment: Environment) -> list[str]:
    def work() -> tuple[Any, Evidence]:
        from memo_tui.loading.projects import known
        from memo_tui.loading.view import View

        view = View(environment, None, ())
        return known(view.evidence.noting(environment), view), view.evidence

    _, found, gathered = _held.get() or _Held(False, {}, [])
    if "" not in found:
        found[""], evidence = kept(environment, "projects", (environment.cwd, environment.data_dir), work)
        gathered.append(evidence)
    result: list[str] = found[""]
    return result
