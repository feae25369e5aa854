"""Finding instruction files below the working directory. Git lists them, since a walk is too slow."""

import os

from memo_tui.git import OFFLINE, run_git
from memo_tui.model import Refusal

TOOL_FOLDERS = (".claude", ".github", ".cursor")
# People have git ignore these, and agents load them all the same.
_PRIVATE = ("CLAUDE.md", "CLAUDE.local.md", "AGENTS.md", "AGENTS.override.md", "GEMINI.md", ".claude/")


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
