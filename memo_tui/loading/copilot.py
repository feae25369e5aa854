"""This loader lists what Copilot CLI loads."""

import os
import re
from collections.abc import Iterator

from memo_tui.files.encoding import split_lines
from memo_tui.loading import globs
from memo_tui.loading.collector import EVERYWHERE, YOURS, Collector
from memo_tui.loading.context import ALWAYS, NEVER, ON_DEMAND, Scope
from memo_tui.loading.inline_imports import Rules, add_with_imports

MAIN = ".github/copilot-instructions.md"
SHARED = ("AGENTS.md", "CLAUDE.md", "GEMINI.md")
ALL = (MAIN, "AGENTS.md", "CLAUDE.md", ".claude/CLAUDE.md", "GEMINI.md")
RULE_FOLDERS = {".github/instructions": ".instructions.md", ".claude/rules": ".md"}
_IMPORT = re.compile(r"(?<!`)(`++)(?:.*?(?<!`)\1(?!`)|.*)|(?<![A-Za-z0-9_.-])@([^\s`<>\"']+)")


def imports_in(text: str) -> Iterator[tuple[int, str]]:
    """Relative paths after an `@`, outside code. A fence of any length closes one of its kind."""
    offset, fence = 0, ""
    for line in split_lines(text):
        if line.lstrip().startswith(fence or ("```", "~~~")):
            fence = "" if fence else line.lstrip()[:3]
        elif not fence and "@" in line:
            for found in _IMPORT.finditer(line):
                if found[2] and not os.path.isabs(found[2]):
                    yield offset + found.end(), found[2].rstrip(".,;:!?)]}")
        offset += len(line)


IMPORTS = Rules(imports_in, depth=8, reimports_first=False)


def collect(out: Collector) -> None:
    loader = _Loader(out)
    ends = list(dict.fromkeys((out.top, out.cwd)))
    between = [folder for folder in out.path if folder not in ends]
    loader.add(os.path.join(out.home, "copilot-instructions.md"), ALWAYS, YOURS, EVERYWHERE, out.home)
    for names, folders in (((MAIN,), ends), (SHARED, ends), (ALL, between[::-1])):
        for folder in folders:
            loader.add_folder(folder, names)
    loader.add_rules(
        os.path.join(out.home, "instructions"), ".instructions.md", ALWAYS, "your rule", EVERYWHERE
    )
    for folder in ends:
        loader.add_rule_folders(folder, ALWAYS, "a rule for every file")
        why = "it is skipped at the root and in the working directory"
        out.add(os.path.join(folder, ".claude", "CLAUDE.md"), NEVER, why, out.scope_of(folder))
    variable = "COPILOT_CUSTOM_INSTRUCTIONS_DIRS"
    for name in filter(None, map(str.strip, out.environment.variables.get(variable, "").split(","))):
        folder, why = out.environment.expand(name), f"in a folder of {variable}"
        loader.add_rules(folder, ".instructions.md", ALWAYS, why, EVERYWHERE, strict=False)
    for folder in between:
        loader.add_rule_folders(folder, ON_DEMAND, f"after it reads a file in {out.name(folder)}/")
    for folder in out.elsewhere(*SHARED, ".github", ".claude"):
        loader.add_folder(folder, ALL)
        loader.add_rule_folders(folder, *out.when(folder))


class _Loader:
    def __init__(self, out: Collector) -> None:
        self._out = out
        self._sent: dict[tuple[str, ...], str] = {}  # the file that brought each text, with its imports

    def add_folder(self, folder: str, names: tuple[str, ...]) -> None:
        out = self._out
        for name in names:
            self.add(self._spelt(folder, name), *out.when(folder), out.scope_of(folder), out.top)

    def add_rule_folders(self, folder: str, loads: str, reason: str) -> None:
        for name, ending in RULE_FOLDERS.items():
            self.add_rules(self._spelt(folder, name), ending, loads, reason, self._out.scope_of(folder))

    def add_rules(
        self, folder: str, ending: str, loads: str, reason: str, scope: Scope, *, strict: bool = True
    ) -> None:
        """With `strict` the folder is one for rules: other files in it are named, and hidden ones skipped."""
        out = self._out
        for path in sorted(out.view.tree(folder, links=False)):
            if not path.lower().endswith(ending):
                if strict and path.lower().endswith(".md"):
                    out.add(path, NEVER, f"a rule's name must end in {ending}", scope)
                continue
            head = out.view.frontmatter(path)
            written = globs.split(head.get("applyto")) or globs.split(head.get("paths"))
            if strict and os.sep + "." in path[len(folder) :]:
                out.add(path, NEVER, "its name starts with a dot", scope)
            elif "coding-agent" in globs.split(head.get("excludeagent")):
                out.add(path, NEVER, "excluded by its excludeAgent", scope)
            elif set(written) <= {"**", "**/*", "*"}:
                self.add(path, loads, reason, scope)
            else:
                patterns = tuple(one if "/" in one else f"**/{one}" for one in written)
                narrow = scope._replace(applies_to=written, patterns=patterns)
                self.add(path, ON_DEMAND, f"after it reads {', '.join(written)}", narrow)

    def add(self, path: str, loads: str, reason: str, scope: Scope, boundary: str | None = None) -> None:
        """List a file. With a boundary, its imports from inside that folder follow."""
        out = self._out
        if not out.view.exists(path):
            return
        text = out.view.text(path).strip()
        boundary = None if os.path.basename(path).lower() == "gemini.md" else boundary
        imports = (
            os.path.join(os.path.dirname(path), name) for _, name in imports_in(text if boundary else "")
        )
        whole = (text, *filter(None, map(out.view.text, imports)))
        if "--no-custom-instructions" in out.arguments:
            out.add(path, NEVER, "--no-custom-instructions turns it off", scope)
        elif text and whole in self._sent:
            out.add(path, NEVER, f"the same text is sent as {out.name(self._sent[whole])}", scope)
        else:
            if loads == ALWAYS:
                self._sent[whole] = path
            if boundary:
                add_with_imports(out, IMPORTS, path, loads, reason, scope, boundary)
            else:
                out.add(path, loads, reason, scope)

    def _spelt(self, folder: str, name: str) -> str:
        """The path of that name in any letter case. The exact spelling wins."""
        for part in name.split("/"):
            names = self._out.view.names(folder)
            others = [one for one in names if one.lower() == part.lower() and part not in names]
            folder = os.path.join(folder, min(others, default=part))
        return folder
