"""This module tells where we are, where our own state lives, and what config.toml says."""

import os
import sys
from collections.abc import Container, Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from memo_tui.git import Repository, find_repository
from memo_tui.model import Problem, Refusal


class Config(NamedTuple):
    default_target: str | None = None
    folders: tuple[str, ...] = ()  # more stores
    disabled: tuple[str, ...] = ()  # names of sources
    judge_command: tuple[str, ...] = ()
    theme: str | None = None
    semantic: bool = True  # search by meaning, with a model that is fetched once
    keys: tuple[tuple[str, tuple[str, ...]], ...] = ()  # the app's actions, each with its keys as written
    unread: tuple[str, ...] = ()  # faulty settings that may have been meant to turn sources off
    problems: tuple[Problem, ...] = ()


_SETTINGS = Config._fields[:-2]


class Environment(NamedTuple):
    home: str
    cwd: str
    repository: Repository | None
    variables: Mapping[str, str]
    data_dir: str
    cache_dir: str
    config_path: str
    config: Config = Config()
    all_projects: bool = False
    only_folder: str | None = None  # `--dir`
    present: Container[str] = ()  # files seen a moment ago, which discovery need not look for again

    @property
    def project(self) -> str | None:
        return self.repository.name if self.repository else None

    @property
    def rescued_dir(self) -> str:
        """Return where the writer keeps another program's save that it could not merge."""
        return os.path.join(self.data_dir, "rescued")

    @property
    def unsaved_dir(self) -> str:
        """Return where typed text is kept when it could not be saved."""
        return os.path.join(self.data_dir, "unsaved")

    def expand(self, path: str, base: str | None = None) -> str:
        """Return an absolute path from one that a person wrote."""
        if path == "~" or path.startswith(("~/", "~" + os.sep)):
            path = self.home + path[1:]
        return os.path.normpath(os.path.join(base or self.cwd, path))

    def folder_from(self, variable: str) -> str | None:
        value = self.variables.get(variable, "").strip()
        return self.expand(value) if value else None

    def at(self, cwd: str) -> "Environment":
        return self._replace(cwd=cwd, repository=find_repository(cwd))


def own_folder(kind: str) -> str:
    """Return our `data`, `cache` or `config` folder."""
    if (chosen := os.environ.get(f"XDG_{kind.upper()}_HOME", "")) and os.path.isabs(chosen):
        return os.path.join(chosen, "memo-tui")
    if sys.platform == "linux":  # the same answer as platformdirs, without its import time
        default = {"data": ".local/share", "cache": ".cache", "config": ".config"}[kind]
        return os.path.join(os.path.expanduser("~"), default, "memo-tui")
    import platformdirs

    return str(getattr(platformdirs, f"user_{kind}_dir")("memo-tui", appauthor=False))


def load_environment(
    cwd: str | None = None, *, only_folder: str | None = None, all_projects: bool = False
) -> Environment:
    home = os.path.abspath(os.path.expanduser("~"))
    try:
        cwd = os.path.abspath(cwd or os.getcwd())
    except FileNotFoundError:
        cwd = home  # the working directory was deleted
    config_path = os.path.join(own_folder("config"), "config.toml")
    environment = Environment(
        home=home,
        cwd=cwd,
        repository=find_repository(cwd),
        variables=os.environ,
        data_dir=own_folder("data"),
        cache_dir=own_folder("cache"),
        config_path=config_path,
        config=_read_config(config_path),
        all_projects=all_projects,
    )
    if only_folder is None:
        return environment
    folder = environment.expand(only_folder)
    if not os.path.isdir(folder):
        raise Refusal(f"{folder} is not a folder; name the folder that holds the memory files")
    return environment._replace(only_folder=folder)


