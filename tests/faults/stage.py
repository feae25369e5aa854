"""A home on which one action is run again and again, and what must hold after each run."""

import json
import os
import shutil
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from memo_tui import Library, stores
from memo_tui.model import PERSON
from memo_tui.stores.gemini import patch
from tests.faults.injection import points_of
from tests.faults.places import FACTS_COPY, PINS, PINS_COPY, PLACES
from tests.faults.scenes import PURGED, SCENES
from tests.stores.aios.conftest import Files
from tests.stores.amplifier.conftest import check_store
from tests.stores.test_hermes import REAL_HERMES, real_hermes
from tests.support import workspace_of, write

THEIRS = "Appended by another agent"


class State(NamedTuple):
    files: dict
    texts: Counter
    events: int

    @property
    def shape(self):
        """Ids and times differ from run to run; the number of lines in each folder's files does not."""
        return sorted((os.path.dirname(name), data.count(b"\n")) for name, data in self.files.items())

    @property
    def restorable(self):
        """AIOS's logs take an undo as further events."""
        return {
            n: data for n, data in self.files.items() if ".aios" not in n or n.endswith(".md")
        }, self.texts


def opened():
    return Library.open(actor=PERSON, live=True)


def state_of(library, home):
    entries = library.entries() + library.waiting()
    texts = Counter((entry.source, entry.status, entry.text) for entry in entries)
    return State(store_files(home), texts, len(library.history()))


def leftovers(home):
    ours = home / ".local/share/memo-tui/unfinished"
    kept_by_their_tools = ("amplifier-memory.lock", "MEMORY.md.lock", "USER.md.lock")
    return [
        path
        for path in _files(home)
        if path.startswith(str(ours))
        or (path.endswith((".tmp", ".lock")) and not path.endswith(kept_by_their_tools))
    ]


def check_owners(home, names, *, committed=True):
    """Each store that has one of these files still keeps its own tool's rules."""
    if any(".amplifier-memory" in name for name in names) and committed:
        check_store(home / ".amplifier-memory")
    if any(".aios" in name for name in names):
        files = Files(home / "tide-api/.aios")
        events = files.events()
        assert [event["seq"] for event in events] == list(range(1, len(events) + 1))
        promoted = {receipt.get("promotedEventId") for receipt in files.receipts()}
        assert all(event["eventId"] in promoted for event in events if "promotionOf" in event)
        if (home / FACTS_COPY).exists():
            copied = {row["text"] for row in files.rows(home / FACTS_COPY)}
            assert copied == set(files.live().values())
            assert not committed or (home / PINS_COPY).read_bytes() == (home / PINS).read_bytes()
    if any(".hermes" in name for name in names):
        _check_hermes(home / ".hermes")
    if any(".codex" in name for name in names):
        assert (home / ".codex/memories/memory_summary.md").read_text("utf-8").startswith("v1\n")
    if any(".gemini" in name for name in names):
        for path in home.glob(".gemini/tmp/*/memory/.inbox/*/*.patch"):
            for part in patch.parse(path.read_text("utf-8")):
                assert (
                    patch.applied(part.hunks, patch.lines_of(Path(part.path).read_text("utf-8"))) is not None
                )


_read_by_hermes = set()


def _check_hermes(root):
    content = tuple((root / "memories" / name).read_bytes() for name in ("MEMORY.md", "USER.md"))
    if REAL_HERMES.is_dir() and content not in _read_by_hermes:
        copy = root.parent.parent / "hermes-copy"
        shutil.copytree(root, copy, dirs_exist_ok=True)
        script = "print(json.dumps([store._detect_external_drift(name) for name in ('memory', 'user')]))"
        assert real_hermes(copy, script) == [None, None]
        _read_by_hermes.add(content)


def _files(home, without=(".cache", "objects")):
    paths = []
    for folder, inner, names in os.walk(home):
        inner[:] = [name for name in inner if name not in without]
        paths += [folder + os.sep + name for name in names]
    return paths


def store_files(home):
    paths = [path for path in _files(home, (".cache", ".local", ".git")) if not path.endswith(".lock")]
    return {path[len(str(home)) + 1 :]: _bytes(path) for path in paths}


def _bytes(path):
    with open(path, "rb") as file:
        return file.read()


