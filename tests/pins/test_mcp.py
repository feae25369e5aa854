"""The MCP tools' names, arguments and results. An optional one may be added here, and none taken out."""

import json

from tests.mcp.test_server import connected
from tests.pins.shapes import check, texts

REQUIRED = "required"
TOOLS = {
    "recall": {"query": ("string", REQUIRED), "limit": ("integer", 5)},
    "digest": {"limit": ("integer", 20)},
    "remember": {
        "text": ("string", REQUIRED),
        "target": ("string", None),
        "project": ("string", None),
        "quote": ("string", None),
        "evidence": ("string", None),
        "supersedes": ("string", None),
        "wait": ("number", 0),
    },
    "status": {"id": ("string", REQUIRED), "wait": ("number", 0)},
    "cite": {"ids": ("array", REQUIRED)},
    "checkpoint": {"text": ("string", REQUIRED), "wait": ("number", 0)},
    "handoff": {"slug": ("string", REQUIRED), "text": ("string", REQUIRED)},
    "memories": {"page": ("integer", 1)},
    "findings": {"page": ("integer", 1)},
    "propose_change": dict.fromkeys(("id", "old", "new", "reason"), ("string", REQUIRED)),
}
ANSWER = texts("id status message target text reason")
ALWAYS = {"id", "text", "source"}
WHEN_KNOWN = {"under", "applies_to", "kind", "status", "warning", "date", "project"}


def arguments(schema):
    return {
        name: (
            about.get("anyOf", [about])[0]["type"],
            REQUIRED if name in schema.get("required", ()) else about["default"],
        )
        for name, about in schema["properties"].items()
    }


async def test_the_tools_and_their_arguments(project):
    async with connected() as agent:
        tools = (await agent.client.list_tools()).tools
    assert {tool.name: arguments(tool.input_schema) for tool in tools} == TOOLS


async def test_the_tools_that_act(project):
    async with connected() as agent:
        proposed = await agent("remember", text="Describe zeppelins in metres.")
        answers = [
            proposed,
            await agent("status", id=proposed["id"]),
            await agent("cite", ids=["m-004"]),
            await agent("checkpoint", text="Cursor paging is live"),
            await agent("handoff", slug="paging", text="Cursor paging is half done"),
        ]
    for answer in answers:
        check(answer, ANSWER)
    assert [answer["status"] for answer in answers[:2]] == ["waiting", "waiting"]


async def test_the_tools_that_read(project):
    seen = set()
    async with connected() as agent:
        for tool, given in (("digest", {}), ("recall", {"query": "forecast cache", "limit": 20})):
            result = await agent.client.call_tool(tool, given)
            found = result.structured_content
            assert json.loads(result.content[0].text) == found and set(found) == {"memories", "note"}
            for memory in found["memories"]:
                if tool == "recall":
                    assert (type(memory.pop("loose")), type(memory.pop("matched_at"))) == (bool, int)
                assert ALWAYS <= set(memory) <= ALWAYS | WHEN_KNOWN
                assert {type(value) for value in memory.values()} == {str}
                seen |= set(memory)
    assert seen >= {"under", "kind", "date", "project"}
