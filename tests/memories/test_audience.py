"""A text reaches the agents that it is for, and costs none of them a line."""

import re

import pytest

from memo_tui import Library, loading
from memo_tui.agents.rules import rules_of
from memo_tui.index import download
from memo_tui.loading.places import home_of
from memo_tui.model import AGENT_PREFIX, Code, Note, Refusal, audience
from tests.support import git, snapshot, workspace_of, write

FIVE = ("claude", "codex", "gemini", "copilot", "opencode")
RULE = "Sign every release tag"


class Machine:
    def __init__(self, home, app, memo):
        self.home, self.app, self.memo = home, app, memo
        self.memories = workspace_of(memo).memories
        self.environment = workspace_of(memo).catalog.environment
        self.other = home / "other"
        self.other.mkdir()
        git(self.other, "init", "-q")

    def install(self, *agents):
        for agent in agents:
            (self.home / home_of(agent, self.environment)).mkdir(parents=True, exist_ok=True)

    def told(self, words, folder=None):
        """The installed agents that get these words when they start there."""
        there = self.environment.at(str(folder or self.app))
        return {one.agent for one in loading.load_all(there, loading.installed(there)) if words in one.text}

    def entry(self, words, path=None):
        return next(e for e in self.memo.entries() if words in e.text and (not path or e.path == str(path)))


@pytest.fixture
def machine(home, app, memo):
    return Machine(home, app, memo)


@pytest.mark.parametrize(
    ("to", "here", "elsewhere"),
    [
        ("global", FIVE, FIVE),
        ("project", FIVE, ()),
        ("codex", ("codex",), ("codex",)),
        ("gemini", ("gemini",), ("gemini",)),
        ("copilot:global", ("copilot",), ("copilot",)),
        ("codex+gemini:global", ("codex", "gemini"), ("codex", "gemini")),
    ],
)
def test_a_save_reaches_its_audience_and_is_one_undo(machine, to, here, elsewhere):
    machine.install(*FIVE)
    before = snapshot(machine.home)
    machine.memo.remember(RULE, to=to, yes=True)
    assert (machine.told(RULE), machine.told(RULE, machine.other)) == (set(here), set(elsewhere))
    machine.memo.undo()
    assert snapshot(machine.home) == before


def test_a_save_fetches_no_model(machine, monkeypatch):
    machine.install("codex")
    monkeypatch.delenv("MEMO_FETCH")
    monkeypatch.setattr(download, "locate", lambda *_: pytest.fail("it went to the network"))
    assert machine.memo.remember("Never push without asking", yes=True).target == "global"


def test_claude_is_still_its_own_memory(machine):
    machine.install("claude")
    with pytest.raises(Refusal, match="claude:project or claude:global"):
        machine.memo.remember(RULE, to="claude", yes=True)
    folder = machine.home / ".claude/projects" / re.sub("[^A-Za-z0-9]", "-", str(machine.app))
    folder.mkdir(parents=True)
    assert machine.memo.remember(RULE, to="claude", yes=True).path.startswith(str(folder / "memory"))


def test_only_what_is_installed_is_offered_or_written(machine):
    machine.install("codex")
    assert [one.name for one in machine.memories.audiences()] == ["codex:project", "codex:global"]
    with pytest.raises(Refusal, match="Gemini CLI is not installed"):
        machine.memo.remember(RULE, to="gemini", yes=True)
    machine.memo.remember(RULE, to="global", yes=True)
    assert list(snapshot(machine.home)) == [".codex/AGENTS.md"]


@pytest.mark.parametrize("vault", [False, True])
@pytest.mark.parametrize(
    ("said", "saved", "here", "elsewhere"),
    [
        ("in this repo always run make check", "run make check", {"claude", "codex"}, set()),
        ("Tell Codex to never force-push", "- Never force-push", {"codex"}, {"codex"}),
        ("Claude should use rg instead of grep", "use rg", {"claude"}, {"claude"}),
        (
            "Remember that the tests need Postgres on port 5544",
            "- The tests need",
            {"claude", "codex"},
            set(),
        ),
    ],
)
def test_the_words_say_who_and_where(machine, vault, said, saved, here, elsewhere):
    machine.install("claude", "codex")
    if vault:
        write(machine.home / ".katana/memory/soul.md", "- Be brief\n")
    receipt = machine.memo.remember(said, yes=True)
    assert "Remember" not in receipt.text
    if vault and "Postgres" in said:  # a vault keeps a project's facts under its name
        assert (receipt.target, receipt.project) == ("work", "app")
    else:
        assert (machine.told(saved), machine.told(saved, machine.other)) == (here, elsewhere)