class Stage:
    def __init__(self, home, name):
        self.home, self.name = home, name
        # Each run reads the stores several times, so those that have no part in the action are off.
        places = [PLACES[place] for place in SCENES[name].places]
        involved = ["pending", "katana", *(place.source for place in places)]
        disabled = [source for source in stores.PACKAGES if source not in involved]
        write(home / ".config/memo-tui/config.toml", f"disabled = {json.dumps(disabled)}\n")
        for place in places:
            if place.lay_out:
                place.lay_out(home)
        with opened() as library:
            library.waiting()
            self._act = SCENES[name].prepare(library)
            self.before = state_of(library, home)
        self._saved = {path: (_bytes(path), os.stat(path).st_mode) for path in _files(home)}
        self.act()
        with opened() as library:
            self.after = state_of(library, home)
            self._texts = self._texts_by_step(library)
        files = self.before.files, self.after.files
        self.touched = [name for name in files[0] | files[1] if files[0].get(name) != files[1].get(name)]
        self.reset()
        self.points = points_of(self.act)

    def _texts_by_step(self, library):
        """What there is after each number of events. A batch may end between two of its steps."""
        texts = {state.events: state.texts for state in (self.before, self.after)}
        steps = library.history(self.after.events - self.before.events)
        for undone, event in enumerate(steps[:-1], 1):
            library.undo(event.id)
            texts[self.after.events - undone] = state_of(library, self.home).texts
        return texts

    def act(self):
        with opened() as library:
            self._act(library)

    def reset(self):
        """Only what differs is put back, so the index need not read the rest again."""
        for path in set(_files(self.home)) - self._saved.keys():
            os.unlink(path)
        for path, (data, mode) in self._saved.items():
            if not os.path.exists(path) or _bytes(path) != data:
                Path(path).parent.mkdir(parents=True, exist_ok=True)
                Path(path).write_bytes(data)
                os.chmod(path, mode)

    def append_as_another(self):
        """A line for each Markdown file of the action that is there before and after it."""
        names = [name for name in self.touched if name in self.before.files and name in self.after.files]
        names = [
            name for name in names if name.endswith(".md") and not name.endswith(("inbox.md", "declined.md"))
        ]
        for number, name in enumerate(names):
            line = f"- [m-9{number:02}] {THEIRS}\n" if ".amplifier" in name else f"\n- {THEIRS}\n"
            with open(self.home / name, "a", encoding="utf-8") as file:
                file.write(f"\n§\n{THEIRS}" if ".hermes/memories" in name else line)
        return names

    def check(self):
        """Start again with a mere look-up. Each step is then whole or absent, and History says which."""
        with self._restarted() as library:
            now = state_of(library, self.home)
            assert workspace_of(library).history.problems() == []
            self._check_owners(now, self.touched or [".amplifier-memory"] * ("hook" in self.name))
            if now.events == self.before.events:
                assert now == self.before
                return "absent"
            assert now.texts == self._texts[now.events]
            assert now.events < self.after.events or now.shape == self.after.shape
            if self.name.startswith("purge"):
                ours = [path for folder in (".local", ".cache") for path in (self.home / folder).rglob("*")]
                assert [
                    path for path in ours if path.is_file() and PURGED.encode() in path.read_bytes()
                ] == []
            else:
                self._undo(library)
                undone = state_of(library, self.home)
                if self.name != "cite-amplifier":  # its record of use is only appended to
                    assert undone.restorable == self.before.restorable
        return self._outcome(now)

    def check_beside(self, appended):
        """The same, when another has appended to these files since the fault."""
        with self._restarted() as library:
            now = state_of(library, self.home)
            self._check_lines(now, self._texts[now.events], appended)
            self._check_owners(now, self.touched, committed=False)
            if now.events > self.before.events and not self.name.startswith("purge"):
                self._undo(library)
                self._check_lines(state_of(library, self.home), self.before.texts, appended)
        return self._outcome(now)

    def _check_owners(self, now, names, *, committed=True):
        if now.events == self.before.events:  # a scene's outside edit may itself have outdated Gemini's patch
            names = [name for name in names if ".gemini" not in name]
        check_owners(self.home, names, committed=committed)

    @property
    def outcomes(self):
        return {"absent", "whole", *["some steps"] * (len(self._texts) > 2)}

    def _outcome(self, now):
        return {self.after.events: "whole", self.before.events: "absent"}.get(now.events, "some steps")

    def _undo(self, library):
        """One undo takes back every step that a batch has made."""
        library.undo(None if len(self._texts) > 2 else library.history(1)[0].id)

    def _restarted(self):
        opened().close()
        assert leftovers(self.home) == []
        return opened()

    def _check_lines(self, now, expected, appended):
        assert [now.files[name].count(THEIRS.encode()) for name in appended] == [1] * len(appended)
        texts = Counter()
        for (source, status, text), count in now.texts.items():
            if THEIRS not in text:
                texts[source, status, text] += count
        assert texts - expected == Counter()
        # A record of several lines may have taken their line in as its last.
        for source, _, text in expected - texts:
            assert any(found[0] == source and text in found[2] and THEIRS in found[2] for found in now.texts)
