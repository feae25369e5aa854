"""This module keeps typed text that could not be saved."""

import os
import tempfile


def keep_in(folder: str | None, data: bytes) -> str:
    """Write a new private file and return its path. A folder of None is the system's temporary one."""
    if folder:
        os.makedirs(folder, exist_ok=True)
    descriptor, path = tempfile.mkstemp(prefix="memo-unsaved-", suffix=".md", dir=folder)
    with open(descriptor, "wb") as file:
        file.write(data)
    return path
