"""The only code that writes: the writer, locks, the journal, commits; and the watcher."""

import os

UNFINISHED = "unfinished"  # in the data folder: a note of all work in progress, and nothing else


def has_unfinished(data_dir: str) -> bool:
    """Whether one of us is writing, or was killed at it. Cheap enough for every start."""
    try:
        return bool(os.listdir(os.path.join(data_dir, UNFINISHED)))
    except OSError:
        return False
