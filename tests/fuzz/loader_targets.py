"""The loaders, on the sample home with one of the files that they read damaged."""

from itertools import pairwise

from memo_tui import loading, stores
from memo_tui.config import load_environment
from memo_tui.loading.context import RANK
from memo_tui.loading.reach import Reaches
from tests.fuzz.store_targets import holding, sample


def loader(agents, pattern):
    """A check of these agents' loaders, and of the discovery that asks them, with the bytes as one file."""

    def check(data):
        with holding(path := sample(pattern), data):
            environment = load_environment()
            contexts = loading.load_all(environment, agents, listed=[str(path)] * (path.suffix == ".md"))
            stores.discover(environment._replace(all_projects=len(data) % 2 == 0))
        for context in contexts:
            _check_context(context)
        reach = Reaches(contexts).of(str(path))
        assert reach.includes(reach) and (not reach.live or reach.meets(reach))

    return check


def _check_context(context):
    assert all(RANK[a.loads] <= RANK[b.loads] for a, b in pairwise(context.files))
    assert all(0 <= start <= end <= len(file.source) for file, start, end in context.pieces)
    for file in context.files:
        assert file.reason and file.tokens >= 0 and (file.cut_line or 1) <= len(file.source) + 1
        assert all(0 <= gap.start <= gap.end <= len(file.source) for gap in file.gaps)
        assert file.scope.covers("src/a.py") in (True, False)
