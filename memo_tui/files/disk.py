"""This module is the one place that reads a store's files, within the limits."""

import os
import stat

from memo_tui.files.encoding import Decoded, decode
from memo_tui.model import MAX_FILE_BYTES, Refusal
from memo_tui.text.display import short_path


def read_bytes(path: str) -> bytes | None:
    """Return a file's bytes, or None when there is no such file."""
    try:
        status = os.stat(path)
        if not stat.S_ISREG(status.st_mode):  # opening a pipe would block for ever
            raise Refusal(f"{short_path(path)} is not a regular file; move it away")
        if status.st_size > MAX_FILE_BYTES:
            raise Refusal(f"{short_path(path)} is over the limit of {MAX_FILE_BYTES >> 20} MB; split it")
        with open(path, "rb") as file:
            return file.read()
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        raise Refusal(f"{short_path(path)} cannot be read: {error.strerror}") from None


def stamp_of(path: str) -> str:
    """Return a text that changes whenever the file does: its times, size and inode. No file gives ""."""
    try:
        status = os.stat(path)
    except (OSError, ValueError):
        return ""
    return f"{status.st_mtime_ns} {status.st_ctime_ns} {status.st_size} {status.st_ino}"


class Disk:
    """A Disk reads files as they are now. A source reads only through it, so that a Draft can stand in."""

    def bytes(self, path: str) -> bytes | None:
        return read_bytes(path)

    def decoded(self, path: str) -> Decoded:
        return decode(self.bytes(path) or b"", short_path(path))

    def text(self, path: str) -> str:
        """Return a file's text. A missing file reads as empty."""
        return self.decoded(path).text

    def exists(self, path: str) -> bool:
        return os.path.isfile(path)
