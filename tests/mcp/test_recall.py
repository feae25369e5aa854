from tests import searched
from tests.mcp.test_server import connected


async def test_an_agent_gets_the_passage_what_is_only_near_and_filters(home, monkeypatch):
    searched.lay_out(home, monkeypatch)
    async with connected() as agent:
        answer = await agent("recall", query="damper")
        (note,) = answer["memories"]
        assert f"Never: {searched.PASSAGE}" in note["text"] and len(note["text"]) < 700
        assert "Batch" not in note["text"]
        assert (note["matched_at"], note["loose"], answer["note"]) == (searched.LINE, False, None)
        near = await agent("recall", query="cats food brand")
        assert near["memories"][0]["loose"] and "only near" in near["note"]
        assert "Postgres" in (await agent("recall", query="staging mysql"))["memories"][0]["warning"]
        assert await agent.recalls("deploy agent:codex") == ["Deploy only from main"]
        assert "agent:kodex" in await agent.refused("recall", query="agent:kodex")


async def test_a_nested_rule_says_where_it_holds(home, monkeypatch):
    searched.lay_out(home, monkeypatch)
    searched.nest(home)
    async with connected() as agent:
        (rule,) = (await agent("recall", query="pyrometer"))["memories"]
    assert rule["applies_to"] == "apps/panel/**"
