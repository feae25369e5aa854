"""Layouts that each show one rule of loading."""

import json
import os

from tests.clients.home import MAIN_FILES, item, sized

SCENES = {}


def scene(function):
    SCENES[function.__name__.replace("_", "-")] = function
    return function


@scene
def everything(home):
    home.enter("repo/mid/cwd")
    for folder in ("~", "above", "repo", "repo/mid", "repo/mid/cwd", "repo/mid/cwd/child", "repo/sibling"):
        names = (*MAIN_FILES, "CLAUDE.local.md", ".claude/CLAUDE.md", ".claude/rules/plain.md")
        home.mark(*(f"{folder}/{name}" for name in (*names, ".gemini/GEMINI.md", ".codex/AGENTS.md")))
        home.mark(f"{folder}/.github/instructions/all.instructions.md", head='---\napplyTo: "**"\n---\n')
    for folder in ("~/.claude/rules", "repo/.claude/rules"):
        home.mark(f"{folder}/deep/nested.md", f"{folder}/other.txt")
        home.mark(f"{folder}/scoped.md", head='---\npaths:\n  - "**/*.sql"\n---\n')
    for folder in ("~/.copilot/instructions", "repo/.github/instructions"):
        home.mark(f"{folder}/bare.instructions.md", f"{folder}/deep/nested.instructions.md", f"{folder}/x.md")
        home.mark(f"{folder}/scoped.instructions.md", head='---\napplyTo: "**/*.sql"\n---\n')
    home.mark("~/.copilot/copilot-instructions.md", "~/.agents/AGENTS.md", "~/.config/opencode/AGENTS.md")
    home.mark("~/.claude/CLAUDE.local.md", "repo/MEMORY.md", "repo/CONTEXT.md", "repo/.cursorrules")


@scene
def agents_only(home):
    home.enter("repo/cwd")
    home.mark(
        *(f"{folder}/AGENTS.md" for folder in ("~/.claude", "above", "repo", "repo/.claude", "repo/cwd"))
    )
    home.mark("~/.claude/CLAUDE.md", "repo/.claude/rules/plain.md", "repo/AGENTS.local.md")


@scene
def agents_and_local(home):
    home.mark("repo/AGENTS.md", "repo/CLAUDE.local.md")


@scene
def agents_and_claude_above(home):
    home.mark("repo/AGENTS.md", "above/CLAUDE.md")


@scene
def claude_only(home):
    home.mark("~/.claude/CLAUDE.md", "above/CLAUDE.md", "repo/CLAUDE.md", "repo/CLAUDE.local.md")


@scene
def override(home):
    home.enter("repo/cwd")
    home.mark(*(f"{f}/AGENTS{kind}.md" for f in ("~/.codex", "repo") for kind in ("", ".override")))
    home.mark("repo/cwd/AGENTS.md")


@scene
def empty_override(home):
    for folder in ("~/.codex", "repo"):
        home.mark(f"{folder}/AGENTS.md")
        home.write(f"{folder}/AGENTS.override.md", "")


@scene
def lower_case(home):
    home.mark(*(f"repo/{name.lower()}" for name in MAIN_FILES), "~/.claude/claude.md", "~/.codex/agents.md")


@scene
def no_repository(home):
    home.enter("~/notes/cwd")
    home.mark(*(f"{folder}/{name}" for folder in ("~", "~/notes", "~/notes/cwd") for name in MAIN_FILES))


@scene
def imports(home):
    forms = {
        "line": "@{}",
        "dot": "@./{}",
        "sentence": "Read @{} first",
        "full-stop": "Read @{}.",
        "comma": "Read @{}, then go on",
        "brackets": "Read this (@{}) first",
        "bold": "**@{}**",
        "item": "- @{}",
        "anchor": "@{}#part",
        "code-span": "Type `see @{} now` here",
        "fence": "```\n@{}\n```",
        "tilde-fence": "~~~\n@{}\n~~~",
        "indented-code": "Code:\n\n    @{}",
        "comment": "<!-- @{} -->",
    }
    for name, tag in zip(MAIN_FILES, ("claude", "agents", "gemini", "copilot"), strict=True):
        folder = os.path.dirname(f"repo/{name}")
        lines = [form.format(f"{tag}/{kind}.md") for kind, form in forms.items()]
        lines += [f"@{tag}/depth1.md", f"@{tag}/text.txt", f"@~/{tag}-tilde.md"]
        lines += [f"@{os.path.relpath(home.path('above'), home.path(folder))}/{tag}-outside.md"]
        home.mark(f"repo/{name}", tail="\n" + "\n\n".join(lines) + "\n")
        home.mark(*(f"{folder}/{tag}/{kind}.md" for kind in forms), f"{folder}/{tag}/text.txt")
        home.mark(f"~/{tag}-tilde.md", f"above/{tag}-outside.md")
        for depth in range(1, 8):
            home.mark(f"{folder}/{tag}/depth{depth}.md", tail=f"\n@depth{depth + 1}.md\n" * (depth < 7))


