import pytest

from tests.support import git


@pytest.fixture
def app(home, monkeypatch):
    """An empty repository as the working directory."""
    folder = home / "app"
    folder.mkdir()
    git(folder, "init", "-q")
    monkeypatch.chdir(folder)
    return folder
