"""This loader lists what opencode loads."""

import os
import re
from collections.abc import Iterator

from memo_tui.loading import globs, places
from memo_tui.loading.collector import EVERYWHERE, YOURS, Collector
from memo_tui.loading.context import ALWAYS, NEVER, Loaded
from memo_tui.loading.view import texts

NAMES = ("AGENTS.md", "CLAUDE.md", "CONTEXT.md")
_SETTINGS = ("opencode.json", "opencode.jsonc")


def collect(out: Collector) -> None:
    plain = out.is_set("OPENCODE_DISABLE_CLAUDE_CODE") or out.is_set("OPENCODE_DISABLE_CLAUDE_CODE_PROMPT")
    names = [name for name in NAMES if not (plain and name == "CLAUDE.md")]
    own = [os.path.join(out.home, "AGENTS.md"), os.path.join(out.environment.home, ".claude", "CLAUDE.md")]
    if first := out.first_of(own[:1] if plain else own):
        out.add(first, ALWAYS, YOURS)

    upwards = (out.path if out.environment.repository else places.folders_down(out.cwd))[::-1]
    off = out.is_set(variable := "OPENCODE_DISABLE_PROJECT_CONFIG")
    paths = [os.path.join(folder, name) for name in names for folder in upwards]
    found = list(filter(out.view.exists, paths))
    for path in found:
        folder, name = os.path.split(path)
        when = (
            out.when(folder)
            if name == os.path.basename(found[0])
            else (NEVER, f"hidden by {out.name(found[0])}")
        )
        out.add(path, *((NEVER, f"{variable} turns it off") if off else when), out.scope_of(folder))
    _add_instructions(out, [] if off else upwards)
    for folder in out.elsewhere(*names):
        scope = out.scope_of(folder)
        if first := out.first_of((os.path.join(folder, name) for name in names), scope):
            out.add(first, *out.when(folder), scope)
    out.misspelt((out.home, *out.path), names[:1])


def _add_instructions(out: Collector, upwards: list[str]) -> None:
    """The files that `instructions` lists in its settings."""
    default = os.path.join(places.config_home(out.environment), "opencode")
    own = [os.path.join(default, name) for name in ("config.json", *_SETTINGS)]
    # Its own files override each other; every later file adds to the list.
    layers = [path for path in own if "instructions" in out.view.json(path, comments=True)][-1:]
    layers += filter(None, [out.environment.folder_from("OPENCODE_CONFIG")])
    folders = [*upwards[::-1], *(os.path.join(folder, ".opencode") for folder in upwards)]
    folders += [os.path.join(out.environment.home, ".opencode"), *([out.home] if out.home != default else [])]
    layers += [os.path.join(folder, name) for folder in folders for name in _SETTINGS]
    listed = {file.path for file in out.files if file.loads == ALWAYS}
    for layer in dict.fromkeys(layers):
        reason = f"listed in {out.name(layer)}"
        for pattern in texts(out.view.json(layer, comments=True).get("instructions")):
            whole = os.path.isabs(pattern) or pattern.startswith("~/")
            scope = EVERYWHERE if whole and not places.is_below(layer, out.top) else out.project
            if pattern.startswith(("https://", "http://")):
                why = f"{reason}; memo does not fetch or count it"
                out.files.append(Loaded(out.agent, pattern, pattern, ALWAYS, why, "", scope))
                continue
            if whole:
                folder, name = os.path.split(out.environment.expand(pattern))
                paths = list(_matching(out, folder, name))
            else:
                paths = [path for folder in upwards or [out.home] for path in _matching(out, folder, pattern)]
            for path in paths:
                if path not in listed:
                    listed.add(path)
                    out.add(path, ALWAYS, reason, scope)


def _matching(out: Collector, folder: str, pattern: str) -> Iterator[str]:
    """The files that a glob names. Only what lies past its plain start is searched."""
    parts = pattern.split("/")
    while parts and not re.search(r"[*?\[{]", parts[0]):
        folder = os.path.normpath(os.path.join(folder, parts.pop(0)))
    if not parts:
        yield folder
        return
    rest = "/".join(parts)
    paths = out.view.tree(folder, links=False) if "**" in rest else out.view.tree(folder, depth=len(parts))
    ending = re.split(r"[*?\]}]", rest)[-1].lstrip("/")
    for path in [path for path in paths if path.endswith(ending)][::-1]:
        if globs.matches(os.path.relpath(path, folder), [rest]):
            yield path
