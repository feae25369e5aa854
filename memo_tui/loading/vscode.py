"""This loader lists what Copilot in VS Code loads: its memory, and the project's instruction files."""

import os

from memo_tui.loading import cuts, globs, places
from memo_tui.loading.collector import EVERYWHERE, PROJECTS, YOURS, Collector
from memo_tui.loading.context import ALWAYS, NEVER, ON_DEMAND, Scope
from memo_tui.loading.view import texts

MAX_LINES = 200
_SWITCH = "github.copilot.chat.tools.memory.enabled"
_MEMORIES = os.path.join("memory-tool", "memories")
_FILES = (".github/copilot-instructions.md", "AGENTS.md", "CLAUDE.md", ".claude/CLAUDE.md")
_RULES = (".github/instructions", ".claude/rules", "~/.copilot/instructions", "~/.claude/rules")


def collect(out: Collector) -> None:
    user = places.vscode_user(out.environment)
    settings = out.view.json(os.path.join(user, "settings.json"), comments=True)
    settings |= out.view.json(os.path.join(out.top, ".vscode", "settings.json"), comments=True)
    for name in _FILES:
        out.add(out.environment.expand(name, out.top), ALWAYS, PROJECTS, out.project)
    out.add(out.environment.expand("~/.claude/CLAUDE.md"), ALWAYS, YOURS)
    chosen = settings.get("chat.instructionsFilesLocations")
    for name, used in (dict.fromkeys(_RULES, True) | (chosen if isinstance(chosen, dict) else {})).items():
        if used is True and texts(name):
            folder = out.environment.expand(name, out.top)
            _add_rules(out, folder, EVERYWHERE if name.startswith("~") else out.project)

    out.in_memory = True
    memories = os.path.join(out.home, _MEMORIES)
    off = f"{_SWITCH} is off" if settings.get(_SWITCH) is False else None
    room = MAX_LINES
    for path in filter(out.view.exists, () if off else out.view.paths(memories)):
        text = out.view.text(path)
        lines = text.split("\n")
        room -= 1  # for the heading that names the file
        end = len("\n".join(lines[: max(room, 0)]))
        out.add(
            path, ALWAYS, "its memory", gaps=cuts.tail_cut(text, end, f"its memories share {MAX_LINES} lines")
        )
        room -= len(lines)
    out.notes(memories, off or "files in subfolders do not load", loads=NEVER)
    for folder in _workspace_memories(out, user):
        out.notes(
            folder, off or "its name is sent; the text when it asks", out.project, NEVER if off else ON_DEMAND
        )


def _add_rules(out: Collector, folder: str, scope: Scope) -> None:
    claudes = folder.endswith(os.path.join(".claude", "rules"))
    for path in sorted(out.view.tree(folder)):
        if path.endswith(".md" if claudes else ".instructions.md"):
            written = globs.split(out.view.frontmatter(path).get("paths" if claudes else "applyto"))
            if not written and not claudes:
                out.add(path, ON_DEMAND, "it has no applyTo, so only when it is picked", scope)
            elif not written or {"**", "**/*", "*"} & set(written):
                out.add(path, ALWAYS, "a rule for every file", scope)
            else:
                patterns = tuple(one if one.startswith("**") else f"**/{one}" for one in written)
                narrow = scope._replace(applies_to=written, patterns=patterns)
                out.add(path, ON_DEMAND, f"with a file that matches {', '.join(written)}", narrow)


def _workspace_memories(out: Collector, user: str) -> list[str]:
    """The repository memories of each workspace whose workspace.json names this project."""
    found = []
    for workspace in out.view.paths(os.path.join(user, "workspaceStorage")):
        folder = os.path.join(workspace, "GitHub.copilot-chat", _MEMORIES, "repo")
        if out.view.names(folder):
            from urllib.parse import unquote

            for address in texts(out.view.json(os.path.join(workspace, "workspace.json")).get("folder")):
                path = unquote(address.partition("://")[2].partition("/")[2])
                path = os.path.normcase(os.path.normpath(path if os.name == "nt" else "/" + path))
                found += [folder] if path in map(os.path.normcase, out.path) else []
    return found
