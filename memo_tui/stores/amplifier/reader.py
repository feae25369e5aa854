"""Read Amplifier's files as entries."""

import os
from collections import Counter
from collections.abc import Iterator

from memo_tui import clock
from memo_tui.files.disk import Disk
from memo_tui.files.encoding import lines_with_bad_bytes
from memo_tui.model import (
    NEVER,
    PERSON,
    STORED,
    WAITING,
    Entry,
    EntryAction,
    Flag,
    Problem,
    Reading,
    StoreFile,
)
from memo_tui.stores.amplifier import CONFIG, NAME, inbox, lines, usage
from memo_tui.stores.amplifier.commits import Log, readable_log
from memo_tui.stores.amplifier.settings import read_settings
from memo_tui.stores.ids import derive_ids
from memo_tui.text.display import plural

WARNING_DAYS = 7
_MOST_PROBLEMS = 20
_MEMORY_ACTIONS = (EntryAction.EDIT, EntryAction.FORGET, EntryAction.MOVE, EntryAction.OPEN, EntryAction.CITE)


def read(root: str, file: StoreFile, disk: Disk) -> Reading:
    reading = _read_inbox(file.path, disk) if file.role == "inbox" else _read_memories(root, file, disk)
    if read_settings(root, disk).enabled:
        return reading
    return reading._replace(entries=tuple(map(_switched_off, reading.entries)))


def _switched_off(entry: Entry) -> Entry:
    """Mark an entry of a disabled store. It keeps `cite`, so that is refused, not recorded elsewhere."""
    warning = f"Amplifier memory is switched off in its {CONFIG}, so no agent gets this"
    return entry._replace(
        actions=(EntryAction.CITE,) if entry.is_stored else (), warning=warning, owner=PERSON, loads=NEVER
    )


def faults(path: str, disk: Disk) -> Iterator[Problem]:
    """Yield whatever in MEMORY.md makes Amplifier refuse every write."""
    text = disk.text(path)
    if bad := lines_with_bad_bytes(text):
        yield Problem(path, bad[0], "it has a byte that is not UTF-8, so Amplifier cannot write; retype it")
    elif (disk.bytes(path) or b"").startswith(b"\xef\xbb\xbf"):
        yield Problem(path, 1, "the file starts with a BOM, so Amplifier cannot write; save it without one")
    for line in lines.malformed(text)[:_MOST_PROBLEMS]:
        cause = "this malformed line stops Amplifier from writing; make it `- [m-NNN] text` or a # heading"
        yield Problem(path, line.number, cause)


def _read_memories(root: str, file: StoreFile, disk: Disk) -> Reading:
    text = disk.text(file.path)
    memories = lines.memories(text)
    log = readable_log(root) if memories else Log()
    cited = Counter(citation.id for citation in usage.citations(root, disk))
    in_topic = file.role == "topic"
    purpose = lines.purpose(text) if in_topic else None
    problems = [] if in_topic else list(faults(file.path, disk))
    entries: list[Entry] = []
    first_lines: dict[str, int] = {}
    for memory in memories:
        number = memory.line.number
        entry = _memory_entry(memory, file.path, log, cited[memory.id])
        if in_topic:
            entry = entry._replace(kind="topic", context=purpose)
        elif memory.topic:
            entry = _as_pointer(entry, os.path.join(root, memory.topic), disk)
            if entry.warning:
                problems.append(Problem(file.path, number, f"{memory.topic} is missing; forget {memory.id}"))
        if first_lines.setdefault(memory.id, number) != number:
            cause = f"{memory.id} is on line {first_lines[memory.id]} too; forget one of them"
            problems.append(Problem(file.path, number, cause))
        entries.append(entry)
    return Reading(tuple(entries), tuple(problems))


def _memory_entry(memory: lines.Memory, path: str, log: Log, citations: int) -> Entry:
    writings = log.writings(memory.id)
    # The quote behind an earlier wording says nothing about this one.
    worded = next((record for record in writings[::-1] if record.about == (memory.id, memory.text)), None)
    dated = worded or next(iter(writings), None)
    quote = worded.quoted("quote") if worded else None
    return Entry(
        memory.id,
        NAME,
        "memory",
        STORED,
        memory.text,
        path,
        memory.line.number,
        memory.section,
        date=str(dated.time.date()) if dated else None,
        end_line=memory.line.number,
        quote=quote if quote and quote != memory.text else None,
        actions=_MEMORY_ACTIONS,
        flags=(Flag.PREFERENCE, Flag.CITED) if citations else (Flag.PREFERENCE,),
        details=(("Cited", plural(citations, "time")),) if citations else (),
    )


def _as_pointer(entry: Entry, topic: str, disk: Disk) -> Entry:
    entry = entry._replace(kind="pointer", flags=(Flag.POINTER, *entry.flags[1:]))
    if disk.exists(topic):
        return entry._replace(actions=(EntryAction.CITE,), points_to=topic)
    return entry._replace(actions=(EntryAction.FORGET,), warning="Its topic file is missing")


def _read_inbox(path: str, disk: Disk) -> Reading:
    items = inbox.parse(disk.text(path))
    strays = [item for item in items if isinstance(item, inbox.Stray)]
    texts = ["\n".join(line.content for line in stray.lines) for stray in strays]
    entries = [_suggestion_entry(item, path) for item in items if isinstance(item, inbox.Suggestion)]
    entries += [
        Entry(
            stray.id or derived,
            NAME,
            "unreadable",
            WAITING,
            text,
            path,
            stray.lines[0].number,
            end_line=stray.lines[-1].number,
            actions=(EntryAction.OPEN,),
            warning="Not a suggestion with its quote line, so Amplifier will drop it; mend it in inbox.md",
        )
        for stray, text, derived in zip(strays, texts, derive_ids(path, texts), strict=True)
    ]
    return Reading(tuple(sorted(entries, key=lambda entry: entry.line or 0)))


def _suggestion_entry(item: inbox.Suggestion, path: str) -> Entry:
    expires, warning = item.expires, None
    if expires and (days := (expires - clock.utc_now().date()).days) <= WARNING_DAYS:
        when = f"in {plural(days, 'day')}" if days > 0 else "at Amplifier's next daily run"
        warning = f"Expires {when} unless you review it"
    return Entry(
        item.id,
        NAME,
        "suggestion",
        WAITING,
        item.text,
        path,
        item.first.number,
        date=item.day if expires else None,
        end_line=item.last.number,
        quote=item.quote or None,
        actions=(EntryAction.ACCEPT, EntryAction.DECLINE, EntryAction.RETARGET),
        details=(("Session", item.session), *([("Expires", str(expires))] if expires else [])),
        warning=warning,
    )
