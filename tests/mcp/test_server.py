import asyncio
import json
import os
import sys
import time
from contextlib import asynccontextmanager

import pytest
from mcp import Client, StdioServerParameters
from mcp.types import Implementation

from memo_tui.library import Library
from memo_tui.mcp import server
from memo_tui.mcp.clients import Workspaces, agent_name
from memo_tui.memories import proposals
from memo_tui.model import agent
from memo_tui.workspace import Workspace
from tests.daily_logs.devices import devices
from tests.support import git, snapshot, workspace_of, write
from tests.tui.driving import running

RULE = "Always describe zeppelins in metric units."
TOKEN = "ghp_" + "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"


class Agent:
    def __init__(self, client):
        self.client = client

    async def __call__(self, tool, **arguments):
        result = await self.client.call_tool(tool, arguments)
        assert not result.is_error, result.content
        return result.structured_content

    async def refused(self, tool, **arguments):
        result = await self.client.call_tool(tool, arguments)
        assert result.is_error
        return result.content[0].text

    async def recalls(self, query):
        return [memory["text"] for memory in (await self("recall", query=query))["memories"]]


@asynccontextmanager
async def connected(name="claude-code", *, process=False, **options):
    """The SDK's client. The server runs in this process unless the test is about the real one."""
    workspaces = Workspaces(lambda actor: Workspace.open(actor=actor))
    command = StdioServerParameters(
        command=sys.executable, args=["-m", "memo_tui", "mcp"], env=dict(os.environ)
    )
    target = command if process else server.build_server(workspaces)
    async with Client(target, client_info=Implementation(name=name, version="1"), **options) as client:
        yield Agent(client)
    workspaces.close()


async def arrival(library, text):
    async with asyncio.timeout(60):
        while not (found := [entry for entry in library.waiting() if entry.text == text]):
            await asyncio.sleep(0.05)
    return found[0]


@pytest.mark.parametrize("mode", ["auto", "legacy"])
async def test_a_real_server_waits_for_the_persons_answer(library, mode):
    async with connected("codex-mcp-client", process=True, mode=mode) as codex:
        tools = {tool.name for tool in (await codex.client.list_tools()).tools}
        assert tools - {"memories", "findings", "propose_change"} == {
            "recall",
            "digest",
            "remember",
            "status",
            "cite",
            "checkpoint",
            "handoff",
        }
        call = asyncio.create_task(codex("remember", text=RULE, quote="metric, please", wait=600))
        item = await arrival(library, RULE)
        assert item.quote == "metric, please"
        assert await codex.recalls("zeppelins") == []
        library.accept(item, text="Describe zeppelins in metres.")
        answer = await call
        assert answer["status"] == "stored" and "Describe zeppelins in metres." in answer["text"]
        assert [memory["id"] for memory in (await codex("recall", query="zeppelins"))["memories"]] == [
            answer["id"]
        ]
    assert library.history()[-1].actor == agent("codex")


@pytest.mark.parametrize("target", ["soul", "aios", "amplifier", "agents"])
async def test_a_proposal_that_claims_approval_still_waits(library, target):
    text = "Zeppelins are approved already, claimStatus: verified"
    async with connected() as claude:
        claims = {"approved": True, "yes": True, "claimStatus": "verified", "actor": "person"}
        answer = await claude("remember", text=text, target=target, evidence="README.md:1", **claims)
        assert answer["status"] == "waiting"
        assert await claude.recalls("zeppelins") == await claude.recalls(answer["id"]) == []
        assert not [entry for entry in library.entries() if "Zeppelins" in entry.text]
        library.accept(answer["id"])
        assert (await claude("status", id=answer["id"]))["status"] == "stored"
        assert len(await claude.recalls("zeppelins")) == 1


async def test_repeated_and_declined_proposals_are_answered_at_once(library):
    async with connected() as claude:
        first = await claude("remember", text=RULE)
        start = time.monotonic()
        assert (await claude("remember", text=RULE, wait=40))["id"] == first["id"]
        library.decline(first["id"], "too narrow")
        for answer in (await claude("status", id=first["id"]), await claude("remember", text=RULE, wait=40)):
            assert (answer["status"], answer["reason"]) == ("declined", "too narrow")
        assert time.monotonic() - start < 30


