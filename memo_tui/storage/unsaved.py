"""Typed text that could not be saved."""

import os
import tempfile


def keep_in(folder: str | None, data: bytes) -> str:
    """The path of a new private file with that content. None is the system's temporary folder."""
    if folder:
        os.makedirs(folder, exist_ok=True)
    descriptor, path = tempfile.mkstemp(prefix="memo-unsaved-", suffix=".md", dir=folder)
    with open(descriptor, "wb") as file:
        file.write(data)
    return path
