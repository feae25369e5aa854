"""A memo without a `repository` key is given to the repository that the clues point to."""

import pytest

from memo_tui import Library
from memo_tui.stores.copilot import origin
from tests.stores.copilot.test_copilot import OWN, clone, ids
from tests.support import write


@pytest.mark.parametrize(
    ("keys", "body", "served"),
    [
        ('name: "order"\n', "Sort by title", False),
        ('name: "docs-order"\n', "Unlike the api-docs repo, sort by title", True),
        ('summary: "How the api-docs repository sorts"\n', "By title", False),
        ("", "In the repo `api-docs`, sort by title", False),
        ("", "The api-docs route sorts by title", True),
    ],
)
def test_a_memos_own_words_say_whose_it_is(home, keys, body, served):
    write(
        home / ".copilot/memo/2026-12-01-abcd1234-org-api-docs-order.md",
        f'---\n{keys}status: "wip"\n---\n{body}\n',
    )
    with Library.open(cwd=clone(home / "api", "https://example.com/org/api")) as library:
        assert bool(ids(library)) == served


def test_a_warm_look_up_reads_no_other_clone(library, home, monkeypatch):
    other = clone(home / "tide-api-docs", "https://example.com/example-org/tide-api-docs")
    read, real = [], origin._origin_url
    monkeypatch.setattr(origin, "_origin_url", lambda at, config: read.append(at.top) or real(at, config))
    assert ids(library) == OWN and str(other) in read
    read.clear()
    origin.clones_in.cache_clear()
    assert ids(library) == OWN and str(other) not in read