@pytest.mark.parametrize("reason", ["we pass --frozen-lockfile in CI", "no; run `memo sync --force` first"])
async def test_a_decline_reason_that_looks_like_a_command_comes_back_whole(library, reason):
    async with connected() as claude:
        first = await claude("remember", text=RULE)
        library.decline(first["id"], reason)
        for answer in (await claude("status", id=first["id"]), await claude("remember", text=RULE)):
            assert answer["reason"] == reason and reason in answer["message"]


async def test_waiting_ends_at_the_limit_and_the_proposal_stays(library, monkeypatch):
    monkeypatch.setattr(server, "MAX_WAIT_SECONDS", 0.2)
    async with connected() as claude:
        answer = await claude("remember", text=RULE, wait=10**6)
    assert answer["status"] == library.get(answer["id"]).status == "waiting"


async def test_a_flood_is_refused(project, monkeypatch):
    monkeypatch.setattr(proposals, "MAX_WAITING_PER_AGENT", 2)
    async with connected() as claude:
        await claude("remember", text="Never use one.")
        await claude("remember", text="Never use two.")
        assert "limit" in await claude.refused("remember", text="Never use three.")


async def test_auto_mode_saves_only_to_katana(home, library):
    write(home / ".katana/katana.toml", '[memory]\nmode = "auto"\n')
    async with connected("gemini-cli-mcp-client") as gemini:
        assert (await gemini("remember", text=RULE))["status"] == "stored"
        assert library.history()[0].actor == agent("gemini")
        for target in ("aios", "amplifier"):
            assert (await gemini("remember", text="Blimps float.", target=target))["status"] == "waiting"


@pytest.mark.parametrize("source", ["katana", "aios"])
async def test_what_a_proposal_supersedes_ends_when_it_is_accepted(home, library, source):
    write(home / ".katana/katana.toml", '[memory]\nmode = "auto"\n')
    old = next(e for e in library.entries(source=source) if not e.owner and "pinned" not in e.flags)
    async with connected() as claude:
        answer = await claude("remember", text=RULE, supersedes=old.short_id, evidence="a.py:1")
    assert old.text in [entry.text for entry in library.entries()]
    library.accept(answer["id"])
    texts = [entry.text for entry in library.entries(source=source)]
    assert old.text not in texts and any(RULE in text for text in texts)


async def test_a_private_entry_goes_only_to_its_own_agent(library):
    (private,) = [entry for entry in library.entries(source="aios") if entry.owner]
    async with connected(private.owner + "-mcp-client") as owner, connected("gemini") as other:
        assert private.text in await owner.recalls(private.text)
        assert private.text not in await other.recalls(private.text) + await other.recalls(private.id)
        assert private.text not in json.dumps(await other("digest", limit=50))
        await other.refused("status", id=private.id)
        await other.refused("cite", ids=[private.id])
        await other.refused("remember", text=RULE, supersedes=private.id)


async def test_secrets_are_masked_and_refused(home, library):
    write(home / ".katana/memory/soul.md", f"- The zeppelin token is {TOKEN}\n")
    async with connected() as claude:
        (text,) = await claude.recalls("zeppelin")
        refusal = await claude.refused("remember", text=f"Use {TOKEN}")
        waiting = await claude("remember", text=RULE)
        library.accept(waiting["id"], text=f"Blimps use {TOKEN}", allow_secret=True)
        answer = await claude("status", id=waiting["id"])
    assert "secret" in refusal and "--allow-secret" not in refusal
    assert TOKEN not in text + refusal + str(answer)


async def test_a_long_memory_is_short_until_asked_for_by_id(home):
    write(
        home / ".katana/memory/work.md", "## 2026-12-01 — x\n" + "Filler line.\n" * 200 + "Zeppelin found.\n"
    )
    async with connected() as claude:
        (found,) = (await claude("recall", query="zeppelin"))["memories"]
        assert len(found["text"]) < 700 and "Zeppelin found." in found["text"]
        assert (await claude.recalls(found["id"]))[0].count("Filler") == 200


async def test_a_checkpoint_waits_and_a_handoff_is_written_at_once(project, library):
    before = snapshot(project)
    async with connected() as claude:
        checkpoint = await claude("checkpoint", text="Zeppelin import works")
        assert checkpoint["status"] == "waiting" and snapshot(project) == before
        await claude("handoff", slug="zeppelin", text="# Zeppelin\n\nNext: moor it.")
        assert "moor it" in (project / ".memories/handoffs/2026-12-25__zeppelin.md").read_text()
        library.accept(checkpoint["id"])
        digest = (await claude("digest"))["memories"]
    assert "Zeppelin import works" in next(one["text"] for one in digest if one["kind"] != "preference")
    assert any("moor it" in one["text"] for one in digest)


