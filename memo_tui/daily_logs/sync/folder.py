"""This module reads the local folder, and makes the few writes to it that are not text."""

import os
import unicodedata
from collections.abc import Callable

from memo_tui.daily_logs.sync.contents import Content, Contents, bytes_of, content_of, is_safe, stays_behind
from memo_tui.files.disk import read_bytes
from memo_tui.model import Code, Refusal
from memo_tui.storage.atomic import write_atomically
from memo_tui.text.display import short_path


def path_of(root: str, name: str) -> str:
    return os.path.join(root, *name.split("/"))


def read_folder(root: str, read: Callable[[str], bytes | None] = read_bytes) -> Contents:
    files: dict[str, Content] = {}
    skipped: dict[str, str] = {}
    empty = []
    folders = [""]
    for folder in folders:  # grows as it goes
        try:
            with os.scandir(path_of(root, folder)) as found:
                items = list(found)
        except FileNotFoundError:
            continue
        except OSError as error:
            if not folder:
                raise Refusal(f"{short_path(root)} cannot be read: {error.strerror}") from None
            skipped[folder] = f"it cannot be read: {error.strerror}"
            continue
        if folder and not items:
            empty.append(folder)
        listed = {item.name for item in items}
        for item in items:
            name = (folder and f"{folder}/") + _name_in_git(item, listed)
            if stays_behind(name):
                continue
            if item.is_symlink():
                skipped[name] = "it is a link"
            elif not is_safe(name):
                skipped[name] = "its name is not safe on every system"
            elif item.is_dir():
                folders.append(name)
            else:
                try:
                    if (data := read(item.path)) is not None:
                        files[name] = content_of(name, data)
                except Refusal as refusal:
                    skipped[name] = refusal.message
    return Contents(files, skipped, tuple(empty))


def _name_in_git(item: os.DirEntry[str], listed: set[str]) -> str:
    """Compose a name's accents where the file answers to both forms, as git does on a Mac."""
    composed = unicodedata.normalize("NFC", item.name)
    is_alias = composed not in listed and os.path.lexists(os.path.join(os.path.dirname(item.path), composed))
    return composed if is_alias else item.name


def replace_binary(root: str, name: str, expected: Content | None, wanted: Content | None) -> None:
    """Replace a binary file outside the journal, which holds only lines.

    What is replaced is in git, or in a conflict copy.
    """
    path = path_of(root, name)
    data = read_bytes(path)
    if (None if data is None else content_of(name, data)) != expected:
        raise Refusal(f"{short_path(path)} changed during the sync; run it again", code=Code.CHANGED)
    try:
        if wanted is None:
            os.remove(path)
        else:
            os.makedirs(os.path.dirname(path), exist_ok=True)
            write_atomically(path, bytes_of(wanted))
    except OSError as error:
        raise Refusal(f"{short_path(path)} cannot be written: {error.strerror}") from None
