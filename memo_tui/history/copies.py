"""A purged memory's other copies: wiping those that are mere records, and naming the rest."""

import glob
import json
import os
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import takewhile

from memo_tui import stores
from memo_tui.core.catalog import Catalog
from memo_tui.core.reader import read_file
from memo_tui.core.transaction import Transaction
from memo_tui.files.disk import Disk
from memo_tui.files.encoding import split_lines
from memo_tui.git import run_git
from memo_tui.history.git_traces import git_history_note
from memo_tui.history.scrub import WIPED, Wording
from memo_tui.model import UPCOMING, Entry, Hint, Hinted, Refusal, Store, StoreFile, Write
from memo_tui.stores.contract import Source
from memo_tui.stores.protocols import Erasable
from memo_tui.text.display import short_path

_TRANSCRIPT_SECONDS = 3
# The variable that moves an agent's folder, the usual folder, and where it keeps what was said.
# Codex rebuilds its memories from its databases.
_TRANSCRIPTS = (
    ("CLAUDE_CONFIG_DIR", "~/.claude", ("projects/**/*.jsonl", "history.jsonl")),
    ("CODEX_HOME", "~/.codex", ("*.sqlite*", "*sessions/**/*.jsonl", "history.jsonl")),
    ("COPILOT_HOME", "~/.copilot", ("session-state/**/*.jsonl",)),
    ("", "~/.gemini", ("tmp/*/chats/*.json*",)),
    ("HERMES_HOME", "~/.hermes", ("state.db*", "sessions/*.json*")),
    ("OPENCLAW_STATE_DIR", "~/.openclaw", ("agents/*/sessions/*.jsonl",)),
)


def wipe_records(transaction: Transaction, wording: Wording) -> None:
    """Wipe the text from logs and from what waits, is decided or has ended. Other memories stay."""
    catalog, draft = transaction.catalog, transaction.draft
    for store in _every_store(catalog):
        with suppress(Refusal):  # `named_copies` then names what is left
            paths = _paths_of(catalog, store)
            if store.exists and any(wording.may_be_in(_content(draft, path)) for path in paths):
                _wipe_store(transaction, store, wording)


def _wipe_store(transaction: Transaction, store: Store, wording: Wording) -> None:
    draft, source = transaction.draft, transaction.catalog.source(store)
    wiped = {}
    for file in () if source.append_only else store.files:
        if wording.may_be_in(_content(draft, file.path)) and draft.exists(file.path):
            text = _without(wording, read_file(source, file, draft).entries, file, draft.text(file.path))
            if text != draft.text(file.path):
                wiped[file.path] = text
    contents = [_content(draft, path) for path in _records_of(source)]
    quoted = [
        json.dumps(text, ensure_ascii=False).encode(errors="surrogateescape") for text in wording.texts
    ]  # short ones too
    if wiped or any(wording.is_in(data) or any(text in data for text in quoted) for data in contents):
        source = transaction.enter(store)
        for path, text in wiped.items():
            draft.write(path, text)
        if isinstance(source, Erasable):
            source.erase(wording.wipe, draft)


def _without(wording: Wording, entries: Iterable[Entry], file: StoreFile, text: str) -> str:
    lines = split_lines(text)
    for entry in sorted(entries, key=lambda entry: -(entry.line or 0)):
        is_live = entry.is_stored or entry.status == UPCOMING
        if file.reviewed or (is_live and not entry.date):  # a dated entry of an unreviewed file is a log's
            continue
        place = slice((entry.line or 1) - 1, entry.end_line)
        own = (wording.wipe_statements if is_live else wording.wipe)("".join(lines[place]))
        if (
            not is_live and entry.text in wording.texts and WIPED not in own
        ):  # too short to be told by its words
            own = WIPED.join(own.rsplit(entry.text, 1))
        lines[place] = split_lines(own)
    return "".join(lines)


def named_copies(transaction: Transaction, wording: Wording, homes: Iterable[str]) -> list[str]:
    """A sentence for each place that will still hold the text. `homes` are files that once held it."""
    catalog, draft = transaction.catalog, transaction.draft
    paths = dict.fromkeys(path for store in _every_store(catalog) for path in _paths_of(catalog, store))
    holding = [path for path in paths if wording.is_in(_content(draft, path))]
    for text in wording.texts - wording.telling:
        holding += (
            entry.path
            for entry in catalog.index.search(text, words_only=True).entries
            if entry.text == text and entry.id not in transaction.ids
        )
    notes = [f"{short_path(path)} still holds the text" for path in holding]
    writes = [step for step in draft.change().steps if isinstance(step, Write)]
    for write in writes:
        if write.link:
            target = short_path(os.path.realpath(write.path))
            notes.append(f"Only the link was removed; {target} still holds the text")
        elif write.after is None and os.path.exists(write.path) and os.stat(write.path).st_nlink > 1:
            notes.append(f"Another hard link to the file in {_folder(write.path)} still holds the text")
    needles = [*wording.secrets, *wording.texts]
    for path in dict.fromkeys((*homes, *(write.path for write in writes))):
        if not path.startswith(catalog.environment.data_dir + os.sep):
            notes += filter(None, (git_history_note(path, needles), _remote_note(catalog, path)))
    return list(dict.fromkeys([*notes, *_transcript_notes(catalog, wording)]))


def _remote_note(catalog: Catalog, path: str) -> str | None:
    repository = catalog.environment.repository
    if not (repository and path.startswith(os.path.join(repository.top, ".memories", ""))):
        return None
    patterns = ("refs/memo-tui", "refs/heads/memories", "refs/remotes/*/memories/*")
    with suppress(Refusal):
        if not run_git(repository.top, "for-each-ref", "--count=1", *patterns):
            return None
    return Hinted("The sync remote and your other devices hold it if it was pushed", Hint.COMPACT)


def _transcript_notes(catalog: Catalog, wording: Wording) -> Iterator[str]:
    deadline = time.monotonic() + _TRANSCRIPT_SECONDS
    for variable, usual, patterns in _TRANSCRIPTS:
        top = catalog.environment.variables.get(variable) or os.path.expanduser(usual)
        for name in (n for pattern in patterns for n in glob.iglob(pattern, root_dir=top, recursive=True)):
            path = os.path.join(top, name)
            with suppress(OSError), open(path, "rb") as file:
                if any(map(wording.is_in, takewhile(lambda _: time.monotonic() < deadline, file))):
                    yield f"The agent's own record {short_path(path)} still holds the text"
            if time.monotonic() >= deadline:
                yield f"Not all transcripts in {short_path(top)} were searched, and they may hold the text"
                break


def _every_store(catalog: Catalog) -> list[Store]:
    """Return other projects' stores too, since a copy is one wherever the person happens to stand."""
    found = (*catalog.stores, *stores.discover(catalog.environment._replace(all_projects=True)))
    return list({(store.source, store.root): store for store in found}.values())


def _paths_of(catalog: Catalog, store: Store) -> list[str]:
    return [*(file.path for file in store.files), *_records_of(catalog.source(store))]


def _records_of(source: Source) -> Sequence[str]:
    return source.record_files() if isinstance(source, Erasable) else ()


def _content(disk: Disk, path: str) -> bytes:
    with suppress(Refusal):
        return disk.bytes(path) or b""
    return b""


def _folder(path: str) -> str:
    return short_path(os.path.dirname(path))
