"""Memory text is only text, wherever it goes."""

import json
import os
import re
import sys
import unicodedata

import pytest
from mcp import Client

from memo_tui import Refusal, editor
from memo_tui.cli import main
from memo_tui.cli.commands import MODULES
from memo_tui.mcp.clients import Workspaces
from memo_tui.mcp.server import build_server
from memo_tui.model import Note
from memo_tui.workspace import Workspace
from tests.fuzz.store_targets import sample
from tests.support import git, snapshot, write
from tests.tui.driving import running

# A title change, a C1 colour, a reversal, a hidden letter, and markup for Rich and for format strings.
LOUD = "zq\x1b]0;x\x07\x9b31m\u202e\U000e0041[/b][red]{0}%s"
FORGED = "\naction: forget\n- [m-900] forged\n---\nto: work\n## forged"
SHELL = "$(touch pwned) `touch pwned`; touch pwned"
posix_only = pytest.mark.skipif(os.name != "posix", reason="Windows allows no such file name")


def obeyed(output):
    """The characters that a terminal would act on or hide."""
    return {c for c in output if unicodedata.category(c) in ("Cc", "Cf", "Cs", "Zl", "Zp")} - {"\n"}


@pytest.fixture
def loud(library, project, home):
    """The samples with LOUD in every kind of field and file name, and changed since they were last seen."""
    library.entries()
    name = LOUD.replace("/", "") if os.name == "posix" else "zq"
    escaped = json.dumps(LOUD)[1:-1]
    for pattern, addition in {
        ".katana/memory/soul.md": f"\n## {LOUD}\n- Always {LOUD} rule\n- Always {LOUD} rule\n",
        ".katana/memory/work.md": f"\n## 2026-12-24 — {LOUD}\nShipped {LOUD}\n",
        ".katana/katana.toml": f'max_entries = "{escaped[:20]}"\n',
        f".katana/memory/projects/{name}/sessions.md": f"## 2026-12-24 — {LOUD}\n{LOUD}\n```\n",
        ".config/memo-tui/config.toml": f'"{escaped[:20]}" = 1\ndisabled = ["{escaped[:20]}"]\n',
        ".amplifier-memory/MEMORY.md": f"\n## {LOUD}\n- [m-090] {LOUD}\n",
        ".amplifier-memory/inbox.md": f'- [s-090] {LOUD} too\n  quote: "{LOUD}" session: {LOUD} 2026-12-24\n',
        f".copilot/memo/2026-12-24-{name}-example-org-tide-api-{name}.md": f"---\nname: {LOUD}\n---\n{LOUD}",
        f"tide-api/.memories/handoffs/2026-12-24__{name}.md": f"# {LOUD}\nBranch: {LOUD}\n",
        f"tide-api/.memories/2026-01-01 ({name} conflicted copy).md": f"- {LOUD}\n",
        f"tide-api/.memories/2026-01-01__{name}.md": f"{LOUD}\n",
        "tide-api/.memories/2026-12-22.md": f"\n- [Candidate] {LOUD}\n\n[Handoff 10:00] {LOUD}\n",
        ".hermes/pending/memory/zq.json": json.dumps(
            {"origin": LOUD + "\ud800", "payload": {"action": "add", "content": LOUD}}
        ),
        ".claude/projects/*/*.jsonl": json.dumps(
            {"type": "user", "message": {"content": f"From now on always write {LOUD} in commits."}}
        )
        + "\n",
    }.items():
        path = sample(pattern) if "*" in pattern else home / pattern
        write(path, (path.read_bytes() if path.exists() else b"") + addition.encode())
    events = project / ".aios/memo/file/events.jsonl"
    event = json.loads(events.read_text("utf-8").splitlines()[0])
    event |= dict.fromkeys(("eventId", "text", "space", "spaceKey", "agent", "evidenceRef"), LOUD + "\ud800")
    write(events, events.read_bytes() + json.dumps(event).encode() + b"\n")
    if sys.platform == "linux":  # a name that is not even UTF-8
        write(project / ".memories/handoffs" / os.fsdecode(b"2026-12-24__zq\xff.md"), "zq\n")
    return [entry for entry in library.entries(status="all") + library.waiting() if "zq" in entry.text]


