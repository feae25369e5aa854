"""This loader lists what Cursor loads from a project. Its user and team rules have no file."""

import os

from memo_tui.loading import globs
from memo_tui.loading.collector import PROJECTS, Collector
from memo_tui.loading.context import ALWAYS, NEVER, ON_DEMAND


def collect(out: Collector) -> None:
    """The editor opens the whole project, so the root counts as its working directory."""
    out.add(os.path.join(out.top, ".cursorrules"), ALWAYS, PROJECTS, out.project)
    for folder in dict.fromkeys((*out.path, *out.elsewhere("AGENTS.md", ".cursor"))):
        scope = out.scope_of(folder)
        when = (ALWAYS, PROJECTS) if folder == out.top else (ON_DEMAND, f"with a file in {out.name(folder)}/")
        out.add(os.path.join(folder, "AGENTS.md"), *when, scope)
        for path in sorted(out.view.tree(os.path.join(folder, ".cursor", "rules"))):
            head = out.view.frontmatter(path)
            if not path.endswith(".mdc"):
                if path.lower().endswith(".md"):
                    out.add(path, NEVER, "a rule's name must end in .mdc", scope)
            elif str(head.get("alwaysapply")).lower() == "true":
                out.add(path, when[0], "it has alwaysApply" if when[0] == ALWAYS else when[1], scope)
            elif written := globs.split(head.get("globs")):
                patterns = tuple(one if "/" in one else f"**/{one}" for one in written)
                if folder != out.top:  # a subfolder's rules hold only there
                    below = globs.escape(out.name(folder)) + "/"
                    written = patterns = tuple(below + one.removeprefix(below) for one in patterns)
                narrow = scope._replace(applies_to=written, patterns=patterns)
                out.add(path, ON_DEMAND, f"with a file that matches {', '.join(written)}", narrow)
            elif head.get("description"):
                out.add(path, ON_DEMAND, "when the agent picks it by its description", scope)
            else:
                out.add(path, ON_DEMAND, f"when you mention @{os.path.basename(path)[:-4]}", scope)
