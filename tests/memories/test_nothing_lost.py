"""After any action on any store, every word is still there, unless the action was meant to remove it."""

import random
import re
from collections import Counter

import pytest

from memo_tui.model import Refusal
from tests.support import action_of, snapshot, workspace_of

SHAPES = (
    "Keep {0} under {1} and {2}",
    "2026-03-04: Met {0} about {1} (see {2})",
    "Build {0} with:\n```sh\nmake {1}  --flag\n$ run {2}\n```",
    "ERROR {0} failed at 12:00:01\nTraceback shows {1}\n\n- then {2}",
)
REMOVING = ("edit", "forget", "decline", "expire", "merge", "purge")
NEEDS = {
    "copy": "move",
    "share": "move",
    "merge": "forget",
    "purge": "forget",
    "rewrite": "open",
    "change": "edit",
}
SOURCES = (
    "katana",
    "amplifier",
    "aios",
    "copilot",
    "mem-auto",
    "claude",
    "openclaw",
    "hermes",
    "instructions",
    "codex-memory",
    "gemini-memory",
    "vscode",
)


def words(*texts):
    return set(re.findall(r"[^\W_]+", " ".join(filter(None, texts)).casefold()))


def said(entries):
    return words(*(text for entry in entries for text in (entry.text, entry.summary)))


def listed(library):
    return [*library.entries(), *library.waiting()]


def act(library, action, entry, other, given, to, proof):
    memories = workspace_of(library).memories
    match action:
        case "remember":
            library.remember(given, to=to, yes=True, **({"evidence": "README.md:1"} if to == "aios" else {}))
        case "move" | "copy":
            library.move(entry, to, copy=action == "copy", evidence=proof)
        case "accept":
            library.accept(entry, to=to, evidence=proof)
        case "edit":
            library.edit(entry, given)
        case "rewrite":
            before = memories.file_text(entry)
            memories.rewrite(entry, before, f"{before.rstrip()}\n- {given}\n")
        case "share":
            memories.share(entry, "gemini")
        case "change":
            change = workspace_of(library).review.propose_change(
                entry, entry.text, f"{entry.text} {given}", "More"
            )
            library.accept(change.id)
        case "merge":
            memories.merge(other, [entry])
        case "purge":
            library.forget(entry, purge=True)
        case _:
            action_of(library, action)(entry)


@pytest.mark.parametrize("source", SOURCES)
def test_every_word_is_still_there(home, library, workspace, source):
    chance, done = random.Random(source), Counter()
    targets = {target.source: target.name for target in reversed(workspace.memories.targets())}
    own = targets.pop(source)
    leaving = "accept" if source == "mem-auto" else "move"  # a candidate is promoted
    steps = [("remember", own)] * 2 * len(SHAPES) + [(leaving, to) for to in targets.values()]
    steps += [("expire", None), ("accept", None), ("accept", "global-agents")]
    steps += [(action, "global-agents") for action in ("copy", "done", "reopen", "cite", "rewrite")]
    steps += [("share", None), ("change", None)]
    steps += [(action, None) for action in REMOVING if action != "expire"]
    after = listed(library)
    for number, (action, to) in enumerate(steps):
        before = after
        needs = NEEDS.get(action, action)
        among = library.entries(source=source, status="all") if action == "reopen" else before
        able = [entry for entry in among if entry.source == source and needs in entry.actions]
        if not able and action != "remember":
            continue
        entry, other = chance.choices(able or before, k=2)
        shape = SHAPES[0 if action in ("rewrite", "change") else number % len(SHAPES)]
        given = shape.format(*(f"{stem}{number}" for stem in ("ka", "lo", "mi")))
        files = snapshot(home)
        try:
            act(library, action, entry, other, given, to, f"proof{number}.md:1")
        except Refusal:
            assert snapshot(home) == files, f"a refused {action} wrote something"
            continue
        done[action] += 1
        # Records of the past do not count: the words must be in what is listed.
        kept = [one for one in before if one is not entry]
        if action == "accept":
            kept = [one for one in kept if one.id not in entry.related and one.text != entry.before]
        after = listed(library)
        places = words(*(text for one in after for text in (one.date, one.project)))
        lost = said(kept) - said(after)
        ends = action in (*REMOVING, "done") or entry.kind == "remove"
        lost |= set() if ends else said([entry]) - said(after) - places - {"new"}
        lost |= (
            words(given) - said(after) - places
            if action in ("remember", "edit", "rewrite", "change")
            else set()
        )
        if action in ("move", "copy", "accept"):
            details = words(*(value for one in after for _, value in one.details))
            lost |= {f"proof{number}"} - said(after) - details
        assert not lost, f"{action} of {entry.text!r} to {to}"
        if done[action] == 1 and action != "purge":
            library.undo()
            assert not said(before) - said(listed(library)), f"undo of {action}"
            library.redo()
            first, after = after, listed(library)
            assert not said(first) - said(after), f"redo of {action}"
    assert done["remember"] >= 2 and done[leaving] >= 4 and done.total() >= 12, done
