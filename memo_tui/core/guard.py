"""The guard runs the agents' loaders over a planned change, and refuses what would cost an agent text."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from memo_tui import loading
from memo_tui.config import Environment
from memo_tui.files.disk import Disk
from memo_tui.files.draft import Draft
from memo_tui.files.encoding import split_lines
from memo_tui.loading import nested
from memo_tui.loading.context import NEVER, Context, Loaded
from memo_tui.loading.losses import Loss, lost_lines
from memo_tui.loading.places import is_below
from memo_tui.loading.reach import Reaches
from memo_tui.loading.view import planned_paths
from memo_tui.model import Code, Hint, Refusal
from memo_tui.text.display import plural, short_path

# What only takes text out or puts back what was there is left alone: a forget, a decline, an undo.
ADDING = frozenset({"remember", "accept", "move"})
GUARDED = ADDING | {"edit"}


class Guard:
    """One guard serves one batch, and remembers which files the agents look at."""

    def __init__(self, environment: Environment) -> None:
        self._environment = environment
        self.installed = loading.installed(environment)
        self._unread: set[str] = set()

    @cached_property
    def _listed(self) -> Sequence[str]:
        repository = self._environment.repository
        return nested.list_markdown(repository.top) if repository else ()

    def check(self, action: str, draft: Draft, *, overruled: bool = False) -> None:
        """Refuse a loss, and a new text that would not load. A save's loss cannot be overruled."""
        if action not in GUARDED or (overruled and action not in ADDING) or not self._matters(draft):
            return
        self.refuse_losses(draft, editing=action == "edit")
        if action in ADDING and not overruled:
            draft.withheld += self._unloaded(draft)

    def refuse_losses(self, draft: Draft, *, editing: bool = False) -> None:
        losses = [
            loss
            for loss in lost_lines(self._environment, draft, self.installed, self._listed)
            # An edit that takes out an import is about what it imported.
            if not (loss.removed or (editing and loss.dropped_import))
        ]
        if losses:
            raise Refusal(
                _described(losses), code=Code.WOULD_LOSE, hint=Hint.SAVE_ANYWAY if editing else None
            )

    def contexts(self, disk: Disk | None = None, agents: Iterable[str] | None = None) -> list[Context]:
        """Return what the installed agents get when they start here. Nested files are left out."""
        return loading.load_all(self._environment, self.installed if agents is None else agents, disk, ())

    def reaches(self) -> Reaches:
        return Reaches(loading.load_all(self._environment, self.installed, None, self._listed))

    def _matters(self, draft: Draft) -> bool:
        """Tell whether any agent may read a changed file. Most stores' files cost one look in a batch."""
        here = self._environment
        paths = {path for path in planned_paths(draft) if not is_below(path, here.data_dir)}
        if not (self.installed and paths - self._unread):
            return False
        # A file in a project is judged from its own folder, so it cannot be ruled out from here.
        if any(part.store.project and part.store.readers for part in draft.change().parts) and any(
            path.lower().endswith((".md", ".mdc")) for path in paths
        ):
            return True
        contexts = loading.load_all(here, self.installed, draft, self._listed)
        known = {file.real for context in contexts for file in context.files} | contexts[-1].looked_at
        if any(path in known or os.path.realpath(path) in known for path in paths):
            return True
        if any(part.store.boundary for part in draft.change().parts) and not all(map(os.path.exists, paths)):
            return True
        self._unread |= paths
        return False

    def _unloaded(self, draft: Draft) -> Iterator[str]:
        """Say why new lines would be cut off, or would stand in a file that no agent loads."""
        added = added_lines(draft)
        files = [file for context in self.contexts(draft) for file in context.files if file.real in added]
        for file in files:
            name, lines = loading.AGENTS[file.agent], added[file.real]
            if reason := cut_reason(file, lines):
                yield f"{name} would not load the new text in {short_path(file.path)}, since {reason}"
            # A project's file may be meant for the agent of someone else.
            elif file.loads == NEVER and lines and not self._is_loaded_by_any(file.real, draft):
                yield f"{name} does not load {short_path(file.path)}: {file.reason}"

    def _is_loaded_by_any(self, path: str, draft: Draft) -> bool:
        inside = self._environment.repository and is_below(path, self._environment.repository.top)
        agents = loading.AGENTS if inside else self.installed
        return bool(Reaches(loading.load_all(self._environment, agents, draft, self._listed)).of(path).agents)


def added_lines(draft: Draft) -> dict[str, set[int]]:
    """Return the numbers of the lines with new words, by the real path of each changed file."""
    added: dict[str, set[int]] = {}
    for path in planned_paths(draft):
        old = Counter(line.strip() for line in split_lines(Disk().text(path)))
        numbers = added[os.path.realpath(path)] = set()
        for number, line in enumerate(map(str.strip, split_lines(draft.text(path))), 1):
            old[line] -= 1
            if old[line] < 0 and any(map(str.isalnum, line)):
                numbers.add(number)
    return added


def cut_reason(file: Loaded, lines: set[int]) -> str | None:
    """Return the limit that keeps one of these lines from the agent."""
    gaps = (gap for number, _, gap in file.lines() if number in lines) if file.gaps else ()
    return next((gap.reason for gap in gaps if gap and gap.cut), None)


def _described(losses: Sequence[Loss]) -> str:
    first = losses[0]
    lines = sum((loss.agent, loss.path) == (first.agent, first.path) for loss in losses)
    return (
        f"{loading.AGENTS[first.agent]} would lose {plural(lines, 'line')} of {short_path(first.path)}, "
        f"from line {first.line}: {first.reason}"
    )
