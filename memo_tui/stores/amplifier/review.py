"""Accept and decline suggestions, each with the commits that Amplifier expects."""

import json

from memo_tui import clock
from memo_tui.model import Code, Decision, Entry, Hint, Refusal, Splice
from memo_tui.stores.amplifier import inbox, memories, rules, usage
from memo_tui.stores.amplifier.worktree import Worktree, quoted, session
from memo_tui.text.display import one_line


def locate(tree: Worktree, entry: Entry) -> inbox.Suggestion:
    """Find a suggestion by its id, because the entry's text and quote may be masked."""
    named = [item for item in inbox.suggestions(tree.text(tree.inbox)) if item.id == entry.id]
    if not named:
        raise Refusal(f"{entry.id} is no longer waiting in inbox.md; look again", code=Code.CHANGED)
    return next((item for item in named if item.first.number == entry.line), named[0])


def accept(tree: Worktree, entry: Entry, path: str, decision: Decision) -> str:
    item = locate(tree, entry)
    text = rules.checked_text(item.text)
    if not item.quote.strip():
        raise Refusal(f"{item.id} has no quote behind it", hint=Hint.OWN_WORDS)
    memory_id = memories.save(
        tree, path, text, decision.section, entry.quote or "", "suggestion", item.session, decision.project
    )
    close_as_accepted(tree, entry, f"[{memory_id}]")
    return memory_id


def close_as_accepted(tree: Worktree, entry: Entry, destination: str) -> None:
    item = _remove(tree, entry)
    fields = {
        "text": entry.text,
        "session": session(),
        "suggestion-session": item.session,
        "action": "accept",
        "target": tree.name(tree.inbox),
    }
    tree.commit(f"inbox: accept [{item.id}] -> {destination} (suggestions.v1 §6)", fields, tree.inbox)
    tree.note_for_undo("accept", item.id, entry.text)


def accept_corrected(tree: Worktree, entry: Entry, text: str, path: str, decision: Decision) -> str:
    item = locate(tree, entry)
    if (origin := usage.origin_of(item.session, tree.root, tree.draft)) != "human":
        raise Refusal(
            f"{item.id} came from a {one_line(origin, 20)} session, so Amplifier allows no correction; "
            "decline it and save your own wording"
        )
    memory_id = memories.insert(tree, path, text, decision.section, decision.project)
    _remove(tree, entry)
    fields = {
        "quote": quoted(text),
        "session": session(),
        "writer": "assistant",
        "action": "corrected-accept",
        "target": tree.names(path, tree.inbox),
        "source-suggestion-id": item.id,
        "source-suggestion-quote": quoted(entry.quote or ""),
        "source-suggestion-session": item.session,
        # Only an id in brackets is kept from being issued again.
        "removed": None if tree.log.names(item.id) else f"[{item.id}]",
    }
    tree.commit(f"[{memory_id}] {text}", fields, path, tree.inbox)
    tree.note_for_undo("corrected-accept", memory_id, text)
    tree.note_for_undo("accept", item.id, entry.text)
    return memory_id


def decline(tree: Worktree, entry: Entry, reason: str | None) -> None:
    reason = rules.checked_size((reason or "").strip(), "reason")
    line = inbox.declined_line(clock.utc_now().date(), entry.text, entry.quote or "", reason)
    tree.append(tree.declined, line)
    _remove(tree, entry)
    target = tree.names(tree.inbox, tree.declined)
    fields = {"text": entry.text, "declined": line, "action": "decline", "target": target}
    if reason:
        fields |= {
            "source-suggestion-id": entry.id,
            "source-suggestion-text": quoted(entry.text),
            "source-suggestion-quote": quoted(entry.quote or ""),
            "session": session(),
            "reason-writer": "human",
            "reason": json.dumps(reason),
        }
    tree.commit(f"inbox: decline [{entry.id}] (suggestions.v1 §7)", fields, tree.inbox, tree.declined)
    tree.note_for_undo("decline", entry.id, entry.text)


def _remove(tree: Worktree, entry: Entry) -> inbox.Suggestion:
    item = locate(tree, entry)
    tree.draft.splice(tree.inbox, Splice(item.first.start, item.last.end, ""))
    return item
