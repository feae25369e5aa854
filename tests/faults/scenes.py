"""Every action on every source, each as a preparation of the samples that returns the action."""

import os
from pathlib import Path

import pytest

from memo_tui import Refusal
from memo_tui.model import Note
from tests.support import git, workspace_of, write

TEXT = "Tag releases on Tuesdays 保存"
PURGED = "The staging box is called quince-harbour"
SCENES = {}

TARGETS = {
    "katana": "work",
    "amplifier": "amplifier",
    "copilot": "copilot",
    "aios": "aios",
    "mem-auto": "candidate",
    "instructions": "agents",
    "claude": None,
    "openclaw": None,
    "hermes": None,
}
ALSO_INVOLVED = {
    **dict.fromkeys(("move-katana", "refused_by_hook"), ("amplifier",)),
    **dict.fromkeys(("done", "migration"), ("mem-auto",)),
    **dict.fromkeys(("accept-mem-auto", "correct-mem-auto", "undo-mem-auto"), ("instructions",)),
    "checkpoint": ("aios",),
    "trust": ("instructions",),
}
QUEUES = ("pending", "amplifier", "aios", "mem-auto", "hermes")
REVIEWED = ("katana", "amplifier", "copilot", "instructions", "claude", "openclaw", "hermes")


def scene(*sources):
    def register(prepare):
        for source in sources or [None]:
            name = "-".join(filter(None, (prepare.__name__, source)))
            SCENES[name] = lambda library, s=source: prepare(library, s) if s else prepare(library)
        return prepare

    return register


def note(library, source, text=TEXT):
    to = TARGETS[source] or next(
        target.name for target in workspace_of(library).memories.targets() if target.source == source
    )
    return Note(text, to, options={"evidence": "docs/release.md"} if source == "aios" else {})


def stored(library, source, action):
    entries = [entry for entry in library.entries(source=source) if action in entry.actions]
    usable = [entry for entry in entries if not {"secret", "pointer"} & set(entry.flags)]
    return usable[min(1, len(usable) - 1)]


def waiting(library, source, action="accept"):
    if source == "pending":
        library.remember("Keep stack traces out of replies", to="soul")
    entries = library.entries(source=source, status="all")
    return next(entry for entry in entries if action in entry.actions and not entry.warning)


def changed_outside(library, source):
    """An agent rewords a memory, and the change waits for review."""
    entry = stored(library, source, "edit")
    if source == "katana":
        entry = library.entries(file=str(Path.home() / ".katana/memory/user.md"))[1]
    path, words = Path(entry.path), max(entry.text.split("\n"), key=len)[-25:]
    path.write_text(path.read_text("utf-8").replace(words, words + " Mostly.", 1), "utf-8")
    if source == "amplifier":
        git(path.parent, "-c", "user.name=dev", "-c", "user.email=dev@example.org", "commit", "-qam", "edit")
    workspace_of(library).catalog.refresh()
    return next(item for item in library.waiting() if "trust" in item.actions)


@scene(*TARGETS)
def remember(library, source):
    saved = note(library, source)
    return lambda library: workspace_of(library).memories.save([saved])


@scene("katana", "amplifier", "aios", "mem-auto", "hermes")
def propose(library, source):
    proposed = note(library, source)
    return lambda library: workspace_of(library).memories.propose(proposed)


@scene(*QUEUES)
def accept(library, source):
    entry = waiting(library, source)
    return lambda library: library.accept(entry)


@scene(*QUEUES)
def correct(library, source):
    entry = waiting(library, source)
    return lambda library: library.accept(entry, text=TEXT)


@scene(*QUEUES)
def decline(library, source):
    entry = waiting(library, source, "decline")
    return lambda library: library.decline(entry, "not any more")


@scene(*TARGETS)
def edit(library, source):
    entry = stored(library, source, "edit")
    return lambda library: library.edit(entry, TEXT)


@scene(*TARGETS)
def forget(library, source):
    entry = stored(library, source, "forget")
    return lambda library: library.forget(entry)


@scene(*(source for source in TARGETS if source != "mem-auto"))  # its entries leave by being accepted
def move(library, source):
    entry = stored(library, source, "move")
    return lambda library: library.move(entry, "amplifier" if source == "katana" else "user")


@scene()
def move_within_a_file(library):
    entry = library.entries(file=str(Path.home() / ".katana/memory/user.md"))[0]
    return lambda library: library.move(entry, "user", section="Wins")


@scene("katana", "amplifier", "aios")
def cite(library, source):
    entry = library.entries(source=source)[0]
    return lambda library: workspace_of(library).memories.cite(entry)


@scene()
def done(library):
    entry = stored(library, "mem-auto", "done")
    return lambda library: workspace_of(library).memories.done(entry)


@scene()
def checkpoint(library):
    return lambda library: workspace_of(library).memories.checkpoint(TEXT)


@scene()
def migration(library):
    plan = workspace_of(library).daily_logs.plan_migration()
    return lambda library: workspace_of(library).daily_logs.apply(plan)


@scene(*REVIEWED)
def decline_outside(library, source):
    item = changed_outside(library, source)
    return lambda library: library.decline(item)


@scene("katana", "claude")
def accept_outside(library, source):
    item = changed_outside(library, source)
    return lambda library: library.accept(item)


@scene("katana", "hermes")
def reword_outside(library, source):
    item = changed_outside(library, source)
    return lambda library: library.accept(item, text=TEXT)


@scene()
def trust(library):
    item = changed_outside(library, "instructions")
    return lambda library: workspace_of(library).review.trust(item)


@scene("katana", "amplifier", "claude")
def purge(library, source):
    saved = note(library, source, PURGED)._replace(**{"to": "user"} if source == "katana" else {})
    entry = library.get(workspace_of(library).memories.save([saved])[0].id)
    return lambda library: library.forget(entry, purge=True)


@scene(*TARGETS)
def undo(library, source):
    (accept if source in QUEUES else forget)(library, source)(library)
    return lambda library: library.undo()


@scene(*TARGETS)
def redo(library, source):
    edit(library, source)(library)
    library.undo()
    return lambda library: library.redo()


@scene("shorter", "longer")
def edit_hard_linked(library, length):
    path = Path.home() / ".katana/memory/user.md"
    os.link(path, Path.home() / "user-notes.txt")
    entry = library.entries(file=str(path))[1]
    return lambda library: library.edit(entry, "Sam" if length == "shorter" else entry.text + TEXT)


@scene()
def refused_by_hook(library):
    """So that the faults also hit the taking back."""
    hook = Path.home() / ".amplifier-memory/.git/hooks/pre-commit"
    write(hook, "#!/bin/sh\necho not today >&2\nexit 1\n").chmod(0o755)

    def act(library):
        with pytest.raises(Refusal):
            library.accept("s-041")

    return act
