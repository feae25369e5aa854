"""This package is the only code that writes: the writer, locks, the journal and commits. It also watches."""

import os

UNFINISHED = "unfinished"  # in the data folder: a note of all work in progress, and nothing else


def has_unfinished(data_dir: str) -> bool:
    """Tell whether one of us is writing, or was killed at it. This is cheap enough for every start."""
    try:
        return bool(os.listdir(os.path.join(data_dir, UNFINISHED)))
    except OSError:
        return False