def _read_config(path: str) -> Config:
    try:
        os.lstat(path)
    except (FileNotFoundError, NotADirectoryError):
        return Config()
    except OSError:
        pass  # reading it names the cause
    from memo_tui.files.settings import read_toml

    problems = []
    unread: list[tuple[str, str]] = []
    try:
        if not os.path.exists(path):
            raise Refusal("it cannot be reached")
        table = read_toml(path)
    except Refusal as refusal:
        table, unread = _sound_settings(path)
        problems.append(Problem(path, None, refusal.message))
    settings: dict[str, Any] = {}
    if isinstance(table.get("keys"), dict):
        keys = []
        for action, value in table.pop("keys").items():
            listed = value if isinstance(value, list) else [value]
            if _is_setting(action):  # added at the end of the file, which TOML counts as part of [keys]
                table.setdefault(action, value)
            elif listed and all(isinstance(key, str) for key in listed):
                keys.append((action, tuple(listed)))
            else:
                message = f'keys.{action} is ignored: it must be one or more keys in quotes, as in ["v"]'
                problems.append(Problem(path, None, message))
        settings["keys"] = tuple(keys)
    for key, value in table.items():
        try:
            settings[key] = _setting(key, value)
        except ValueError as error:
            problems.append(Problem(path, None, f"{key} is ignored: {error}"))
            unread.append((key, str(value)))
    for key, words in unread:
        if key == "default_target":  # a save is refused rather than sent somewhere else
            settings[key] = words.strip("\"'“”‘’[] \n") or "?"
        if key == "semantic":  # in doubt, nothing is downloaded
            settings[key] = False
    doubts = tuple(f"{key} {words}" for key, words in unread if key == "disabled" or key not in _SETTINGS)
    return Config(**settings, unread=doubts, problems=tuple(problems))


def _is_setting(name: str) -> bool:
    return name in _SETTINGS or name.startswith("disable")


def _sound_settings(path: str) -> tuple[dict[str, Any], list[tuple[str, str]]]:
    """Split a file that does not parse into the settings that do, and the key and words of each other one."""
    import re
    import tomllib

    from memo_tui.files.disk import Disk
    from memo_tui.files.settings import MAX_SETTINGS_CHARACTERS, refuse_deep_keys

    try:
        text = Disk().text(path)
        refuse_deep_keys(text)
    except Refusal:
        text = ""
    if not 0 < len(text) <= MAX_SETTINGS_CHARACTERS:
        return {}, [("disabled", ""), ("semantic", "")]
    table: dict[str, Any] = {}
    unread = []
    for statement in re.split(
        r"(?m)^(?=[ \t]*[\w-]+[ \t]*[=:]|[ \t]*disabled|[ \t]*\[keys\])", "\n".join(text.splitlines())
    ):
        key, words = re.split(r"[=:\s]+|\Z", re.sub(r"(?m)^\s*#.*", "", statement).strip(), maxsplit=1)
        key = key.lower().replace("-", "_")
        key = "keys" if key == "[keys]" else key
        is_action = isinstance(table.get("keys"), dict) and not _is_setting(key)
        into = table["keys"] if is_action else table
        with suppress(ValueError, RecursionError):
            if key not in into and len(values := list(tomllib.loads(statement).values())) == 1:
                into[key] = values[0]
                continue
        if not is_action:
            unread.append((key, words))
    return table, unread


def _setting(key: str, value: object) -> str | bool | tuple[str, ...]:
    if key not in _SETTINGS:
        raise ValueError(f"the settings are {', '.join(_SETTINGS)}")
    if key == "keys":
        raise ValueError('it must be a table: a line [keys], and under it lines such as accept = ["v"]')
    if key == "semantic":
        if not isinstance(value, bool):
            raise ValueError("it must be true or false, without quotes")
        return value
    if key in ("default_target", "theme"):
        if not isinstance(value, str):
            raise ValueError("it must be text in quotes")
        return value.strip()
    if isinstance(value, str):
        import shlex

        if key != "judge_command":
            return (value,)
        return tuple(shlex.split(value.replace("\\", "\\\\") if os.name == "nt" else value))  # a path there
    if not isinstance(value, list) or not all(isinstance(item, str) for item in value):
        raise ValueError("it must be a list of texts in quotes")
    return tuple(value)
