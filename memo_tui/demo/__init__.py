"""This package lays out a throw-away home with sample stores, for `memo demo`, screenshots and tests."""

import os
import re
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import date, datetime, timedelta
from pathlib import Path

from memo_tui import clock
from memo_tui.config import load_environment
from memo_tui.git import run_git
from memo_tui.index.index import Index
from memo_tui.model import Refusal
from memo_tui.stores.registry import VARIABLES

SAMPLES = Path(__file__).parent / "samples"
SAMPLE_DAY = date(2026, 12, 25)
# Each would lead a source, or git, out of the sample home.
OUTSIDE_VARIABLES = ("XDG_", "GIT_", "CLAUDE_", "CODEX_", "COPILOT_", "GEMINI_", "OPENCODE_", *VARIABLES)
_DATE = re.compile(r"(?<!\d)202[67]-[01]\d-[0-3]\d(?!\d)")
_PLAIN_GIT = {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}


def home_variables(home: Path) -> dict[str, str]:
    """Return the environment that keeps everything inside that home, on any system."""
    folders = {"DATA": ".local/share", "CACHE": ".cache", "CONFIG": ".config"}
    own = {f"XDG_{kind}_HOME": str(home / folder) for kind, folder in folders.items()}
    # The sample project's origin is made up, so git may reach local repositories only.
    return {"HOME": str(home), "USERPROFILE": str(home), "GIT_ALLOW_PROTOCOL": "file", **own}


@contextmanager
def demo_home() -> Iterator[Path]:
    """Point this process at a fresh copy of the samples, and yield the sample project."""
    saved = dict(os.environ)
    with tempfile.TemporaryDirectory(prefix="memo-demo-", ignore_cleanup_errors=True) as folder:
        home = Path(folder).resolve() / "home"
        try:
            _share_model()
            for name in [name for name in saved if name.startswith(OUTSIDE_VARIABLES)]:
                del os.environ[name]
            os.environ.update(home_variables(home))
            yield lay_out(home)
        finally:
            os.environ.clear()
            os.environ.update(saved)


def _share_model() -> None:
    """Keep the search model outside the throw-away home, and fetch none for one who has turned it off."""
    cache = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    os.environ.setdefault("HF_HOME", os.path.join(cache, "huggingface"))
    own = load_environment()
    if not Index(own.cache_dir, data_dir=own.data_dir, semantic=own.config.semantic).wants_model():
        os.environ["MEMO_FETCH"] = "0"


def lay_out(home: Path) -> Path:
    """Write the sample stores into a home, dated up to today, and return the project in it."""
    project = home / "tide-api"
    shift = clock.today() - SAMPLE_DAY
    _copy(SAMPLES / "home", home, home, shift)
    _copy(SAMPLES / "project", project, home, shift)
    claude = home / ".claude" / "projects"
    shutil.move(claude / "-home-dev-tide-api", claude / re.sub(r"[^A-Za-z0-9]", "-", str(project)))
    with suppress(Refusal):  # without git the samples still read
        _replay_history(home / ".amplifier-memory", shift)
        _commit_project(project)
    return project


def _shifted(text: str, shift: timedelta) -> str:
    return _DATE.sub(lambda found: str(date.fromisoformat(found.group()) + shift), text)


def _copy(source: Path, target: Path, home: Path, shift: timedelta) -> None:
    for file in filter(Path.is_file, source.rglob("*")):
        # The suffix keeps agents that work on this repository from obeying the sample instructions.
        path = target / _shifted(str(file.relative_to(source)).removesuffix(".sample"), shift)
        path.parent.mkdir(parents=True, exist_ok=True)
        text = _shifted(file.read_bytes().decode(), shift)
        path.write_bytes(text.replace("/home/dev", home.as_posix()).encode())


def _git(repository: Path, *arguments: str, stdin: str = "") -> None:
    run_git(str(repository), *arguments, stdin=stdin.encode(), env=_PLAIN_GIT)


def _replay_history(store: Path, shift: timedelta) -> None:
    (store / ".gitignore").write_bytes(b"usage.jsonl\nsessions.jsonl\n")
    messages = _shifted((SAMPLES / "amplifier-history.txt").read_text("utf-8"), shift).split("\n%%\n")
    tracked = [store / ".gitignore", store / "config.yaml", *sorted(store.rglob("*.md"))]
    start = datetime.combine(SAMPLE_DAY + shift, datetime.min.time()) - timedelta(days=74, hours=-9)
    stream = ""
    for number, message in enumerate(messages):
        moment = int((start + timedelta(days=73 * number // (len(messages) - 1))).timestamp())
        stream += f"commit refs/heads/main\ncommitter amplifier-memory <amplifier-memory@localhost> {moment}"
        stream += f" +0000\n{_data(message.strip() + chr(10))}"
    for path in tracked:
        stream += f"M 644 inline {path.relative_to(store).as_posix()}\n{_data(path.read_text('utf-8'))}"
    _git(store, "init", "-q", "-b", "main", "--template=")
    _git(store, "fast-import", "--quiet", stdin=stream)
    _git(store, "reset", "-q")


def _data(text: str) -> str:
    return f"data {len(text.encode())}\n{text}\n"


def _commit_project(project: Path) -> None:
    (project / ".gitignore").write_bytes(b".memories/\n.aios/\n")
    _git(project, "init", "-q", "-b", "main", "--template=")
    _git(project, "remote", "add", "origin", "git@github.com:example-org/tide-api.git")
    _git(project, "config", "user.name", "dev")
    _git(project, "config", "user.email", "dev@example.org")
    _git(project, "add", "-A")
    _git(project, "commit", "-q", "-m", "Start")
