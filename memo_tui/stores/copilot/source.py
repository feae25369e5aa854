"""Read Copilot's memos and plan changes to them."""

import os
from collections.abc import Sequence
from itertools import count

from memo_tui import clock
from memo_tui.files.disk import Disk
from memo_tui.files.draft import Draft
from memo_tui.files.encoding import line_ending, with_line_ending
from memo_tui.markdown import frontmatter
from memo_tui.markdown.dates import leading_date
from memo_tui.markdown.document import Fault
from memo_tui.model import (
    Entry,
    EntryAction,
    Note,
    Part,
    Problem,
    Reading,
    Receipt,
    Refusal,
    StoreFile,
    Target,
)
from memo_tui.stores.contract import Source
from memo_tui.stores.copilot import NAME, READERS, ROLE, View, memo_names, view_of, wording
from memo_tui.stores.copilot.memo import GIVEN_NAME, Memo, read_memo
from memo_tui.stores.copilot.names import prefix_of, split_name
from memo_tui.stores.copilot.origin import current_repository
from memo_tui.stores.ids import derive_ids
from memo_tui.stores.protocols import Closable, Reopenable, Writable
from memo_tui.text.display import one_line, short_path

WIP, DONE = "wip", "done"
_UPDATED = "updated_at"


class CopilotSource(Source, Writable, Closable, Reopenable):
    # Reading

    def read(self, file: StoreFile, disk: Disk) -> Reading:
        view = View.of(file.variant) if file.variant else view_of(self.environment)
        memo = read_memo(file.path, disk, view)
        if not (view.everything or memo.repository in ("", view.repository)) or not memo.text.strip():
            return Reading()
        faults = [*_conflicts(memo.text), *filter(None, [_fault(memo)])]
        entry = _entry(memo)._replace(warning=faults[0].message if faults else None)
        return Reading((entry,), tuple(Problem(file.path, fault.line, fault.message) for fault in faults))

    def file_at(self, path: str) -> StoreFile:
        return super().file_at(path)._replace(role=ROLE, reviewed=True)

    def check(self, disk: Disk) -> Sequence[Problem]:
        first: dict[str, str] = {}
        return [
            Problem(file.path, None, f"it has the same id as {first[id]}; keep one of the two")
            for file in self.store.files
            if (id := split_name(name := os.path.basename(file.path)).id)
            and first.setdefault(id, name) != name
        ]

    def targets(self, disk: Disk) -> Sequence[Target]:
        root = self.store.root
        return [Target(NAME, "Copilot memo", NAME, root, root, readers=READERS, options=("name", "summary"))]

    def as_note(self, entry: Entry, disk: Disk) -> Note:
        """Put a summary that says more than the body on top of it, since other stores have no place for
        one.
        """
        own = entry.summary not in (None, entry.text, wording.summary_from(entry.text))
        return (
            super()
            .as_note(entry, disk)
            ._replace(text=f"{entry.summary}\n\n{entry.text}" if own else entry.text)
        )

    # Planning

    def add(self, note: Note, target: Target, draft: Draft) -> Receipt:
        repository = self._repository()
        _refuse_conflicts(note.text, "The text")
        summary = note.options.get("summary")
        if summary is not None and not (summary := " ".join(summary.split())):
            raise Refusal("A memo's summary cannot be empty; write one, or leave it out")
        given = " ".join(note.options.get("name", "").split())
        base = wording.kebab(given) or wording.name_from(summary or note.text)
        memos = self._starting(repository, base if wording.kebab(given) or not given else "", draft)
        if given and (existing := next((memo for memo in memos if _is_named(memo, given)), None)):
            updated = self._update(existing, note.text, summary, draft)
            lost = f"This replaces the text of the memo {given}: “{one_line(existing.body, 80)}”"
            return updated._replace(action="remember", warnings=() if existing.body in note.text else (lost,))
        taken = {memo.name.lower() for memo in memos}
        names = (base if number == 1 else f"{base}-{number}" for number in count(1))
        name = next(name for name in names if name not in taken)
        summary = summary or wording.summary_from(note.text) or name
        return self._create(repository, name, given or name, summary, note.text, draft)

    def _create(
        self, repository: str, name: str, given: str, summary: str, body: str, draft: Draft
    ) -> Receipt:
        root = self.store.root
        taken = {split_name(other).id for other in memo_names(root) or ()}
        while (id := wording.new_id()) in taken:
            pass
        now = wording.timestamp("Z" if os.path.exists(os.path.join(root, "memo.db")) else "")
        keys = {"memo_id": id, "repository": repository, "name": name, "summary": summary, "status": WIP}
        keys |= {"created_at": now, _UPDATED: now} | ({GIVEN_NAME: given} if given != name else {})
        lines = "".join(f"{key}: {frontmatter.quoted(value)}\n" for key, value in keys.items())
        path = os.path.join(root, f"{clock.today()}-{id}-{prefix_of(repository)}{name}.md")
        draft.append(path, f"---\n{lines}---\n\n{body.strip()}\n")
        return self._receipt("remember", "Saved", path, draft)

    def edit(self, entry: Entry, text: str, draft: Draft) -> Receipt:
        memo = self._writable(entry.path, draft)
        if text == entry.text:
            return self._receipt("edit", "Left unchanged", entry.path, draft)
        if not memo.body and memo.summary and "\n" not in text:  # what was shown is the summary
            self._set(entry.path, draft, summary=text)
            return self._receipt("edit", "Updated", entry.path, draft)
        return self._update(memo, text, None, draft)

    def _update(self, memo: Memo, body: str, summary: str | None, draft: Draft) -> Receipt:
        _refuse_conflicts(memo.text, short_path(memo.path))
        _refuse_conflicts(body, "The text")
        if (body := body.strip()) != memo.body:
            draft.write(memo.path, _with_body(memo, body))
        followed_body = memo.summary.startswith("TODO:") or memo.summary == wording.summary_from(memo.body)
        summary = summary or (wording.summary_from(body) if followed_body else "") or memo.summary
        if summary != memo.summary:
            self._set(memo.path, draft, summary=summary)
        elif body != memo.body and memo.matter.body_start:
            self._set(memo.path, draft)
        return self._receipt("edit", "Updated", memo.path, draft)

    def forget(self, entry: Entry, draft: Draft) -> Receipt:
        self._writable(entry.path, draft)
        receipt = self._receipt("forget", "Deleted", entry.path, draft)
        draft.delete(entry.path)
        return receipt._replace(status="forgotten")

    def move(self, entry: Entry, note: Note, target: Target, draft: Draft) -> Receipt | None:
        raise Refusal(f"{entry.id} is a Copilot memo already; name another target")

    def rewrite(self, file: StoreFile, text: str, draft: Draft) -> Receipt:
        _refuse_conflicts(text, "The text")
        before, after = frontmatter.read(draft.text(file.path)), frontmatter.read(text)
        for key in ("memo_id", "created_at"):
            if before.text(key) and before.text(key) != after.text(key):
                raise Refusal(f"A memo's {key} never changes; put back {one_line(before.text(key), 40)}")
        changed = text != draft.text(file.path)
        draft.write(file.path, text)
        if changed and after.body_start and before.text(_UPDATED) == after.text(_UPDATED):
            self._set(file.path, draft)
        return self._receipt("edit", "Updated", file.path, draft)

    def is_called(self, entry: Entry, name: str) -> bool:
        return dict(entry.details).get("Name", "").casefold() == (name.strip().casefold() or None)

    def done(self, entry: Entry, draft: Draft) -> Receipt:
        self._writable(entry.path, draft)
        self._set(entry.path, draft, status=DONE)
        return self._receipt("done", "Closed", entry.path, draft)

    def reopen(self, entry: Entry, draft: Draft) -> Receipt:
        self._writable(entry.path, draft)
        self._set(entry.path, draft, status=WIP)
        return self._receipt("reopen", "Reopened", entry.path, draft)

    def undo(self, part: Part, draft: Draft) -> None:
        for patch in reversed(part.patches):
            try:
                draft.revert(patch)
            except Refusal:  # a later change has set the time again, and that time stays
                if not all(line.startswith(_UPDATED) for hunk in patch.hunks for line in hunk.old + hunk.new):
                    raise

    def _repository(self) -> str:
        return current_repository(self.environment.repository, self.environment.cwd)

    def _starting(self, repository: str, start: str, disk: Disk) -> list[Memo]:
        """Return the repository's memos whose names may start that way, newest first."""
        view, root = view_of(self.environment), self.store.root
        names = (name for name in reversed(memo_names(root) or ()) if f"-{start}" in name.lower())
        memos = (read_memo(os.path.join(root, name), disk, view) for name in names)
        return [memo for memo in memos if memo.repository == repository]

    def _writable(self, path: str, disk: Disk) -> Memo:
        memo = read_memo(path, disk, view_of(self.environment))
        _refuse_conflicts(memo.text, short_path(path))
        return memo

    def _set(self, path: str, draft: Draft, **values: str) -> None:
        """Replace single lines, and the time of the last change with them."""
        matter = frontmatter.read(draft.text(path))
        if not matter.body_start:
            raise Refusal(f"{short_path(path)} has no frontmatter to change; add it between two --- lines")
        values[_UPDATED] = wording.timestamp(matter.text(_UPDATED) or matter.text("created_at"))
        for key, value in values.items():
            draft.splice(path, frontmatter.set_value(draft.text(path), key, value))

    def _receipt(self, action: str, verb: str, path: str, disk: Disk) -> Receipt:
        entry = _entry(read_memo(path, disk, view_of(self.environment)))
        return Receipt(
            action,
            f"{verb} {one_line(short_path(path))}",
            entry.id,
            entry.status,
            NAME,
            entry.text,
            path=path,
            project=entry.project,
            date=entry.date,
            readers=READERS,
        )


