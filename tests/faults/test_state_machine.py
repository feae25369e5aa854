"""Random actions, outside edits and undos on every source, against a model that is only a set of words.

Each text that the machine writes holds a word of its own, so the model is: which word stands in which
source, stored or waiting. Everything that the samples held must stay, unless it is acted on.
"""

import os
import re
import shutil
from collections import Counter
from pathlib import Path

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
from tests.faults.scenes import TARGETS, note
from tests.faults.stage import check_owners, leftovers
from tests.support import git, workspace_of

WORD = re.compile(r"zq\d+x")
SOURCES = st.sampled_from(sorted(TARGETS))
PICK = st.integers(0, 1000)
SHAPES = st.sampled_from(
    ["Note {}", "Note {} 保存 [bold]", "Note {}\nwith a second line", "# Note {}", "- Note {}"]
)
STORED, WAITING = "stored", "waiting"


def words(entry):
    return WORD.findall(entry.text)


class Machine(RuleBasedStateMachine):
    def __init__(self, home, tally):
        super().__init__()
        self.home, self.tally = home, tally
        self.library = Library.open(actor=PERSON)
        self.model = {}  # word: (source, status)
        self.done, self.undone = [], []  # (event, the model's items that it removed, and those it added)
        self.serial = 0
        self.samples = self.others()

    def teardown(self):
        self.library.close()
        assert leftovers(self.home) == []
        check_owners(self.home, [".amplifier-memory", ".aios"])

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

    def pick(self, number, action):
        entries = [entry for entry in self.entries() if words(entry) and action in entry.actions]
        entries = [entry for entry in entries if "pointer" not in entry.flags]
        entries.sort(key=lambda entry: int(words(entry)[0][2:-1]))
        return entries[number % len(entries)] if entries else None

    def act(self, action, gone=(), came=None):
        """A refusal is allowed, and must change nothing; the invariant sees to that."""
        try:
            receipt = action()
        except Refusal as refusal:
            self.tally["state-machine steps that were refused"] += 1
            assert re.search("one line|limit|at most|single line|line break", refusal.message), (
                refusal.message
            )
            return
        removed = {word: self.model.pop(word) for word in gone}
        added = came(receipt) if came else {}
        self.model |= added
        self.done.append((receipt.event, removed, added))
        self.undone.clear()

    def place(self, receipt):
        entry = self.library.get(receipt.id)
        return entry.source, WAITING if entry.status == WAITING else STORED

    @rule(source=SOURCES, shape=SHAPES)
    def remember(self, source, shape):
        word = self.fresh()
        saved = note(self.library, source, shape.format(word))
        status = WAITING if source == "mem-auto" else STORED  # a candidate, until it is promoted
        self.act(
            lambda: workspace_of(self.library).memories.save([saved])[0],
            came=lambda _: {word: (source, status)},
        )

    @rule(source=SOURCES)
    def propose(self, source):
        word = self.fresh()
        proposed = note(self.library, source, f"Note {word}")
        self.act(
            lambda: workspace_of(self.library).memories.propose(proposed),
            came=lambda got: {word: (self.place(got)[0], WAITING)},
        )

    @rule(number=PICK, reword=st.booleans())
    def accept(self, number, reword):
        if entry := self.pick(number, "accept"):
            word = self.fresh() if reword else words(entry)[0]
            self.act(
                lambda: self.library.accept(entry, text=f"Note {word}" if reword else None),
                words(entry)[:1],
                lambda got: {word: (self.place(got)[0], STORED)},
            )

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

    @rule(number=PICK, source=SOURCES)
    def move(self, number, source):
        if (entry := self.pick(number, "move")) and entry.source != source and source != "aios":
            word, status = words(entry)[0], WAITING if source == "mem-auto" else STORED
            to = note(self.library, source).to
            self.act(lambda: self.library.move(entry, to), [word], lambda _: {word: (source, status)})

    def reverse(self, call, event, removed, added):
        """It may be refused only when something that the action wrote has been changed since."""
        try:
            call()
        except Refusal as refusal:
            self.tally["state-machine steps that were refused"] += 1
            assert not self.stands(added) or "limit" in refusal.message, refusal.message
            return False
        assert self.stands(added)
        for word in added:
            del self.model[word]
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

    @rule(
        name=st.sampled_from(
            [
                ".katana/memory/user.md",
                "tide-api/AGENTS.md",
                ".openclaw/workspace/MEMORY.md",
                ".hermes/memories/MEMORY.md",
            ]
        )
    )
    def another_appends(self, name):
        word = self.fresh()
        with open(self.home / name, "a", encoding="utf-8") as file:
            file.write(f"\n§\nNote {word}" if "hermes" in name else f"- Note {word}\n")
        self.model[word] = ("instructions" if "AGENTS" in name else name[1:].partition("/")[0], STORED)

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

    @rule(number=PICK, action=st.sampled_from(["accept", "decline"]))
    def decide_an_outside_change(self, number, action):
        items = [item for item in self.library.waiting() if "trust" in item.actions]
        assert all(words(item) for item in items)
        if items and (item := items[number % len(items)]):
            old = words(item) if item.kind == "removed" else WORD.findall(item.before or "")
            new = [] if item.kind == "removed" else words(item)
            if action == "accept":
                self.act(lambda: self.library.accept(item))
            else:
                self.act(
                    lambda: self.library.decline(item),
                    new[:1],
                    lambda _: dict.fromkeys(old, (item.source, STORED)),
                )

    @rule()
    def restart(self):
        self.library.close()
        self.library = Library.open(actor=PERSON)

    @invariant()
    def the_stores_hold_what_the_model_says_and_the_samples(self):
        entries = self.entries()
        found = [
            (words(entry)[0], (entry.source, WAITING if entry.status == WAITING else STORED))
            for entry in entries
            if words(entry) and "pointer" not in entry.flags
        ]
        assert sorted(found) == sorted(self.model.items())
        assert Counter((e.source, e.status, e.text) for e in entries if not words(e)) == self.samples
        self.tally["state-machine steps"] += 1


@pytest.mark.timeout(3600)
def test_random_actions_agree_with_the_model(project, home, quick_disk, tally):
    samples = shutil.copytree(home, home.with_name("samples"))

    def machine():
        os.chdir(samples)
        shutil.rmtree(home)
        shutil.copytree(samples, home)
        os.chdir(project)
        return Machine(home, tally)

    runs = settings(max_examples=60 if SOAK else 4, stateful_step_count=50, phases=[Phase.generate])
    run_state_machine_as_test(machine, settings=runs)
