"""The Agents tab: the chart, one agent's files, trimming a file, and sharing a rule."""

import re

import pytest

from memo_tui.model import ALWAYS
from tests.support import git, write
from tests.tui.driving import running

TOKEN = "ghp_" + "a1B2c3D4e5F6" * 3
CLAUDE = """# Shop

## Tests

- Run the tests before every commit
- Never mock the database

## Style

- Use tabs
"""


@pytest.fixture
def shop(home, monkeypatch):
    folder = home / "shop"
    write(folder / "CLAUDE.md", CLAUDE)
    write(folder / "AGENTS.md", "- Use tabs.\n- Deploy only from main\n")
    write(folder / "api/CLAUDE.md", "- Every route needs a schema\n")
    for agent in (".claude", ".codex"):
        (home / agent).mkdir()
    git(folder, "init", "-q")
    monkeypatch.chdir(folder)
    return folder


def total(person, agent):
    """What `memo context` says."""
    [context] = person.workspace.agents.contexts(agent)
    return sum(file.tokens for file in context.files if file.loads == ALWAYS)


def charted(person, name):
    return int(re.search(rf"{name} +([\d,]+)  ", person.screen)[1].replace(",", ""))


async def delete_line(person, number):
    await person.press(*["down"] * (number - 1), "ctrl+l")


@pytest.mark.parametrize("size", [(120, 36), (80, 24)])
async def test_it_compares_the_agents_and_says_what_never_loads(shop, size):
    async with running(size) as person:
        await person.press("5")
        assert "an estimate" in person.screen
        assert charted(person, "Claude Code") == total(person, "claude") > 0
        assert charted(person, "Codex") == total(person, "codex") > 0
        in_order = r"(?s)At every start ·.*On demand.*CLAUDE.md +api.*Never.*AGENTS.md +hidden by CLAUDE.md"
        assert re.search(in_order, person.screen)
        assert re.search(r"(?s)Where its tokens go.*Tests +━.*Style +━", person.screen)
        await person.press("]")
        assert [row.file.name for row in person.tab.files] == ["AGENTS.md"]


async def test_with_no_agent_it_says_so(home):
    async with running() as person:
        await person.press("5", "e", "r", "]", "T")
        assert "No agent was found" in person.screen


async def test_it_shows_where_an_agent_stops_reading_and_opens_the_file_there(shop):
    write(shop / "AGENTS.md", "".join(f"- Rule {number:04} {'x' * 87}\n" for number in range(340)))
    async with running() as person:
        await person.press("5")
        assert "never gets lines 328–340 of AGENTS.md" in person.screen
        assert "lines 328–340 cut off" in person.screen
        await person.press("G", "e")
        assert "Codex does not get lines 328–340" in person.screen
        person.burst(*["ctrl+l"] * 13)
        await person.settle()
        assert "does not get" not in person.screen


async def test_many_files_fold_and_f_finds_one_among_them(shop):
    for number in range(20):
        write(shop / f"part{number:02}/CLAUDE.md", "- A rule of this part\n")
    async with running((80, 24)) as person:
        await person.press("5")
        assert "smaller files" in person.screen and "hidden by CLAUDE.md" in person.screen
        await person.press("f")
        await person.type("part19")
        assert [row.file.name for row in person.tab.files] == ["part19/CLAUDE.md"]
        await person.press("escape", "G", "k", "enter")
        assert len(person.tab.files) == 23


async def test_the_total_falls_while_typing_and_a_save_is_ours_and_can_be_undone(shop):
    (shop / "CLAUDE.md").write_bytes(before := b"\xef\xbb\xbf" + CLAUDE.replace("\n", "\r\n").encode())
    async with running() as person:
        await person.press("5", "e")
        was = charted(person, "Claude Code")
        await delete_line(person, 5)
        now = charted(person, "Claude Code")
        assert now < was and f"−{was - now}" in person.screen
        assert (shop / "CLAUDE.md").read_bytes() == before
        await person.press("ctrl+s")
        assert (shop / "CLAUDE.md").read_bytes() == before.replace(
            b"- Run the tests before every commit\r\n", b""
        )
        assert f"about {now} tokens, was {was}" in person.status
        assert charted(person, "Claude Code") == total(person, "claude") == now
        assert person.library.waiting() == []
        await person.press("u")
        assert (shop / "CLAUDE.md").read_bytes() == before and charted(person, "Claude Code") == was