def _is_named(memo: Memo, given: str) -> bool:
    """Tell whether a memo surely has a name. With no key, org/api's `docs-x` may be org/api-docs's `x`."""
    return memo.given_name == given and ("repository" in memo.matter.values or "-" not in memo.name)


def _entry(memo: Memo) -> Entry:
    matter, body = memo.matter, memo.body
    day, named_id, _ = split_name(os.path.basename(memo.path))
    status = DONE if matter.text("status").lower() == DONE else WIP
    after_matter = memo.text[matter.body_start :]
    blank = with_line_ending(after_matter[: len(after_matter) - len(after_matter.lstrip())]).count("\n")
    line = matter.body_line + blank if body else 1
    details = (
        ("Repository", memo.repository or ("unknown" if memo.repository is None else "none")),
        ("Name", memo.given_name),
        ("Created", matter.text("created_at")),
        ("Updated", matter.text(_UPDATED)),
    )
    closing = ("reopen" if status == DONE else "done",) if matter.body_start else ()
    return Entry(
        matter.text("memo_id") or named_id or derive_ids(memo.path, [""])[0],
        NAME,
        "memo",
        status,
        body or memo.summary or memo.name,
        memo.path,
        line,
        project=memo.repository.rpartition("/")[2] if memo.repository else None,
        date=leading_date(matter.text(_UPDATED)) or leading_date(day or ""),
        end_line=line + body.count("\n"),
        summary=memo.summary or None,
        context=memo.given_name,
        actions=(EntryAction.EDIT, EntryAction.FORGET, EntryAction.MOVE, EntryAction.OPEN, *closing),
        details=tuple(detail for detail in details if detail[1]),
    )


