"""This package lays out a throw-away home with sample stores, for `memo demo`, screenshots and tests."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from memo_tui.config import load_environment
from memo_tui.demo import story
from memo_tui.demo.layout import SAMPLE_DAY, SAMPLES, lay_out
from memo_tui.index.index import Index
from memo_tui.stores.registry import VARIABLES

__all__ = ["OUTSIDE_VARIABLES", "SAMPLES", "SAMPLE_DAY", "demo_home", "home_variables", "lay_out"]

# Each would lead a source, or git, out of the sample home.
OUTSIDE_VARIABLES = ("XDG_", "GIT_", "CLAUDE_", "CODEX_", "COPILOT_", "GEMINI_", "OPENCODE_", *VARIABLES)


def home_variables(home: Path) -> dict[str, str]:
    """Return the environment that keeps everything inside that home, on any system."""
    folders = {"DATA": ".local/share", "CACHE": ".cache", "CONFIG": ".config"}
    own = {f"XDG_{kind}_HOME": str(home / folder) for kind, folder in folders.items()}
    # The sample project's origin is made up, so git may reach local repositories only.
    return {"HOME": str(home), "USERPROFILE": str(home), "GIT_ALLOW_PROTOCOL": "file", **own}


@contextmanager
def demo_home() -> Iterator[Path]:
    """Point this process at a fresh home with the samples and the story, and yield its project."""
    saved = dict(os.environ)
    with tempfile.TemporaryDirectory(prefix="memo-demo-", ignore_cleanup_errors=True) as folder:
        home = Path(folder).resolve() / "home"
        try:
            _share_model()
            for name in [name for name in saved if name.startswith(OUTSIDE_VARIABLES)]:
                del os.environ[name]
            os.environ.update(home_variables(home))
            yield story.tell(home)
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
