"""Undo a change with one more commit. Rewinding the branch would free ids for reuse."""

from collections import Counter
from collections.abc import Collection

from memo_tui.files.patches import digest
from memo_tui.model import Code, Part, Refusal
from memo_tui.stores.amplifier import inbox, lines, rules
from memo_tui.stores.amplifier.worktree import Worktree, session


def undo(tree: Worktree, part: Part) -> None:
    acts = {act: text for act, text in part.undo.items() if act.endswith("]")}
    redoing = bool(part.undo.get("undone"))
    before = {patch.path: tree.text(patch.path) for patch in part.patches}
    ids_before, topics_before = _ids(tree), len(tree.topics())
    pointer_id, topic = part.undo.get("pointer") or (None, None)
    if topic and _has_other_memories(tree, topic, acts):
        del acts[f"save [{pointer_id}]"]
        _leave_topic_standing(tree, part, topic)
    else:
        for patch in reversed(part.patches):
            tree.draft.revert(patch)
    changed = [path for path, text in before.items() if tree.text(path) != text]
    if not changed:
        return
    for path in changed:
        _check(tree, path, before[path], part)
    # Taking back someone's repeat of a line can be undone too. It is other files that must not hold the id.
    repeats = [
        Counter(one.id for one in lines.memories(tree.text(path)))
        for path in changed
        if is_as_left(part, path, before[path])
    ]
    for entry_id, count in _ids(tree).items():
        if count > max(ids_before[entry_id], 1, *(own[entry_id] for own in repeats)):
            raise Refusal(f"{entry_id} is in the store again, so it is not put back twice", code=Code.CHANGED)
    if len(tree.topics()) > max(topics_before, rules.TOPIC_FILES):
        raise Refusal(f"Amplifier holds at most {rules.TOPIC_FILES} topics; remove one first", code=Code.FULL)
    first = next(iter(acts), None)
    subject = (
        f"undo {first.partition(' ')[2]} {acts[first]}" if first else f"undo edit {tree.names(*changed)}"
    )
    fields = {
        "session": session(),
        "writer": "human",
        "action": "undo",
        "target": tree.names(*changed),
        "redoes" if redoing else "undoes": ", ".join(acts) or None,
    }
    tree.commit(subject, fields, *changed)
    tree.draft.leave_for_undo({**acts, "undone": not redoing})


def is_as_left(part: Part, path: str, text: str) -> bool:
    """Say whether the change wrote this file, and it still holds what was written."""
    return [patch.after_hash for patch in part.patches if patch.path == path][-1:] == [digest(text.encode())]


def _ids(tree: Worktree) -> Counter[str]:
    waiting = inbox.suggestions(tree.draft.text(tree.inbox))
    return Counter([*tree.memory_ids(), *(item.id for item in waiting)])


def _has_other_memories(tree: Worktree, topic: str, acts: Collection[str]) -> bool:
    ours = {act.partition(" ")[2] for act in acts}
    return any(f"[{memory.id}]" not in ours for memory in lines.memories(tree.text(topic)))


def _leave_topic_standing(tree: Worktree, part: Part, topic: str) -> None:
    """Keep the purpose and the pointer of a topic that this change started, since others now use it."""
    pointer = f"[{part.undo['pointer'][0]}]"
    for patch in reversed(part.patches):
        added = "".join(line for hunk in patch.hunks for line in hunk.new)
        starts_topic = patch.path == topic and not lines.memories(added)
        if not starts_topic and pointer not in added:
            tree.draft.revert(patch)


def _check(tree: Worktree, path: str, before: str, part: Part) -> None:
    if path in (tree.inbox, tree.declined):
        return
    after, name = tree.text(path), tree.name(path)
    rules.refuse_overflow(before, after, name)
    if not is_as_left(part, path, before):  # otherwise any fault or twin was there before the change too
        if path == tree.memory and lines.malformed(after):
            raise Refusal(f"Undoing this would leave {name} malformed and stop Amplifier; edit it instead")
        had = {(memory.id, memory.text) for memory in lines.memories(before)}
        now = lines.memories(after)
        for memory in now:
            if (memory.id, memory.text) not in had:
                rules.refuse_duplicate(memory.text, (other for other in now if other is not memory), name)
