import pytest

from memo_tui import Library
from memo_tui.model import PERSON
from memo_tui.services.outside import looking


@pytest.fixture(autouse=True)
def no_grace(monkeypatch):
    monkeypatch.setattr(looking, "GRACE_SECONDS", 0)


@pytest.fixture
def memo():
    """The person's library on whatever the test lays out."""
    with Library.open(actor=PERSON) as opened:
        yield opened


@pytest.fixture
def changes():
    def of(library):
        return [item for item in library.waiting() if "trust" in item.actions]

    return of
