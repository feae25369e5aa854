"""What many tests need: the real command, git, labelled sets and snapshots of a folder."""

import json
import subprocess
import sys
from pathlib import Path

TESTS = Path(__file__).parent
MEMO = [sys.executable, "-m", "memo_tui"]


def memo(*arguments, stdin="", **options):
    """Run the command in a process of its own, with no terminal."""
    command = [*MEMO, *map(str, arguments)]
    return subprocess.run(command, input=stdin, capture_output=True, encoding="utf-8", timeout=120, **options)


def memo_json(*arguments, code=0, **options):
    done = memo(*arguments, "--json", **options)
    assert done.returncode == code, done.stderr
    return json.loads(done.stdout)


def git(folder, *arguments):
    command = ["git", "-C", str(folder), *arguments]
    return subprocess.run(command, capture_output=True, encoding="utf-8", check=True).stdout


def labelled(name):
    lines = (TESTS / "evals" / f"{name}.jsonl").read_text("utf-8").splitlines()
    return [json.loads(line) for line in lines]


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode() if isinstance(text, str) else text)
    return path


def snapshot(folder):
    """The bytes of every store file below a folder: not git's, not ours, and no locks."""
    return {
        str(path.relative_to(folder)): path.read_bytes()
        for path in folder.rglob("*")
        if path.is_file()
        and not {".git", ".local", ".cache"} & set(path.relative_to(folder).parts)
        and path.suffix != ".lock"
    }


def workspace_of(library):
    """The services behind a library that a test has opened itself."""
    return library._workspace


def action_of(library, name):
    """The method for an entry's action, whether the library has it or only a service does."""
    workspace = workspace_of(library)
    return next(
        getattr(one, name) for one in (library, workspace.memories, workspace.review) if hasattr(one, name)
    )
