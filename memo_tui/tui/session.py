"""What the tabs share: the library, its latest snapshot, the queue of writes and what was refused."""

import asyncio
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import NamedTuple, TypeVar

from textual.app import App

from memo_tui.library import Library
from memo_tui.model import Entry, Finding, Flag, Problem, Receipt, Refusal, Shelf, Store
from memo_tui.text.display import one_line, short_path, visible
from memo_tui.tui import outcomes
from memo_tui.tui.drafts import NEW_MEMORY, Draft, Drafts, EntryKey
from memo_tui.tui.jobs import Jobs, throttled
from memo_tui.tui.outcomes import Outcome, Said, Tone
from memo_tui.tui.type_ahead import TypeAhead

T = TypeVar("T")
WRITES = "writes"
PAINTING_TIME = 0.025
FIRST_LOOK_SECONDS = 0.15  # the first frame waits this long for its content, rather than be drawn twice
SLOW_WRITE_SECONDS = 0.5
TOAST_SECONDS = 4
TABS_WIDTH = 60  # the toast shares their line


def key_of(entry: Entry) -> EntryKey:
    return entry.file, entry.id


def attempt(work: Callable[[], T]) -> T | Refusal:
    try:
        return work()
    except Refusal as refusal:
        return outcomes.without_options(refusal)


class Snapshot(NamedTuple):
    waiting: Sequence[Entry] = ()
    shelves: Sequence[Shelf] = ()
    stores: Sequence[Store] = ()
    problems: Sequence[Problem] = ()
    unseen: int = 0
    writes: int = 0  # how many of our writes had finished when it was read
    gone: Sequence[EntryKey] = ()  # refused entries that no store holds any more

    @property
    def stored(self) -> int:
        return sum(shelf.count for shelf in self.shelves)


