"""This module finds instruction files below the working directory. Git lists them, as a walk is slow."""

import os
from contextlib import suppress

from memo_tui.git import OFFLINE, Repository, run_git
from memo_tui.loading.evidence import Evidence
from memo_tui.model import Refusal

TOOL_FOLDERS = (".claude", ".github", ".cursor")
# People have git ignore these, and agents load them all the same.
_PRIVATE = ("CLAUDE.md", "CLAUDE.local.md", "AGENTS.md", "AGENTS.override.md", "GEMINI.md", ".claude/")
_MOST_FOLDERS = 100  # that a look-up checks for new files
_NOT_ENTERED = (".git", ".venv", "venv", "node_modules", "__pycache__")


def list_with_evidence(repository: Repository) -> tuple[tuple[list[str], bool], Evidence]:
    """The files that may be instructions, and whether the evidence would show any new one.

    It would in a small work tree, whose folders can all be checked. In a large one it shows what git tracks.
    """
    evidence = Evidence()
    folders = near_folders(repository.top)
    if is_sure := len(folders) <= _MOST_FOLDERS:
        for folder in folders:
            evidence.listing(folder)
        evidence.trees.update(folders)
    else:
        evidence.content(os.path.join(repository.git_dir, "index"))
    evidence.content(os.path.join(repository.top, ".gitignore"))
    return (list_markdown(repository.top), is_sure), evidence


def near_folders(top: str) -> list[str]:
    """The work tree's folders from the top down, up to one more than a look-up checks."""
    found = [top]
    for folder in found:
        with suppress(OSError), os.scandir(folder) as items:
            found += [i.path for i in items if i.is_dir(follow_symlinks=False) and i.name not in _NOT_ENTERED]
        if len(found) > _MOST_FOLDERS:
            break
    return found[: _MOST_FOLDERS + 1]


def list_markdown(top: str) -> list[str]:
    """The work tree's Markdown files, untracked ones included. Without git there are none."""
    options = ["-z", "--cached", "--others", "--exclude-standard", *(f"--exclude=!{n}" for n in _PRIVATE)]
    patterns = (":(icase)*.md", "*.mdc")
    try:
        found = run_git(top, "--no-literal-pathspecs", "ls-files", *options, "--", *patterns, env=OFFLINE)
    except Refusal:
        return []
    names = {name for name in os.fsdecode(found).split("\0") if name and not name.endswith("/")}
    return [os.path.join(top, *name.split("/")) for name in sorted(names)]


def owner_of(path: str, top: str) -> str:
    """The folder that a file in the work tree speaks for: `api` for `api/.claude/rules/a.md`."""
    parts = path[len(top) :].strip(os.sep).split(os.sep)[:-1]
    end = next((at for at, part in enumerate(parts) if part in TOOL_FOLDERS), len(parts))
    return os.path.join(top, *parts[:end])
