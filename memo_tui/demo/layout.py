"""This module copies the samples into a home, dated up to today, and gives them their git histories."""

import os
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from pathlib import Path
from typing import NamedTuple

from memo_tui import clock
from memo_tui.git import run_git
from memo_tui.model import Refusal

SAMPLES = Path(__file__).parent / "samples"
SAMPLE_DAY = date(2026, 12, 25)
_DATE = re.compile(r"(?<!\d)202[67]-[01]\d-[0-3]\d(?!\d)")
_PLAIN_GIT = {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
_IGNORED = ".memories/\n.aios/\n"


class Commit(NamedTuple):
    days_ago: int
    message: str
    files: Mapping[str, str | None] = {}  # None removes the file


def lay_out(home: Path) -> Path:
    """Write the sample stores into a home, and return the project in it."""
    project = copy_samples(home)
    with suppress(Refusal):  # without git the samples still read
        start_project(project)
        _git(project, "add", "-A")
        _git(project, "commit", "-q", "-m", "Start")
    return project


def copy_samples(home: Path) -> Path:
    """Write the sample stores, and return their project, which is no repository yet."""
    project = home / "tide-api"
    copy(SAMPLES / "home", home, home)
    copy(SAMPLES / "project", project, home)
    with suppress(Refusal):
        _replay_amplifier(home / ".amplifier-memory")
    return project


def copy(source: Path, target: Path, home: Path) -> None:
    for file in filter(Path.is_file, source.rglob("*")):
        # The suffix keeps agents that work on this repository from obeying the sample instructions.
        path = target / placed(str(file.relative_to(source)).removesuffix(".sample"), home)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(placed(file.read_bytes().decode(), home).encode())


def placed(text: str, home: Path) -> str:
    """Move a sample's dates up to today, and its paths into the home, also as Claude Code spells them."""
    shift = clock.today() - SAMPLE_DAY
    text = _DATE.sub(lambda found: str(date.fromisoformat(found.group()) + shift), text)
    homes = {"/home/dev": home.as_posix(), "-home-dev": re.sub(r"[^A-Za-z0-9]", "-", str(home))}
    return re.sub("|".join(homes), lambda found: homes[found.group()], text)


def morning_of(days_ago: int) -> int:
    """Return the time stamp of nine o'clock on that day."""
    return int(datetime.combine(clock.today() - timedelta(days=days_ago), time(9)).timestamp())


def start_project(project: Path) -> None:
    (project / ".gitignore").write_bytes(_IGNORED.encode())
    _init(project)
    with (project / ".git/config").open("a", encoding="utf-8") as config:
        config.write(
            f'[remote "origin"]\n\turl = git@github.com:example-org/{project.name}.git\n'
            "\tfetch = +refs/heads/*:refs/remotes/origin/*\n"
            "[user]\n\tname = dev\n\temail = dev@example.org\n"
        )


def replay(repository: Path, committer: str, commits: Sequence[Commit]) -> None:
    """Give a new repository its history, and check out the last commit."""
    stream = ""
    for commit in commits:
        stream += f"commit refs/heads/main\ncommitter {committer} {morning_of(commit.days_ago)} +0000\n"
        stream += _data(commit.message + "\n")
        for name, text in commit.files.items():
            stream += f"D {name}\n" if text is None else f"M 644 inline {name}\n{_data(text)}"
    _git(repository, "fast-import", "--quiet", stdin=stream)
    _git(repository, "reset", "-q", "--hard")


def contents(folder: Path, files: Sequence[Path]) -> dict[str, str]:
    return {file.relative_to(folder).as_posix(): file.read_bytes().decode() for file in files}


def _replay_amplifier(store: Path) -> None:
    (store / ".gitignore").write_bytes(b"usage.jsonl\nsessions.jsonl\n")
    messages = placed((SAMPLES / "amplifier-history.txt").read_text("utf-8"), store.parent).split("\n%%\n")
    commits = [Commit(74 - 73 * at // (len(messages) - 1), text.strip()) for at, text in enumerate(messages)]
    tracked = [store / ".gitignore", store / "config.yaml", *sorted(store.rglob("*.md"))]
    commits[-1] = commits[-1]._replace(files=contents(store, tracked))
    _init(store)
    replay(store, "amplifier-memory <amplifier-memory@localhost>", commits)


def _init(repository: Path) -> None:
    _git(repository, "init", "-q", "-b", "main", "--template=")


def _git(repository: Path, *arguments: str, stdin: str = "") -> None:
    run_git(str(repository), *arguments, stdin=stdin.encode(), env=_PLAIN_GIT)


def _data(text: str) -> str:
    return f"data {len(text.encode())}\n{text}\n"