@scene
def home_imports(home):
    for name in (
        ".claude/CLAUDE.md",
        ".codex/AGENTS.md",
        ".gemini/GEMINI.md",
        ".copilot/copilot-instructions.md",
    ):
        tag = os.path.dirname(name)[1:]
        lines = ("beside.md", f"~/.agents/{tag}-tilde.md", f"../.agents/{tag}-up.md")
        lines += (home.path(f"~/.agents/{tag}-absolute.md"),)
        home.mark(f"~/{name}", tail="".join(f"\n@{line}\n" for line in lines))
        home.mark(
            f"~/.{tag}/beside.md", *(f"~/.agents/{tag}-{way}.md" for way in ("tilde", "up", "absolute"))
        )


def _commented(home, name):
    text = f"---\nnote: ZQ({name}#frontmatter)\n---\n{item(name)}\n<!-- ZQ({name}#block-comment) -->\n\n"
    text += f"Words <!-- ZQ({name}#inline-comment) --> more\n\n```\n<!-- ZQ({name}#fenced-comment) -->\n```\n"
    home.write(f"repo/{name}", text)


@scene
def comments(home):
    for name in MAIN_FILES:
        _commented(home, name)


@scene
def large_files(home):
    for name in ("repo/CLAUDE.md", "repo/AGENTS.md", "repo/GEMINI.md", "~/.codex/AGENTS.md"):
        home.write(name, sized(name, 60, 2000))


@scene
def codex_budget(home):
    home.enter("repo/mid/cwd")
    for name in ("~/.codex/AGENTS.md", "repo/AGENTS.md", "repo/mid/AGENTS.md", "repo/mid/cwd/AGENTS.md"):
        home.write(name, sized(name, 20, 1000))


@scene
def memory(home):
    home.enter("repo/cwd")
    claude = home.claude_memory()
    home.write(f"{claude}/MEMORY.md", "- [Topic](topic.md) — ZQ(claude/MEMORY.md)\n")
    head = "---\nname: topic\ndescription: ZQ(claude/topic.md#description)\ntype: project\n---\n"
    home.write(f"{claude}/topic.md", head + item("claude/topic.md"))
    home.write(f"{home.claude_memory('repo/cwd')}/MEMORY.md", item("claude/key-of-cwd/MEMORY.md"))
    for scope, folder in (("user", "~/.claude"), ("project", "repo/.claude"), ("local", "repo/.claude")):
        home.write(
            f"{folder}/agents/{scope}.md",
            f"---\nname: {scope}\ndescription: d\nmemory: {scope}\n---\nHelp.\n",
        )
        home.mark(f"{folder}/agent-memory{'-local' * (scope == 'local')}/{scope}/MEMORY.md")
    home.mark("~/.codex/memories/memory_summary.md", "~/.codex/memories/MEMORY.md", head="v1\n\n")
    home.mark("~/.codex/memories/raw_memories.md")
    projects = {str(home.repo): "repo", str(home.cwd): "cwd"}
    home.write("~/.gemini/projects.json", json.dumps({"projects": projects}))
    for path, id in projects.items():
        home.write(f"~/.gemini/tmp/{id}/.project_root", path)
        home.mark(*(f"~/.gemini/tmp/{id}/memory/{name}.md" for name in ("MEMORY", "GEMINI", "topic")))
        home.mark(f"~/.gemini/tmp/{id}/memory/.inbox/private/extraction.patch")


@scene
def memory_switched(home):
    """Each client's memory is switched to the opposite of its default."""
    memory(home)
    home.write("~/.claude/settings.json", '{"autoMemoryEnabled": false}')
    home.write("~/.codex/config.toml", "[features]\nmemories = true\n")
    home.gemini_settings(experimental={"autoMemory": True})
    home.path("~/.gemini/tmp/cwd/memory/MEMORY.md").unlink()


@scene
def memory_lines(home):
    head = "---\nnote: ZQ(frontmatter)\n---\n<!--\nZQ(comment)\n-->\n"
    home.write(f"{home.claude_memory()}/MEMORY.md", head + sized("line", 210, 30))


@scene
def memory_characters(home):
    home.write(f"{home.claude_memory()}/MEMORY.md", sized("line", 150, 200))


@scene
def memory_wide_characters(home):
    home.write(f"{home.claude_memory()}/MEMORY.md", sized("line", 150, 200, "潮"))


