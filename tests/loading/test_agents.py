"""What the recordings cannot show: reasons, cut lines, nested files, and agents that were not run."""

import json
import os
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memo_tui.loading import AGENTS, claude_memory, load, load_all, places, tokens
from memo_tui.loading.context import without

RULE = "- A rule\n"


def numbered(count, width=50):
    return "".join(f"- Line {n} ".ljust(width - 1, "x") + "\n" for n in range(1, count + 1))


def test_claude_says_why_a_file_never_loads(repo):
    repo.put({f"{n}.md": f"@{n + 1}.md\n" for n in range(1, 6)})
    repo.put(
        {"CLAUDE.md": "@1.md\n@~/far.md\n", "AGENTS.md": RULE, "~/far.md": RULE, "claude.local.md": RULE}
    )
    repo.put({".claude/rules/old.md": RULE, "~/.claude/settings.json": '{"claudeMdExcludes": ["**/old.md"]}'})
    never = {name: file.reason for name, file in repo.files("claude").items() if file.loads == "never"}
    if not repo.path("CLAUDE.local.md").exists():  # letter case matters on this file system
        assert never.pop("claude.local.md") == "its name must be spelt CLAUDE.local.md"
    assert never == {
        "5.md": "imports stop 4 levels deep",
        "~/far.md": "CLAUDE.md imports it from outside the working directory, without approval",
        ".claude/rules/old.md": "excluded by claudeMdExcludes",
        "AGENTS.md": "hidden by CLAUDE.md",
    }


def test_the_managed_file_comes_first_and_cannot_be_excluded(repo):
    repo.put({"~/managed/CLAUDE.md": RULE, "~/.claude/CLAUDE.md": RULE, "AGENTS.md": RULE})
    assert list(repo.loads("claude")) == ["~/managed/CLAUDE.md", "~/.claude/CLAUDE.md", "AGENTS.md"]
    repo.put({"~/managed/managed-settings.json": '{"claudeMdExcludes": ["**/CLAUDE.md"]}'})
    assert repo.loads("claude") == {
        "~/managed/CLAUDE.md": "always",
        "AGENTS.md": "always",
        "~/.claude/CLAUDE.md": "never",
    }
    assert load("claude", repo.environment(), arguments=["--bare"]).text == ""
    assert set(repo.loads("claude", CLAUDE_CODE_DISABLE_CLAUDE_MDS="1").values()) == {"never"}


def test_the_cut_line_is_the_files_own(repo):
    index = f"~/.claude/projects/{places.claude_key(str(repo.top))}/memory/MEMORY.md"
    repo.put({index: "---\na: b\n---\n<!-- free -->\n" + numbered(210), "AGENTS.md": numbered(700)})
    assert repo.files("claude")[index].cut_line == 205
    codex = repo.files("codex")["AGENTS.md"]
    assert (codex.cut_line, len(codex.text)) == (656, 32_768)


def test_a_long_project_key_is_told_by_its_transcript(repo):
    start = repo.home / ("a" * 120) / ("b" * 120)
    start.mkdir(parents=True)
    prefix = f"~/.claude/projects/{places.claude_key(str(start))[:200]}"
    for hash, cwd in (("1", "/other"), ("2", str(start))):
        repo.put(
            {f"{prefix}-{hash}/s.jsonl": json.dumps({"cwd": cwd}), f"{prefix}-{hash}/memory/MEMORY.md": hash}
        )
    assert load("claude", repo.environment().at(str(start))).text == "2"


def test_git_finds_nested_files_and_private_ones_but_no_dependencys(repo):
    repo.put({".gitignore": "node_modules/\nCLAUDE.local.md\n", "node_modules/x/CLAUDE.md": RULE})
    repo.put({"api/CLAUDE.local.md": RULE, "潮 web/CLAUDE.md": "@more.md", "潮 web/more.md": RULE})
    files = repo.files("claude", "docs")
    assert {name: (file.loads, file.scope.applies_to) for name, file in files.items()} == {
        "api/CLAUDE.local.md": ("on-demand", ("api/**",)),
        "潮 web/CLAUDE.md": ("on-demand", ("潮 web/**",)),
        "潮 web/more.md": ("on-demand", ("潮 web/**",)),
    }
    listed = [str(repo.path("api/CLAUDE.local.md"))]
    assert [file.path for file in load("claude", repo.environment(), listed=listed).files] == listed


