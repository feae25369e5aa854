"""Deleting what was created outside the journal."""

import os
from collections.abc import Iterable
from contextlib import suppress

from memo_tui.storage.atomic import delete


def remove_file(path: str) -> None:
    delete(path)


def remove_empty_folders(folders: Iterable[str]) -> None:
    """Inner ones first. A folder that holds anything stays."""
    for folder in sorted(folders, reverse=True):
        with suppress(OSError):
            os.rmdir(folder)
