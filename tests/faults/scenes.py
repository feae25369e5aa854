"""Every action in every place, each as a preparation of the samples that returns the action."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import pytest

from memo_tui import Refusal
from memo_tui.model import Note
from tests.faults.places import PINS_COPY, PLACES
from tests.support import git, workspace_of, write

TEXT = "Tag releases on Tuesdays 保存"
PURGED = "The staging box is called quince-harbour"
SCENES = {}

# Who changes an entry, who has a queue, and whose files are reviewed.
CHANGED = [place for place in PLACES if place != "katana_archive"]
QUEUES = ("pending", "amplifier", "aios", "mem-auto", "hermes", "gemini-memory", "aios_copies")
REVIEWED = (
    *("katana", "amplifier", "copilot", "instructions", "claude", "openclaw", "hermes"),
    *("codex-memory", "gemini-memory", "vscode", "hermes_soul", "aios_user", "aios_pins"),
)
ALSO_INVOLVED = {
    "move-katana": ("amplifier",),
    **dict.fromkeys(("accept-mem-auto", "correct-mem-auto", "undo-mem-auto"), ("instructions",)),
}


class Scene(NamedTuple):
    prepare: Callable
    places: tuple[str, ...]  # those that have a part in it


def scene(*places, involving=()):
    """Register a preparation, once for each place that it is given."""

    def register(prepare):
        for place in places or [None]:
            name = "-".join(filter(None, (prepare.__name__, place)))
            involved = tuple(filter(PLACES.get, (place, *involving, *ALSO_INVOLVED.get(name, ()))))
            SCENES[name] = Scene(
                lambda library, p=place: prepare(library, p) if p else prepare(library), involved
            )
        return prepare

    return register


def note(library, place, text=TEXT):
    source, to, file, _ = PLACES[place]
    targets = (target.name for target in workspace_of(library).memories.targets() if target.source == source)
    options = {"evidence": "docs/release.md"} if to == "aios" else {}
    if place == "aios_pins":
        options = {"kind": "checkpoint"}
    return Note(text, to or (str(Path.home() / file) if file else next(targets)), options=options)


def stored(library, place, action):
    source, _, file, _ = PLACES[place]
    entries = library.entries(source=source, file=file and str(Path.home() / file))
    usable = [e for e in entries if action in e.actions and not {"secret", "pointer"} & set(e.flags)]
    return usable[min(1, len(usable) - 1)]


def waiting(library, place, action="accept"):
    if place == "pending":
        library.remember("Keep stack traces out of replies", to="soul")
    entries = library.entries(source=PLACES[place].source if place in PLACES else place, status="all")
    return next(entry for entry in entries if action in entry.actions and not entry.warning)


def changed_outside(library, place):
    """An agent rewords a memory, and the change waits for review."""
    entry = stored(library, place, "edit")
    if place == "katana":
        entry = library.entries(file=str(Path.home() / ".katana/memory/user.md"))[1]
    path, words = Path(entry.path), max(entry.text.split("\n"), key=len)[-25:]
    for one in (path, Path.home() / PINS_COPY) if place == "aios_pins" else [path]:
        one.write_text(one.read_text("utf-8").replace(words, words + " Mostly.", 1), "utf-8")
    if place == "amplifier":
        git(path.parent, "-c", "user.name=dev", "-c", "user.email=dev@example.org", "commit", "-qam", "edit")
    workspace_of(library).catalog.refresh()
    return next(item for item in library.waiting() if "trust" in item.actions)


@scene(*PLACES)
def remember(library, place):
    saved = note(library, place)
    return lambda library: workspace_of(library).memories.save([saved])


@scene("katana", "amplifier", "aios", "mem-auto", "hermes")
def propose(library, place):
    proposed = note(library, place)
    return lambda library: workspace_of(library).memories.propose(proposed)


@scene(*QUEUES)
def accept(library, place):
    entry = waiting(library, place)
    return lambda library: library.accept(entry)


@scene(*QUEUES)
def correct(library, place):
    entry = waiting(library, place)
    return lambda library: library.accept(entry, text=TEXT)


@scene(*QUEUES)
def decline(library, place):
    entry = waiting(library, place, "decline")
    return lambda library: library.decline(entry, "not any more")


@scene(*CHANGED)
def edit(library, place):
    entry = stored(library, place, "edit")
    return lambda library: library.edit(entry, TEXT)


@scene(*CHANGED)
def forget(library, place):
    entry = stored(library, place, "forget")
    return lambda library: library.forget(entry)


@scene(*(place for place in CHANGED if place != "mem-auto"))  # its entries leave by being accepted
def move(library, place):
    entry = stored(library, place, "move")
    return lambda library: library.move(entry, "amplifier" if place == "katana" else "user")


@scene()
def move_within_a_file(library):
    entry = library.entries(file=str(Path.home() / ".katana/memory/user.md"))[0]
    return lambda library: library.move(entry, "user", section="Wins")


@scene("katana", "amplifier", "aios")
def cite(library, place):
    entry = library.entries(source=place)[0]
    return lambda library: workspace_of(library).memories.cite(entry)


@scene(involving=["mem-auto"])
def done(library):
    entry = stored(library, "mem-auto", "done")
    return lambda library: workspace_of(library).memories.done(entry)


@scene(involving=["aios"])
def checkpoint(library):
    return lambda library: workspace_of(library).memories.checkpoint(TEXT)


@scene(involving=["mem-auto"])
def migration(library):
    plan = workspace_of(library).daily_logs.plan_migration()
    return lambda library: workspace_of(library).daily_logs.apply(plan)


@scene(*REVIEWED)
def decline_outside(library, place):
    item = changed_outside(library, place)
    return lambda library: library.decline(item)


@scene("katana", "claude")
def accept_outside(library, place):
    item = changed_outside(library, place)
    return lambda library: library.accept(item)


@scene("katana", "hermes")
def reword_outside(library, place):
    item = changed_outside(library, place)
    return lambda library: library.accept(item, text=TEXT)


@scene(involving=["instructions"])
def trust(library):
    item = changed_outside(library, "instructions")
    return lambda library: workspace_of(library).review.trust(item)


@scene("katana", "amplifier", "claude", "codex-memory", "gemini-memory", "aios_copies", "aios_pins")
def purge(library, place):
    saved = note(library, place, PURGED)._replace(**{"to": "user"} if place == "katana" else {})
    entry = library.get(workspace_of(library).memories.save([saved])[0].id)
    return lambda library: library.forget(entry, purge=True)


@scene(*PLACES)
def undo(library, place):
    (accept if place in QUEUES else forget if place in CHANGED else remember)(library, place)(library)
    return lambda library: library.undo()


@scene(*CHANGED)
def redo(library, place):
    edit(library, place)(library)
    library.undo()
    return lambda library: library.redo()


@scene("shorter", "longer")
def edit_hard_linked(library, length):
    path = Path.home() / ".katana/memory/user.md"
    os.link(path, Path.home() / "user-notes.txt")
    entry = library.entries(file=str(path))[1]
    return lambda library: library.edit(entry, "Sam" if length == "shorter" else entry.text + TEXT)


@scene(involving=["amplifier"])
def refused_by_hook(library):
    """So that the faults also hit the taking back."""
    hook = Path.home() / ".amplifier-memory/.git/hooks/pre-commit"
    write(hook, "#!/bin/sh\necho not today >&2\nexit 1\n").chmod(0o755)

    def act(library):
        with pytest.raises(Refusal):
            library.accept("s-041")

    return act


# Actions on a whole file, on several files, or of several steps.


@scene("global", "project", involving=["instructions"])
def tell(library, audience):
    return lambda library: library.remember(TEXT, to=audience, yes=True)


@scene(involving=["instructions"])
def accept_for_an_audience(library):
    item = library.get(library.remember(TEXT, to="global").id)
    return lambda library: library.accept(item)


@scene(involving=["instructions"])
def share(library):
    entry = stored(library, "instructions", "move")
    return lambda library: workspace_of(library).memories.share(entry, "codex")


@scene(involving=["instructions"])
def edit_copies(library):
    entry = library.get(library.remember(TEXT, to="global", yes=True).id)
    copies = workspace_of(library).memories.copies(entry)
    assert len(copies) > 1
    return lambda library: made(workspace_of(library).memories.edit_copies(entry, copies, "Tag on Mondays"))


@scene("instructions", "amplifier", "hermes", "codex-memory", "gemini-memory", "aios_pins")
def trim(library, place):
    entry = stored(library, place, "edit")

    def act(library):
        file = workspace_of(library).agents.trim(entry.path)
        file.save(file.text.replace(entry.text, TEXT))

    return act


@scene("accept", "decline", involving=["instructions"])
def whole_file(library, verb):
    path = Path(changed_outside(library, "instructions").path)
    lines = path.read_text("utf-8").splitlines(keepends=True)
    del lines[next(at for at, line in enumerate(lines) if "`uv`" in line)]
    write(path, "".join(lines) + "\n## Added\n\n- One more rule\n")
    workspace_of(library).catalog.refresh()
    verdicts = [(verb, item) for item in workspace_of(library).review.in_file(str(path))]
    assert len(verdicts) == 3
    return lambda library: made(workspace_of(library).review.decide(verdicts))


@scene(involving=["instructions", "gemini-memory", "hermes"])
def mixed_batch(library):
    verdicts = [
        ("decline", changed_outside(library, "instructions")),
        ("accept", waiting(library, "gemini-memory")),
        ("decline", waiting(library, "hermes", "decline")),
        ("accept", waiting(library, "pending")),
    ]
    return lambda library: made(workspace_of(library).review.decide(verdicts))


@scene(involving=["instructions", "gemini-memory", "hermes"])
def undo_a_batch(library):
    mixed_batch(library)(library)
    return lambda library: library.undo()


@scene("claude")
def propose_change(library, place):
    entry = stored(library, place, "edit")
    old = max(entry.text.split("\n"), key=len)
    return lambda library: workspace_of(library).review.propose_change(entry, old, TEXT, "It is out of date")


@scene("claude", "amplifier", "aios_copies", "codex-memory")
def accept_change(library, place):
    item = library.get(propose_change(library, place)(library).id)
    return lambda library: library.accept(item)


@scene("claude")
def decline_change(library, place):
    item = library.get(propose_change(library, place)(library).id)
    return lambda library: library.decline(item, "it still holds")


def untidy(library):
    """Two long notes with stale passages, a repeated one, and two on one subject."""
    notes = (
        "About the harbour office:\n\n- Tide gauges are recalibrated every spring by the coastguard\n"
        "- The gauge freeze lasts until 2026-01-10\n- The night desk closes at ten\n"
        "- Tide gauges are recalibrated every spring by the coastguard",
        "## Buoys\n\n- The buoy trial runs until 2026-02-03\n"
        "- Damaged buoys are towed to the north pier for repair\n\n"
        "## Later\n\n- Damaged buoys are towed to the south pier for repair",
    )
    for text in notes:
        workspace_of(library).memories.save([note(library, "claude", text)])
    return [found for found in library.doctor() if any(e.text in notes for e in found.entries)]


def fixing(library, *wanted):
    """Carry out, as one batch, the named fix of each finding of the named kind."""
    chosen = [
        (found, next(fix for fix in found.fixes if fix.action == action))
        for found in untidy(library)
        for kind, action in wanted
        if found.kind == kind
    ]
    assert {found.kind for found, _ in chosen} == {kind for kind, _ in wanted}
    return lambda library: made(workspace_of(library).health.fix_all(chosen))


@scene(involving=["claude"])
def fix_a_passage(library):
    return fixing(library, ("duplicate", "merge"))


@scene(involving=["claude"])
def fix_passages(library):
    return fixing(library, ("stale", "forget-passage"), ("duplicate", "merge"))


@scene("keep", "keep-both", "merge", involving=["claude"])
def answer(library, action):
    return fixing(library, ("overlap", action))


def made(receipts):
    """A batch returns its refusal, where a single action raises it."""
    if not receipts[-1].ok:
        raise Refusal(receipts[-1].message)
    return receipts[-1]