def _fault(memo: Memo) -> Fault | None:
    if not memo.matter.body_start:
        return Fault(1, "it has no frontmatter; add memo_id, summary and status between two --- lines")
    if memo.matter.fault:
        return Fault(1, f"{memo.matter.fault}; its keys are read line by line")
    if (status := memo.matter.text("status")).lower() not in (WIP, DONE):
        return Fault(1, f"its status {one_line(status, 30)!r} is neither wip nor done, so it counts as wip")
    return None


def _conflicts(text: str) -> list[Fault]:
    if "<<<<<<<" not in text:
        return []
    from memo_tui.markdown.parser import parse

    # Behind a blank line the frontmatter is searched too.
    return [
        fault._replace(line=fault.line - 1) for fault in parse("\n" + text).faults if fault.blocks_writing
    ]


def _refuse_conflicts(text: str, name: str) -> None:
    if faults := _conflicts(text):
        raise Refusal(f"{name} has git conflict markers on line {faults[0].line}; resolve the conflict first")


def _with_body(memo: Memo, body: str) -> str:
    """Return the file's text with another body, and the same blank lines around it."""
    text, ending = memo.text, line_ending(memo.text)
    head, old = text[: memo.matter.body_start], text[memo.matter.body_start :]
    if memo.body:
        head += old[: len(old) - len(old.lstrip())].rstrip(" \t")
    else:
        head = head.rstrip() + ending * 2
    if not head and body.startswith("---"):
        head = ending  # or the body would become frontmatter
    return head + with_line_ending(body, ending) + (old[len(old.rstrip()) :] if memo.body else ending)


SOURCE = CopilotSource