@pytest.mark.parametrize(
    ("said", "to", "text"),
    [
        ("Never edit docs/api, it is generated", "project", None),
        ("remember to update NEWS.md with each change", "project", "Update NEWS.md with each change"),
        ("Run `uv run pytest -x` before every commit", "project", None),
        ("Use pnpm here, not npm", "project", None),
        ("All reports go to docs/api/", "project", None),
        ("All project settings live in config/settings.py", "project", None),
        ("Use the logger from lib/log.py everywhere", "project", None),
        ("In every project, run make check first", "global", None),
        ("Prefer pathlib over os.path", "global", None),
        ("Ask before you add and/or remove a dependency", "global", None),
        (
            "Remember: pnpm is better than npm in all my projects",
            "global",
            "pnpm is better than npm in all my projects",
        ),
    ],
)
def test_a_rule_about_the_projects_own_things_stays_in_it(machine, said, to, text):
    machine.install("claude", "codex")
    write(machine.app / "docs/api/index.md", ""), write(machine.app / "NEWS.md", "")
    (note,) = machine.memories.plan_save(Note(said)).notes
    assert (note.to, note.text) == (to, text or said)


@pytest.mark.parametrize("vault", [False, True])
@pytest.mark.parametrize("said", ["Migrations must be reversible", "Every repository class extends BaseRepo"])
def test_a_doubtful_guess_stays_in_the_project(machine, said, vault):
    machine.install("claude", "codex")
    if vault:
        write(machine.home / ".katana/memory/soul.md", "- Be brief\n")
    receipt = machine.memo.remember(said, yes=True)
    assert (receipt.target, receipt.doubtful) == ("project", True)
    assert (machine.told(said), machine.told(said, machine.other)) == ({"claude", "codex"}, set())


def test_a_doubtful_guess_about_the_person_is_kept_out_of_the_projects_files(machine):
    machine.install("claude", "codex")
    (note,) = machine.memories.plan_save(Note("I am colour blind, so no red on green")).notes
    assert (note.to, note.doubtful) == ("global", True)


@pytest.mark.parametrize(
    ("said", "agents", "text"),
    [
        ("Codex, Claude and Gemini all read the same notes", (), None),
        ("Claude, Codex are both installed with npm", (), None),
        ("Codex tokens are billed monthly", (), None),
        ("Tell Gemini to never force-push", (), None),
        ("Tell Codex and Gemini to never force-push", ("codex",), "Never force-push"),
        ("Tell Codex about the staging database", ("codex",), None),
        ("Tell Codex I like short answers", ("codex",), "I like short answers"),
    ],
)
def test_only_words_that_address_an_agent_leave_the_text(machine, said, agents, text):
    machine.install("claude", "codex")
    (note,) = machine.memories.plan_save(Note(said)).notes
    assert (audience.parse(note.to).agents, note.text) == (agents, text or said)


def test_a_fact_for_an_agent_without_project_files_names_its_project(machine):
    machine.install("codex", "hermes")
    write(machine.home / ".hermes/memories/MEMORY.md", "Be brief")
    (note,) = machine.memories.plan_save(Note("Tell Hermes that our tests need port 5544")).notes
    assert (note.to, note.text) == ("hermes:global", "In app: Our tests need port 5544")


def test_everywhere_in_a_projects_file_means_in_that_project(machine):
    machine.install("codex")
    write(machine.app / "AGENTS.md", "- Use Decimal everywhere\n")
    machine.memories.move(machine.entry("Decimal"), "global")
    assert machine.told("In app: Use Decimal everywhere", machine.other) == {"codex"}


@pytest.mark.parametrize("how", ["save", "copy", "move", "accept"])
def test_a_project_fact_that_goes_everywhere_names_its_project(machine, how):
    machine.install("claude", "codex")
    fact = "The tests need the Postgres container on port 5544"
    if how == "save":
        machine.memo.remember(fact, to="global", yes=True)
    elif how == "accept":
        machine.memo.accept(machine.memo.remember(fact).id, to="global")
    else:
        write(machine.app / "AGENTS.md", f"- {fact}\n")
        machine.memories.move(machine.entry(fact), "global", copy=how == "copy")
    assert machine.told(f"In app: {fact}", machine.other) == {"claude", "codex"}


