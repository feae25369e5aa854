"""This module holds a planned change: reads see the earlier writes, and nothing reaches the disk."""

import os
import stat
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from memo_tui.files import patches
from memo_tui.files.disk import Disk, read_bytes
from memo_tui.files.encoding import ENCODINGS, Decoded, decode, encode, split_lines
from memo_tui.files.folders import is_inside
from memo_tui.model import (
    MAX_FILE_BYTES,
    Change,
    Code,
    Commit,
    Hunk,
    Part,
    Patch,
    Refusal,
    Splice,
    Store,
    Write,
)
from memo_tui.text.display import short_path

Content = bytes | None


class Draft(Disk):
    """A Draft collects the steps of a change.

    The writer carries them out in that order, so add before you remove.
    """

    def __init__(self) -> None:
        self._contents: dict[str, Content] = {}
        self._steps: list[Write | Commit] = []
        self._parts: list[Part] = []
        self.withheld: list[str] = []  # why an agent would not load a new text; the person may overrule
        self.stale_caches: set[str] = set()  # other tools' files, which they rebuild when they are missing

    def bytes(self, path: str) -> Content:
        real = os.path.realpath(path)
        if real not in self._contents:
            self._contents[real] = read_bytes(path)
        return self._contents[real]

    def exists(self, path: str) -> bool:
        real = os.path.realpath(path)
        return self._contents[real] is not None if real in self._contents else os.path.isfile(path)

    def begin(self, store: Store) -> None:
        """Start this store's part of the change."""
        self._parts.append(Part(store._replace(files=(), watches=())))

    def splice(self, path: str, splice: Splice) -> None:
        """Change some characters of `text(path)`, creating the file if need be."""
        text, encoding = self.decoded(path)
        changed = text[: splice.start] + splice.text + text[splice.end :]
        self._record(path, Decoded(changed, encoding), (patches.hunk_of(text, splice),))

    def append(self, path: str, text: str) -> None:
        end = len(self.text(path))
        self.splice(path, Splice(end, end, text))

    def write(self, path: str, text: str, encoding: str | None = None) -> None:
        """Replace the whole text. Prefer `splice`, whose undo knows exactly which lines were meant."""
        old, present = self.decoded(path)
        self._record(path, Decoded(text, encoding or present), patches.hunks_between(old, text))

    def delete(self, path: str) -> None:
        self._record(path, None, patches.hunks_between(self.text(path), ""))

    def commit(self, repository: str, message: str, paths: tuple[str, ...]) -> None:
        """Commit these files as they are at this point of the change."""
        self._steps.append(Commit(repository, message, paths))

    def leave_for_undo(self, data: Mapping[str, Any]) -> None:
        """Keep JSON that comes back as `Part.undo` when this part is undone."""
        part = self._parts[-1]
        self._parts[-1] = part._replace(undo={**part.undo, **data})

    def revert(self, patch: Patch) -> None:
        """Take a journalled patch back, leaving alone whatever else has changed since."""
        name = short_path(patch.path)
        if patch.encoding not in ENCODINGS:  # its recorded lines are not the file's bytes
            raise Refusal(f"{name} was not UTF-8 when this was done, so it cannot be undone; edit it by hand")
        data = self.bytes(patch.path)
        if patch.after_hash is None and data is not None:
            raise Refusal(f"{name} exists again, so it cannot be put back; move it away first")
        if patch.after_hash is not None and data is None:
            raise Refusal(f"{name} is gone, so this cannot be undone", code=Code.CHANGED)
        if patch.link and data is None and self._link_again(patch.path, patch.link):
            return
        exact = data is None or patches.digest(data) == patch.after_hash
        text, encoding = ("", patch.encoding) if data is None else decode(data, name)
        if not exact and (patches.is_back(patch.hunks, text) or _was_reset(patch, text, encoding)):
            return
        inverse = [patches.inverted(hunk) for hunk in reversed(patch.hunks)]
        text, applied = patches.apply(text, inverse, name, exact=exact)
        result = None if patch.created and not text else Decoded(text, encoding)
        # A file that was created through a link goes, and the link stays.
        through_link = result is None and not patch.link and os.path.islink(patch.path)
        self._record(
            os.path.realpath(patch.path) if through_link else patch.path, result, applied, patch.mode
        )

    def _link_again(self, path: str, link: str) -> bool:
        """Put a symlink back.

        Return False when its target is gone, so that only a plain file can hold the text.
        """
        target = os.path.join(os.path.dirname(path), link)
        if (content := read_bytes(target)) is None:
            return False
        text, encoding = decode(content, short_path(target))
        hunks = patches.hunks_between("", text)
        patch = Patch(path, hunks, patches.digest(content), True, encoding, link=link)
        self._add(patch, Write(path, None, content, hunks, link=link))
        return True

    def change(self) -> Change:
        return Change(tuple(self._steps), tuple(part for part in self._parts if part.patches or part.undo))

    def _record(
        self, path: str, result: Decoded | None, hunks: tuple[Hunk, ...], mode: int | None = None
    ) -> None:
        name = short_path(path)
        before = self.bytes(path)
        after = None if result is None else encode(*result, name)
        if after == before:
            return
        part = self._parts[-1]
        ensure_inside(path, part.store)
        if after is not None and len(after) > MAX_FILE_BYTES:
            raise Refusal(f"{name} would pass the limit of {MAX_FILE_BYTES >> 20} MB; split it first")
        if after is None:
            with suppress(OSError):
                mode = stat.S_IMODE(os.stat(path).st_mode)
        after_hash = None if after is None else patches.digest(after)
        counted = patches.with_twins_counted(hunks, result.text if result else "")
        link = os.readlink(path) if after is None and os.path.islink(path) else None
        encoding = (result or self.decoded(path)).encoding
        plain = tuple(hunk._replace(twins=0) for hunk in hunks)
        patch = Patch(path, counted, after_hash, before is None, encoding, mode, link)
        self._add(patch, Write(path, before, after, plain, mode, link))

    def _add(self, patch: Patch, write: Write) -> None:
        part = self._parts[-1]
        self._parts[-1] = part._replace(patches=(*part.patches, patch))
        self._steps.append(write)
        self._contents[os.path.realpath(write.path)] = write.after


def _was_reset(patch: Patch, text: str, encoding: str) -> bool:
    """Tell whether the file is again the very one that the patch was made for, as after `git checkout`."""
    lines = split_lines(text)
    for hunk in patch.hunks:
        if tuple(lines[hunk.line : hunk.line + len(hunk.old)]) != hunk.old:
            return False
        lines[hunk.line : hunk.line + len(hunk.old)] = hunk.new
    if encoding != patch.encoding:
        return False
    return patches.digest(encode("".join(lines), encoding, "")) == patch.after_hash


def ensure_inside(path: str, store: Store) -> None:
    if store.boundary and not is_inside(path, store.boundary):
        name = short_path(path)
        raise Refusal(f"{name} is a link that leaves the project, so it is not written; edit it by hand")
