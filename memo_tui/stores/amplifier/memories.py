"""Save, edit, forget and move memories, each with the commit that Amplifier expects."""

import os

from memo_tui.model import Code, Entry, Note, Refusal, Splice
from memo_tui.stores.amplifier import TOPICS, lines, rules
from memo_tui.stores.amplifier.worktree import Worktree, quoted, session


def insert(tree: Worktree, path: str, text: str, section: str | None, project: str | None = None) -> str:
    """Add a line under a new id, uncommitted."""
    before = tree.text(path)
    rules.refuse_duplicate(text, lines.memories(before), tree.name(path))
    memory_id = tree.next_id()
    section, project = rules.checked_section(section), rules.checked_section(project)
    tree.grow(path, lines.placed(before, memory_id, text, section, project))
    return memory_id


def save(
    tree: Worktree,
    path: str,
    text: str,
    section: str | None,
    quote: str,
    writer: str,
    origin: str | None = None,
    project: str | None = None,
) -> str:
    memory_id = insert(tree, path, text, section, project)
    fields = {"quote": quoted(quote), "session": session(), "writer": writer, "action": "save"}
    tree.commit(
        f"[{memory_id}] {text}", {**fields, "target": tree.name(path), "suggestion-session": origin}, path
    )
    tree.note_for_undo("save", memory_id, text)
    return memory_id


def open_topic(tree: Worktree, note: Note) -> str:
    """Return the path of the note's topic. A new topic is started with its purpose."""
    slug = rules.checked_slug(note.options["topic"])
    path = os.path.join(tree.root, TOPICS, f"{slug}.md")
    if tree.text(path).strip():
        purpose = lines.purpose(tree.text(path))
        if note.options.get("summary", "").strip() not in ("", purpose):
            raise Refusal(f"The topic {slug} has a purpose already; leave the summary out, or edit its file")
        return path
    if not tree.draft.exists(path) and len(tree.topics()) >= rules.TOPIC_FILES:
        raise Refusal(
            f"Amplifier holds at most {rules.TOPIC_FILES} topics; choose one of them", code=Code.FULL
        )
    purpose = rules.checked_text(note.options.get("summary") or _purpose_from(slug), "topic's purpose")
    if lines.memories(purpose):
        raise Refusal("A topic's purpose cannot start with a memory's id; reword the summary")
    tree.draft.splice(path, Splice(0, len(tree.text(path)), purpose + "\n"))
    return path


def _purpose_from(slug: str) -> str:
    return f"Notes on {slug.replace('-', ' ').replace('_', ' ')}."


def point_to(tree: Worktree, path: str, section: str | None, project: str | None = None) -> None:
    """Add a pointer to a topic in MEMORY.md. Without one, Amplifier never learns that the topic exists."""
    name = tree.name(path)
    if all(memory.topic != name for memory in lines.memories(tree.text(tree.memory))):
        purpose = lines.purpose(tree.text(path)) or _purpose_from(os.path.basename(path)[:-3])
        text = rules.checked_text(f"{purpose.rstrip('.')} → {name}", "pointer")
        pointer_id = save(tree, tree.memory, text, section, text, "human", project=project)
        tree.draft.leave_for_undo({"pointer": [pointer_id, path]})


def locate(tree: Worktree, entry: Entry) -> lines.Memory:
    named = [memory for memory in lines.memories(tree.text(entry.path)) if memory.id == entry.id]
    if not named:
        raise Refusal(f"{entry.id} is no longer in {tree.name(entry.path)}; look again", code=Code.CHANGED)
    return next((memory for memory in named if memory.line.number == entry.line), named[0])


def edit(tree: Worktree, entry: Entry, text: str) -> None:
    memory, before, name = locate(tree, entry), tree.text(entry.path), tree.name(entry.path)
    if text == memory.text:
        raise Refusal(f"{entry.id} already reads that way; nothing was changed")
    rules.refuse_duplicate(text, lines.memories(before), name)
    tree.draft.splice(entry.path, lines.replacement(before, memory.line, lines.render(entry.id, text)))
    fields = {"quote": quoted(text), "was": quoted(entry.text), "session": session(), "writer": "human"}
    tree.commit(f"[{entry.id}] {text}", {**fields, "action": "edit", "target": name}, entry.path)
    tree.note_for_undo("edit", entry.id, text)


def forget(tree: Worktree, entry: Entry) -> None:
    _remove(tree, entry)
    saved = next((record for record in tree.log.writings(entry.id) if record.action != "edit"), None)
    fields = {
        "quote": quoted((saved and saved.quoted("quote")) or ""),
        "session": session(),
        "writer": "human",
        "action": "forget",
        "target": tree.name(entry.path),
    }
    tree.commit(f"forgot [{entry.id}] {entry.text}", fields, entry.path)
    tree.note_for_undo("forget", entry.id, entry.text)


def _remove(tree: Worktree, entry: Entry) -> None:
    line = locate(tree, entry).line
    tree.draft.splice(entry.path, Splice(line.start, line.end, ""))


def move(tree: Worktree, entry: Entry, path: str, section: str | None, text: str | None = None) -> None:
    """Move a memory to a file and section, where its wording will be `text`."""
    memory, section = locate(tree, entry), rules.checked_section(section)
    text = rules.checked_text(text) if text and text != memory.text else memory.text
    line, before, name = lines.render(entry.id, text), tree.text(path), tree.name(path)
    if path != entry.path:
        rules.refuse_duplicate(text, lines.memories(before), name)
        tree.grow(path, lines.placed(before, entry.id, text, section))
        _remove(tree, entry)
    elif section is None or section.casefold() == (memory.section or "").casefold():
        raise Refusal(f"{entry.id} is already there; name another section or a topic")
    else:  # in one write, so that Amplifier never loads the file with the line twice or not at all
        rest = before[: memory.line.start] + before[memory.line.end :]
        at, _, added = lines.addition(rest, line, section)
        tree.draft.write(path, rest[:at] + added + rest[at:])
        rules.refuse_overflow(before, tree.text(path), name)
    fields = {"session": session(), "writer": "human", "action": "move", "from": tree.name(entry.path)}
    paths = dict.fromkeys((path, entry.path))
    tree.commit(f"move [{entry.id}] {text}", {**fields, "target": name, "section": section}, *paths)
    tree.note_for_undo("move", entry.id, entry.text)
