"""This module reads Claude Code's settings, as far as they decide what loads."""

import os
from functools import cached_property
from typing import Any

from memo_tui.config import Environment
from memo_tui.loading import globs, places, surveys
from memo_tui.loading.collector import Collector
from memo_tui.loading.view import View, dig, texts

_PLUGINS = ("cc-plugin-agents-md@builtin", "agents-md@builtin")


class Settings:
    def __init__(self, out: Collector) -> None:
        self._out = out
        self._layers = list(map(out.view.json, self._paths(out.cwd)))
        managed, *_, user = self._layers
        self._excludes = [one for layer in self._layers for one in texts(layer.get("claudeMdExcludes"))]
        keys = [("pluginConfigs", plugin, "options", "instructionFiles") for plugin in _PLUGINS]
        modes = [mode for layer in (managed, user) for key in keys for mode in texts(dig(layer, *key))]
        self.mode = modes[0] if modes else "claude-md-or-agents-md"

    def _paths(self, start: str) -> list[str]:
        """The settings files of a start in that folder. The first wins."""
        out = self._out
        local = [(out.project.project or out.top, "settings.local.json"), (start, "settings.local.json")]
        return [
            os.path.join(places.claude_managed(), "managed-settings.json"),
            *(os.path.join(folder, ".claude", name) for folder, name in (*local, (start, "settings.json"))),
            os.path.join(out.home, "settings.json"),
        ]

    def memory_folder(self, start: str | None = None) -> tuple[str, str] | None:
        """The folder that `autoMemoryDirectory` names, and the file that names it."""
        for path in self._paths(start or self._out.cwd):
            for chosen in texts(self._out.view.json(path).get("autoMemoryDirectory")):
                if os.path.isabs(chosen) or chosen.startswith(("~/", "~\\")):
                    return self._out.environment.expand(chosen), path
        return None

    def get(self, *keys: str) -> Any:
        return next((value for layer in self._layers if (value := dig(layer, *keys)) is not None), None)

    def variable(self, name: str) -> bool | None:
        """Whether a variable is on or off, in the settings' `env` or else in the environment."""
        value = str(self.get("env", name) or self._out.environment.variables.get(name, "")).strip().lower()
        return True if value in ("1", "true", "yes", "on") else False if value in ("0", "false") else None

    @cached_property
    def switched_off(self) -> str | None:
        """Why no file at all is looked for."""
        for flag in ("--bare", "--safe-mode"):
            if flag in self._out.arguments:
                return f"{flag} turns it off"
        name = "CLAUDE_CODE_DISABLE_CLAUDE_MDS"
        return f"{name} turns it off" if self.variable(name) else None

    def excludes(self, path: str) -> bool:
        return any(globs.matches(name, self._excludes) for name in {path, os.path.realpath(path)})

    @cached_property
    def approves_outside(self) -> bool:
        """Whether the person has let this project import files from outside the working directory."""
        environment = self._out.environment
        folder = environment.folder_from("CLAUDE_CONFIG_DIR") or environment.home
        state = self._out.view.json(os.path.join(folder, ".claude.json"))
        root = (self._out.project.project or "").replace(os.sep, "/")
        return dig(state, "projects", root, "hasClaudeMdExternalIncludesApproved") is True

    def added_folders(self) -> list[str]:
        """The folders of `--add-dir`."""
        found, adding = [], False
        for word in self._out.arguments:
            if word.startswith("-"):
                flag, _, word = word.partition("=")
                adding = flag == "--add-dir"
            if adding and word:
                found.append(self._out.environment.expand(word))
        return found


def settings_that_choose(folder: str, environment: Environment) -> str | None:
    """The settings file that makes this a memory folder, for any project in view."""
    for survey in surveys.everywhere(environment):
        if folder in dict(survey.folders):
            start = survey.environment
            settings = Settings(Collector("claude", start, View(start, None, ()), ()))
            chosen = filter(None, map(settings.memory_folder, (start.cwd, survey.top)))
            return next((path for named, path in chosen if named == folder), None)
    return None