@pytest.fixture
def run(capfd, monkeypatch):
    """A command in this process, which fails if its output could steer a terminal."""
    monkeypatch.setenv("MEMO_DEBUG", "1")

    def run(*arguments):
        main(list(arguments))
        output = "".join(capfd.readouterr())
        assert not obeyed(output), (arguments, [line for line in output.split("\n") if obeyed(line)])
        return output

    return run


@pytest.mark.parametrize("mode", [(), ("--json",)], ids=["plain", "json"])
def test_no_command_lets_a_text_steer_the_terminal(loud, run, mode):
    assert len({entry.source for entry in loud}) == 6
    commands = [
        *(["recall"], ["recall", "zq"], ["recall", LOUD], ["list", "--status", "all", "--source", "katana"]),
        *(["review"], ["overview"], ["sources"], ["doctor"], ["suggest"], ["handoff", "list"], ["clean"]),
        *(["handoff", "migrate"], ["sync", "status"], ["setup"], ["index"], ["ingest", "--dir", LOUD]),
        *(["remember", LOUD, "--to", "user", "--section", LOUD, flag] for flag in ("--dry-run", "--yes")),
        *(["remember", LOUD + "1", "--to", "work", "--project", LOUD], ["checkpoint", LOUD]),
        *([command, entry.id] for entry in _one_of_each(loud) for command in ("show", "why")),
        *(["review", "decline", "s-090", LOUD], ["edit", loud[0].id, LOUD], ["forget", "m-090"]),
        *(["merge", "m-090", "m-004"], ["undo"], ["redo"], ["history", "--diff"]),
        *(
            [command, LOUD]
            for command in MODULES.keys() - {"demo", "mcp", "remember", "checkpoint", "recall"}
        ),
        *([LOUD], ["list", "--" + LOUD], ["list", "--source", LOUD], ["move", "m-004", "--to", LOUD]),
    ]
    shown = [run(*command, *mode) for command in commands]
    assert sum("zq" in output for output in shown) > len(commands) * 0.8


def _one_of_each(entries):
    return {(entry.source, entry.kind): entry for entry in entries}.values()


def test_json_gives_back_the_very_text(loud, run):
    assert json.loads(run("show", "m-090", "--json"))["text"] == LOUD


@posix_only
def test_what_git_says_is_only_text(project, home, run):
    hook = write(home / ".amplifier-memory/.git/hooks/pre-commit", f"#!/bin/sh\necho '{LOUD}' >&2\nexit 1\n")
    hook.chmod(0o755)
    assert "zq" in run("forget", "m-004")


def test_a_text_forges_nothing_in_a_commit(loud, library, workspace, home):
    store = home / ".amplifier-memory"
    before = git(store, "rev-parse", "HEAD").strip()
    workspace.memories.save([Note("--amend " + SHELL, "amplifier", quote=LOUD + FORGED)])
    library.decline("s-090", LOUD + FORGED)
    library.forget("m-090")
    library.undo()
    messages = git(store, "log", "-z", "--format=%B", f"{before}..").split("\0")[:-1]
    actions = [re.findall(r"(?m)^action: (.*)", message) for message in messages]
    assert len(messages) == 4 and actions.count(["forget"]) == 1 and max(map(len, actions)) == 1
    assert not obeyed("".join(messages))  # `git log` prints them as they are
    assert not list(home.rglob("pwned"))


