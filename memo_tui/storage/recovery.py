"""This module works out after a crash how far a step came, from a file that others may have changed since."""

import os
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress

from memo_tui.files.disk import read_bytes
from memo_tui.files.encoding import bare, decode, split_lines
from memo_tui.model import Code, Commit, Refusal, Write
from memo_tui.storage import atomic, in_place
from memo_tui.storage.drain import Drain
from memo_tui.storage.steps import addition_of
from memo_tui.text.display import short_path


def tidy(step: Write, drain: Drain) -> None:
    """Finish a write that was cut short. Only an append and a write in place can be."""
    current = None
    with suppress(Refusal):
        current = read_bytes(step.path)
    if current is None or step.before is None or step.after is None or current in (step.before, step.after):
        return
    if addition_of(step) is not None:
        if current.startswith(step.before) and step.after.startswith(current):
            atomic.append(step.path, step.after[len(current) :])
    elif in_place.has_other_names(step.path) and not in_place.finish(step.path, step.before, step.after):
        drain.rescue(step.path, step.before)


def happened(step: Write) -> bool:
    try:
        current = read_bytes(step.path)
        if current is None or current in (step.before, step.after):
            return current == step.after
        grown = [side for side in (step.before, step.after) if side and current.startswith(side)]
        if (addition := addition_of(step)) and grown:
            return addition in current[len(step.before or b"") :]
        if grown:
            return max(grown, key=len) == step.after
        before, after, now = (_lines(data, step.path) for data in (step.before, step.after, current))
    except Refusal:
        return False
    if added := after - before:
        return all(now[line] > before[line] for line in added)
    return before != after and all(now[line] < before[line] for line in before - after)


def overtaken(planned: Sequence[Write | Commit], made: int, data_dir: str) -> Refusal | None:
    """Return why it is unsafe to go on, if so: the rest may remove a text whose new copy someone has removed
    since.
    """

    def in_stores(some: Sequence[Write | Commit]) -> list[Write]:
        return [s for s in some if isinstance(s, Write) and not s.path.startswith(data_dir + os.sep)]

    if any(isinstance(step, Write) and addition_of(step) is None for step in planned[made:]):
        for path, step in {step.path: step for step in in_stores(planned[:made])}.items():
            if step.after is not None and not happened(step):
                return _changed(path)
    return None


def ensure_nothing_removed(step: Write) -> None:
    """Refuse if a step that cannot be taken back removed lines, since an earlier step may hold their only
    copy.
    """
    before, after, now = (
        _lines(data, step.path) for data in (step.before, step.after, read_bytes(step.path))
    )
    if any(now[line] < before[line] for line in before - after):
        raise _changed(step.path)


def _changed(path: str) -> Refusal:
    return Refusal(f"those lines of {short_path(path)} have changed since", code=Code.CHANGED)


def _lines(data: bytes | None, name: str) -> Counter[str]:
    return Counter(filter(str.strip, map(bare, split_lines(decode(data or b"", name).text))))
