"""Every key, described once. The footer, the help, the palette and docs/keys.md are made from these."""

from textual.binding import Binding

_SHOWN = {
    "up": "↑",
    "down": "↓",
    "left": "←",
    "right": "→",
    "escape": "esc",
    "pageup": "pgup",
    "pagedown": "pgdn",
    "question_mark": "?",
    "slash": "/",
    "plus": "+",
    "exclamation_mark": "!",
    "colon": ":",
    "asterisk": "*",
    "f1": "F1",
}


def _key(keys: str, action: str, label: str, about: str, *, footer: bool = False) -> Binding:
    return Binding(keys, action, label, show=footer, tooltip=about)


def shown(key: str) -> str:
    return _SHOWN.get(key) or key.replace("ctrl+", "^")


def all_shown(binding: Binding) -> str:
    return " ".join(shown(key) for key in binding.key.split(","))


LIST = [
    _key("j,down", "step(1)", "down", "Next row"),
    _key("k,up", "step(-1)", "up", "Previous row"),
    _key("pagedown,ctrl+d", "page(1)", "page down", "Down a page"),
    _key("pageup,ctrl+u", "page(-1)", "page up", "Up a page"),
    _key("g,home", "first", "first", "First row"),
    _key("G,end", "last", "last", "Last row"),
]
PANES = [
    _key("tab,l,right", "pane(1)", "next pane", "Next pane"),
    _key("shift+tab,h,left", "pane(-1)", "previous pane", "Previous pane"),
    _key("J", "scroll_detail(3)", "scroll down", "Scroll the detail down"),
    _key("K", "scroll_detail(-3)", "scroll up", "Scroll the detail up"),
    _key("z", "zoom", "zoom", "Give the detail the whole screen, or take it back"),
    _key("escape", "back", "back", "Leave the zoom; else clear the marks, the search, or the refusals"),
]
_MARKING = [
    _key("space", "mark", "mark", "Mark or unmark; the next action takes every marked row", footer=True),
    _key("A,asterisk", "mark_all", "mark all", "Mark every row, or none"),
]
_FILTER = _key("f", "filter", "filter", "Narrow this list to rows that hold some words")
_COPY = _key("c", "copy", "copy", "Copy the text to the clipboard")
_WHY = _key("w", "why", "why", "Show where it came from and every change to it", footer=True)