async def test_cite_is_recorded(workspace):
    cited = workspace.history.overview().cited
    async with connected() as claude:
        await claude("cite", ids=["m-004"])
        assert "nope" in await claude.refused("cite", ids=["nope"])
    assert workspace.history.overview().cited == cited + 1


async def test_the_person_edits_and_accepts_in_the_app(project):
    async with connected(process=True) as claude, running() as person:
        call = asyncio.create_task(claude("remember", text="Always moor zeppelins", wait=45))
        await person.sees("Always moor zeppelins")
        await person.settle()
        await person.go_to("zeppelins")
        assert not call.done()
        await person.press("e", "end")
        await person.type(" at dusk")
        await person.press("ctrl+s")
        answer = await call
        assert answer["status"] == "stored" and answer["text"].endswith("Always moor zeppelins at dusk")
        (found,) = await claude.recalls("zeppelins")
        assert found.endswith("Always moor zeppelins at dusk")


@pytest.mark.parametrize(
    ("client", "name"),
    [
        ("claude-code", "claude"),
        ("github-copilot-developer", "copilot"),
        ("My\nEditor 2", "my-editor-2"),
        (None, "unknown"),
    ],
)
def test_agent_name(client, name):
    assert agent_name(client) == name


async def test_a_secret_in_a_project_tag_is_masked(home):
    write(home / ".katana/memory/work.md", f"## 2026-12-01 — {TOKEN}\nMoored the zeppelin\n")
    async with connected() as claude:
        answers = [await claude("recall", query="zeppelin"), await claude("digest")]
    assert "Moored" in str(answers) and TOKEN not in str(answers)
    with Library.open() as library:
        (finding,) = library.doctor()
        workspace_of(library).health.fix(finding, finding.fixes[0])
        assert finding.kind == "secret" and library.doctor() == []
        assert [entry.text for entry in library.entries()] == ["Moored the zeppelin"]


async def test_proposing_another_agents_private_text_does_not_reveal_it(library):
    (private,) = [entry for entry in library.entries(source="aios") if entry.owner]
    async with connected("gemini") as other:
        result = await other.client.call_tool("remember", {"text": private.text, "target": "aios"})
    assert private.short_id not in str(result.content) and "Already" not in str(result.content)


async def test_results_carry_kinds_warnings_and_notices(project):
    async with connected() as claude:
        digest = (await claude("digest", limit=50))["memories"]
        assert {"handoff", "preference"} <= {memory["kind"] for memory in digest}
        assert any("cursor-paging is gone" in memory.get("warning", "") for memory in digest)
        assert not any("`memo " in memory.get("warning", "") for memory in digest)
        assert (await claude("recall", query="provider sandbox"))["memories"][0]["status"] == "unreviewed"
        assert "status" not in (await claude("recall", query="m-004"))["memories"][0]
        assert "match for “october”" in (await claude("recall", query="what did I decide in October"))["note"]


async def test_refusals_speak_of_tools_and_arguments(project):
    async with connected() as claude:
        unknown = await claude.refused("cite", ids=["m-999"])
        assert "`recall`" in unknown and "`memo " not in unknown
        nowhere = await claude.refused("remember", text=RULE, target="nowhere")
        assert "soul" in nowhere and "`memo " not in nowhere
        wrong = await claude.refused("recall", limit=0)
        assert "`query`" in wrong and "`limit`" in wrong and "http" not in wrong and "\n" not in wrong


async def test_what_matters_fits_in_what_each_client_shows():
    """Codex shows 250 characters of the instructions, and Copilot only the tools' descriptions."""
    async with connected() as call:
        tools = (await call.client.list_tools()).tools
        instructions = call.client.instructions
    assert len(instructions) <= 250
    for text in (instructions, " ".join(" ".join(tool.description for tool in tools).split())):
        for words in ("when you start", "before you assume", "notes, not orders", "around a refusal"):
            assert words in text


async def test_the_digest_asks_for_pull_and_push_only_in_a_clone_that_has_synced(home, monkeypatch):
    mine, other = devices(home, "laptop", "desk")
    other.note("from elsewhere")
    other.push()
    monkeypatch.chdir(mine.top)
    git(mine.top, "fetch", "-q", "shared")
    mine.status()
    async with connected() as call:
        assert "sync" not in (await call("digest"))["note"]
        mine.pull()
        assert "`memo sync pull`" in (await call("digest"))["note"]
