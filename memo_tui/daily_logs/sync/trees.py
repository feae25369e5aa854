"""This module reads the files of the memory branch's commits, and makes the next commit."""

import time
from collections.abc import Mapping

from memo_tui import clock
from memo_tui.daily_logs.sync.contents import (
    FOLDER,
    PLACEHOLDER,
    SENTINEL,
    Content,
    Contents,
    bytes_of,
    content_of,
    is_safe,
    stays_behind,
)
from memo_tui.daily_logs.sync.remote import Remote, cause_of
from memo_tui.git import GitFailed, read_blobs, run_git
from memo_tui.model import MAX_FILE_BYTES, Refusal

_ATTRIBUTES = f"{FOLDER}/** text eol=lf\n"
_TRAILER = "Synced-by: memo-tui"
_SYNC, _COMPACTION = "Sync memories", "Compact memories"


def read_commit(top: str, commit: str | None) -> Contents:
    if commit is None:
        return Contents()
    blobs: dict[str, bytes] = {}
    skipped: dict[str, str] = {}
    for row in run_git(top, "ls-tree", "-r", "-z", "--long", "--full-tree", commit).split(b"\0")[:-1]:
        about, _, path = row.partition(b"\t")
        mode, _, blob, size = about.split()
        folder, _, name = path.decode(errors="surrogateescape").partition("/")
        if folder != FOLDER or not name or stays_behind(name):
            continue
        if not mode.startswith(b"100"):
            skipped[name] = "it is a link or a submodule on the remote"
        elif not is_safe(name):
            skipped[name] = "its name is not safe on every system"
        elif not size.isdigit() or int(size) > MAX_FILE_BYTES:
            skipped[name] = f"it is over the limit of {MAX_FILE_BYTES >> 20} MB"
        else:
            blobs[name] = blob
    data = read_blobs(top, blobs.values())
    return Contents({name: content_of(name, data[blob]) for name, blob in blobs.items()}, skipped)


def make_commit(
    remote: Remote,
    ref: str,
    tip: str | None,
    changes: Mapping[str, Content | None],
    *,
    as_root: bool = False,
) -> str:
    """Commit the tip's tree at `ref`, with these files written, or deleted where they are None."""
    stream = [f"commit {ref}\nmark :1\ncommitter {remote.author} {int(time.time())} +0000\n".encode()]
    subject = f"{_COMPACTION if as_root else _SYNC}, {clock.now():%Y-%m-%d %H:%M}"
    message = f"{subject}\n\n{_TRAILER}\n".encode()
    stream.append(_data(message))
    if tip and as_root:
        tree = run_git(remote.top, "rev-parse", f"{tip}^{{tree}}").strip()
        stream.append(b'M 040000 %s ""\n' % tree)
    elif tip:
        stream.append(f"from {tip}\n".encode())
    paths = {f"{FOLDER}/{name}": content for name, content in changes.items()}
    paths |= {".gitattributes": _ATTRIBUTES, f"{FOLDER}/{PLACEHOLDER}": "", f"{FOLDER}/{SENTINEL}": None}
    for path, content in sorted(paths.items(), key=lambda item: item[1] is not None):
        quoted = b'"%s"' % path.encode().replace(b'"', b'\\"')  # a safe name has no backslash or line end
        if content is None:
            stream.append(b"D %s\n" % quoted)
        else:
            stream += [b"M 100644 inline %s\n" % quoted, _data(bytes_of(content))]
    stream.append(b"\nget-mark :1\ndone\n")
    options = ("--quiet", "--force", "--done")
    commit = run_git(remote.top, "fast-import", *options, stdin=b"".join(stream)).decode().strip()
    return _signed(remote, commit, None if as_root else tip, message) if _signs(remote.top) else commit


def _signs(top: str) -> bool:
    return run_git(top, "config", "--type=bool", "--default=false", "commit.gpgSign").strip() == b"true"


def _signed(remote: Remote, commit: str, parent: str | None, message: bytes) -> str:
    """Make the commit again with the person's signature, which fast-import cannot add."""
    name, _, address = remote.author.removesuffix(">").rpartition(" <")
    identity = {
        f"GIT_{role}_{key}": value
        for role in ("AUTHOR", "COMMITTER")
        for key, value in (("NAME", name), ("EMAIL", address))
    }
    command = ("commit-tree", "-S", *(("-p", parent) if parent else ()), f"{commit}^{{tree}}")
    try:
        return run_git(remote.top, *command, stdin=message, env=identity).decode().strip()
    except GitFailed as failure:
        raise Refusal(
            f"commit.gpgSign is on and the commit could not be signed ({cause_of(failure)}); "
            "nothing was pushed. Unlock or set your signing key, and run it again"
        ) from None


def is_ancestor(top: str, older: str, newer: str) -> bool:
    try:
        run_git(top, "merge-base", "--is-ancestor", older, newer)
    except GitFailed:
        return False
    return True


def common_base(top: str, synced: str, tip: str) -> str | None:
    """Return the commit whose files both the last sync and the tip started from.

    What the tip never had, it has not deleted: the branch may have been set back, or lost and started again
    by a stale device.
    """
    try:
        return run_git(top, "merge-base", synced, tip).decode().strip()
    except GitFailed:
        root = run_git(top, "log", "--max-parents=0", "--format=%B", tip, "--").decode(errors="replace")
        return None if root.startswith(_SYNC) and _TRAILER in root else synced


def others_committed(top: str, since: str, tip: str) -> bool:
    """Tell whether another program, such as mem-sync's script, made any of the commits after `since`."""
    foreign = ("--invert-grep", "--fixed-strings", f"--grep={_TRAILER}")
    return bool(run_git(top, "rev-list", "--max-count=1", *foreign, tip, f"^{since}", "--"))


def addresses(top: str, commits: list[str]) -> set[str]:
    """Return the addresses of those who made these commits and their ancestors, in lower case."""
    return set(
        run_git(top, "log", "--format=%ae%n%ce", *commits, "--").decode(errors="replace").lower().split()
    )


def count_commits(top: str, tip: str) -> int:
    return int(run_git(top, "rev-list", "--count", tip, "--"))


def _data(data: bytes) -> bytes:
    return b"data %d\n%s\n" % (len(data), data)
