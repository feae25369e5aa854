"""This module finds a repository without starting git, and runs git safely."""

import os
from collections.abc import Collection, Mapping
from typing import NamedTuple

from memo_tui.model import Code, Refusal

# Set inside git hooks, where they would point our commands at another repository.
_INHERITED = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY")
# A partial clone fetches what it lacks, unless no way of fetching is allowed.
OFFLINE = {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": ""}
_SAFE = ("--literal-pathspecs", "-c", "core.fsmonitor=false", "-c", "log.showSignature=false")


class Repository(NamedTuple):
    top: str  # the work tree around the folder
    main: str  # the main work tree, which differs from `top` in a linked one
    git_dir: str
    common_dir: str

    @property
    def name(self) -> str:
        return os.path.basename(self.main)


def find_repository(folder: str) -> Repository | None:
    while True:
        marker = os.path.join(folder, ".git")
        if os.path.isfile(os.path.join(marker, "HEAD")):
            return Repository(folder, folder, marker, marker)
        if (link := _first_line(marker)).startswith("gitdir:"):
            git_dir = os.path.normpath(os.path.join(folder, link.removeprefix("gitdir:").strip()))
            common = os.path.normpath(os.path.join(git_dir, _first_line(os.path.join(git_dir, "commondir"))))
            main = os.path.dirname(common) if os.path.basename(common) == ".git" else folder
            return Repository(folder, main, git_dir, common)
        if (parent := os.path.dirname(folder)) == folder:
            return None
        folder = parent


def _first_line(path: str) -> str:
    if not os.path.isfile(path):
        return ""
    try:
        with open(path, "rb") as file:
            return os.fsdecode(file.readline(4096).strip())
    except OSError:
        return ""


class GitFailed(Refusal):
    """Git ran and failed."""


def run_git(
    folder: str,
    *arguments: str,
    stdin: bytes = b"",
    env: Mapping[str, str] = {},
    timeout: float = 60,
    inherits: int | None = None,
) -> bytes:
    """Run git and return its output. Raise GitFailed with its error, or a Refusal when git is missing."""
    import subprocess

    environment = {key: value for key, value in os.environ.items() if key not in _INHERITED}
    environment |= {"GIT_OPTIONAL_LOCKS": "0", "GIT_TERMINAL_PROMPT": "0", "LC_ALL": "C", **env}
    descriptors = () if inherits is None or os.name == "nt" else (inherits,)
    command = ["git", "-C", folder, *_SAFE, *arguments]
    try:
        done = subprocess.run(
            command, input=stdin, capture_output=True, env=environment, timeout=timeout, pass_fds=descriptors
        )
    except FileNotFoundError:
        raise Refusal(f"git is not installed, and {folder} needs it; install git", code=Code.NO_GIT) from None
    except subprocess.TimeoutExpired:
        raise GitFailed(
            f"git did not answer within {timeout:.0f} s in {folder}; try again", code=Code.GIT_KILLED
        ) from None
    if done.returncode < 0:
        raise GitFailed(
            f"git was ended by signal {-done.returncode} in {folder}; try again", code=Code.GIT_KILLED
        )
    if done.returncode:
        said = (done.stderr or done.stdout).decode(errors="replace").strip().splitlines()
        errors = [line for line in said if line.startswith(("fatal:", "error:"))]
        # Only this line says why a push was rejected.
        errors = [line.rpartition(" (")[2].rstrip(")") for line in said if line.startswith(" ! [")] or errors
        cause = errors[0] if errors else said[-1] if said else f"exit code {done.returncode}"
        raise GitFailed(f"git failed in {folder}: {cause}")
    return done.stdout


def read_blobs(folder: str, blobs: Collection[bytes], env: Mapping[str, str] = {}) -> dict[bytes, bytes]:
    """Return the content of each blob by its id, from one run of git."""
    if not blobs:
        return {}
    output = run_git(folder, "cat-file", "--batch", stdin=b"\n".join(blobs) + b"\n", env=env)
    contents, at = {}, 0
    for blob in blobs:
        start = output.index(b"\n", at) + 1
        end = start + int(output[at:start].split()[2])
        contents[blob], at = output[start:end], end + 1
    return contents
