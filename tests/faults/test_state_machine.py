"""Random actions, outside edits and undos on every source, against a model that is only a set of words.

Each text that the machine writes holds a word of its own, so the model is: which word stands in which
source, stored or waiting, and how often. Everything that the samples held must stay, unless it is acted on.
"""

import os
import re
import shutil
from collections import Counter
from functools import partial
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from memo_tui import Library, Refusal
from memo_tui.model import PERSON
from tests.faults.injection import SOAK
from tests.faults.places import PLACES, second_copies
from tests.faults.scenes import made, note
from tests.faults.stage import check_owners, leftovers
from tests.support import git, workspace_of

WORD = re.compile(r"zq\d+x")
WHERE = st.sampled_from([name for name, place in PLACES.items() if not place.lay_out])
PICK = st.integers(0, 1000)
SHAPES = st.sampled_from(
    ["Note {}", "Note {} 保存 [bold]", "Note {}\nwith a second line", "# Note {}", "- Note {}"]
)
TRIMMED = ("instructions", "openclaw", "hermes", "codex-memory", "gemini-memory", "vscode")
APPENDED_TO = {
    ".katana/memory/user.md": "katana",
    "tide-api/AGENTS.md": "instructions",
    ".openclaw/workspace/MEMORY.md": "openclaw",
    ".hermes/memories/MEMORY.md": "hermes",
    ".codex/memories/memory_summary.md": "codex-memory",
    ".aios/USER.md": "aios",
}
STORED, WAITING = "stored", "waiting"


class Held(NamedTuple):
    source: str
    status: str = STORED
    copies: int = 1


def held(entry):
    return Held(entry.source, WAITING if entry.status == WAITING else STORED)


def held_once_saved(place):
    """In mem-auto a text is a candidate, until it is promoted."""
    return Held(PLACES[place].source, WAITING if place == "mem-auto" else STORED)


def words(entry):
    return WORD.findall(entry.text)


