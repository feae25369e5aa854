"""Who gets a line, and who would lose one under a planned change."""

import pytest

from memo_tui.files.draft import Draft
from memo_tui.loading import load_all
from memo_tui.loading.losses import lost_lines
from memo_tui.loading.reach import Reaches
from memo_tui.model import Store

FIVE = ("claude", "codex", "gemini", "copilot", "opencode")
RULE = "- Use UTC\n"
SQL = '---\npaths: "**/*.sql"\n---\n'


def planned(repo, files):
    draft = Draft()
    draft.begin(Store("instructions", str(repo.home), "Instructions"))
    for name, text in files.items():
        if text is None:
            draft.delete(str(repo.path(name)))
        else:
            draft.write(str(repo.path(name)), text)
    return draft


def test_a_lines_reach(repo):
    repo.put(
        {"AGENTS.md": RULE + "<!-- a note -->\n" + "- filler\n" * 4000, ".claude/rules/sql.md": SQL + RULE}
    )
    repo.put({"~/.claude/CLAUDE.md": RULE, "~/.claude/agent-memory/tester/MEMORY.md": RULE})
    reaches = Reaches(load_all(repo.environment(), FIVE))

    def reach(name, line=None):
        return reaches.of(str(repo.path(name)), line)

    first, scoped, own = reach("AGENTS.md", 1), reach(".claude/rules/sql.md", 4), reach("~/.claude/CLAUDE.md")
    assert first.agents == ("claude", "codex", "copilot", "opencode")
    assert (first.loads, first.project, first.applies_to) == ("always", str(repo.top), None)
    assert "claude" not in reach("AGENTS.md", 2).agents and "codex" not in reach("AGENTS.md", 4000).agents
    assert (scoped.agents, scoped.loads, scoped.applies_to) == (
        ("claude", "copilot"),
        "on-demand",
        ("**/*.sql",),
    )
    assert (own.agents, own.project) == (("claude", "opencode"), None)
    assert first.includes(scoped) and not scoped.includes(first) and not first.includes(own)
    assert not reach("~/.claude/agent-memory/tester/MEMORY.md").includes(own)
    assert (reach("README.md").routes, reach("README.md").loads) == ((), "never")


def test_a_loader_sees_what_a_draft_creates_and_deletes(repo):
    repo.put({"CLAUDE.md": RULE, "AGENTS.md": RULE, "~/.claude/rules/old.md": RULE})
    files = {
        "CLAUDE.md": None,
        "~/.claude/rules/old.md": None,
        ".claude/rules/a/b.md": RULE,
        "new/CLAUDE.md": RULE,
    }
    assert repo.loads("claude", disk=planned(repo, files)) == {
        ".claude/rules/a/b.md": "always",
        "AGENTS.md": "always",
        "new/CLAUDE.md": "on-demand",
    }


@pytest.mark.parametrize(
    ("before", "change", "lost"),
    [
        ({"AGENTS.md": RULE}, {"CLAUDE.md": "- New\n"}, {("claude", "hidden by CLAUDE.md")}),
        ({"AGENTS.md": RULE}, {"api/CLAUDE.md": "- New\n"}, {("claude", "hidden by api/CLAUDE.md")}),
        ({"AGENTS.md": RULE}, {"CLAUDE.md": "@AGENTS.md\n- New\n"}, set()),
        ({"AGENTS.md": RULE}, {".claude/rules/new.md": "- New\n"}, set()),
        ({"CLAUDE.md": RULE}, {"AGENTS.md": "- New\n"}, {("opencode", "hidden by AGENTS.md")}),
        (
            {"GEMINI.md": RULE},
            {"GEMINI.md": None, "~/.gemini/GEMINI.md": "* Use  UTC"},
            {("copilot", "removed")},
        ),
        (
            {"CLAUDE.md": RULE, ".claude/rules/sql.md": SQL + RULE},
            {"CLAUDE.md": ""},
            {("claude", "removed"), ("copilot", "removed"), ("opencode", "removed")},
        ),
        (
            {"GEMINI.md": "@a.md\n", "a.md": RULE},
            {"GEMINI.md": "See @a.md.\n"},
            {("gemini", "nothing loads or imports its file any more")},
        ),
        (
            {"AGENTS.md": "x" * 32_750 + "\n", "api/AGENTS.md": RULE},
            {"AGENTS.md": "x" * 32_750 + "\n- One more rule\n"},
            {("codex", "the project's files share 32,768 bytes")},
        ),
    ],
)
def test_who_would_lose_a_rule(repo, before, change, lost):
    repo.put(before)
    losses = lost_lines(repo.environment(), planned(repo, change), FIVE)
    found = {(one.agent, "removed" if one.removed else one.reason) for one in losses if "UTC" in one.text}
    assert found == lost


def test_a_change_to_another_project_is_judged_there(repo):
    repo.put({"AGENTS.md": "# Rules\n\n" + RULE})
    losses = lost_lines(repo.environment("~/elsewhere"), planned(repo, {"CLAUDE.md": "- New\n"}), FIVE)
    assert [(one.agent, one.line, one.started_in) for one in losses] == [
        ("claude", n, str(repo.top)) for n in (1, 3)
    ]
