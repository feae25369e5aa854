"""What a Mac does differently, simulated: its file system's names, and the paths that its watcher reports."""

import builtins
import io
import os
import unicodedata

import watchfiles

_ONE_PATH = ("stat", "lstat", "open", "scandir", "listdir", "unlink", "remove", "mkdir", "rmdir", "readlink")
_listdir, _lstat = os.listdir, os.lstat


def _key(name):
    return unicodedata.normalize("NFD", name).casefold()


def on_disk(path, root, new=str):
    """The spelling under which the disk has a path below `root`. `new` respells a part that is not there."""
    if isinstance(path, int | bytes) or not os.fspath(path).startswith(f"{root}{os.sep}"):
        return path
    found = str(root)
    for part in os.fspath(path)[len(found) + 1 :].split(os.sep):
        try:
            _lstat(os.path.join(found, part))
        except OSError:
            try:
                names = _listdir(found)
            except OSError:
                names = []
            part = next((name for name in names if _key(name) == _key(part)), new(part))
        found = os.path.join(found, part)
    return found


def fold_names(monkeypatch, root):
    """Below `root`, names match in any letter case and Unicode form, and new ones are stored decomposed."""

    def spelt(path):
        return on_disk(path, root, lambda part: unicodedata.normalize("NFD", part))

    def one(call):
        return lambda path=".", *rest, **options: call(spelt(path), *rest, **options)

    def two(call):
        return lambda old, new, **options: call(spelt(old), spelt(new), **options)

    def scandir(path=".", real=os.scandir):
        return _Listing(real(spelt(path)), path)

    for name in (*_ONE_PATH, "access", "chmod", "utime"):
        monkeypatch.setattr(os, name, scandir if name == "scandir" else one(getattr(os, name)))
    for name in ("replace", "rename", "link"):
        monkeypatch.setattr(os, name, two(getattr(os, name)))
    opener = one(builtins.open)
    monkeypatch.setattr(builtins, "open", opener)
    monkeypatch.setattr(io, "open", opener)


class _Listing:
    """A folder's items, whose paths start as the caller spelt the folder."""

    def __init__(self, items, folder):
        with items:
            self._items = iter([item if isinstance(folder, int) else _Item(item, folder) for item in items])

    def __iter__(self):
        return self

    def __next__(self):
        return next(self._items)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        pass

    def close(self):
        pass


class _Item:
    def __init__(self, item, folder):
        self._item, self.path = item, os.path.join(folder, item.name)

    def __getattr__(self, name):
        return getattr(self._item, name)

    def __fspath__(self):
        return self.path


def report_resolved_paths(monkeypatch, root):
    """Like FSEvents, the watcher names a change by its real path, in the disk's own spelling."""
    watch = watchfiles.watch

    def resolved(*folders, **options):
        return watch(*(on_disk(os.path.realpath(folder), root) for folder in folders), **options)

    monkeypatch.setattr(watchfiles, "watch", resolved)
