"""Every command. Only the module of the one that runs is imported.

For a command NAME, its module has `NAME(context, options) -> int` and may have `NAME_arguments(parser)`.
A name that Python has taken gets a trailing underscore as a function: `list_`, `help_`.
"""

from typing import NamedTuple


class Command(NamedTuple):
    module: str
    summary: str
    example: str


GROUPS = {
    "Look things up": {
        "recall": Command("read", "best matches first; with no query, a digest", "recall deploy freeze"),
        "list": Command("read", "stored memories", "list --source amplifier"),
        "show": Command("read", "one entry in full", "show m-011"),
        "why": Command("history", "where an entry came from, and every change to it", "why m-004"),
        "overview": Command("reports", "what is waiting and stored", "overview --short"),
        "sources": Command("reports", "the stores that were found", "sources --all"),
    },
    "Curate": {
        "review": Command("review", "what is waiting; accept, decline or skip it", "review accept s-041"),
        "remember": Command("save", "save a text, or queue it", 'remember "Keep answers short"'),
        "edit": Command("edit", "replace an entry's text", 'edit m-004 "Wrap lines at 120 columns"'),
        "forget": Command("edit", "remove entries", "forget m-013"),
        "move": Command("edit", "move or copy to another section, file or store", "move m-002 --to soul"),
        "merge": Command("edit", "keep one of several duplicates", "merge m-007 m-008 --yes"),
        "done": Command("edit", "mark a memo done, or close a handoff", "done k3v9x2ab"),
        "reopen": Command("edit", "mark a memo as in progress again", "reopen 1794474900"),
        "cite": Command("edit", "record that a memory was useful", "cite m-004"),
        "checkpoint": Command("save", "pin a milestone", 'checkpoint "Cursor paging is live"'),
        "doctor": Command("health", "duplicates, conflicts, secrets and other findings", "doctor"),
    },
    "Take back": {
        "undo": Command("history", "take back your last action, or the named one", "undo"),
        "redo": Command("history", "take back your last undo", "redo"),
        "history": Command("history", "what changed, when and by whom", "history --limit 5"),
    },
    "Projects": {
        "handoff": Command("daily_logs", "open handoffs; write one; migrate old ones", "handoff list"),
        "clean": Command("daily_logs", "expired logs and sync conflict copies", "clean"),
        "sync": Command("daily_logs", "a project's .memories/ across devices", "sync status"),
    },
    "Agents": {
        "setup": Command("agents", "register the server, skill and hook with your agents", "setup claude"),
        "suggest": Command("agents", "propose lasting preferences from transcripts", "suggest"),
        "ingest": Command("agents", "act on a reply's <!--memory: …--> block", "ingest < reply.txt"),
        "mcp": Command("agents", "the MCP server, on stdio", "mcp"),
    },
    "More": {
        "demo": Command("app", "the app, on a throw-away copy of sample stores", "demo"),
        "index": Command("reports", "rebuild the index; turn search by meaning on or off", "index"),
        "completion": Command("completion", "the completion script for your shell", "completion zsh"),
        "help": Command("manual", "this text, or a command's", "help remember"),
    },
}
COMMANDS = {name: command for group in GROUPS.values() for name, command in group.items()}
