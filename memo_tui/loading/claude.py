"""This loader lists what Claude Code loads."""

import os

from memo_tui.loading import claude_memory, cuts, globs, places
from memo_tui.loading.claude_markdown import gaps_in, imports_in
from memo_tui.loading.claude_settings import Settings
from memo_tui.loading.collector import EVERYWHERE, YOURS, Collector
from memo_tui.loading.context import ALWAYS, NEVER, ON_DEMAND, Scope, without

MAX_DEPTH = 4
MAX_BYTES = 4 * 1024 * 1024
LOCAL = "CLAUDE.local.md"
SHARED = ("CLAUDE.md", os.path.join(".claude", "CLAUDE.md"))
AGENTS_FILES = ("AGENTS.md", os.path.join(".claude", "AGENTS.md"))
_TEXT_ENDINGS = (
    "md txt text json yaml yml toml xml csv html htm css scss sass less js ts tsx jsx mjs cjs mts cts py "
    "pyi rb erb go rs java kt kts scala c cpp cc h hpp cs swift sh bash zsh fish ps1 bat cmd env ini cfg "
    "conf config properties sql graphql gql proto vue svelte astro php pl lua r dart ex exs erl clj hs "
    "elm ml cmake make gradle sbt rst adoc asciidoc org tex lock log diff patch "
)


def collect(out: Collector) -> None:
    settings = Settings(out)
    _Instructions(out, settings).collect()
    out.in_memory = True
    claude_memory.collect(out, settings)