def _worktree(home, name):
    home.git("commit", "-q", "--allow-empty", "-m", "First")
    home.git("worktree", "add", "-q", home.path(name))
    home.enter(name)
    for folder in ("repo", name):
        home.mark(*(f"{folder}/{file}" for file in (*MAIN_FILES, "CLAUDE.local.md")))
    home.write(f"{home.claude_memory()}/MEMORY.md", item("claude/key-of-repo/MEMORY.md"))
    home.write(f"{home.claude_memory(name)}/MEMORY.md", item("claude/key-of-worktree/MEMORY.md"))


@scene
def worktree(home):
    _worktree(home, "above/tree")


@scene
def nested_worktree(home):
    _worktree(home, "repo/.claude/worktrees/tree")


@scene
def settings(home):
    home.enter("repo/cwd")
    home.mark("repo/CLAUDE.md", "repo/CLAUDE.local.md", "repo/.claude/rules/excluded.md")
    home.mark(
        "repo/GEMINI.md", "repo/AGENTS.md", "~/.gemini/GEMINI.md", "~/.gemini/AGENTS.md", "repo/cwd/CLAUDE.md"
    )
    home.write("~/.claude/settings.json", '{"claudeMdExcludes": ["**/repo/CLAUDE.md", "**/excluded.md"]}')
    home.write("~/.codex/config.toml", 'project_doc_fallback_filenames = ["CLAUDE.md"]\n')
    home.gemini_settings(context={"fileName": ["AGENTS.md"]})


@scene
def codex_project_limit(home):
    home.write("repo/AGENTS.md", sized("repo/AGENTS.md", 40, 1000))
    home.write("repo/.codex/config.toml", "project_doc_max_bytes = 65536\n")
    home.write("~/.codex/config.toml", f'[projects."{home.repo}"]\ntrust_level = "trusted"\n')


@scene
def codex_limit_zero(home):
    home.mark("repo/AGENTS.md", "~/.codex/AGENTS.md")
    home.write("~/.codex/config.toml", "project_doc_max_bytes = 0\n")


@scene
def codex_untrusted(home):
    home.mark("repo/AGENTS.md", "~/.codex/AGENTS.md")
    home.write("~/.codex/config.toml", f'[projects."{home.repo}"]\ntrust_level = "untrusted"\n')


@scene
def claude_reads_both(home):
    home.mark("repo/CLAUDE.md", "repo/AGENTS.md")
    options = {"options": {"instructionFiles": "claude-md-and-agents-md"}}
    home.write(
        "~/.claude/settings.json", json.dumps({"pluginConfigs": {"cc-plugin-agents-md@builtin": options}})
    )


@scene
def dot_claude_only(home):
    home.mark("repo/.claude/CLAUDE.md", "repo/AGENTS.md")


@scene
def claude_in_subfolder(home):
    home.enter("repo/cwd")
    home.mark("repo/AGENTS.md", "repo/cwd/AGENTS.md", "repo/cwd/CLAUDE.md")


@scene
def imports_from_subfolder(home):
    home.enter("repo/cwd")
    for name in MAIN_FILES[:3]:
        home.mark(f"repo/{name}", tail=f"\n@docs/for-{name}\n")
        home.mark(f"repo/docs/for-{name}")


@scene
def imports_approved(home):
    home.mark("repo/CLAUDE.md", tail="\n@~/.agents/AGENTS.md\n")
    home.mark("~/.agents/AGENTS.md")
    approved = {str(home.repo): {"hasClaudeMdExternalIncludesApproved": True}}
    home.write("~/.claude.json", json.dumps({"projects": approved}))


@scene
def import_chain(home):
    home.mark("repo/AGENTS.md", tail="\n@depth1.md\n")
    for depth in range(1, 16):
        home.mark(f"repo/depth{depth}.md", tail=f"\n@depth{depth + 1}.md\n" * (depth < 15))


@scene
def after_reading_a_file(home):
    home.mark(*(f"repo/{folder}{name}" for folder in ("", "child/") for name in MAIN_FILES))
    home.mark("repo/.claude/rules/scoped.md", head='---\npaths:\n  - "**/*.sql"\n---\n')
    home.mark("repo/.github/instructions/scoped.instructions.md", head='---\napplyTo: "**/*.sql"\n---\n')
    home.read_first("repo/child/tides.sql")


def _sub_agent(home, scope):
    memory(home)
    home.enter("repo")
    home.mark("repo/CLAUDE.md")
    home.sub_agent = scope
    task = {"subagent_type": scope, "description": "Help", "prompt": "Say ok.", "run_in_background": False}
    home.scripts = {"claude": [{"tool": "^Agent$", "args": task}]}


@scene
def sub_agent_user(home):
    _sub_agent(home, "user")


@scene
def sub_agent_project(home):
    _sub_agent(home, "project")


@scene
def sub_agent_local(home):
    _sub_agent(home, "local")


@scene
def codex_long_summary(home):
    home.write("~/.codex/config.toml", "[features]\nmemories = true\n")
    home.write("~/.codex/memories/memory_summary.md", "v1\n" + sized("line", 60, 500))
