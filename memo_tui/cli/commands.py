"""This table names the module that declares each command, so that only the one which runs is imported."""

from importlib import import_module

from memo_tui.cli.command import Command

# The groups and their commands stand in the order of `memo help`.
GROUPS = {
    "Look things up": {
        "recall": "read",
        "list": "read",
        "show": "read",
        "why": "history",
        "overview": "reports",
        "sources": "reports",
    },
    "Curate": {
        "review": "review",
        "remember": "save",
        "edit": "edit",
        "forget": "edit",
        "move": "edit",
        "merge": "edit",
        "done": "edit",
        "reopen": "edit",
        "cite": "edit",
        "checkpoint": "save",
        "doctor": "health",
        "tidy": "tidy",
    },
    "Take back": {
        "undo": "history",
        "redo": "history",
        "history": "history",
    },
    "Projects": {
        "handoff": "daily_logs",
        "clean": "daily_logs",
        "sync": "daily_logs",
    },
    "Agents": {
        "context": "loading",
        "setup": "agents",
        "suggest": "agents",
        "ingest": "agents",
        "mcp": "agents",
    },
    "More": {
        "demo": "app",
        "index": "reports",
        "completion": "completion",
        "help": "manual",
    },
}
MODULES = {name: module for group in GROUPS.values() for name, module in group.items()}


def load(name: str | None) -> Command:
    """Import a command's module and return its record. With no name, the command is the app."""
    module = import_module(f"memo_tui.cli.{MODULES[name] if name else 'app'}")
    declared: tuple[Command, ...] = module.COMMANDS
    return next(command for command in declared if command.name == (name or ""))
