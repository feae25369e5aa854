import pytest

from tests import searched
from tests.support import memo, memo_json


@pytest.fixture(autouse=True)
def kiln(home, monkeypatch):
    searched.lay_out(home, monkeypatch)


def test_a_result_shows_its_passage_with_its_heading_and_line():
    printed = " ".join(memo("recall", "damper").stdout.split())
    assert f"… Firing › Never: {searched.PASSAGE}" in printed and f"kiln_log.md:{searched.LINE}" in printed


def test_near_results_stand_under_a_line_that_says_so():
    assert memo_json("recall", "cats food brand")[0]["loose"]
    assert memo("recall", "cats food brand").stdout.startswith("No sure match; these are near:\n")
    assert "near" not in memo("recall", "two cats").stdout


def test_filters_work_and_an_unknown_one_is_named():
    assert [entry["text"] for entry in memo_json("recall", "agent:codex")] == ["Deploy only from main"]
    refused = memo("recall", "deploy", "is:stail")
    assert refused.returncode == 1 and "is:stail; choose from" in refused.stderr


def test_a_nested_file_is_named_with_its_folder_and_found_by_it(home):
    searched.nest(home)
    assert "apps/panel/AGENTS.md:1" in memo("recall", "pyrometer").stdout
    assert [entry["loose"] for entry in memo_json("recall", "panel poll")] == [False]