@pytest.mark.parametrize("keys", [["ctrl+s"], ["escape", "e"]])
async def test_edits_are_carried_over_to_a_file_that_changed_meanwhile_and_shown_first(shop, keys):
    theirs = CLAUDE.replace("Never mock", "Do not mock") + "- Added by an agent\n"
    async with running() as person:
        await person.press("5", "e")
        await delete_line(person, 5)
        person.burst(*"- Be brief", "enter")
        await person.settle()
        write(shop / "CLAUDE.md", theirs)
        await person.press(*keys)
        assert "The file has changed" in person.screen and "Added by an agent" in person.screen
        assert (shop / "CLAUDE.md").read_text("utf-8") == theirs
        await person.press("ctrl+s")
        saved = (shop / "CLAUDE.md").read_text("utf-8")
        assert saved == theirs.replace("Run the tests before every commit", "Be brief")
        assert len(person.library.waiting()) == 2


async def test_closing_keeps_the_edit_for_next_time(shop):
    async with running() as person:
        await person.press("5", "e")
        await delete_line(person, 6)
        await person.press("escape")
        assert (shop / "CLAUDE.md").read_text("utf-8") == CLAUDE
        await person.press("e", "ctrl+s")
        assert "Never mock" not in (shop / "CLAUDE.md").read_text("utf-8")


async def test_a_secret_is_never_shown_survives_a_trim_and_no_new_one_is_saved(shop):
    write(shop / "CLAUDE.md", f"- Use tabs always\n- The token is {TOKEN}\n")
    async with running() as person:
        for key in ("5", "r", "r", "e"):
            await person.press(key)
            assert "The token is ••••" in person.screen and TOKEN[:12] not in person.screen
        await person.press("ctrl+l", "ctrl+s")
        assert (shop / "CLAUDE.md").read_text("utf-8") == f"- The token is {TOKEN}\n"
        await person.press("e")
        person.burst(*"ghp_" + "Z9y8X7w6V5u4" * 3, "enter", "ctrl+s")
        await person.settle()
        assert "seems to hold a secret" in person.screen
        assert (shop / "CLAUDE.md").read_text("utf-8") == f"- The token is {TOKEN}\n"


async def test_it_follows_the_disk(shop):
    async with running() as person:
        await person.press("5")
        was = charted(person, "Codex")
        write(shop / "AGENTS.md", "- Use tabs.\n")
        await person.until(lambda: charted(person, "Codex") < was)


async def test_the_matrix_counts_copies_once_and_shares_the_marked_rules(shop):
    async with running() as person:
        await person.press("5", "r")
        assert len(re.findall("Use tabs", person.screen)) == 1
        assert re.search(r"■ +■ +Use tabs", person.screen)
        assert re.search(r"· +■ +Deploy only from main", person.screen)
        assert re.search(r"□ +· +Every route", person.screen)
        await person.press("space", "space", "space", "T", "enter")
        assert re.search(r"■ +■ +Never mock the database", person.screen)
        told = person.workspace.agents.starting_texts("codex")["codex"]
        assert "Run the tests" in told and told.count("Use tabs") == 1
        await person.press("u")
        assert re.search(r"■ +· +Run the tests", person.screen)


async def test_the_matrix_cuts_no_name_and_shows_no_markdown_marks(shop, home):
    write(shop / "AGENTS.md", "- **Never** run `make clean`; see [the guide](a.md)\n")
    for folder in (".gemini", ".copilot", ".config/opencode", ".hermes"):
        (home / folder).mkdir(parents=True, exist_ok=True)
    async with running((80, 24)) as person:
        await person.press("5", "r")
        assert "claude codex gemini copilot opencode hermes" in person.screen
        assert "Never run make clean; see" in person.screen
    (home / ".cursor").mkdir()
    async with running((80, 24)) as person:
        await person.press("5", "r")
        assert "1 2 3 4 5 6 7" in person.screen and "5 opencode" in person.screen


async def test_sharing_does_not_widen_a_rule_of_one_folder(shop):
    async with running() as person:
        await person.press("5", "r")
        await person.go_to("Every route")
        await person.press("T", "enter")
        assert "Every route" not in person.workspace.agents.starting_texts("codex")["codex"]
        assert "holds only for api/**" in person.status


async def test_deleting_a_secrets_line_says_that_history_keeps_it_and_can_be_undone(shop):
    path = write(shop / "CLAUDE.md", f"- The token is {TOKEN}\n- Use tabs always\n")
    async with running() as person:
        await person.press("5", "e", "ctrl+l")
        assert "History will keep the secret" in person.screen
        await person.press("ctrl+s")
        assert "to undo" in person.status and TOKEN not in path.read_text("utf-8")
        await person.press("u")
        assert TOKEN in path.read_text("utf-8") and TOKEN not in person.screen


async def test_a_filter_finds_the_rules_that_an_agent_has_from_any_copy(shop):
    async with running() as person:
        await person.press("5", "r", "f")
        await person.type("agent:codex")
        assert [rule.entry.text for rule in person.tab.rules] == ["Use tabs", "Deploy only from main"]
