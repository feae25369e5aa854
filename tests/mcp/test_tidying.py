"""An agent reads the findings and the memories, and proposes changes that wait for the person."""

import json

from memo_tui.mcp import server
from memo_tui.memories import proposals
from tests.mcp.test_server import TOKEN, connected
from tests.support import snapshot, write


async def every(agent, tool):
    first = await agent(tool)
    assert list(first) == [tool, "page", "pages", "note"]
    later = [await agent(tool, page=page) for page in range(2, first["pages"] + 1)]
    assert "no page" in await agent.refused(tool, page=first["pages"] + 1)
    return [item for page in (first, *later) for item in page[tool]]


async def test_a_change_waits_and_the_agent_learns_the_answer(home, memo):
    rules = write(home / ".claude/CLAUDE.md", "- Install with npm\n- Test with nose\n")
    before = snapshot(home)
    async with connected() as claude:
        npm, nose = await every(claude, "memories")
        first = await claude("propose_change", id=npm["id"], old="npm", new="pnpm", reason="See the lock")
        removal = {"id": nose["id"], "old": nose["text"], "new": "", "reason": "There are no tests"}
        second = await claude("propose_change", **removal)
        assert (first["status"], second["status"], snapshot(home)) == ("waiting", "waiting", before)
        assert "exactly" in await claude.refused("propose_change", **removal | {"old": "Nose"})
        assert "secret" in await claude.refused("propose_change", **removal | {"new": TOKEN})
        memo.accept(first["id"])
        memo.decline(second["id"], "there are")
        assert (await claude("status", id=first["id"]))["status"] == "stored"
        for answer in (await claude("status", id=second["id"]), await claude("propose_change", **removal)):
            assert (answer["status"], answer["reason"]) == ("declined", "there are")
    assert rules.read_text() == "- Install with pnpm\n- Test with nose\n"


async def test_the_pages_hold_no_secret_and_nothing_private_to_another(library, home, monkeypatch):
    monkeypatch.setattr(server, "PAGE_CHARACTERS", 4000)
    with open(home / ".claude/CLAUDE.md", "a") as file:
        file.write(f"\n- The quokka token is {TOKEN}\n- Zeppelins\u202e fly\n")
    [private, *_] = (entry for entry in library.entries() if entry.owner)
    async with connected("some-agent") as other:
        memories, findings = await every(other, "memories"), await every(other, "findings")
        assert (await other("memories"))["note"] == "Go on with page 2"
        change = {"id": private.id, "old": private.text, "new": "", "reason": "r"}
        assert "No entry" in await other.refused("propose_change", **change)
    assert {"secret", "hidden-text"} <= {finding["kind"] for finding in findings}
    assert all(list(one) == ["id", "kind", "message", "file", "line", "memories"] for one in findings)
    assert "Zeppelins<U+202E> fly" in [memory["text"] for memory in memories]
    assert len({(memory["id"], memory.get("part")) for memory in memories}) == len(memories) > 20
    sent = json.dumps([memories, findings], ensure_ascii=False)
    assert TOKEN not in sent and private.text not in sent and "\u202e" not in sent


async def test_an_agent_cannot_flood_review(home, monkeypatch):
    monkeypatch.setattr(proposals, "MAX_WAITING_PER_AGENT", 1)
    write(home / ".claude/CLAUDE.md", "- Install with npm\n")
    async with connected() as claude:
        change = {"id": (await every(claude, "memories"))[0]["id"], "old": "npm", "reason": "r"}
        await claude("propose_change", new="pnpm", **change)
        assert "limit" in await claude.refused("propose_change", new="yarn", **change)
