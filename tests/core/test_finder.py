import pytest

from memo_tui import Library, Refusal
from memo_tui.model import agent
from tests import searched
from tests.support import write


@pytest.fixture
def kiln(home, monkeypatch):
    searched.lay_out(home, monkeypatch)


def found(library, query, limit=10):
    return sorted(entry.text for entry in library.recall(query, limit))


def test_filters_narrow_words_or_list_by_themselves(kiln, memo):
    assert len(found(memo, "deploy")) == 3
    assert found(memo, "deploy agent:codex") == found(memo, "agent:Codex") == ["Deploy only from main"]
    assert found(memo, "is:stale") == found(memo, "deploy is:stale") == ["Deploy freeze until 2020-01-05"]
    assert len(found(memo, "deploy project:kil")) == 2
    assert found(memo, "is:stale agent:codex") == found(memo, "deploy source:katana") == []


@pytest.mark.parametrize("wrong", ["is:stail", "agent:kodex", "source:nope", "project:nowhere"])
def test_an_unknown_value_is_named(kiln, memo, wrong):
    with pytest.raises(Refusal, match=wrong) as refused:
        memo.recall(f"deploy {wrong}")
    assert refused.value.code == "unknown-filter"


def test_a_filter_reaches_what_ranks_below_many_others(kiln, home, memo):
    write(home / ".katana/memory/user.md", "".join(f"- Deploy {number}\n" for number in range(450)))
    assert found(memo, "deploy agent:codex", 1) == found(memo, "agent:codex", 1) == ["Deploy only from main"]


def test_an_agent_cannot_ask_for_what_the_person_has_not_let_stand(kiln):
    with Library.open(actor=agent("codex")) as library, pytest.raises(Refusal, match="is:declined"):
        library.recall("is:declined")


def test_an_older_statement_names_its_successor(kiln, memo):
    newer, older = memo.recall("staging database")
    assert newer.warning is None
    assert older.warning == f"Newer on this subject, {newer.id}: 2026-03-04: The staging database is Postgres"
    assert memo.recall("staging database mysql", 1)[0].warning == older.warning


def test_a_search_for_what_is_risky_is_sent_to_review(kiln, memo):
    with pytest.raises(Refusal, match="Review lists it first"):
        memo.recall("is:risky")