REVIEW = [
    _key("a,y", "accept", "accept", "Accept", footer=True),
    _key("d,n", "decline", "decline", "Decline", footer=True),
    _key("D", "decline_because", "decline with a reason", "Decline with a reason"),
    _key("s", "skip", "skip", "Skip: leave it waiting", footer=True),
    _key("e", "edit", "edit", "Edit, then accept", footer=True),
    _key("E", "edit_outside", "edit in $EDITOR", "Edit in $EDITOR, then accept"),
    _key("t", "retarget", "target", "Choose the file and section that it goes to", footer=True),
    _key("r", "replace", "replace", "Accept in place of a similar or contradicting memory", footer=True),
    _key("O", "override_rule", "overrule", "Replace it as `r` does, and name it in a Replaces: line"),
    _key("x", "expire", "expire", "Close it as out of date", footer=True),
    _key("T", "trust", "trust file", "Trust the file: stop reviewing outside changes to it", footer=True),
    *_MARKING,
    _FILTER,
    _COPY,
    _WHY,
    _key("S", "suggest", "suggest", "Look for lasting preferences in agents' transcripts", footer=True),
]
MEMORIES = [
    _key("enter", "unfold", "fold", "Fold or unfold a store or a file", footer=True),
    _key("e", "edit", "edit", "Edit", footer=True),
    _key("E", "edit_outside", "edit in $EDITOR", "Edit in $EDITOR"),
    _key("x", "forget", "forget", "Forget", footer=True),
    _key("X", "purge", "purge", "Purge: forget it and wipe memo's own copies, for good"),
    _key("m", "merge", "merge", "Merge the marked memories, after a preview", footer=True),
    _key("t", "move", "move", "Move to another section, file or store", footer=True),
    _key("T", "share", "copy to", "Copy to an agent that lacks it"),
    _key("d", "done", "done", "Mark a memo or a handoff done", footer=True),
    _key("r", "reopen", "reopen", "Reopen a memo", footer=True),
    _key("o", "open", "open", "Open its file in $EDITOR, at the line", footer=True),
    *_MARKING,
    _WHY,
    _COPY,
    _key("i", "cite", "cite", "Cite: record that it was useful"),
    _key("b", "sidebar", "sidebar", "Hide or show the stores"),
]
HEALTH = [
    *(
        _key(key, f"fix('{key}')", label, about, footer=True)
        for key, label, about in (
            ("a", "first fix", "Apply the fix shown as a"),
            ("b", "second fix", "Apply the fix shown as b"),
            ("c", "third fix", "Apply the fix shown as c"),
            ("m", "merge", "Merge the duplicates"),
            ("e", "edit", "Edit the memory"),
            ("t", "move", "Move the memory"),
            ("x", "forget", "Forget the memory"),
            ("X", "purge", "Purge the memory, for good"),
            ("o", "open", "Open the file in $EDITOR"),
        )
    ),
    _key("d", "dismiss", "dismiss", "Dismiss the finding for good", footer=True),
    _FILTER,
]
HISTORY = [
    _key("r", "revert", "undo this", "Undo this change, whoever made it", footer=True),
    _key("f", "filter", "filter", _FILTER.tooltip, footer=True),
    _COPY,
]
EVERYWHERE = [
    _key("exclamation_mark", "override", "save anyway", "Save a text mistaken for a secret", footer=True),
    _key("u", "undo", "undo", "Undo your last action", footer=True),
    _key("U", "redo", "redo", "Redo"),
    _key("slash", "search", "search", "Search every memory", footer=True),
    _key("plus", "new", "new", "Remember something new", footer=True),
    _key("1", "show('review')", "Review", "Go to Review"),
    _key("2", "show('memories')", "Memories", "Go to Memories"),
    _key("3", "show('health')", "Health", "Go to Health"),
    _key("4", "show('history')", "History", "Go to History"),
    _key("p", "projects", "projects", "Show or hide other projects"),
    _key("R", "refresh", "refresh", "Read every file again"),
    _key("ctrl+t", "toggle_dark", "light or dark", "Switch between light and dark"),
    _key("ctrl+p,colon", "palette", "palette", "Open the command palette"),
    _key("question_mark,f1", "help", "help", "Show the keys", footer=True),
    _key("ctrl+z", "app.suspend_process", "suspend", "Suspend to the shell"),
    _key("q,ctrl+c,ctrl+q", "app.quit", "quit", "Quit, once every write has finished", footer=True),
]
SEARCH = [
    _key("enter", "to_results", "to results", "Keep the search and go to its results", footer=True),
    _key("down", "step_results(1)", "next", "Next result", footer=True),
    _key("up", "step_results(-1)", "previous", "Previous result", footer=True),
    _key("escape", "clear", "clear", "Clear the search", footer=True),
]
EDITOR = [
    _key("enter,ctrl+s", "save", "save", "Save", footer=True),
    _key("ctrl+g", "save_anyway", "save anyway", "Save a text mistaken for a secret", footer=True),
    _key("escape", "cancel", "close", "Close; what you typed is kept for next time", footer=True),
    _key("tab", "next_target", "target", "Send a new memory to the next target", footer=True),
    _key("ctrl+t", "choose_target", "choose", "Choose a new memory's file and section", footer=True),
    _key("ctrl+j,shift+enter", "new_line", "new line", "Start a new line", footer=True),
    _key("ctrl+o", "edit_outside", "$EDITOR", "Go on in $EDITOR", footer=True),
    _key("ctrl+r", "start_over", "start over", "Drop what you typed", footer=True),
]

# On some tab, each of these opens an editor or a dialog, so what follows it may be text.
OPENERS = frozenset("eEDtTmoXf")

GROUPS = {
    "Review": REVIEW,
    "Memories": MEMORIES,
    "Health": HEALTH,
    "History": HISTORY,
    "Everywhere": EVERYWHERE,
    "Moving around": LIST + PANES,
    "While searching": SEARCH,
    "In the editor": EDITOR,
}
