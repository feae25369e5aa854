import pytest

from memo_tui.review.outside import scan


@pytest.fixture(autouse=True)
def no_grace(monkeypatch):
    monkeypatch.setattr(scan, "GRACE_SECONDS", 0)


@pytest.fixture
def changes():
    def of(library):
        return [item for item in library.waiting() if item.origin == "outside"]

    return of
