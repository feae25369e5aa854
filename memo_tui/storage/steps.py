"""Carrying out one planned Write on a file that others may be changing too."""

import os
import sys
from collections import Counter
from collections.abc import Sequence

from memo_tui.files import patching
from memo_tui.files.disk import read_bytes
from memo_tui.files.encoding import bare, decode, encode, split_lines
from memo_tui.model import Commit, Refusal, Write
from memo_tui.storage import replace
from memo_tui.storage.drain import Drain, read_all
from memo_tui.text import short_path


class Outdated(Refusal):
    """The file is no longer the one that the step was planned against."""

    def __init__(self, path: str) -> None:
        super().__init__(f"{short_path(path)} keeps changing under us; try again", code="changed")


def ensure_writable(step: Write) -> None:
    """A rename would get past a read-only file, and root past anything; honour the mode all the same."""
    real = os.path.realpath(step.path)
    folder = os.path.dirname(real)
    while not os.path.exists(folder):
        folder = os.path.dirname(folder)
    for path in (real, folder) if not _is_append(step) else (real,):
        if os.path.exists(path) and not (os.access(path, os.W_OK) and os.stat(path).st_mode & 0o222):
            raise Refusal(f"{short_path(path)} is read-only; make it writable and try again")


def carry_out(step: Write, drain: Drain) -> None:
    """Raises Outdated, having written nothing, unless the file is as planned or has only grown."""
    real = os.path.realpath(step.path)
    try:
        if step.before is None:
            replace.create_exclusively(real, step.after or b"", step.mode)
        elif step.after is not None and _is_append(step):
            current = read_bytes(real)
            if current != step.before and not (_late(step, current) or b"").rstrip(b"\0").endswith(b"\n"):
                raise Outdated(step.path)
            replace.append(real, step.after[len(step.before) :])
        else:
            _replace(step, real, drain)
    except (FileExistsError, FileNotFoundError):
        raise Outdated(step.path) from None


def _replace(step: Write, real: str, drain: Drain) -> None:
    descriptor = os.open(real, os.O_RDONLY | replace.BINARY)
    try:
        content = read_all(descriptor)
        late = _late(step, content)
        if late is None or (late and step.after is None):
            raise Outdated(step.path)
        with replace.staged(real, (step.after or b"") + late) as temporary:
            # Syncing took a while. What was appended meanwhile is drained; anything else is not.
            current = read_all(descriptor)
            if not (current.startswith(content) and os.path.samestat(os.fstat(descriptor), os.stat(real))):
                raise Outdated(step.path)
            if sys.platform == "win32":  # it replaces no open file, so nothing can arrive late either
                os.close(descriptor)
                descriptor = -1
                if current != content:
                    raise Outdated(step.path)
            if step.after is None:
                os.unlink(step.path)
                replace.sync_folder(os.path.dirname(step.path))
            else:
                replace.rename_over(temporary, real)
        if descriptor >= 0:
            drain.keep(real, descriptor, content)
            descriptor = -1
    finally:
        if descriptor >= 0:
            os.close(descriptor)


def _is_append(step: Write) -> bool:
    return step.before is not None and step.after is not None and step.after.startswith(step.before)


def _late(step: Write, current: bytes | None) -> bytes | None:
    """What was appended since the plan, or None when more than that has changed."""
    if current is None or step.before is None or not current.startswith(step.before):
        return None
    return current[len(step.before) :]


def inverse(step: Write) -> Write:
    hunks = tuple(patching.inverted(hunk) for hunk in reversed(step.hunks))
    return step._replace(before=step.after, after=step.before, hunks=hunks)


def replanned(step: Write) -> Write:
    """The same line changes, against the file as it is now. Refuses when those very lines changed."""
    name = short_path(step.path)
    current = read_bytes(step.path)
    if current == step.before:
        return step
    if current is None:
        raise Refusal(f"{name} is gone", code="changed")
    text, encoding = decode(current, name)
    text, hunks = patching.apply(text, step.hunks, name, exact=False)
    after = None if step.after is None and not text else encode(text, encoding, name)
    return step._replace(before=current, after=after, hunks=hunks)


def latest_shown(planned: Sequence[Write | Commit], number: int) -> int | None:
    """After a crash: the last step, from that one on, that its file shows to have happened."""
    step = planned[number]
    assert isinstance(step, Write)
    current = read_bytes(step.path)
    if current == step.before:
        return None
    same_file = [
        (at, later)
        for at, later in enumerate(planned)
        if at >= number and isinstance(later, Write) and later.path == step.path
    ]
    exact = [at for at, later in same_file if later.after == current]
    if exact or current is None:
        return next(iter(exact), None)
    return max((at for at, later in same_file if _shows(later, current)), default=None)


def _shows(step: Write, current: bytes) -> bool:
    """Whether a file that others have changed since has this step's lines in it."""
    before, after, now = (
        Counter(filter(str.strip, map(bare, split_lines(decode(data or b"", step.path).text))))
        for data in (step.before, step.after, current)
    )
    if added := after - before:
        return all(now[line] > before[line] for line in added)
    return all(now[line] < before[line] for line in before - after)
