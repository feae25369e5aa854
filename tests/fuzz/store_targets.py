"""Readers of stores and of our own files, on the sample home. Each check puts its file back."""

import json
import os
from collections import Counter
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

from memo_tui import Library, stores
from memo_tui.agents import judge
from memo_tui.agents.tidy.run import Tidier
from memo_tui.config import load_environment
from memo_tui.files.disk import Disk
from memo_tui.files.draft import Draft
from memo_tui.files.encoding import split_lines
from memo_tui.model import PERSON, Batch, Decision, Judge, Refusal
from memo_tui.stores.protocols import Budgeted, Guarded, Writable
from memo_tui.text import filters as filtering
from memo_tui.tui import rebinding
from tests.fuzz.text_targets import PARTS, text_of
from tests.support import workspace_of, write

NEW_TEXT = "Tag releases on Tuesdays"


def sample(pattern):
    return next(Path.home().glob(pattern), Path.home() / pattern)


@contextmanager
def holding(path, data):
    before = path.read_bytes() if path.exists() else None
    write(path, data)
    try:
        yield
    finally:
        path.unlink() if before is None else path.write_bytes(before)


def reader(name, pattern):
    """A check of one source, with the bytes as one of its files."""

    def check(data):
        data, _, text = data.partition(PARTS)
        with holding(path := sample(pattern), data):
            environment = load_environment()
            for store in stores._package(name).discover(environment):
                if str(path).startswith((store.root, os.path.dirname(store.root))) and store.exists:
                    _check_store(stores.open_source(store, environment), str(path), text_of(text), len(data))

    return check


def _check_store(source, path, text, choice):
    files = source.store.files
    for file in [file for file in files if path in (file.path, *file.depends)] or files[:1]:
        with suppress(Refusal):
            if isinstance(source, Budgeted):
                source.budget(file, Disk())
            entries = source.read(file, Disk()).entries
            lines = len(split_lines(Disk().text(path)))
            for entry in entries:
                assert entry.id and isinstance(entry.text, str)
                assert entry.line is None or 1 <= entry.line <= (entry.end_line or entry.line)
                assert entry.path != path or (entry.line or 1) <= lines + 1
            if entries:
                _check_changes(source, file, entries, entries[choice % len(entries)], text)
    with suppress(Refusal):
        source.check(Disk())
        if isinstance(source, Writable):
            source.targets(Disk())


def _check_changes(source, file, entries, entry, text):
    """No action on one entry costs another its text, and none makes two of one."""
    text = text.replace("\r", "\n").strip() or NEW_TEXT
    others = Counter(
        _ascii(other.text) for other in entries if other is not entry and other.kind == entry.kind
    )
    actions = {"forget": (), "edit": (text,), "decline": (None,), "done": ()}
    if file.path.endswith(".patch"):  # deciding one fact writes the patch anew for the others
        actions["accept"] = (Decision(),)
    for action, arguments in actions.items():
        if action not in entry.actions:
            continue
        draft = Draft()
        with suppress(Refusal):
            if isinstance(source, Guarded):
                source.ensure_writable(draft, action)
            draft.begin(source.store)
            getattr(source, action)(entry, *arguments, draft)
            after = source.read(file, draft).entries if draft.exists(file.path) else ()
            is_folder = os.path.isdir(file.path)
            if not is_folder and _has_mark(draft, file.path) > _has_mark(Disk(), file.path):
                continue  # a stray BOM has come to the top, so its line is rightly read in another way
            assert is_folder or not others - Counter(_ascii(other.text) for other in after), action
            assert len(after) <= len(entries) + source.append_only, action


def _has_mark(disk, path):
    return disk.decoded(path).encoding == "utf-8-sig"


def _ascii(text):
    """Bytes that are not UTF-8 are left out of the comparison."""
    return text.encode("ascii", "ignore").strip()


@cache
def _library(home):
    return Library.open(actor=PERSON)


def library():
    return _library(os.environ["HOME"])


def whole(patterns):
    """A check of the index, outside changes and health too. The first line picks the file."""

    def check(data):
        number, _, data = data.partition(b"\n")
        with holding(sample(patterns[sum(number) % len(patterns)]), data):
            assert library().get("m-004") and workspace_of(library()).history.overview().stored
            library().recall(text_of(data[:40]))
            workspace_of(library()).reports.sources()
            library().doctor()

    return check


def query(data):
    text = data.decode(errors="surrogateescape")[:1000]
    found = workspace_of(library()).catalog.search(text, limit=3).entries
    assert len(found) <= 3 and len({(entry.file, entry.id) for entry in found}) == len(found)


def filters(data):
    """A filter only narrows, and what it lets through holds it."""
    text = text_of(data)[:1000]
    parts = filtering.split(text)
    assert len(parts.words) <= len(text) and all(value for _, value in parts.pairs)
    with suppress(Refusal):
        for entry in workspace_of(library()).finder.find(text, limit=3, findings=list).entries:
            assert parts.admits(entry), entry


def keys(data):
    """Each line of `[keys]` is used or named, and what is used passes the check again."""
    with holding(Path(load_environment().config_path), data):
        wanted = dict(load_environment().config.keys)
    chosen, faults = rebinding.checked(wanted)
    assert len(chosen) + len(faults) == len(wanted) and all(len(f.splitlines()) == 1 for f in faults)
    assert rebinding.checked(chosen) == (chosen, [])


def _to_tidy():
    return tuple(library().entries(source="instructions")[:2])


def tidy_answers():
    answers = [{"id": e.id, "old": e.text[5:25], "new": "it", "reason": "Shorter"} for e in _to_tidy()]
    return [json.dumps(answers).encode(), json.dumps({"result": json.dumps(answers[:1])}).encode()]


def tidy_answer(data):
    """Whatever the agent answers, it only ever waits in Review, where it can be declined."""
    workspace, agent = workspace_of(library()), Judge("codex", "Codex", ("codex",))
    entries = _to_tidy()
    before = [Path(entry.path).read_bytes() for entry in entries]
    tidier = Tidier(workspace.catalog, workspace.tidy._runner, workspace.review, agent)
    with suppress(Refusal):
        tidier._queue(Batch((), entries), judge.objects_in(text_of(data), "old", agent))
    changes = [item for item in library().waiting(source="pending") if item.kind == "change"]
    assert {item.id for item in changes} == tidier._new
    for item in changes:
        assert item.text.encode() and library().decline(item).ok
    assert [Path(entry.path).read_bytes() for entry in entries] == before


def own_config(data):
    with holding(Path(load_environment().config_path), data):
        config = (environment := load_environment()).config
        assert all(
            isinstance(item, str) for item in (*config.folders, *config.disabled, *config.judge_command)
        )
        if not any(os.path.isdir(environment.expand(folder, environment.home)) for folder in config.folders):
            stores.discover(environment)


def journal(data):
    """A line gives at most one record or problem, and History shows what is left."""
    with holding(sample(".local/share/memo-tui/journal.jsonl"), data), Library.open(actor=PERSON) as fresh:
        lines = [line for line in data.split(b"\n") if line.strip()]  # the last may lack its end
        assert len(fresh.history()) + len(workspace_of(fresh).history.problems()) <= len(lines)
        workspace_of(fresh).history.overview()
        with suppress(Refusal):
            fresh.why("m-004")
