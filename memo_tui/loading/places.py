"""This module says where each agent keeps its own files. It only reads variables, so it is cheap."""

import os
import sys

from memo_tui.config import Environment
from memo_tui.files.folders import folders_in
from memo_tui.model import Refusal


def home_of(agent: str, environment: Environment) -> str:
    """The agent's own folder. For Hermes it is the one that holds the profiles."""
    home, moved = environment.home, environment.folder_from
    if agent == "gemini":
        return os.path.join(moved("GEMINI_CLI_HOME") or home, ".gemini")
    if agent == "opencode":
        return moved("OPENCODE_CONFIG_DIR") or os.path.join(config_home(environment), "opencode")
    if agent == "vscode":
        return os.path.join(vscode_user(environment), "globalStorage", "github.copilot-chat")
    if agent == "openclaw":
        name = "-".join(filter(None, (".openclaw", openclaw_profile(environment))))
        return moved("OPENCLAW_STATE_DIR") or os.path.join(moved("OPENCLAW_HOME") or home, name)
    if agent == "hermes" and os.name == "nt" and (local := moved("LOCALAPPDATA")):
        return moved("HERMES_HOME") or os.path.join(local, "hermes")
    variables = {"claude": "CLAUDE_CONFIG_DIR", "codex": "CODEX_HOME", "copilot": "COPILOT_HOME"}
    variable = (variables | {"hermes": "HERMES_HOME"}).get(agent)
    return (variable and moved(variable)) or os.path.join(home, f".{agent}")


def config_home(environment: Environment) -> str:
    return environment.folder_from("XDG_CONFIG_HOME") or os.path.join(environment.home, ".config")


def vscode_user(environment: Environment) -> str:
    """VS Code's `User` folder, or its server's on a remote host."""
    support = os.path.join(environment.home, "Library", "Application Support")
    base = {"darwin": support, "win32": environment.folder_from("APPDATA")}.get(sys.platform)
    local = os.path.join(base or config_home(environment), "Code", "User")
    remote = os.path.join(environment.home, ".vscode-server", "data", "User")
    return remote if not os.path.isdir(local) and os.path.isdir(remote) else local


def openclaw_profile(environment: Environment) -> str:
    profile = environment.variables.get("OPENCLAW_PROFILE", "").strip()
    return "" if profile.lower() == "default" else profile


def hermes_profiles(environment: Environment) -> dict[str, str]:
    """Each of Hermes's profiles by its name, with its folder. The one in use comes first."""
    root = home_of("hermes", environment)
    parent, active = os.path.split(root)
    is_named = os.path.basename(parent) == "profiles"  # HERMES_HOME names a profile
    root = os.path.dirname(parent) if is_named else root
    found = {os.path.basename(path): path for path in folders_in(os.path.join(root, "profiles"))}
    if not is_named:
        active = small_text(os.path.join(root, "active_profile")).strip().lower() if found else ""
    found = {"default": root} | found | ({active: os.path.join(parent, active)} if is_named else {})
    return {active: found[active]} | found if active in found else found


def small_text(path: str) -> str:
    """The text of a small file that only says where others are. One that cannot be read is empty."""
    from memo_tui.files.disk import Disk

    try:
        return Disk().text(path)
    except Refusal:
        return ""


def claude_managed() -> str:
    """The folder of an administrator's CLAUDE.md and settings."""
    folders = {"darwin": "/Library/Application Support/ClaudeCode", "win32": r"C:\Program Files\ClaudeCode"}
    return folders.get(sys.platform, "/etc/claude-code")


def claude_key(path: str) -> str:
    """The name of a project's folder in `projects/`. It counts UTF-16 units, so an emoji is two dashes."""
    return "".join(c if c.isascii() and c.isalnum() else "--" if c > "\uffff" else "-" for c in path)


def folders_down(folder: str, top: str | None = None) -> list[str]:
    """Each folder from `top`, or from the root of the file system, down to this one."""
    found = [folder]
    while found[-1] != top and (parent := os.path.dirname(found[-1])) != found[-1]:
        found.append(parent)
    return found[::-1]


def is_below(path: str, folder: str) -> bool:
    """Whether the path is the folder or lies in it, going by the names alone."""
    return path == folder or path.startswith(folder.rstrip(os.sep) + os.sep)


def is_of_project(folder: str, environment: Environment) -> bool:
    """Whether the folder is the working directory, or lies in its repository's work tree or main checkout."""
    folder, tops = os.path.normcase(folder), map(os.path.normcase, (environment.repository or ())[:2])
    return folder == os.path.normcase(environment.cwd) or any(is_below(folder, top) for top in tops)