def test_a_project_fact_saved_to_a_global_file_by_its_path_names_its_project(machine):
    path = write(machine.home / ".codex/AGENTS.md", "- Be brief\n")
    machine.memo.remember("Our tests need port 5544", to=str(path), yes=True)
    assert machine.told("In app: Our tests need port 5544", machine.other) == {"codex"}


def test_an_agent_proposes_by_the_same_plan(machine):
    machine.install("claude", "codex")
    said = "Remember that in this repo the linter is ruff"
    (planned,) = machine.memories.plan_save(Note(said)).notes
    with Library.open(actor=AGENT_PREFIX + "codex") as agent:
        waiting = workspace_of(agent).agents.remember(Note(said), evidence=None, supersedes=None)
    assert (waiting.status, waiting.target, waiting.text) == ("waiting", "project", planned.text)
    assert not machine.told("ruff")
    machine.memo.accept(waiting.id)
    assert (machine.told("ruff"), machine.told("ruff", machine.other)) == ({"claude", "codex"}, set())


@pytest.mark.parametrize("to", ["CLAUDE.md", "claude:project"])
@pytest.mark.parametrize("how", ["save", "copy"])
def test_telling_claude_never_turns_off_agents_md(machine, to, how):
    machine.install("claude", "codex", "gemini")
    write(machine.app / "AGENTS.md", "- Never run migrations\n")
    if how == "save":
        machine.memo.remember(RULE, to=to, yes=True)
    else:
        write(machine.app / "GEMINI.md", f"- {RULE}\n")
        machine.memories.move(machine.entry(RULE), to, copy=True)
    assert machine.told("Never run migrations") == {"claude", "codex"}
    assert machine.told(RULE) - {"gemini"} == {"claude"}


def test_a_first_home_file_does_not_hide_the_one_that_opencode_falls_back_to(machine):
    machine.install("claude", "opencode")
    write(machine.home / ".claude/CLAUDE.md", "- Never run migrations\n")
    machine.memo.remember(RULE, to="opencode", yes=True)
    assert "opencode" in machine.told(RULE) & machine.told("Never run migrations")


def test_a_save_that_would_push_a_line_past_the_limit_is_refused(machine):
    machine.install("codex")
    write(machine.home / ".codex/config.toml", "project_doc_max_bytes = 60\n")
    write(machine.app / "AGENTS.md", "# Tags\n- Be brief\n\n# Data\n- Never run migrations here\n")
    before = snapshot(machine.home)
    with pytest.raises(Refusal, match="Codex would lose 1 line") as refused:
        machine.memo.remember(RULE, to="agents", section="Tags", yes=True, allow_secret=True)
    assert refused.value.code == Code.WOULD_LOSE and snapshot(machine.home) == before


def test_sharing_keeps_a_rule_in_its_project_and_is_not_done_twice(machine):
    machine.install("codex", "gemini")
    write(machine.app / "AGENTS.md", f"- {RULE}\n")
    entry = machine.entry(RULE)
    machine.memories.share(entry, "gemini")
    assert (machine.told(RULE), machine.told(RULE, machine.other)) == ({"codex", "gemini"}, set())
    with pytest.raises(Refusal, match="Gemini CLI knows this already"):
        machine.memories.share(entry, "gemini")


@pytest.mark.parametrize(
    ("above", "copied"),
    [
        ("## Postgres\n\n", "Postgres: "),
        ("## Never\n\n", "Never: "),
        ("Before a launch:\n\n", "Before a launch: "),
    ],
)
def test_a_shared_rule_that_took_its_heading_along_is_still_one_rule(machine, above, copied):
    machine.install("codex", "gemini")
    own = write(machine.app / "AGENTS.md", f"# App\n\n{above}- {RULE}\n")
    machine.memories.share(machine.entry(RULE), "gemini")
    assert machine.told(copied + RULE) == {"gemini"}
    contexts = loading.load_all(machine.environment, ["codex", "gemini"])
    entry = machine.entry(RULE, own)
    [rule] = rules_of(workspace_of(machine.memo).catalog, contexts)
    assert rule.entry.readers == ("Codex", "Gemini")
    machine.memories.edit_copies(entry, machine.memories.copies(entry), "Sign every commit")
    assert machine.told(copied + "Sign every commit") == {"gemini"} and not machine.told(RULE)


