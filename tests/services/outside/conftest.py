import pytest

from memo_tui.services.outside import looking


@pytest.fixture(autouse=True)
def no_grace(monkeypatch):
    monkeypatch.setattr(looking, "GRACE_SECONDS", 0)


@pytest.fixture
def changes():
    def of(library):
        return [item for item in library.waiting() if "trust" in item.actions]

    return of
