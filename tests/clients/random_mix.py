"""A seeded layout of instruction files, imports, settings and memories."""

import json
import os
from random import Random

from tests.clients.home import MAIN_FILES, item, sized

FOLDERS = ("~", "above", "repo", "repo/mid", "repo/mid/Cwd", "repo/mid/Cwd/child", "repo/other")
NAMES = (
    *MAIN_FILES,
    "AGENTS.override.md",
    ".claude/AGENTS.md",
    "TEAM.md",
    "CLAUDE.local.md",
    ".claude/CLAUDE.md",
)
RULES = (".claude/rules/r.md", ".github/instructions/r.instructions.md")
HOME_FILES = (
    ".claude/CLAUDE.md",
    ".codex/AGENTS.md",
    ".codex/AGENTS.override.md",
    ".gemini/GEMINI.md",
    ".gemini/AGENTS.md",
    ".copilot/copilot-instructions.md",
    ".copilot/instructions/r.instructions.md",
    ".config/opencode/AGENTS.md",
)
FORMS = ("@{}", "@{}", "- See @{} first", "See @{}.", "(@{})", "**@{}**", "`@{}`", "<!-- @{} -->")


def random_mix(home, seed):
    random = Random(seed)

    def chance(share):
        return random.random() < share

    start = random.choice(("repo", "repo/mid", "repo/mid/Cwd", "repo/mid/Cwd", "repo/mid/Cwd", "above"))
    if chance(0.25):
        home.git("commit", "-q", "--allow-empty", "-m", "First")
        home.git("worktree", "add", "-q", home.path("repo/mid"))
    home.enter(start)
    claude_share = random.choice((0, 0.3, 0.5))
    candidates = [f"{folder}/{name}" for folder in FOLDERS for name in (*NAMES, *RULES)]
    files = [name for name in candidates if chance(claude_share if "CLAUDE" in name else 0.45)]
    files = list(dict.fromkeys(files + [f"~/{name}" for name in HOME_FILES if chance(0.6)]))
    documents = [f"{folder}/docs/{name}.md" for folder in FOLDERS[1:5] for name in "ab"]
    for name in files + documents:
        text = item(name)
        if name.endswith(("r.md", "r.instructions.md")) and chance(0.3):
            text = f'---\n{"paths" if "rules" in name else "applyTo"}: "**/*.sql"\n---\n{text}'
        for _ in range(random.choice((0, 0, 1, 2))):
            target = home.path(random.choice(documents if chance(0.7) else files))
            text += "\n" + random.choice(FORMS).format(os.path.relpath(target, home.path(name).parent)) + "\n"
        text += f"\n<!-- ZQ({name}#comment) -->\n" * chance(0.2) + f"\n{item(name + '#end')}" * chance(0.4)
        if name.endswith("AGENTS.md") and chance(0.2):
            text += "\n" + sized(name, 6, 3000)
        home.write(name, "" if chance(0.05) else text.replace("\n", "\r\n") if chance(0.15) else text)
    _settings(home, random, chance)


def _settings(home, random, chance):
    claude = {
        "claudeMdExcludes": random.sample(["**/mid/CLAUDE.md", "**/docs/a.md", "**/repo/.claude/**"], 1)
    }
    if chance(0.3):
        mode = {"options": {"instructionFiles": "claude-md-and-agents-md"}}
        claude["pluginConfigs"] = {"cc-plugin-agents-md@builtin": mode}
    home.write("~/.claude/settings.json", json.dumps(claude))
    approved = {"hasClaudeMdExternalIncludesApproved": chance(0.5)}
    home.write("~/.claude.json", json.dumps({"projects": {str(home.repo): approved}}))
    home.write(f"{home.claude_memory()}/MEMORY.md", item("claude-memory"))
    codex = 'project_doc_fallback_filenames = ["TEAM.md", "CLAUDE.md"]\n' * chance(0.5)
    codex += "project_root_markers = []\n" * chance(0.15) + "project_doc_max_bytes = 10000\n" * chance(0.3)
    codex += f"[features]\nmemories = {json.dumps(chance(0.5))}\n"
    codex += f'[projects."{home.repo}"]\ntrust_level = "{random.choice(("trusted",) * 4 + ("untrusted",))}"\n'
    home.write("~/.codex/config.toml", codex)
    home.write("repo/.codex/config.toml", "project_doc_max_bytes = 5000\n" * chance(0.4))
    home.mark("~/.codex/memories/memory_summary.md", head="v1\n")
    home.gemini_settings(
        context={"fileName": random.choice((["AGENTS.md"], ["TEAM.md", "AGENTS.md"], "GEMINI.md"))}
    )
    home.write("~/.gemini/projects.json", json.dumps({"projects": {str(home.cwd): "here"}}))
    home.write("~/.gemini/tmp/here/.project_root", str(home.cwd))
    home.mark(
        *(f"~/.gemini/tmp/here/memory/{name}.md" for name in ("MEMORY", "GEMINI", "AGENTS") if chance(0.5))
    )
