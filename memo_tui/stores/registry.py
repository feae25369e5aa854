"""This table lists every kind of store, with what shared code may know of it before it is opened."""

from typing import NamedTuple

PENDING = "pending"  # our own store of saves that wait; it cannot be disabled
INSTRUCTIONS = "instructions"  # the plain files that agents load, which a save to an audience goes to


class Package(NamedTuple):
    """One tool's package in `stores/`."""

    module: str
    agents: tuple[str, ...] = ()  # the word in an MCP client's name by which each of its agents is known
    variables: tuple[str, ...] = ()  # the environment variables that it obeys
    project_targets: tuple[str, ...] = ()  # the names of targets that exist only in a git repository
    lists_declines: bool = False  # its source is `ListsDeclines`, so every proposal opens it
    has_single_files: bool = False  # some of its stores are one Markdown file, read by its module `single`
    origin_variable: str | None = None  # it says who started a session; only `human` may change any store
    borrows: bool = False  # it may list another tool's file, which then stays with that tool


# Stores are listed, asked to claim a folder, and preferred as a default target in this order.
PACKAGES = {
    PENDING: Package("pending"),
    "katana": Package("katana", ("katana",)),
    "amplifier": Package(
        "amplifier",
        ("amplifier",),
        ("AMPLIFIER_MEMORY_HOME", "AMPLIFIER_SESSION_ORIGIN"),
        lists_declines=True,
        origin_variable="AMPLIFIER_SESSION_ORIGIN",
    ),
    "copilot": Package("copilot", ("copilot",), ("MEMO_DIR",), ("copilot",)),
    "aios": Package(
        "aios",
        (),
        (
            "AIOS_PROJECT_STATE_DIR",
            "WORKSPACE_MEMORY_SPACE",
            "WORKSPACE_MEMORY_PINNED_MAX_CHARS",
            "AIOS_IDENTITY_HOME",
            "AIOS_PERSONA_PATH",
            "AIOS_USER_PROFILE_PATH",
            "AIOS_PERSONA_MAX_CHARS",
            "AIOS_USER_PROFILE_MAX_CHARS",
        ),
        ("aios",),
        has_single_files=True,
    ),
    "mem-auto": Package("mem_auto", (), ("MEM_SYNC_REMOTE",), ("candidate",)),
    "claude": Package(
        "claude",
        ("claude",),
        (
            "CLAUDE_CONFIG_DIR",
            "CLAUDE_CODE_PROJECT_DIR_NAME",
            "CLAUDE_CODE_ADDITIONAL_DIRECTORIES_CLAUDE_MD",
            "CLAUDE_CODE_DISABLE_AUTO_MEMORY",
            "CLAUDE_CODE_DISABLE_CLAUDE_MDS",
        ),
    ),
    "openclaw": Package(
        "openclaw",
        ("openclaw",),
        (
            "OPENCLAW_STATE_DIR",
            "OPENCLAW_PROFILE",
            "OPENCLAW_WORKSPACE_DIR",
            "OPENCLAW_HOME",
            "OPENCLAW_CONFIG_PATH",
        ),
    ),
    # Before Hermes, which would claim any folder called `memories`.
    "codex-memory": Package("codex"),
    "gemini-memory": Package("gemini"),
    "vscode": Package("vscode"),
    "hermes": Package("hermes", ("hermes",), ("HERMES_HOME", "LOCALAPPDATA"), has_single_files=True),
    # This one stays last, because it claims any folder.
    "instructions": Package(
        "instructions",
        ("codex", "gemini"),
        (
            "CODEX_HOME",
            "COPILOT_HOME",
            "GEMINI_CLI_HOME",
            "OPENCODE_CONFIG_DIR",
            "OPENCODE_CONFIG",
            "OPENCODE_DISABLE_CLAUDE_CODE",
            "OPENCODE_DISABLE_CLAUDE_CODE_PROMPT",
            "OPENCODE_DISABLE_PROJECT_CONFIG",
            "COPILOT_CUSTOM_INSTRUCTIONS_DIRS",
        ),
        ("agents",),
        borrows=True,
    ),
}

AGENTS = tuple(agent for package in PACKAGES.values() for agent in package.agents)
VARIABLES = tuple(name for package in PACKAGES.values() for name in package.variables)
PROJECT_TARGETS = tuple(name for package in PACKAGES.values() for name in package.project_targets)
ORIGIN_VARIABLES = tuple(filter(None, (package.origin_variable for package in PACKAGES.values())))
