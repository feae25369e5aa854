import os

import pytest
from hypothesis import HealthCheck, settings

from memo_tui import Library, demo
from memo_tui.model import PERSON, Refusal
from memo_tui.workspace import Workspace

settings.register_profile(
    "quick",
    max_examples=60,
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.register_profile("soak", settings.get_profile("quick"), max_examples=2000)
settings.load_profile("soak" if os.environ.get("MEMO_SOAK") else "quick")
# Downloaded models stay in one place, although every test gets a new home.
os.environ.setdefault("HF_HOME", os.path.join(os.path.dirname(os.path.dirname(__file__)), ".venv", "models"))


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """An empty home and working directory, on the day that the samples were written for."""
    folder = tmp_path.resolve() / "home"
    folder.mkdir()
    for name in list(os.environ):
        if name.startswith(demo.OUTSIDE_VARIABLES) or name in ("VISUAL", "EDITOR", "NO_COLOR"):
            monkeypatch.delenv(name)
    monkeypatch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)  # or each command compiles anew
    variables = {"MEMO_TODAY": str(demo.SAMPLE_DAY), "GIT_CONFIG_NOSYSTEM": "1", "TZ": "UTC"}
    variables["MEMO_FETCH"] = "0"  # only the `model` fixture and `index --semantic` bring in the model
    for name, value in (demo.home_variables(folder) | variables).items():
        monkeypatch.setenv(name, value)
    monkeypatch.chdir(folder)
    return folder


@pytest.fixture(scope="session")
def model_folder():
    """The default model's folder. It is fetched once; without a network its tests are skipped."""
    from memo_tui.index import download

    try:
        return download.locate(download.DEFAULT_MODEL)
    except Refusal as refusal:
        pytest.skip(refusal.message)


@pytest.fixture
def model(model_folder, home, monkeypatch):
    """Search by meaning as it is by default, with the model fetched."""
    from memo_tui.config import own_folder
    from memo_tui.index.index import Index

    monkeypatch.delenv("MEMO_FETCH")
    assert Index(own_folder("cache")).fetch_model() is None


@pytest.fixture
def project(home, monkeypatch):
    """The sample stores in `home`, with the sample project as the working directory."""
    folder = demo.lay_out(home)
    monkeypatch.chdir(folder)
    return folder


@pytest.fixture
def workspace(project):
    """The person's workspace on the samples."""
    with Workspace.open(actor=PERSON) as opened:
        yield opened


@pytest.fixture
def library(workspace):
    """The public API of that workspace."""
    return Library(workspace)


@pytest.fixture
def memo():
    """The person's library on whatever the test lays out."""
    with Library.open(actor=PERSON) as opened:
        yield opened
