"""Recall over 1,000 Copilot memos, against a shell loop that greps each file for its id and its summary."""

import shutil
import statistics
import subprocess
import time
from contextlib import chdir
from pathlib import Path

from memo_tui.config import load_environment
from memo_tui.stores import copilot
from tests.bench.harness import MEMO, Row, as_installed, median_times, sentences
from tests.support import git, write

MEMOS = 1000
SPEED_UP = 25
QUERY = "barnacle"
LOOP = """
for file in "$HOME"/.copilot/memo/*-example-org-tide-api-*.md; do
  grep -qiF "memo_id: \\"$1\\"" "$file" && echo "$file" && exit
done
for file in "$HOME"/.copilot/memo/*-example-org-tide-api-*.md; do
  grep -qi "^summary:.*$1" "$file" && echo "$file" && exit
done
exit 1
"""


def run(options):
    project = Path.cwd() / "tide-api"
    project.mkdir()
    git(project, "init", "-q")
    git(project, "remote", "add", "origin", "git@example.com:example-org/tide-api.git")
    wanted = fill(Path.cwd() / ".copilot" / "memo")
    with chdir(project):
        as_installed(embedded=False)
        yield Row(f"Discovery of {MEMOS:,} memos", f"{discovery_time():.1f} ms")
        name = f"memo recall over {MEMOS:,} memos against a grep loop"
        if not (shell := shutil.which("bash")):
            yield Row(name, "not measured: there is no bash")
            return
        commands = [MEMO, "recall", QUERY], [shell, "-c", LOOP, "loop", QUERY]
        for command in commands:
            assert wanted in subprocess.run(command, capture_output=True, text=True).stdout, command
        ours, loop = median_times(*commands, runs=5)
    yield Row(
        name, f"{loop / ours:.1f}× ({loop:,.0f} / {ours:,.0f} ms)", f"≥ {SPEED_UP}×", loop / ours >= SPEED_UP
    )


def fill(folder):
    """Returns the id of the memo that matches, which is the newest, as it usually is."""
    texts = sentences(MEMOS * 4)
    for number in range(MEMOS):
        summary, *body = texts[number * 4 : number * 4 + 4]
        id, name = f"m{number:07}", "-".join(summary.lower().split()[:3])
        summary += f" {QUERY}" if number == MEMOS - 1 else ""
        keys = {"memo_id": id, "summary": summary, "status": "wip"}
        keys |= dict.fromkeys(("created_at", "updated_at"), "2026-12-08T14:02:45+0100")
        lines = ["---", *(f'{key}: "{value}"' for key, value in keys.items()), "---", "", *body, ""]
        write(folder / f"2026-12-08-{id}-example-org-tide-api-{name}.md", "\n".join(lines))
    return id


def discovery_time():
    environment, times = load_environment(), []
    for _ in range(15):
        start = time.perf_counter()
        copilot.discover(environment)
        times.append((time.perf_counter() - start) * 1000)
    return statistics.median(times)
