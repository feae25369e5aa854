import pytest

from tests.index.shelf import Shelved


@pytest.fixture
def shelved(tmp_path):
    """Files of one entry a line, and an index over them."""
    opened = Shelved(tmp_path)
    yield opened
    opened.index.close()