def test_cursors_rules(repo):
    heads = {
        "a": "globs: *.py\nalwaysApply: true",
        "b": "globs: **/*.ts,*.{js,mjs}",
        "c": "description: Tests",
    }
    repo.put({f".cursor/rules/{name}.mdc": f"---\n{head}\n---\n{RULE}" for name, head in heads.items()})
    repo.put({".cursor/rules/d.md": RULE, ".cursorrules": RULE, "web/AGENTS.md": RULE})
    assert list(repo.loads("cursor").items()) == [
        (".cursorrules", "always"),
        (".cursor/rules/a.mdc", "always"),
        (".cursor/rules/b.mdc", "on-demand"),
        (".cursor/rules/c.mdc", "on-demand"),
        ("web/AGENTS.md", "on-demand"),
        (".cursor/rules/d.md", "never"),
    ]
    scope = repo.files("cursor")[".cursor/rules/b.mdc"].scope
    assert (
        scope.applies_to == ("**/*.ts", "*.{js,mjs}") and scope.covers("a/b.mjs") and not scope.covers("b.py")
    )


def test_vs_codes_memories_share_200_lines(repo):
    user = places.vscode_user(repo.environment()).replace(str(repo.home), "~")
    own, space = (
        f"{user}/globalStorage/github.copilot-chat/memory-tool/memories",
        f"{user}/workspaceStorage/1",
    )
    note = f"{space}/GitHub.copilot-chat/memory-tool/memories/repo/build.md"
    repo.put({f"{own}/a.md": numbered(150), f"{own}/b.md": numbered(60), f"{own}/c.md": RULE, note: RULE})
    repo.put({f"{space}/workspace.json": json.dumps({"folder": repo.top.as_uri()})})
    assert {name: (file.loads, file.cut_line) for name, file in repo.files("vscode").items()} == {
        f"{own}/a.md": ("always", None),
        f"{own}/b.md": ("always", 48),
        note: ("on-demand", None),
        f"{own}/c.md": ("never", None),
    }
    repo.put({f"{user}/settings.json": '{"github.copilot.chat.tools.memory.enabled": false, // off\n}'})
    assert set(repo.loads("vscode").values()) == {"never"}


def test_openclaw_cuts_the_middle_and_keeps_agents_apart(repo):
    own, other = "~/.openclaw/workspace", "~/.openclaw/workspace-work"
    repo.put({"~/.openclaw/openclaw.json": "{agents: {entries: {main: {}, work: {bootstrapMaxChars: 500}}}}"})
    repo.put({f"{own}/{name}.md": RULE for name in ("MEMORY", "TOOLS", "AGENTS", "memory/people")})
    repo.put({f"{own}/USER.md": numbered(100), f"{other}/SOUL.md": numbered(20)})
    files = repo.files("openclaw")
    always = [name for name, file in files.items() if file.loads == "always"]
    assert always == [f"{own}/{name}.md" for name in ("AGENTS", "USER", "MEMORY")] and len(files) == 6
    user = files[f"{own}/USER.md"]
    assert user.cut_line == 59 and "Line 100" in user.text and "Line 70" not in user.text
    assert (files[f"{other}/SOUL.md"].scope.only, files[f"{other}/SOUL.md"].cut_line) == ("work", 6)


def test_hermes_loads_the_profile_in_use_and_one_kind_of_project_file(repo):
    coder = "~/.hermes/profiles/coder"
    repo.put(
        {"~/.hermes/active_profile": "coder\n", f"{coder}/config.yaml": "memory:\n  memory_enabled: false\n"}
    )
    repo.put({f"{coder}/{name}.md": RULE for name in ("SOUL", "memories/MEMORY", "memories/USER")})
    repo.put({"~/.hermes/SOUL.md": RULE, "AGENTS.md": RULE, "CLAUDE.md": RULE})
    assert list(repo.loads("hermes").items()) == [
        (f"{coder}/SOUL.md", "always"),
        ("AGENTS.md", "always"),
        (f"{coder}/memories/USER.md", "always"),
        ("~/.hermes/SOUL.md", "on-demand"),
        ("CLAUDE.md", "never"),
        (f"{coder}/memories/MEMORY.md", "never"),
    ]