def test_a_move_to_all_agents_leaves_out_none_that_had_the_rule(machine):
    machine.install("codex", "cursor")
    write(machine.app / "AGENTS.md", f"- {RULE}\n")
    with pytest.raises(Refusal, match="Cursor would lose this") as refused:
        machine.memories.move(machine.entry(RULE), "global")
    assert refused.value.code == Code.WOULD_LOSE and machine.told(RULE) == {"codex", "cursor"}
    machine.memories.move(machine.entry(RULE), "global", copy=True)
    assert (machine.told(RULE), machine.told(RULE, machine.other)) == ({"codex", "cursor"}, {"codex"})


def test_a_merge_keeps_the_wider_reach(machine):
    machine.install("claude")
    scoped = write(machine.app / ".claude/rules/sql.md", f"---\npaths: ['**/*.sql']\n---\n- {RULE}\n")
    general = write(machine.app / "CLAUDE.md", f"- {RULE}\n")
    machine.memories.merge(machine.entry(RULE, scoped), [machine.entry(RULE, general)])
    assert machine.told(RULE) == {"claude"} and RULE not in scoped.read_text()


@pytest.mark.parametrize("installed", [("claude", "gemini"), ("claude",)])
def test_no_merge_into_a_file_that_an_agent_of_the_project_does_not_load(machine, installed):
    machine.install(*installed)
    write(machine.app / "CLAUDE.md", "Read @shared.md\n")
    shared = write(machine.app / "shared.md", f"- {RULE}\n")
    own = write(machine.app / "GEMINI.md", f"Read @shared.md.\n\n- {RULE}\n")
    with pytest.raises(Refusal, match="Gemini CLI would lose this"):
        machine.memories.merge(machine.entry(RULE, shared), [machine.entry(RULE, own)])
    assert RULE in own.read_text()


def test_copies_are_edited_as_one_step_of_undo(machine):
    machine.install("claude", "codex", "gemini")
    machine.memo.remember(RULE, to="global", yes=True)
    write(machine.app / "AGENTS.md", f"- {RULE}\n")  # the project's own rule is no copy
    before, entry = snapshot(machine.home), machine.entry(RULE, machine.home / ".codex/AGENTS.md")
    machine.memories.edit_copies(entry, machine.memories.copies(entry), "Sign every commit")
    assert machine.told("Sign every commit") == {"claude", "codex", "gemini"}
    assert not machine.told(RULE, machine.other) and machine.told(RULE)
    machine.memo.undo()
    assert snapshot(machine.home) == before


def test_the_same_words_for_two_packages_are_two_rules(machine):
    for name in ("web/AGENTS.md", "web/CLAUDE.md", "api/AGENTS.md"):
        write(machine.app / name, f"- {RULE}\n")
    copies = machine.memories.copies(machine.entry(RULE, machine.app / "web/AGENTS.md"))
    assert [copy.path for copy in copies] == [str(machine.app / "web/CLAUDE.md")]


def test_a_vault_is_started_when_it_is_the_default_target(machine):
    machine.install("codex")
    write(machine.home / ".config/memo-tui/config.toml", 'default_target = "katana"\n')
    with Library.open() as library:
        assert library.remember("Never push without asking", yes=True).target == "soul"


def test_the_fix_of_a_conflict_reaches_the_copies(machine):
    machine.install("claude", "codex")
    write(machine.app / "AGENTS.md", "- Always indent with tabs\n- Never indent with tabs\n")
    write(machine.app / "CLAUDE.md", "- Never indent with tabs\n")
    health, kept = workspace_of(machine.memo).health, machine.entry("Always")
    finding = next(one for one in health.findings() if one.kind == "conflict")
    health.fix(finding, next(fix for fix in finding.fixes if fix.action == "keep" and kept.id in fix.ids))
    assert machine.told("Always indent") == {"claude", "codex"} and not machine.told("Never")


def test_settling_a_conflict_rewords_every_copy_of_the_dropped_rule(machine):
    machine.install("claude", "codex", "gemini")
    write(machine.home / ".claude/CLAUDE.md", "- Indent with tabs\n")
    machine.memo.remember("Never indent with tabs", to="codex+gemini:global", yes=True)
    machine.memories.settle(machine.entry("Indent"), [machine.entry("Never")])
    assert machine.told("Indent with tabs") == {"claude", "codex", "gemini"} and not machine.told("Never")
