"""Read Amplifier's store and plan changes to it."""

import os
import shutil
from collections.abc import Callable, Mapping, Sequence
from datetime import datetime
from itertools import takewhile
from typing import ClassVar

from memo_tui import clock
from memo_tui.files.disk import Disk
from memo_tui.files.draft import Draft
from memo_tui.files.encoding import Decoded
from memo_tui.files.folders import files_in
from memo_tui.model import (
    ALWAYS,
    STORED,
    Budget,
    Code,
    Decision,
    Decline,
    Entry,
    Event,
    Lock,
    Note,
    Part,
    Problem,
    Rank,
    Reading,
    Receipt,
    Refusal,
    Splice,
    StoreFile,
    Takes,
    Target,
    Write,
)
from memo_tui.stores import amplifier
from memo_tui.stores.amplifier import (
    history,
    inbox,
    lines,
    memories,
    reader,
    review,
    rewrite,
    rules,
    undo,
    usage,
)
from memo_tui.stores.amplifier.settings import read_settings
from memo_tui.stores.amplifier.worktree import Worktree, name_of, path_of, session
from memo_tui.stores.contract import Source
from memo_tui.stores.protocols import (
    Budgeted,
    Citable,
    Erasable,
    Guarded,
    KeepsHistory,
    ListsDeclines,
    Reviewable,
    Writable,
)
from memo_tui.text.display import short_path


