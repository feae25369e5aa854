import pytest

from memo_tui.config import load_environment
from memo_tui.loading import load, places
from tests.support import git, write


class Repo:
    """A repository in the test's home. Names that start with `~/` lie in the home."""

    def __init__(self, home):
        self.home, self.top = home, home / "tide"
        self.top.mkdir()
        git(self.top, "init", "-q")

    def path(self, name):
        return self.home / name[2:] if name.startswith("~/") else self.top / name

    def put(self, files):
        for name, text in files.items():
            write(self.path(name), text)

    def environment(self, start="", **variables):
        self.path(start).mkdir(exist_ok=True)
        return load_environment(str(self.path(start)))._replace(variables=variables)

    def files(self, agent, start="", disk=None, **variables):
        """What the agent loads, by name."""
        files = load(agent, self.environment(start, **variables), disk).files
        return {f.path.replace(f"{self.top}/", "").replace(str(self.home), "~"): f for f in files}

    def loads(self, agent, *arguments, **options):
        return {name: file.loads for name, file in self.files(agent, *arguments, **options).items()}


@pytest.fixture
def repo(home, monkeypatch):
    monkeypatch.setattr(places, "claude_managed", lambda: str(home / "managed"))
    made = Repo(home)
    monkeypatch.chdir(made.top)
    return made
