"""After any action on any store, every word is still there, unless the action was meant to remove it."""

import random
import re
from collections import Counter

import pytest

from memo_tui.model import Refusal
from tests.support import action_of, snapshot

SHAPES = (
    "Keep {0} under {1} and {2}",
    "2026-03-04: Met {0} about {1} (see {2})",
    "Build {0} with:\n```sh\nmake {1}  --flag\n$ run {2}\n```",
    "ERROR {0} failed at 12:00:01\nTraceback shows {1}\n\n- then {2}",
)
REMOVING = ("edit", "forget", "decline", "merge")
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
)


def words(*texts):
    return set(re.findall(r"[^\W_]+", " ".join(filter(None, texts)).casefold()))


def said(entries):
    return words(*(text for entry in entries for text in (entry.text, entry.summary)))


@pytest.mark.parametrize("source", SOURCES)
def test_every_word_is_still_there(home, library, workspace, source):
    chance, done = random.Random(source), Counter()
    targets = list({target.source: target.name for target in reversed(workspace.memories.targets())}.items())
    own = dict(targets)[source]
    leaving = "accept" if source == "mem-auto" else "move"  # a candidate is promoted
    steps = [step for other, to in targets if other != source for step in (("remember", own), (leaving, to))]
    steps += [("remember", own)] * 3 + [("accept", None), ("accept", "global-agents")]
    steps += [(action, "global-agents") for action in ("copy", "done", "cite", *REMOVING)]
    for number, (action, to) in enumerate(steps):
        everything = [*library.entries(), *library.waiting()]
        needs = {"copy": "move", "merge": "forget"}.get(action, action)
        able = [entry for entry in everything if entry.source == source and needs in entry.actions]
        if not able and action != "remember":
            continue
        entry, other = chance.choices(able or everything, k=2)
        given = SHAPES[number // 2 % len(SHAPES)].format(*(f"{stem}{number}" for stem in ("ka", "lo", "mi")))
        files = snapshot(home)
        try:
            match action:
                case "remember":
                    options = {"evidence": "README.md:1"} if source == "aios" else {}
                    library.remember(given, to=to, yes=True, **options)
                case "move" | "copy":
                    library.move(entry, to, copy=action == "copy", evidence="README.md:1")
                case "accept":
                    library.accept(entry, to=to, evidence="README.md:1")
                case "edit":
                    library.edit(entry, given)
                case "merge":
                    workspace.memories.merge(other, [entry])
                case _:
                    action_of(library, action)(entry)
        except Refusal:
            assert snapshot(home) == files, f"a refused {action} wrote something"
            continue
        done[action] += 1
        # Records of the past do not count: the words must be in what is listed.
        kept = [one for one in everything if one is not entry]
        if action == "accept":
            kept = [one for one in kept if one.id not in entry.related and one.text != entry.before]
        after = [*library.entries(), *library.waiting()]
        places = words(*(text for one in after for text in (one.date, one.project)))
        lost = said(kept) - said(after)
        ends = action in (*REMOVING, "done") or entry.kind == "remove"
        lost |= set() if ends else said([entry]) - said(after) - places - {"new"}
        lost |= words(given) - said(after) - places if action in ("remember", "edit") else set()
        assert not lost, f"{action} of {entry.text!r} to {to}"
    assert done["remember"] >= 2 and done[leaving] >= 4 and done.total() >= 12, done
