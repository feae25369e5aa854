"""This module carries out one planned Write on a file that others may be changing too."""

import errno
import os
import sys
from contextlib import ExitStack

from memo_tui.files import patches
from memo_tui.files.disk import read_bytes
from memo_tui.files.encoding import decode, encode
from memo_tui.model import Code, Refusal, Write
from memo_tui.storage import atomic, in_place
from memo_tui.storage.drain import Drain
from memo_tui.text.display import short_path

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


class Outdated(Refusal):
    """The file is no longer the one that the step was planned against."""

    def __init__(self, path: str) -> None:
        super().__init__(f"{short_path(path)} keeps changing under us; try again", code=Code.CHANGED)


def ensure_writable(step: Write) -> None:
    """Refuse to write a read-only file, although a rename would get past its mode, and root past anything."""
    real = os.path.realpath(step.path)
    folder = os.path.dirname(real)
    while not os.path.exists(folder):
        folder = os.path.dirname(folder)
    for path in (real, folder) if addition_of(step) is None else (real,):
        if os.path.exists(path) and not (os.access(path, os.W_OK) and os.stat(path).st_mode & 0o222):
            raise Refusal(
                f"{short_path(path)} is read-only; make it writable and try again", code=Code.UNWRITABLE
            )


def carry_out(step: Write, drain: Drain, *, undoing: bool = False) -> None:
    """Make the write.

    Raise Outdated, having written nothing, unless the file is as planned or has only grown.
    """
    real = os.path.realpath(step.path)
    try:
        if step.before is None and step.link:
            os.makedirs(os.path.dirname(step.path), exist_ok=True)
            os.symlink(step.link, step.path)
            atomic.sync_folder(os.path.dirname(step.path))
        elif step.before is None:
            atomic.create_exclusively(real, step.after or b"", step.mode)
        elif (addition := addition_of(step)) is not None:
            late = _late(step, read_bytes(real))
            if late and not _ends_a_line(late):
                raise Outdated(step.path)
            atomic.append(real, addition)
        elif step.after is not None and in_place.has_other_names(real):
            _rewrite(step, real)
        else:
            _replace(step, real, drain)
    except (FileExistsError, FileNotFoundError):
        raise Outdated(step.path) from None
    except OSError as error:
        if not (undoing and error.errno in _NO_ROOM and step.before and step.after is not None):
            raise
        _rewrite(step, real)  # there is no room for a second copy


def _rewrite(step: Write, real: str) -> None:
    if not in_place.rewrite(real, lambda content: (step.after or b"") + _late(step, content)):
        raise Outdated(step.path)


def _replace(step: Write, real: str, drain: Drain) -> None:
    with ExitStack() as stack:
        old = stack.enter_context(open(real, "rb"))
        content = atomic.read_all(old.fileno())
        late = _late(step, content)
        if step.after is not None:
            temporary = stack.enter_context(atomic.staged(real, step.after + late))
        elif late:
            raise Outdated(step.path)
        # Removing one of a file's names leaves it to the others, with whatever is appended to it.
        lives_on = step.after is None and (os.path.islink(step.path) or in_place.has_other_names(real))
        if sys.platform != "win32" and not lives_on:
            stack.enter_context(drain.keeping(real, old.fileno(), content))
        # Syncing took a while. What was appended meanwhile is drained; anything else is not.
        current = atomic.read_all(old.fileno())
        if not (current.startswith(content) and os.path.samestat(os.fstat(old.fileno()), os.stat(real))):
            raise Outdated(step.path)
        if sys.platform == "win32":  # it replaces no open file, so there is nothing to drain
            old.close()
            if current != content:
                raise Outdated(step.path)
        if step.after is None:
            atomic.delete(step.path)
        else:
            atomic.rename_over(temporary, real)


def addition_of(step: Write) -> bytes | None:
    """Return what a step appends, when that is all it does."""
    if step.before is not None and step.after is not None and step.after.startswith(step.before):
        return step.after[len(step.before) :]
    return None


def _late(step: Write, current: bytes | None) -> bytes:
    """Return what was appended since the plan. Raise Outdated when more than that has changed."""
    if current is None or step.before is None or not current.startswith(step.before):
        raise Outdated(step.path)
    late = current[len(step.before) :]
    if late and step.before and not _ends_a_line(step.before):  # it may go on with a line that we change
        raise Outdated(step.path)
    return late


def _ends_a_line(data: bytes) -> bool:
    return data.endswith((b"\n", b"\r"))


def inverse(step: Write) -> Write:
    hunks = tuple(patches.inverted(hunk) for hunk in reversed(step.hunks))
    return step._replace(before=step.after, after=step.before, hunks=hunks)


def replanned(step: Write) -> Write:
    """Plan the same line changes against the file as it is now. Refuse when those very lines changed."""
    name = short_path(step.path)
    current = read_bytes(step.path)
    if current == step.before:
        return step
    if current is None:
        raise Refusal(f"{name} is gone", code=Code.CHANGED)
    text, encoding = decode(current, name)
    text, hunks = patches.apply(text, step.hunks, name, exact=False)
    after = None if step.after is None and not text else encode(text, encoding, name)
    return step._replace(before=current, after=after, hunks=hunks)
