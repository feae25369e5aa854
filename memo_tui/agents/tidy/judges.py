"""This module lists who can be asked: the person's `judge_command`, or else each installed agent.

A memory may hold anyone's words, so an agent is started without its tools. tests/clients holds each to that.
"""

import os
import shutil
import tomllib
from contextlib import suppress

from memo_tui.agents.transcripts import agent_folder
from memo_tui.config import Environment
from memo_tui.model import Judge

_CLAUDE = ("claude", "-p", "--tools", "", "--safe-mode", "--strict-mcp-config", "--no-session-persistence")
_COPILOT = (
    "copilot",
    "--silent",
    "--available-tools=none",
    "--disable-builtin-mcps",
    "--no-custom-instructions",
    "--no-ask-user",
)
_GEMINI = (
    "gemini",
    "--skip-trust",
    "--policy",
    "no-tools.toml",
    "--extensions",
    "none",
    "--allowed-mcp-server-names",
    "none",
)
_GEMINI_POLICY = '[[rule]]\ntoolName = "*"\ndecision = "deny"\npriority = 999\n'
_CODEX = ("codex", "exec", "--skip-git-repo-check", "--ephemeral", "--sandbox", "read-only")
# Codex has no one switch. It still offers its script tool, which cannot run without `code_mode_host`.
_CODEX_FEATURES = (
    "shell_tool unified_exec code_mode_host multi_agent apps plugins hooks view_image image_generation "
    "browser_use computer_use sleep_tool goals tool_suggest"
)


def judges(environment: Environment) -> list[Judge]:
    if command := environment.config.judge_command:
        return [Judge("judge_command", "your judge_command", command)]
    known = (
        Judge("claude", "Claude Code", _CLAUDE),
        Judge("codex", "Codex", _codex(environment)),
        Judge("gemini", "Gemini CLI", _GEMINI, files={"no-tools.toml": _GEMINI_POLICY}),
        Judge("copilot", "Copilot CLI", _COPILOT),
        Judge(
            "opencode",
            "opencode",
            ("opencode", "run", "--pure", "--title", "memo-tidy"),
            {"OPENCODE_PERMISSION": '{"*":"deny"}'},
        ),
    )
    return [judge for judge in known if shutil.which(judge.command[0])]


def _codex(environment: Environment) -> tuple[str, ...]:
    """Turn its servers off one by one, since ignoring its settings would also change who is sent the text."""
    servers: list[str] = []
    path = os.path.join(agent_folder(environment, "codex"), "config.toml")
    with suppress(OSError, ValueError, TypeError), open(path, "rb") as file:  # Codex reports a faulty one
        servers += tomllib.load(file).get("mcp_servers", ())
    settings = (
        "web_search=disabled",
        "agents.enabled=false",
        *(f"features.{name}=false" for name in _CODEX_FEATURES.split()),
        *(f"mcp_servers.{name}.enabled=false" for name in servers),
    )
    return (*_CODEX, *(word for setting in settings for word in ("-c", setting)))
