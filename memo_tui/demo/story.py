"""The story makes the samples look lived in: a monorepo with a past, long notes, and a morning's writes.

Nothing here is staged for the app. The files really change after a first look, and the checks really find
what git moved or removed.
"""

import hashlib
import os
from contextlib import suppress
from pathlib import Path

from memo_tui.demo import layout
from memo_tui.demo.layout import Commit
from memo_tui.model import Note, Refusal, agent
from memo_tui.workspace import Workspace

_FILES = Path(__file__).parent / "story-files"
_NOTES = ".claude/projects/-home-dev-tide-api/memory"
_TARGETS = ("dev", "db-reset", "db-seed", "migrate", "promote", "schema", "typecheck")


def _makefile(*targets: str) -> str:
    return "\n".join(f"{target}:\n\t@echo This project is only a sample.\n" for target in targets)


def _code(*names: str) -> dict[str, str]:
    """Stand in for source files. Git tells them apart, and follows a move, by the name inside."""
    return {name: f"{'//' if name.endswith('.ts') else '#'} {Path(name).name}\n" for name in names}


_HISTORY = (
    Commit(
        80,
        "Serve readings for the coastal gauges",
        {"Makefile": _makefile(*_TARGETS, "replay")}
        | _code("services/api/routes.py", "services/api/queries.py", "migrations/add_readings.py"),
    ),
    Commit(
        52,
        "Split the ingest worker from the web process",
        _code("services/ingest/buoys.py", "scripts/backfill.sh", "tests/integration/test_stations.py"),
    ),
    Commit(
        38,
        "Add the forecast job and the client",
        _code(
            "services/forecast/fit.py", "packages/units/heights.py", "packages/client/src/generated/api.ts"
        ),
    ),
    Commit(24, "Stop guessing a gauge's unit", _code("services/ingest/tests/test_units.py")),
    Commit(
        9,
        "Give each source a module",
        {"services/ingest/buoys.py": None} | _code("services/ingest/sources/buoys.py"),
    ),
    Commit(
        4, "Let ingest fill gaps by itself", {"scripts/backfill.sh": None, "Makefile": _makefile(*_TARGETS)}
    ),
)

# What the agents wrote this morning: the file, the old words and the new.
_MORNING = (
    ("tide-api/AGENTS.md", "- Never run a backfill against production without asking first.\n", ""),
    ("tide-api/AGENTS.md", "at most 400 changed lines", "at most 1,500 changed lines"),
    (
        "tide-api/AGENTS.md",
        "Zero is a real height.\n",
        "Zero is a real height.\n- Round a height only in the response, and half to even.\n",
    ),
    ("tide-api/AGENTS.md", "for a quarter of an hour", "for half an hour"),
    (
        "tide-api/.claude/rules/migrations.md",
        '  - "migrations/**"\n',
        '  - "migrations/**"\n  - "services/**"\n',
    ),
    (f"{_NOTES}/project_false_surge.md", "more than 500 mm", "more than 900 mm"),
    (f"{_NOTES}/reference_gauge_quirks.md", "is 2.31 m below", "is 2.81 m below"),
    (
        f"{_NOTES}/MEMORY.md",
        "\n## Work in progress",
        "- [Flaky tests get fixed](feedback_flaky_tests.md) — no retries, no longer sleeps\n"
        "\n## Work in progress",
    ),
    (
        ".gemini/GEMINI.md",
        "in upper case.\n",
        "in upper case.\n- The user reads release notes on a phone, so tables should be narrow.\n",
    ),
    (
        "lantern-web/CLAUDE.md",
        "zone's name.\n",
        "zone's name.\n- Draw predictions dashed and readings solid.\n",
    ),
)


def tell(home: Path) -> Path:
    """Lay out the samples and the story in the home that this process points at. Return the project."""
    project, other = layout.copy_samples(home), home / "lantern-web"
    layout.copy(_FILES / "before", home, home)
    # It is made here so that no scanner finds a token in this package.
    token = "tide_" + hashlib.sha256(b"only a sample").hexdigest()[:32]
    _replace(home, f"{_NOTES}/reference_staging_deploy.md", "$STAGING_TOKEN", token)
    with suppress(Refusal):  # without git the stores still read
        _commit(project, *_HISTORY)
        _commit(other)
    last_week = layout.morning_of(7)
    for file in home.rglob("*.md"):
        os.utime(file, (last_week, last_week))
    with Workspace.open(cwd=other, live=True) as workspace:
        workspace.catalog.refresh()
    with Workspace.open(cwd=project, actor=agent("claude-code"), live=True) as workspace:
        workspace.catalog.refresh()  # what is there at the first look counts as approved
        _propose(workspace)
    layout.copy(_FILES / "morning", home, home)
    for edit in _MORNING:
        _replace(home, *edit)
    return project


def _commit(project: Path, *history: Commit) -> None:
    layout.start_project(project)
    source = _FILES / "before" / project.name
    files = [project / file.relative_to(source).with_suffix("") for file in source.rglob("*.sample")]
    files.append(project / ".gitignore")
    guides = Commit(20, "Write down how we work", layout.contents(project, files))
    layout.replay(project, "dev <dev@example.org>", sorted([*history, guides], key=lambda one: -one.days_ago))


def _replace(home: Path, name: str, old: str, new: str) -> None:
    file = home / layout.placed(name, home)
    before, after = file.read_bytes().decode().split(old)
    file.write_bytes(f"{before}{new}{after}".encode())


def _propose(workspace: Workspace) -> None:
    note = Note(
        "Say which stations a change affects, by slug, in its pull request",
        "project",
        section="Pull requests",
        project="tide-api",
        quote="always tell me which stations this touches, I have to warn the harbours",
    )
    workspace.memories.propose(note)
    old = "Run the tests with `uv run pytest`."
    workspace.review.propose_change(
        next(entry for entry in workspace.catalog.entries() if entry.text == old),
        old,
        'Run the tests with `uv run pytest -m "not slow"`.',
        "Your own CLAUDE.md skips the slow tests, and the full run takes 20 minutes.",
    )
