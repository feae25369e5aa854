from tests import searched
from tests.mcp.test_server import connected


async def test_an_agent_gets_the_passage_what_is_only_near_and_filters(home, monkeypatch):
    searched.lay_out(home, monkeypatch)
    async with connected() as agent:
        answer = await agent("recall", query="damper")
        (note,) = answer["memories"]
        assert f"Never: {searched.PASSAGE}" in note["text"] and len(note["text"]) < 700
        assert (note["matched_at"], note["loose"], answer["note"]) == (searched.LINE, False, None)
        near = await agent("recall", query="cats food brand")
        assert near["memories"][0]["loose"] and "only near" in near["note"]
        assert "Postgres" in (await agent("recall", query="staging mysql"))["memories"][0]["warning"]
        assert await agent.recalls("deploy agent:codex") == ["Deploy only from main"]
        assert "agent:kodex" in await agent.refused("recall", query="agent:kodex")