class _Instructions:
    def __init__(self, out: Collector, settings: Settings) -> None:
        self._out = out
        self._settings = settings
        self._seen: set[str] = set()
        self._start = out.cwd
        self._managed = os.path.join(places.claude_managed(), "CLAUDE.md")

    def collect(self) -> None:
        out = self._out
        self._add(self._managed, ALWAYS, "your administrator's file", EVERYWHERE)
        self._add(os.path.join(out.home, "CLAUDE.md"), ALWAYS, YOURS, EVERYWHERE)
        self._add_rules(os.path.join(out.home, "rules"), out.cwd, ALWAYS, "your rule", EVERYWHERE)
        above = places.folders_down(out.cwd)
        hider = next(filter(None, map(self._claude_file, above)), None)
        for folder in above:
            self._add_folder(folder, *out.when(folder), hider)
        for folder in self._settings.added_folders():
            if self._settings.variable(variable := "CLAUDE_CODE_ADDITIONAL_DIRECTORIES_CLAUDE_MD"):
                self._add_folder(folder, ALWAYS, "in a folder of --add-dir", hider)
            else:
                self._add_folder(folder, NEVER, f"--add-dir brings it only with {variable}", hider)
        at_start = frozenset(self._seen)
        for folder in out.elsewhere("CLAUDE.md", LOCAL, "AGENTS.md", ".claude"):
            self._seen = set(at_start)
            self._start = out.cwd if places.is_below(folder, out.cwd) else folder
            self._add_folder(folder, *out.when(folder), hider or self._claude_file(folder))
        out.misspelt((out.home, *out.path), ("CLAUDE.md", LOCAL))
        out.misspelt(out.path, ("AGENTS.md",))

    def _add_folder(self, folder: str, loads: str, reason: str, hider: str | None) -> None:
        out, scope = self._out, self._out.scope_of(folder)
        shared = (
            (NEVER, "a worktree has its own copy") if self._is_around_worktree(folder) else (loads, reason)
        )
        for name in SHARED[:1] if folder == out.environment.home else SHARED:
            self._add(os.path.join(folder, name), *shared, scope)
        if folder != out.environment.home:
            rule = (ALWAYS, "a rule without paths") if shared[0] == ALWAYS else shared
            self._add_rules(os.path.join(folder, ".claude", "rules"), folder, *rule, scope)
        self._add(os.path.join(folder, LOCAL), loads, reason, scope)
        if self._settings.mode == "claude-md":
            shared = NEVER, "instructionFiles is set to claude-md"
        elif hider and self._settings.mode != "claude-md-and-agents-md":
            shared = NEVER, f"hidden by {out.name(hider)}"
        for name in AGENTS_FILES:
            self._add(os.path.join(folder, name), *shared, scope)

    def _is_around_worktree(self, folder: str) -> bool:
        """Whether the folder is the main checkout's, and the worktree lies inside it."""
        main, top = self._out.project.project or "", self._out.top
        return (
            places.is_below(top, main) and places.is_below(folder, main) and not places.is_below(folder, top)
        )

    def _claude_file(self, folder: str) -> str | None:
        """The folder's first file that sends any text, and so turns every AGENTS.md off."""
        shared = SHARED[:1] if folder == self._out.environment.home else SHARED
        for name in (LOCAL,) if self._is_around_worktree(folder) else (*shared, LOCAL):
            path = os.path.join(folder, name)
            text = self._out.view.text(path)
            sends = without(text, gaps_in(text)).strip() or path in self._out.view.problems
            if sends and not self._refusal(path):
                return path
        return None

    def _add_rules(self, rules: str, base: str, loads: str, reason: str, scope: Scope) -> None:
        for path in self._out.view.tree(rules):
            if not path.endswith(".md"):
                if path.lower().endswith((".md", ".mdc", ".markdown", ".txt")):
                    self._out.add(path, NEVER, "a rule's name must end in .md", scope)
            elif self._leaves_by_link(path, base) and self._is_outside(path, scope):
                self._out.add(path, NEVER, "it links outside the working directory, without approval", scope)
            else:
                self._add(path, loads, reason, scope, base)

    @staticmethod
    def _leaves_by_link(path: str, base: str) -> bool:
        return os.path.realpath(path) != os.path.join(os.path.realpath(base), os.path.relpath(path, base))

    def _is_outside(self, path: str, scope: Scope) -> bool:
        """Whether a project's file may not bring this one in."""
        if scope.project is None or places.is_below(os.path.realpath(path), os.path.realpath(self._start)):
            return False
        return not self._settings.approves_outside

    def _refusal(self, path: str) -> str | None:
        if off := self._settings.switched_off:
            return off
        if path != self._managed and self._settings.mode == "managed-only":
            return "instructionFiles is set to managed-only"
        if path != self._managed and self._settings.excludes(path):
            return "excluded by claudeMdExcludes"
        too_large = cuts.size(self._out.view.text(path), cuts.BYTES) > MAX_BYTES
        return "it is over 4 MiB" if too_large else None

    def _add(
        self, path: str, loads: str, reason: str, scope: Scope, base: str = "", chain: tuple[str, ...] = ()
    ) -> None:
        """List a file, then its imports. For a rule, `base` is the folder that its `paths:` start from."""
        out = self._out
        if not out.view.exists(path) or (real := os.path.realpath(path)) in self._seen:
            return
        importer = chain[-1] if chain else None
        if refusal := reason if loads == NEVER else self._refusal(path):
            out.add(path, NEVER, refusal, scope, (), importer)
            return
        self._seen.add(real)
        text = out.view.text(path)
        if base and (narrow := self._narrowed(path, base, scope)):
            why = f"after it reads {', '.join(narrow.applies_to or ())}"
            out.add(path, ON_DEMAND, why, narrow, gaps_in(text), importer)
        else:
            out.add(path, loads, reason, scope, gaps_in(text), importer)
        # What a rule imports does not take on the rule's `paths:`.
        for spellings in imports_in(text):
            targets = (out.environment.expand(written, os.path.dirname(real)) for written in spellings)
            if target := next(filter(out.view.exists, targets), None):
                refusal = self._import_refusal(target, path, scope, len(chain) + 1)
                when = (NEVER, refusal) if refusal else (loads, f"imported by {out.name(path)}")
                self._add(target, *when, scope, base, (*chain, path))
            else:
                out.lacks(real, spellings[0])

    def _import_refusal(self, target: str, importer: str, scope: Scope, depth: int) -> str | None:
        if depth > MAX_DEPTH:
            return f"imports stop {MAX_DEPTH} levels deep"
        if (ending := os.path.splitext(target)[1].lower()) and ending[1:] not in _TEXT_ENDINGS.split():
            return f"a {ending} file cannot be imported"
        if self._is_outside(target, scope):
            return (
                f"{self._out.name(importer)} imports it from outside the working directory, without approval"
            )
        return None

    def _narrowed(self, path: str, base: str, scope: Scope) -> Scope | None:
        """The scope of a rule with `paths:`, which match as the lines of a .gitignore do."""
        written = globs.split(self._out.view.frontmatter(path).get("paths"))
        stems = [pattern.removesuffix("/**").rstrip("/") for pattern in written]
        if all(stem == "**" for stem in stems):
            return None
        start = "".join(self._out.scope_of(base).patterns or ()).removesuffix("**")
        anchored = [start + (stem.lstrip("/") if "/" in stem else f"**/{stem}") for stem in stems]
        patterns = tuple(stem + end for stem in anchored for end in ("", "/**"))
        shown = tuple(start + pattern if scope.project else pattern for pattern in written)
        return scope._replace(applies_to=shown, patterns=patterns)
