"""This module lists Claude Code's auto memory: the project's index and notes, and its sub-agents'."""

import os

from memo_tui.git import find_repository
from memo_tui.loading import cuts, places
from memo_tui.loading.claude_markdown import gaps_in
from memo_tui.loading.claude_settings import Settings
from memo_tui.loading.collector import EVERYWHERE, Collector
from memo_tui.loading.context import ALWAYS, NEVER, ON_DEMAND, Gap, Limit, Scope, spans_between, without
from memo_tui.loading.projects import checkouts, claude_start

INDEX = "MEMORY.md"
MAX_LINES = 200
MAX_CHARACTERS = 25_000
MAX_KEY = 200


def collect(out: Collector, settings: Settings) -> None:
    variable = settings.variable("CLAUDE_CODE_DISABLE_AUTO_MEMORY")
    disabled = settings.get("autoMemoryEnabled") is False if variable is None else variable
    off = settings.switched_off or ("auto memory is turned off" if disabled else None)
    used, *unused = memory_folders(out, settings)
    _add_folder(out, used, ALWAYS, "the index of its auto memory", out.project, off)
    for folder in unused:
        out.notes(folder, "it uses the main checkout's memory, not this folder's", out.project, NEVER)
    if out.cwd != out.top and (chosen := settings.memory_folder(out.top)) and chosen[0] != used:
        out.notes(chosen[0], "it is used only when Claude Code starts at the root", out.project, NEVER)
    _add_sub_agents(out, off)


def memory_folders(out: Collector, settings: Settings) -> list[str]:
    """The folder in use, then those that older versions left for any worktree or subfolder."""
    if chosen := settings.memory_folder():
        return [chosen[0]]
    projects = os.path.join(out.home, "projects")
    name = out.environment.variables.get("CLAUDE_CODE_PROJECT_DIR_NAME", "").strip()
    if name and out.environment.folder_from("CLAUDE_CONFIG_DIR"):
        return [os.path.join(projects, name, "memory")]
    repository = out.environment.repository
    tops = checkouts(repository, out.view) if repository else []
    found = [_project_folder(out, projects, start) for start in dict.fromkeys((*tops, out.cwd))]
    inner = tuple(os.path.join(projects, places.claude_key(top + os.sep)) for top in tops)
    for name in sorted(out.view.names(projects)) if inner else ():
        folder = os.path.join(projects, name)
        if folder.startswith(inner) and out.view.is_folder(os.path.join(folder, "memory")):
            # The key of `app/api` is also that of `app-api`, so only a transcript can tell.
            around = find_repository(cwd) if (cwd := claude_start(folder)) else None
            found += [folder] if around and around.main == tops[0] else []
    return [os.path.join(folder, "memory") for folder in dict.fromkeys(found)]


def index_gaps(text: str) -> list[Gap]:
    """What is not sent of an index. Frontmatter and comments do not count towards its limits."""
    free = gaps_in(text)
    kept = without(text, free)
    body = kept.strip()
    end, limit = len("\n".join(body.split("\n")[:MAX_LINES])), f"{MAX_LINES} lines"
    if (room := cuts.fitting(body, MAX_CHARACTERS, cuts.UNITS)) < end:
        line_end = body.rfind("\n", 0, room + 1)
        end, limit = line_end if line_end > 0 else room, f"{MAX_CHARACTERS:,} characters"
    if end >= len(body):
        return free
    end += len(kept) - len(kept.lstrip())
    for start, stop in spans_between(text, free):
        if end <= stop - start:
            before = [gap for gap in free if gap.end <= start + end]
            return before + cuts.tail_cut(text, start + end, f"only the first {limit} load")
        end -= stop - start
    return free


def index_limit(text: str) -> Limit:
    """In lines or in characters, whichever ends first."""
    body = without(text, gaps_in(text)).strip()
    lines = body.split("\n") if body else []
    if (
        cuts.size("\n".join(lines[:MAX_LINES]), cuts.UNITS) * MAX_LINES
        > min(len(lines), MAX_LINES) * MAX_CHARACTERS
    ):
        return Limit(cuts.size(body, cuts.UNITS), MAX_CHARACTERS, "characters")
    return Limit(len(lines), MAX_LINES, "lines")


def _add_folder(out: Collector, folder: str, loads: str, reason: str, scope: Scope, off: str | None) -> None:
    if off:
        out.notes(folder, off, scope, NEVER)
        return
    index = os.path.join(folder, INDEX)
    out.add(index, loads, reason, scope, index_gaps(out.view.text(index)))
    out.notes(folder, "a note that it opens when the index leads there", scope)


def _add_sub_agents(out: Collector, off: str | None) -> None:
    own = [os.path.join(folder, ".claude") for folder in dict.fromkeys((out.cwd, out.top))]
    own = [folder for folder in own if folder != out.home]
    stores = [("user", os.path.join(out.home, "agent-memory"), EVERYWHERE)]
    stores += [("project", os.path.join(folder, "agent-memory"), out.project) for folder in own]
    stores += [("local", os.path.join(folder, "agent-memory-local"), out.project) for folder in own]
    found = [(kind, folder, scope) for kind, store, scope in stores for folder in out.view.paths(store)]
    found = [one for one in found if out.view.is_folder(one[1])]
    if not found:
        return
    files = (
        path for folder in (out.home, *own[::-1]) for path in out.view.tree(os.path.join(folder, "agents"))
    )
    heads = [out.view.frontmatter(path) for path in files if path.endswith(".md")]
    kinds = {str(head.get("name")): head.get("memory") for head in heads}
    for kind, folder, scope in found:
        name = os.path.basename(folder)
        # One that has no file here may come from a plugin, or from another project.
        unused = (
            f"the sub-agent {name} does not have `memory: {kind}`" if kinds.get(name, kind) != kind else None
        )
        reason = f"when the sub-agent {name} runs"
        _add_folder(out, folder, ON_DEMAND, reason, scope._replace(only=name), off or unused)


def _project_folder(out: Collector, projects: str, start: str) -> str:
    """A long key is cut and gets a hash that varies by build, so the transcripts must tell."""
    key = places.claude_key(start)
    if len(key) <= MAX_KEY:
        return os.path.join(projects, key)
    prefix = os.path.join(projects, key[:MAX_KEY] + "-")
    paths = (os.path.join(projects, name) for name in sorted(out.view.names(projects)))
    ran_in = {path: claude_start(path) for path in paths if path.startswith(prefix)}
    matching = [path for path, cwd in ran_in.items() if cwd and places.is_below(cwd, start)]
    return next(iter(matching or (ran_in if list(ran_in.values()) == [""] else ())), prefix)