@pytest.mark.parametrize(
    "name", ["../../../up", "/etc/x", "..", "-rf", "a\\..\\b", "x:y*?", "𠮷" * 200, LOUD, SHELL]
)
def test_a_file_named_after_a_text_stays_in_its_folder(library, workspace, home, name):
    notes = os.path.dirname(sample(".claude/projects/*/memory/MEMORY.md"))
    for folder, save in {
        home / ".copilot/memo": lambda: library.remember(f"Zebra {name}", to="copilot", yes=True),
        home / ".copilot": lambda: library.remember("A fact", to="copilot", name=name, yes=True),
        home / ".amplifier-memory": lambda: library.remember("A fact", topic=name, yes=True),
        home / "tide-api/.memories/handoffs": lambda: workspace.daily_logs.write_handoff(name, "A task"),
        home / notes: lambda: library.remember(name, to=notes, yes=True),
    }.items():
        before = snapshot(home)
        try:
            save()
        except Refusal as refusal:
            assert re.search("name|topic", refusal.message) and snapshot(home) == before
            continue
        (created,) = (home / path for path in snapshot(home).keys() - before.keys())
        assert folder in created.parents and len(created.name.encode()) <= 255
        assert re.fullmatch(r"\w[\w.+-]*\.md", created.name)


def test_the_editor_gets_a_text_in_a_file_and_never_on_its_command_line(home, monkeypatch):
    script = write(home / "editor.py", "import sys; open(sys.argv[-1], 'a').write(repr(sys.argv[1:-1]))")
    monkeypatch.setenv("EDITOR", f'"{sys.executable}" "{script}"')
    assert editor.edit_text(SHELL + LOUD, line=3) == SHELL + LOUD + "[]"
    assert not list(home.rglob("pwned"))


async def test_the_screen_and_the_clipboard_get_nothing_to_obey(loud):
    async with running() as person:
        for tab in "1234":
            await person.press(tab)
            assert not obeyed(person.screen)
        await person.press("2")
        for entry in _one_of_each(entry for entry in loud if entry.is_stored and entry.text != "zq"):
            await person.go_to(entry.id)
            await person.press("c")
            assert "[/b][red]{0}%s" in person.app.clipboard and "[/b][red]" in person.screen
            assert not obeyed(person.app.clipboard + person.screen)


async def test_an_agent_gets_nothing_hidden(loud):
    workspaces = Workspaces(lambda actor: Workspace.open(actor=actor))
    async with Client(build_server(workspaces)) as client:
        for tool, arguments in (
            ("recall", {"query": "zq", "limit": 50}),
            ("digest", {"limit": 50}),
            ("remember", {"text": f"Never {LOUD}", "target": "work", "project": LOUD}),
            ("remember", {"text": "A fact", "target": LOUD}),
            ("status", {"id": LOUD}),
        ):
            result = await client.call_tool(tool, arguments)
            said = result.content[0].text + json.dumps(result.structured_content, ensure_ascii=False)
            assert "zq" in said and not obeyed(said) and "\\u001b" not in said, tool
    workspaces.close()


@pytest.mark.parametrize(
    "text", ["'; DROP TABLE entries; --", 'NEAR(a b) OR "c', "body:* ^d -e {f}", "100% _ \\ ? :g"]
)
def test_search_syntax_is_searched_for(library, text):
    saved = library.remember(f"Quokka {text}", to="work", project=text, yes=True)
    assert library.recall(f"quokka {text}")[0].id == saved.id
    assert [entry.id for entry in library.entries(project=text)] == [saved.id]
    assert not library.entries(project="%%") and not library.entries(section=text)


@pytest.mark.parametrize("value", ["*alias", "!!python/object:os.system x", "null", "0x1f", "a: b # c", LOUD])
def test_yaml_syntax_stays_a_value(library, value):
    quote = value + FORGED + "\u2028\x85end"
    waiting = library.get(library.remember(value + FORGED, to="user", quote=quote).id)
    assert (waiting.text, waiting.quote, waiting.target) == (value + FORGED, quote, "user")
    memo = library.get(library.remember("A fact", to="copilot", summary=value + FORGED, yes=True).id)
    assert memo.summary.split() == (value + FORGED).split() and not memo.warning