class Session:
    def __init__(self, app: App[None], library: Library) -> None:
        self.app = app
        self.library = library
        self.jobs = Jobs(self.post, self.fail)
        self.snapshot = Snapshot()
        self.findings: Sequence[Finding] | None = None
        self.findings_writes = 0  # `writes_done` when they were looked for
        self.loaded = False
        self.live = False
        self.keys_pressed = 0
        self.type_ahead = TypeAhead()
        self.said = Said()
        self.drafts = Drafts()
        self.file_drafts: dict[str, tuple[str, str]] = {}  # by path: the text before and after the editor
        self.answers: dict[EntryKey, str] = {}  # the last reason or evidence typed for an entry
        self.refusals: dict[EntryKey, Refusal] = {}
        self.refused_fixes: dict[str, Refusal] = {}  # by the finding's id
        self.arrived: set[EntryKey] = set()  # waiting items that the cursor has not been on yet
        self.override: Callable[[], None] | None = None  # repeats the last write, allowing a secret
        self.undone_at: int | None = None  # `keys_pressed` when undo or redo was last asked for
        self.failures: list[Exception] = []
        self.stop = threading.Event()
        self.on_reload: Callable[[], None] = lambda: None
        self.on_say: Callable[[str, Tone, str], None] = lambda *_: None
        self._writes_asked = 0
        self.writes_done = 0
        self._leaving: dict[EntryKey, int] = {}
        self._after_painting: dict[Callable[[], None], None] = {}
        self._known: set[EntryKey] = set()
        self._announced = (0, 0.0)  # the count on the toast, and when that goes
        self._unreported: list[Refusal] = []
        self._watcher: threading.Thread | None = None

    # Talking to the person

    def say(self, text: str, tone: Tone = "info", hint: str = "") -> None:
        self.said = Said(text, tone)
        self.on_say(text, tone, hint)

    @property
    def refused(self) -> int:
        fixes = self.refused_fixes and [one for one in self.findings or () if one.id in self.refused_fixes]
        return len(self.refusals) + len(fixes)

    def fail(self, error: Exception) -> None:
        if isinstance(error, Refusal):
            self.say(outcomes.in_app_words(error.message), "refused")
        else:
            self.failures.append(error)
            self.say(outcomes.unexpected(error).message, "refused")

    def post(self, callback: Callable[[], object]) -> None:
        """Run a callback on the UI thread. Any thread may call this."""

        def guarded() -> None:
            try:
                if self.app.is_running:
                    callback()
            except Exception as error:
                self.fail(error)

        with suppress(RuntimeError):  # the event loop has closed
            self.app.call_later(guarded)

    def after_painting(self, callback: Callable[[], None]) -> None:
        """Background work starts once the screen is drawn, so that it does not compete with that."""
        if not self._after_painting:
            self.app.set_timer(PAINTING_TIME, self._painted)
        self._after_painting[callback] = None

    def _painted(self) -> None:
        callbacks, self._after_painting = self._after_painting, {}
        for callback in callbacks:
            try:
                callback()
            except Exception as error:  # in a timer it would end the app
                self.fail(error)

    @property
    def idle(self) -> bool:
        return self.loaded and self.jobs.idle and not self._after_painting

    def progress(self, doing: str) -> Callable[[int, int], None]:
        def report(done: int, total: int) -> None:
            self.post(partial(self.say, f"{doing}… {100 * done // max(total, 1)}%", "working"))

        return throttled(report)

    def last_words(self) -> list[str]:
        """For the terminal after quitting: what was refused too late to show, and what was typed for it."""
        lines = [f"memo: {one_line(refusal.message)}" for refusal in self._unreported]
        return lines + [f"memo: {self._put_away(draft)}" for draft in self.drafts if draft.text.strip()]

    def _put_away(self, draft: Draft) -> str:
        if draft.private:
            return "an unsaved text was dropped, since it may hold a secret"
        try:
            path = self.library.keep_unsaved(draft.text + "\n")
        except (OSError, Refusal):
            return f"this text was not saved:\n{visible(draft.text)}"
        return f"your unsaved text is in {visible(short_path(path))}"

    # Reading

    def start(self) -> None:
        ready: list[Snapshot] = []

        def first_look() -> None:
            self.library.refresh(progress=self.progress("Indexing"))
            ready.append(self._read(first=True))

        def show(_: object = None) -> None:
            if ready:
                self._show(ready.pop())

        self.jobs.in_order("snapshot", first_look, show)
        self.jobs.wait("snapshot", FIRST_LOOK_SECONDS)
        show()

    def go_live(self) -> None:
        """What can wait for the first frame."""
        self.jobs.in_order(WRITES, self.library.recover, self._recovered)
        self.reload()
        self.watch()

    def watch(self) -> None:
        def run() -> None:
            try:
                self.library.watch(lambda: self.post(self.reload), self.stop)
            except Exception as error:
                self.live = False
                self.post(partial(self.fail, error))
                self.post(self.reload)

        if not (self._watcher and self._watcher.is_alive()):
            self.live = True
            self._watcher = threading.Thread(target=run, name="watcher", daemon=True)
            self._watcher.start()

    def reload(self) -> None:
        self.jobs.latest("snapshot", self._read, self._show)

    def look_again(self, work: Callable[[], str]) -> None:
        """Change what is in view, after the writes that are queued. What comes into view is no arrival."""

        def run() -> tuple[str, Sequence[Entry]]:
            return work(), self.library.waiting()

        def report(outcome: tuple[str, Sequence[Entry]]) -> None:
            self._known.update(map(key_of, outcome[1]))
            self.say(outcome[0])
            self.reload()

        self.jobs.in_order(WRITES, run, report)

    async def ask(self, work: Callable[[], T]) -> T:
        """A quick read that a key needs before it can go on. Later keys keep their turn meanwhile."""
        return await asyncio.to_thread(work)

    def _read(self, *, first: bool = False) -> Snapshot:
        library, writes = self.library, self.writes_done
        return Snapshot(
            library.waiting(),
            library.shelves(),
            library.stores(),
            library.problems(),
            0 if first else library.unseen(),  # the journal can wait for the first frame
            writes,
            [key for key in list(self.refusals) if self._is_gone(key)],
        )

    def _is_gone(self, key: EntryKey) -> bool:
        found = attempt(partial(self.library.get, key[1]))
        if isinstance(found, Refusal):
            return found.code == "unknown-id"
        return not (found.is_stored or found.actions)

    def waiting(self) -> list[Entry]:
        """What waits, without what a key has already decided."""
        return [entry for entry in self.snapshot.waiting if not self.is_leaving(entry, self.snapshot.writes)]

    def _show(self, snapshot: Snapshot) -> None:
        self._announce(snapshot)
        for key in snapshot.gone:
            self.refusals.pop(key, None)
        self.snapshot, self.loaded = snapshot, True
        self.on_reload()

    def _announce(self, snapshot: Snapshot) -> None:
        fresh = [entry for entry in snapshot.waiting if key_of(entry) not in self._known]
        self._known.update(map(key_of, fresh))
        undoing = self.undone_at == self.keys_pressed and self.snapshot.writes < self._writes_asked
        if fresh and self.loaded and not undoing:
            self.arrived.update(map(key_of, fresh))
            self._toast(fresh)

    def _toast(self, fresh: Sequence[Entry]) -> None:
        earlier, until = self._announced
        count = len(fresh) + (earlier if time.monotonic() < until else 0)
        self._announced = count, time.monotonic() + TOAST_SECONDS
        text, room = f"{count:,} new in Review", self.app.size.width - TABS_WIDTH - 20
        if room >= 16:
            text += f": {one_line(fresh[0].text or fresh[0].before or fresh[0].kind, min(room, 60))}"
        self.app.clear_notifications()
        self.app.notify(text, markup=False, timeout=TOAST_SECONDS)

    def _recovered(self, message: str | None) -> None:
        if message:
            self.say(message, "warning")
            self.reload()

    # Writing

    def is_leaving(self, entry: Entry, writes_seen: int) -> bool:
        """Whether a write that takes this entry away is newer than what a list has read."""
        return self._leaving.get(key_of(entry), 0) > writes_seen

    def write(
        self,
        work: Callable[[], Outcome],
        *,
        on: Sequence[Entry] = (),
        leaving: bool = False,
        undoable: bool = True,
        refused: Callable[[Refusal], str | None] | None = None,
    ) -> None:
        """Queue a write on those entries. `refused` may return a hint that names the way out."""
        self._writes_asked += 1
        self.override = None
        for entry in on:
            self.refusals.pop(key_of(entry), None)
            if leaving:
                self._leaving[key_of(entry)] = self._writes_asked

        def run() -> tuple[list[Receipt], Refusal | None]:
            receipts, refusal = outcomes.of(work, self.failures.append)
            if refusal:
                self._unreported.append(refusal)
                with suppress(Refusal):
                    self.library.refresh()  # so that the list shows what the refusal speaks of
            self.writes_done += 1
            return receipts, refusal

        def finish(outcome: tuple[list[Receipt], Refusal | None]) -> None:
            receipts, refusal = outcome
            self._mind_the_wait()
            if refusal is None:
                self.reload()
                self.say(*outcomes.summary(receipts, undoable))
                return
            if not self.stop.is_set():  # else it would be on screen for only a moment
                self._unreported.remove(refusal)
            for entry in [refusal.entry] if refusal.entry else on[len(receipts) :][:1]:
                self.refusals[key_of(entry)] = refusal
            self.reload()
            earlier = f"{len(receipts)} done, then stopped: " if receipts else ""
            self.say(earlier + refusal.message, "refused", (refused and refused(refusal)) or "")

        self.jobs.in_order(WRITES, run, finish)
        self._mind_the_wait()

    def _mind_the_wait(self) -> None:
        done = self.writes_done

        def check() -> None:
            if self.writes_done == done and self.said.tone != "working":
                queued = self._writes_asked - done
                what = "write" if queued == 1 else f"make {queued:,} changes"
                self.say(f"Waiting to {what}… another program may hold the store's lock", "working")

        if done < self._writes_asked:
            self.app.set_timer(SLOW_WRITE_SECONDS, check)

    @property
    def last_write(self) -> int:
        """The number of the newest queued write; it is finished once `writes_done` reaches that."""
        return self._writes_asked

    def keep_draft(self, entry: Entry | None, text: str, refusal: Refusal | None = None) -> None:
        private = bool(entry and Flag.SECRET in entry.flags) or bool(refusal and refusal.code == "secret")
        self.drafts.keep(key_of(entry) if entry else NEW_MEMORY, Draft(text, refusal, private))

    def close(self) -> None:
        """Every write finishes; reads get a moment, since the library closes next."""
        self.stop.set()
        self.jobs.wait(WRITES)
        self.jobs.wait(timeout=2)
        if self._watcher:
            self._watcher.join(2)
