"""Check and save a whole file that comes back from the person's editor."""

import re
from collections import Counter

from memo_tui.model import Refusal
from memo_tui.stores.amplifier import inbox, lines, rules
from memo_tui.stores.amplifier.commits import highest_id
from memo_tui.stores.amplifier.worktree import Worktree, session

_WITHOUT_ID = re.compile(r"- +(?!\[[mM]-[0-9]{3,6}\])(.+)")


def rewrite(tree: Worktree, path: str, text: str) -> None:
    before, name = tree.text(path), tree.name(path)
    if path == tree.inbox:
        for added in {item.id for item in inbox.suggestions(text)}:
            if f"[{added}]" not in before and tree.log.names(added):
                raise Refusal(f"{added} was used before, and Amplifier never reuses an id; take a higher one")
    else:
        text = _numbered(tree, before, text, everywhere=path == tree.memory)
        _check(tree, path, before, text)
    if text != before:
        tree.draft.write(path, text)
        commit(tree, path, before, "rewrite", f"edit {name} by hand")


def commit(tree: Worktree, path: str, before: str, action: str, subject: str) -> None:
    """Commit a file that was replaced whole. The message names each id, so that none is issued again."""
    read = inbox.suggestions if path == tree.inbox else lines.memories
    old, new = ({(one.id, one.text) for one in read(side)} for side in (before, tree.draft.text(path)))
    kept = {entry_id for entry_id, _ in new}
    written = [f"[{entry_id}] {wording}" for entry_id, wording in sorted(new - old)]
    removed = [f"removed [{entry_id}]" for entry_id, _ in sorted(old) if entry_id not in kept]
    if action == "restore" and len(written) == 1 and not removed:
        subject = f"restore {written[0]}"
    fields = {"session": session(), "writer": "human", "action": action, "target": tree.name(path)}
    tree.commit(subject, fields, path, listing=written + removed)
    for entry_id in sorted({entry_id for entry_id, _ in old ^ new}):
        tree.note_for_undo(action, entry_id, subject)


def _numbered(tree: Worktree, before: str, text: str, *, everywhere: bool) -> str:
    """Give an id to each `- text` line. A topic may hold plain lists, so there only to new ones."""
    plain = set() if everywhere else {line.content for line in lines.lines_of(before)}
    pieces: list[str] = []
    done, last = 0, highest_id(text)
    for line in lines.lines_of(text):
        if (
            (found := _WITHOUT_ID.match(line.content))
            and line.content not in plain
            and text[line.start] == "-"
        ):
            memory_id = f"m-{last + 1:03}" if pieces else tree.next_id(above=last)
            last = int(memory_id[2:])
            start, end, numbered = lines.replacement(text, line, lines.render(memory_id, found[1]))
            pieces += [text[done:start], numbered]
            done = end
    return "".join(pieces) + text[done:]


def _check(tree: Worktree, path: str, before: str, text: str) -> None:
    name = tree.name(path)
    if path == tree.memory and (bad := lines.malformed(text)):
        raise Refusal(f"Line {bad[0].number} would be malformed in {name}; start it with `- ` or with #")
    if path != tree.memory and lines.purpose(before) and not lines.purpose(text):
        raise Refusal(f"The first line of {name} says what the topic is for; keep one there")
    rules.refuse_overflow(before, text, name)
    old, new = lines.memories(before), lines.memories(text)
    old_ids, new_ids = (Counter(memory.id for memory in side) for side in (old, new))
    old_texts, new_texts = (Counter(memory.text for memory in side) for side in (old, new))
    highest = tree.highest_id()
    for memory in new:
        where = f"Line {memory.line.number} of {name}"
        if new_ids[memory.id] > old_ids[memory.id] and (
            int(memory.id[2:]) <= highest or new_ids[memory.id] > 1
        ):
            raise Refusal(f"{where} uses {memory.id}, which is taken; write a new memory as `- text`")
        if new_texts[memory.text] > max(old_texts[memory.text], 1):
            raise Refusal(f"{where} has the same text as another memory; keep one of them")
        if memory.text not in old_texts:
            try:
                rules.checked_text(memory.text)
            except Refusal as refusal:
                raise Refusal(f"{where}: {refusal.message}") from None