SETTINGS = (
    "~/.claude/settings.json",
    "~/.gemini/settings.json",
    "opencode.json",
    "~/.openclaw/openclaw.json",
)
WRONG_TYPES = {
    **{key: [7, {"a": None}] for key in ("claudeMdExcludes", "instructions", "pluginConfigs", "env")},
    "autoMemoryDirectory": "/a\0b",
    "context": {"fileName": ["a\0b", 3]},
    "agents": {"entries": {"a\0": 1}, "list": [2], "defaults": {"workspace": 3, "bootstrapMaxChars": -1}},
}


@pytest.mark.parametrize("text", ["{", "[" * 5000, b"\xff\xfe\0", json.dumps(WRONG_TYPES)], ids=range(4))
def test_bad_settings_are_named_and_spoil_nothing(repo, text):
    broken = (*SETTINGS, "~/.codex/config.toml")
    repo.put(dict.fromkeys(broken, text) | {"AGENTS.md": RULE, "GEMINI.md": RULE})
    contexts = load_all(repo.environment())
    assert {one.agent for one in contexts if "A rule" in one.text} == set(AGENTS) - {"openclaw"}
    named = {problem.path for one in contexts for problem in one.problems}
    assert named == {str(repo.path(name)) for name in (broken[-1:] if "agents" in str(text) else broken)}


def test_a_pipe_a_loop_of_links_and_a_web_of_imports_end(repo):
    web = "".join(f"@f{n}.md\n" for n in range(12))
    repo.put({f"f{n}.md": f"- Rule {n}\n{web}" for n in range(12)} | {"GEMINI.md": web + "@pipe.md"})
    repo.put({".claude/rules/a.md": RULE})
    os.mkfifo(repo.path("pipe.md"))
    repo.path(".claude/rules/loop").symlink_to(".")
    gemini = load("gemini", repo.environment())
    assert "not counted past 5,000 files" in gemini.problems[0].message
    assert repo.loads("claude") == {".claude/rules/a.md": "always"}


@given(st.lists(st.sampled_from(["- a\n", "\n", "<!--", "-->", "---\n", "```\n", "潮" * 9000, "b\r\n" * 90])))
def test_an_index_never_sends_more_than_its_limits(parts):
    text = "".join(parts)
    sent = without(text, claude_memory.index_gaps(text)).strip()
    assert len(sent) <= 25_000 and sent.count("\n") < 200


def test_tokens_follow_the_kind_of_text():
    assert tokens.estimate("Run the tests before every commit.") == 7
    assert tokens.estimate("提交之前先运行测试") == 9
    assert tokens.estimate("rows[i].userId += 1;") == 9


def test_finding_the_agents_folders_imports_no_parser():
    code = "import sys, memo_tui.loading.nested; print(*sys.modules)"
    modules = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    assert not modules & {"yaml", "json5", "tomllib", "wcmatch", "memo_tui.markdown", "memo_tui.loading.view"}


@pytest.mark.parametrize("name", ["\ud800", "a\0b"])
def test_a_setting_that_can_name_no_file_is_passed_over(repo, name):
    agents = {"list": [{"id": "main", "workspace": name}, {"id": name}]}
    repo.put(
        {
            "~/.gemini/projects.json": json.dumps({"projects": {str(repo.top): name}}),
            "~/.gemini/GEMINI.md": "- Be brief.\n",
            "~/.openclaw/openclaw.json": json.dumps({"agents": agents}),
            "~/.openclaw/workspace/SOUL.md": "- Be kind.\n",
        }
    )
    assert list(repo.files("gemini")) == ["~/.gemini/GEMINI.md"]
    assert "~/.openclaw/workspace/SOUL.md" in repo.files("openclaw")