class AmplifierSource(
    Source, Writable, Reviewable, Citable, Guarded, Budgeted, KeepsHistory, ListsDeclines, Erasable
):
    role_loads: ClassVar = {"memory": ALWAYS}
    other_markdown = (amplifier.DECLINED,)

    @property
    def root(self) -> str:
        return self.store.root

    # Reading

    def read(self, file: StoreFile, disk: Disk) -> Reading:
        return reader.read(self.root, file, disk)

    def file_at(self, path: str) -> StoreFile:
        file = super().file_at(path)
        name = name_of(self.root, path)
        role = "topic" if name.startswith("topics/") else "memory" if name.lower() == "memory.md" else ""
        return file._replace(role=role, reviewed=True) if role and not file.role else file

    def history(self, entry_id: str) -> Sequence[Event]:
        return history.history(self.root, entry_id)

    def activity(self, since: datetime) -> Mapping[str, int] | None:
        return history.activity(self.root, since)

    def declines(self, disk: Disk) -> Sequence[Decline]:
        if not read_settings(self.root, disk).enabled:
            return ()
        text = disk.text(path_of(self.root, amplifier.DECLINED))
        return [inbox.read_decline(line.content) for line in lines.lines_of(text) if line.content]

    def budget(self, file: StoreFile, disk: Disk) -> Budget | None:
        if file.role == "inbox":
            return None
        used = len(disk.text(file.path).splitlines())
        return Budget(file.path, used, rules.line_limit(name_of(self.root, file.path)), "lines", "Amplifier")

    def check(self, disk: Disk) -> Sequence[Problem]:
        if not (fault := read_settings(self.root, disk).fault):
            return ()
        cause = f"{fault}, so Amplifier ignores the whole file and memory stays on"
        return [Problem(os.path.join(self.root, amplifier.CONFIG), None, cause)]

    def targets(self, disk: Disk) -> Sequence[Target]:
        if not self.store.exists:
            return ()  # only `amplifier-memory init` sets a store up
        paths = [path_of(self.root, amplifier.MEMORY), *files_in(os.path.join(self.root, amplifier.TOPICS))]
        return [self._target(path, disk) for path in paths]

    def _target(self, path: str, disk: Disk) -> Target:
        try:
            sections = lines.sections(disk.text(path))
        except Refusal:
            sections = ()
        label = f"Amplifier {name_of(self.root, path)}"
        is_main = os.path.dirname(path) == self.root
        return Target(
            self._target_name(path),
            label,
            amplifier.NAME,
            self.root,
            path,
            sections,
            amplifier.READERS,
            options=("topic",),
            one_line=True,
            has_sections=True,
            default_rank=Rank.IN_USE if is_main else None,
            takes=(Takes.TOPIC,) if is_main else (),
        )

    def _target_name(self, path: str) -> str:
        is_usual = self.root == (self.environment.only_folder or amplifier.usual_root(self.environment))
        return amplifier.NAME if is_usual and os.path.dirname(path) == self.root else path

    # Planning

    def locks(self) -> Sequence[Lock]:
        git = os.path.join(self.root, ".git")
        name = "amplifier-memory.lock"
        return [Lock(os.path.join(git, name) if os.path.isdir(git) else os.path.join(self.root, f".{name}"))]

    def ensure_writable(self, disk: Disk, action: str) -> None:
        if not read_settings(self.root, disk).enabled:
            config = short_path(os.path.join(self.root, amplifier.CONFIG))
            raise Refusal(
                f"Amplifier memory is disabled; set `enabled: true` in {config}", code=Code.DISABLED
            )
        memory = path_of(self.root, amplifier.MEMORY)
        if not disk.exists(memory):
            raise Refusal(f"{short_path(memory)} is missing; run `amplifier-memory init`")
        if action != "cite" and not shutil.which("git"):
            raise Refusal(
                "Amplifier commits every change, and git is not installed; install git", code=Code.NO_GIT
            )

    def _tree(self, draft: Draft) -> Worktree:
        """Return the worktree, or refuse a malformed one.

        `ensure_writable` allows it, so an editor can mend it.
        """
        tree = Worktree(self.root, draft)
        if fault := next(reader.faults(tree.memory, draft), None):
            raise Refusal(f"{short_path(tree.memory)}:{fault.line}: {fault.message}", code=Code.MALFORMED)
        return tree

    def add(self, note: Note, target: Target, draft: Draft) -> Receipt:
        tree, text = self._tree(draft), rules.checked_text(note.text)
        quote = (note.quote or "").strip() or text
        writer = "human" if quote == text else "assistant"
        if note.options.get("topic"):
            path = memories.open_topic(tree, note)
            memory_id = memories.save(tree, path, text, None, quote, writer)
            memories.point_to(tree, path, note.section, note.project)
        else:
            path = target.path
            memory_id = memories.save(tree, path, text, note.section, quote, writer, project=note.project)
        return self._stored("remember", f"Saved to {tree.name(path)} as {memory_id}", memory_id, path, draft)

    def edit(self, entry: Entry, text: str, draft: Draft) -> Receipt:
        memories.edit(self._tree(draft), entry, rules.checked_text(text))
        message = f"Edited {entry.id} in {name_of(self.root, entry.path)}"
        return self._stored("edit", message, entry.id, entry.path, draft)

    def forget(self, entry: Entry, draft: Draft) -> Receipt:
        memories.forget(self._tree(draft), entry)
        message = f"Forgot {entry.id} from {name_of(self.root, entry.path)}"
        return self._receipt("forget", message, entry, "forgotten")

    def move(self, entry: Entry, note: Note, target: Target, draft: Draft) -> Receipt | None:
        tree = self._tree(draft)
        if note.options.get("topic"):
            path = memories.open_topic(tree, note)
            memories.move(tree, entry, path, None, note.text)
            memories.point_to(tree, path, note.section or entry.section)
        else:
            path = target.path
            memories.move(tree, entry, path, note.section, note.text)
        moved = self._stored("move", f"Moved {entry.id} to {tree.name(path)}", entry.id, path, draft)
        return moved._replace(message=f"{moved.message}, under {moved.section}") if moved.section else moved

    def restore(self, file: StoreFile, earlier: Decoded | None, draft: Draft) -> None:
        tree, before = Worktree(self.root, draft), draft.text(file.path)
        super().restore(file, earlier, draft)
        rewrite.commit(tree, file.path, before, "restore", f"take back a change to {tree.name(file.path)}")

    def rewrite(self, file: StoreFile, text: str, draft: Draft) -> Receipt:
        tree = Worktree(self.root, draft) if file.role == "memory" else self._tree(draft)
        rewrite.rewrite(tree, file.path, text)
        return Receipt("edit", f"Saved {tree.name(file.path)}", status=STORED, path=file.path)

    def accept(self, entry: Entry, decision: Decision, draft: Draft) -> Receipt:
        tree = self._tree(draft)
        chosen = (target.path for target in self.targets(draft) if decision.to in (target.name, target.path))
        path = next(chosen, tree.memory)
        if decision.text is None or (decision.text.strip() == entry.text and entry.quote):
            memory_id = review.accept(tree, entry, path, decision)
        else:
            text = rules.checked_text(decision.text)
            memory_id = review.accept_corrected(tree, entry, text, path, decision)
        message = f"Accepted {entry.id} into {tree.name(path)} as {memory_id}"
        return self._stored("accept", message, memory_id, path, draft)

    def mark_moved(self, entry: Entry, saved: Receipt, draft: Draft) -> None:
        destination = os.path.basename(saved.path or "") or saved.target or "another store"
        review.close_as_accepted(self._tree(draft), entry, destination)

    def decline(self, entry: Entry, reason: str | None, draft: Draft) -> Receipt:
        review.decline(self._tree(draft), entry, reason)
        message = f"Declined {entry.id}; Amplifier will not suggest it again"
        return self._receipt("decline", message, entry, "declined")._replace(reason=reason, target=None)

    def record_files(self) -> Sequence[str]:
        return [path_of(self.root, amplifier.DECLINED), os.path.join(self.root, amplifier.USAGE)]

    def erase(self, wipe: Callable[[str], str], draft: Draft) -> None:
        declined, used = self.record_files()
        for line in reversed(list(lines.lines_of(draft.text(declined)))):
            old = inbox.read_decline(line.content)
            # The quote and the reason of a wiped text say the same in other words.
            gone = wipe(old.text) != old.text
            new = f"- {old.date or clock.today()} {wipe(old.text)}" if gone else wipe(line.content)
            if new != line.content:
                start = draft.text(declined).index(line.content, line.start)
                draft.splice(declined, Splice(start, start + len(line.content), new))
        if draft.exists(used):
            draft.write(used, wipe(draft.text(used)))
        steps = takewhile(lambda step: isinstance(step, Write), reversed(draft.change().steps))
        uncommitted = {step.path for step in steps if isinstance(step, Write)}
        if wiped := uncommitted & {declined, path_of(self.root, amplifier.INBOX)}:
            self._tree(draft).commit("purge: wipe a text from the records", {}, *sorted(wiped))

    def cite(self, entry: Entry, draft: Draft) -> Receipt:
        path = os.path.join(self.root, amplifier.USAGE)
        text = draft.text(path)
        draft.splice(path, lines.insertion(text, len(text), usage.citation_line(entry.id, session())))
        draft.leave_for_undo({"untracked": True})
        return self._receipt("cite", f"Marked {entry.id} as useful", entry, STORED)

    def undo(self, part: Part, draft: Draft) -> None:
        if part.undo.get("untracked"):
            super().undo(part, draft)
            draft.leave_for_undo(part.undo)
        else:
            tree = Worktree(self.root, draft)
            is_exact = undo.is_as_left(part, tree.memory, tree.text(tree.memory))
            undo.undo(tree if is_exact else self._tree(draft), part)

    def _receipt(self, action: str, message: str, entry: Entry, status: str) -> Receipt:
        target = self._target_name(entry.path)
        return Receipt(action, message, entry.id, status, target, entry.text, path=entry.path)

    def _stored(self, action: str, message: str, memory_id: str, path: str, draft: Draft) -> Receipt:
        text = draft.text(path)
        memory = next(memory for memory in lines.memories(text) if memory.id == memory_id)
        name = name_of(self.root, path)
        used, limit = len(text.splitlines()), rules.line_limit(name)
        return Receipt(
            action,
            message,
            memory_id,
            STORED,
            self._target_name(path),
            memory.text,
            path=path,
            section=memory.section,
            readers=amplifier.READERS,
            warnings=(f"{name} is nearly full: {used} of {limit} lines",) if used >= limit * 0.95 else (),
        )


SOURCE = AmplifierSource
