"""This module fills the inbox from transcripts. A bookmark moves only past turns whose proposals are made."""

import os
import time
from threading import Event
from typing import NamedTuple

from memo_tui.agents.bookmarks import Bookmarks, head_digest
from memo_tui.agents.judge import REQUEST_MARK, TIDY_MARK, ask_judge
from memo_tui.agents.transcripts import Transcript, Turn, find_transcripts, is_unreadable, read_turns
from memo_tui.analysis.classify.preferences import (
    MAX_TURN_CHARACTERS,
    Preference,
    find_preferences,
    for_project,
)
from memo_tui.analysis.secrets.scan import find_secrets, mask
from memo_tui.core.catalog import Catalog, Progress
from memo_tui.git import find_repository
from memo_tui.memories import Memories
from memo_tui.model import WAITING, Code, Entry, Note, Refusal, Takes, agent
from memo_tui.text.display import one_line, short_path

MAX_PROPOSALS = 200  # in one run
# What one call of the judge is given.
_BATCH_CHARACTERS = 40_000
_SAVE_EVERY_SECONDS = 2


class Suggestions(NamedTuple):
    entries: list[Entry]
    transcripts: int
    warnings: list[str]
    refusal: Refusal | None = None  # what ended the run early; the next one goes on from there


class Suggester:
    def __init__(
        self, catalog: Catalog, memories: Memories, progress: Progress | None, stop: Event | None
    ) -> None:
        self._catalog = catalog
        self._memories = memories
        self._judge = catalog.environment.config.judge_command
        self._progress = progress or (lambda done, total: None)
        self._stop = stop or Event()
        self._bookmarks = Bookmarks(catalog.environment.data_dir)
        self._saved_at = time.monotonic()
        self._batch: list[Turn] = []
        self._batch_characters = 0
        self._reached: dict[str, tuple[int, str]] = {}
        self._held: set[str] = set()  # transcripts whose bookmarks stay before a refused proposal
        self._ids: set[str | None] = set()
        self._warnings: list[str] = []

    def run(self, *, again: bool) -> Suggestions:
        transcripts = list(find_transcripts(self._catalog.environment))
        unread = self._unread(transcripts, again)
        if not unread:
            return Suggestions([], len(transcripts), self._warnings)
        refusal = None
        try:
            self._read_all(unread)
        except Refusal as error:
            refusal = None if error.code == Code.STOPPED else error
        finally:
            self._bookmarks.save()
        self._catalog.refresh()
        entries = [entry for entry in self._catalog.entries(status=WAITING) if entry.id in self._ids]
        return Suggestions(entries, len(transcripts), self._warnings, refusal)

    def _unread(self, transcripts: list[Transcript], again: bool) -> list[tuple[Transcript, int, int]]:
        """List each transcript with something new, with its offset and its size. The newest come first."""
        found = []
        for transcript in transcripts:
            try:
                with open(transcript.path, "rb") as file:
                    status = os.fstat(file.fileno())
                    offset = 0 if again else self._bookmarks.offset(transcript.path, file)
                    if not offset and is_unreadable(file):
                        name = short_path(transcript.path)
                        self._warnings.append(f"{name} was skipped: it is not one JSON record on each line")
                        continue
            except OSError as error:
                self._unreadable(transcript, error)
                continue
            if offset < status.st_size:
                found.append((-status.st_mtime, (transcript, offset, status.st_size)))
        return [item for _, item in sorted(found)]

    def _read_all(self, unread: list[tuple[Transcript, int, int]]) -> None:
        total, done = sum(size - start for _, start, size in unread), 0
        for transcript, start, size in unread:
            try:
                with open(transcript.path, "rb") as file:
                    for turn, offset in read_turns(file, transcript.agent, start):
                        if self._stop.is_set():
                            return
                        self._reached[transcript.path] = offset, head_digest(file, offset)
                        self._take(turn)
                        self._progress(done + min(offset, size) - start, total)
            except OSError as error:
                self._unreadable(transcript, error)
            done += size - start
        self._settle()
        self._progress(total, total)

    def _take(self, turn: Turn | None) -> None:
        if turn and REQUEST_MARK not in turn.text and TIDY_MARK not in turn.text:
            if self._judge:
                turn = turn._replace(text=_for_judge(turn.text))
            self._batch.append(turn)
            self._batch_characters += len(turn.text)
        if not self._judge or self._batch_characters > _BATCH_CHARACTERS:
            self._settle()

    def _settle(self) -> None:
        for turn, preference in self._preferences():
            self._propose(turn, preference)
        for path, (offset, head) in self._reached.items():
            if path not in self._held:
                self._bookmarks.move(path, offset, head)
        self._batch, self._batch_characters, self._reached = [], 0, {}
        if time.monotonic() - self._saved_at > _SAVE_EVERY_SECONDS:
            self._bookmarks.save()
            self._saved_at = time.monotonic()

    def _preferences(self) -> list[tuple[Turn, Preference]]:
        if not (self._judge and self._batch):
            return [(turn, found) for turn in self._batch for found in find_preferences(turn.text)]
        texts = [turn.text for turn in self._batch]
        judged = ask_judge(self._judge, texts, self._catalog.environment.home, self._stop.is_set)
        return [(self._batch[position], found) for position, found in judged]

    def _propose(self, turn: Turn, preference: Preference) -> None:
        project = self._project_of(turn)
        text = for_project(preference, project) if project else preference.text
        # The same words in another project are another rule.
        known_by = preference if text == preference.text else (text, f"{project} {preference.quote}")
        if any(self._bookmarks.was_proposed(words) or find_secrets(words) for words in known_by):
            return
        if len(self._ids) >= MAX_PROPOSALS:
            raise Refusal(f"Stopped at {MAX_PROPOSALS} suggestions; review them, then ask for more")
        note = self._routed(turn, preference._replace(text=text))
        try:
            receipt = self._memories.propose(note)
        except Refusal as refusal:
            if refusal.code != Code.REFUSED or isinstance(refusal.__cause__, OSError):
                raise
            # The store will not take this text now, which must not hold up all that follow it.
            self._warnings.append(f"“{one_line(note.text, 60)}” is left for a later run: {refusal.message}")
            self._held.update(self._reached)
            return
        if receipt.event:
            self._ids.add(receipt.id)
        if receipt.ok:  # a decline keeps it out by itself, and may be taken back
            self._bookmarks.add_proposed(*known_by)

    def _project_of(self, turn: Turn) -> str | None:
        if not (turn.folder and os.path.isabs(turn.folder)):
            return None
        repository = find_repository(turn.folder)
        root = os.path.normpath(repository.main if repository else turn.folder)
        return None if root == self._catalog.environment.home else one_line(os.path.basename(root), 60)

    def _routed(self, turn: Turn, preference: Preference) -> Note:
        in_project = turn.folder and os.path.isabs(turn.folder) and find_repository(turn.folder)
        folder = turn.folder if in_project and not self._catalog.environment.only_folder else None
        note = Note(
            preference.text, date=turn.day, quote=preference.quote, folder=folder, author=agent(turn.agent)
        )
        return self._memories.plan_save(note._replace(purpose=Takes.PREFERENCE)).notes[0]

    def _unreadable(self, transcript: Transcript, error: OSError) -> None:
        if not isinstance(error, FileNotFoundError):
            self._warnings.append(f"{short_path(transcript.path)} cannot be read: {error.strerror}")


def _for_judge(text: str) -> str:
    """Mask a text and then shorten it, since half a secret would not be recognised."""
    text, half = mask(text), MAX_TURN_CHARACTERS // 2
    return text if len(text) <= 2 * half else f"{text[:half]}\n…\n{text[-half:]}"
