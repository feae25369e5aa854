"""`memo context` and a warm recall in a large repository with nested instruction files."""

import os
from pathlib import Path

from tests.bench.harness import MEMO, as_installed, median_times, ratio_row
from tests.support import git, write

FILES = 50_000


def run(options):
    for agent in ("claude", "codex", "gemini", "copilot"):
        (Path.home() / f".{agent}").mkdir()
    top = Path.home() / "monorepo"
    for n in range(FILES):
        write(top / f"p{n // 2000}" / f"d{n // 100}" / f"f{n}.{'py' if n % 50 else 'md'}", "")
    for folder in ("", *(f"p{n}" for n in range(8))):
        write(top / folder / "AGENTS.md", "".join(f"- Rule {n} of {folder}: store UTC\n" for n in range(60)))
    git(top, "init", "-q")
    git(top, "add", "-A")
    empty = Path.home() / "empty"
    write(empty / "AGENTS.md", (top / "AGENTS.md").read_text())
    git(empty, "init", "-q")
    as_installed()
    recalls = (["sh", "-c", 'cd "$1" && exec "$0" recall UTC', MEMO, str(folder)] for folder in (top, empty))
    yield ratio_row("a warm recall among 50,000 files / in an empty repository", *median_times(*recalls), 1.2)
    os.chdir(top)
    times = median_times([MEMO, "context"], [MEMO, "recall", "UTC"])
    yield ratio_row("memo context among 50,000 files / a warm recall", *times, 3)