class Machine(RuleBasedStateMachine):
    def __init__(self, home, tally):
        super().__init__()
        self.home, self.tally = home, tally
        self.library = Library.open(actor=PERSON)
        self.model = {}  # word: Held
        self.done, self.undone = [], []  # (event, the model's items that it removed, and those it added)
        self.serial = 0
        self.samples = self.others()

    def teardown(self):
        self.library.close()
        assert leftovers(self.home) == []
        check_owners(self.home, [".amplifier-memory", ".aios", ".codex", ".gemini"])

    def entries(self):
        queued = [entry for entry in self.library.entries(status="all") if entry.status == WAITING]
        return self.library.entries() + queued

    def others(self):
        return Counter(
            (entry.source, entry.status, entry.text) for entry in self.entries() if not words(entry)
        )

    def fresh(self):
        self.serial += 1
        return f"zq{self.serial}x"

    def pick(self, number, action, *, copied=False):
        entries = [entry for entry in self.entries() if words(entry) and action in entry.actions]
        entries = [entry for entry in entries if "pointer" not in entry.flags]
        entries = [entry for entry in entries if (self.model[words(entry)[0]].copies > 1) == copied]
        entries.sort(key=lambda entry: int(words(entry)[0][2:-1]))
        return entries[number % len(entries)] if entries else None

    def act(self, action, gone=(), came=None, *, refusable="limit"):
        """A refusal is allowed, and must change nothing; the invariant sees to that."""
        try:
            receipt = action()
        except Refusal as refusal:
            self.tally["state-machine steps that were refused"] += 1
            assert re.search(f"one line|limit|at most|single line|line break|{refusable}", refusal.message)
            return
        removed = {word: self.model.pop(word) for word in gone}
        added = came(receipt) if came else {}
        self.model |= added
        self.done.append((receipt.event, removed, added))
        self.undone.clear()

    def place(self, receipt):
        return held(self.library.get(receipt.id))

    @rule(place=WHERE, shape=SHAPES)
    def remember(self, place, shape):
        word = self.fresh()
        saved = note(self.library, place, shape.format(word))
        self.act(
            lambda: workspace_of(self.library).memories.save([saved])[0],
            came=lambda _: {word: held_once_saved(place)},
        )

    @rule(place=WHERE)
    def propose(self, place):
        word = self.fresh()
        proposed = note(self.library, place, f"Note {word}")
        self.act(
            lambda: workspace_of(self.library).memories.propose(proposed),
            came=lambda got: {word: Held(self.place(got).source, WAITING)},
        )

    @rule(number=PICK, reword=st.booleans())
    def accept(self, number, reword):
        if entry := self.pick(number, "accept"):
            word = self.fresh() if reword else words(entry)[0]
            self.act(
                lambda: self.library.accept(entry, text=f"Note {word}" if reword else None),
                words(entry)[:1] + WORD.findall(entry.before or ""),
                lambda got: {word: Held(self.place(got).source)},
                refusable="can only be declined" if entry.kind == "change" else "limit",
            )

    @rule(number=PICK)
    def propose_a_change(self, number):
        if (entry := self.pick(number, "edit")) and entry.status != WAITING:
            old, new = words(entry)[0], self.fresh()
            self.act(
                lambda: workspace_of(self.library).review.propose_change(entry, old, new, "It has changed"),
                came=lambda _: {new: Held("pending", WAITING)},
                refusable="more than once",
            )

    @rule(audience=st.sampled_from(["project", "codex", "claude+codex+gemini", "claude+gemini:project"]))
    def tell(self, audience):
        word = self.fresh()
        told = partial(self.library.remember, f"Note {word}", to=audience, yes=True)
        files = len(told(dry_run=True).diffs)
        self.act(told, came=lambda _: {word: Held("instructions", copies=files)})

    @rule(number=PICK, agent=st.sampled_from(["claude", "codex", "gemini"]))
    def share(self, number, agent):
        if (entry := self.pick(number, "move")) and entry.source == "instructions":
            word = words(entry)[0]
            self.act(
                lambda: workspace_of(self.library).memories.share(entry, agent),
                [word],
                lambda _: {word: Held("instructions", copies=2)},
                refusable="knows this already",
            )

    @rule(number=PICK)
    def edit_copies(self, number):
        if entry := self.pick(number, "edit", copied=True):
            memories, word = workspace_of(self.library).memories, self.fresh()
            made(memories.edit_copies(entry, memories.copies(entry), f"Note {word}"))
            self.model[word] = self.model.pop(words(entry)[0])
            self.undone.clear()

    @rule(number=PICK)
    def trim(self, number):
        if (entry := self.pick(number, "open")) and entry.source in TRIMMED:
            old, new = words(entry)[0], self.fresh()
            file = workspace_of(self.library).agents.trim(entry.path)
            self.act(lambda: file.save(file.text.replace(old, new)), [old], lambda _: {new: held(entry)})

    @rule(number=PICK, action=st.sampled_from(["decline", "forget"]))
    def remove(self, number, action):
        if entry := self.pick(number, action):
            self.act(lambda: getattr(self.library, action)(entry), words(entry)[:1])

    @rule(number=PICK, shape=SHAPES)
    def edit(self, number, shape):
        if entry := self.pick(number, "edit"):
            word, place = self.fresh(), self.model[words(entry)[0]]
            self.act(
                lambda: self.library.edit(entry, shape.format(word)),
                words(entry)[:1],
                lambda _: {word: place},
            )

    @rule(number=PICK, place=WHERE)
    def move(self, number, place):
        if (entry := self.pick(number, "move")) and entry.source != PLACES[place].source and place != "aios":
            word = words(entry)[0]
            to = note(self.library, place).to
            self.act(lambda: self.library.move(entry, to), [word], lambda _: {word: held_once_saved(place)})

    def reverse(self, call, event, removed, added):
        """It may be refused only when something that the action wrote has been changed since."""
        try:
            call()
        except Refusal as refusal:
            self.tally["state-machine steps that were refused"] += 1
            assert not self.stands(added) or "limit" in refusal.message, refusal.message
            return False
        for word, one in list(added.items()):
            # Where the file is back as it was before the action, there is nothing left to take out.
            del (self.model if self.model.get(word) == one else added)[word]
        self.model |= removed
        return True

    def stands(self, items):
        return items.items() <= self.model.items()

    @precondition(lambda self: self.done)
    @rule(back=st.sampled_from([1, 1, 2, 3, 5]))
    def undo(self, back):
        step = event, removed, added = self.done[-min(back, len(self.done))]
        overtaken = any(word in self.model and word not in added for word in removed)
        if not overtaken and self.reverse(lambda: self.library.undo(event), event, removed, added):
            self.done.remove(step)
            self.undone.append(step)

    @precondition(lambda self: self.undone)
    @rule()
    def redo(self):
        step = event, removed, added = self.undone[-1]
        if self.reverse(self.library.redo, event, added, removed):
            self.done.append(step)
            self.undone.pop()

    @rule(name=st.sampled_from(sorted(APPENDED_TO)))
    def another_appends(self, name):
        word = self.fresh()
        with open(self.home / name, "a", encoding="utf-8") as file:
            file.write(f"\n§\nNote {word}" if "hermes" in name else f"- Note {word}\n")
        self.model[word] = Held(APPENDED_TO[name])

    @rule(number=PICK)
    def another_rewords(self, number):
        if (entry := self.pick(number, "edit")) and entry.source not in ("aios", "pending", "claude"):
            old, new, path = words(entry)[0], self.fresh(), Path(entry.path)
            path.write_bytes(path.read_bytes().replace(old.encode(), new.encode()))
            if entry.source == "amplifier":
                git(
                    path.parent,
                    "-c",
                    "user.name=dev",
                    "-c",
                    "user.email=dev@example.org",
                    "commit",
                    "-qam",
                    "edit",
                )
            self.model[new] = self.model.pop(old)

    @rule(number=PICK, action=st.sampled_from(["accept", "decline"]), whole_file=st.booleans())
    def decide_outside_changes(self, number, action, whole_file):
        items = [item for item in self.library.waiting() if "trust" in item.actions]
        assert all(words(item) for item in items)
        if items and (item := items[number % len(items)]):
            review = workspace_of(self.library).review
            chosen = [one for one in review.in_file(item.path) if one in items] if whole_file else [item]
            old = [
                w
                for one in chosen
                for w in WORD.findall(one.text if one.kind == "removed" else one.before or "")
            ]
            new = [word for one in chosen if one.kind != "removed" for word in words(one)]
            declined = action == "decline"
            self.act(
                lambda: made(review.decide([(action, one) for one in chosen])),
                dict.fromkeys(new * declined),
                lambda _: dict.fromkeys(old * declined, Held(item.source)),
            )

    @rule()
    def restart(self):
        self.library.close()
        self.library = Library.open(actor=PERSON)

    @invariant()
    def the_stores_hold_what_the_model_says_and_the_samples(self):
        entries = self.entries()
        found = [
            (words(entry)[0], held(entry))
            for entry in entries
            if words(entry) and "pointer" not in entry.flags
        ]
        assert sorted(found) == sorted(
            (word, one._replace(copies=1)) for word, one in self.model.items() for _ in range(one.copies)
        )
        assert Counter((e.source, e.status, e.text) for e in entries if not words(e)) == self.samples
        self.tally["state-machine steps"] += 1


@pytest.mark.timeout(3600)
def test_random_actions_agree_with_the_model(project, home, quick_disk, tally):
    second_copies(home)
    samples = shutil.copytree(home, home.with_name("samples"))

    def machine():
        os.chdir(samples)
        shutil.rmtree(home)
        shutil.copytree(samples, home)
        os.chdir(project)
        return Machine(home, tally)

    runs = settings(max_examples=60 if SOAK else 4, stateful_step_count=50, phases=[Phase.generate])
    run_state_machine_as_test(machine, settings=runs)
