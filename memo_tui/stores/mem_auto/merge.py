"""Merge two versions of a log entry by entry. Every text here has LF line ends."""

from collections import Counter
from typing import NamedTuple

from memo_tui.markdown.document import section_key
from memo_tui.model import WAITING
from memo_tui.stores.mem_auto.log import BLOCK, CANDIDATE, DONE, HEADING, NOTE, Log, Record
from memo_tui.stores.mem_auto.tags import prefix_of

_OTHER = "other"  # comments, rules and whatever else lies between records


class Key(NamedTuple):
    """A key identifies an entry, whatever its status, its bullet or its wrapping."""

    kind: str
    time: str | None
    words: str
    twin: int = 0


class Chunk(NamedTuple):
    key: Key
    raw: str
    status: str
    gap: str  # the blank lines above it
    follows: Key | None


class Merged(NamedTuple):
    text: str
    clashes: tuple[str, ...] = ()  # entries that both sides changed, now there in both versions


def merge_entries(base: str, ours: str, theirs: str) -> Merged | None:
    """Merge both sides' changes. Return None when the result would not read as exactly those entries."""
    logs = Log(base), Log(ours), Log(theirs)
    if any(fault.blocks_writing for log in logs[1:] for fault in log.document.faults):
        return None
    old, mine, other = map(_chunks, logs)
    kept: list[Chunk] = []
    clashes: list[str] = []
    held = {chunk.raw for chunk in mine.values()}
    for key, chunk in mine.items():
        versions = _versions(old.get(key), chunk, other.get(key))
        if len(versions) > 1 and versions[1].raw in held:
            versions.pop()
        kept += versions
        clashes += [key.words] * (len(versions) > 1)
    additions: dict[Key | None, list[Chunk]] = {}
    anchor = None
    staying = {chunk.key for chunk in kept}
    for key, chunk in other.items():
        if key in staying:
            anchor = key
        elif key not in mine and (key not in old or _changed(old[key], chunk)):  # an edit beats a deletion
            additions.setdefault(anchor, []).append(chunk)
    chunks = _interleaved(kept, additions, other)
    clashes += _reworded_twice(old, mine, other)
    text = ours if chunks == list(mine.values()) else _joined(chunks)
    if _summary(chunks) != _summary(list(_chunks(Log(text)).values())):
        return None
    return Merged(text, tuple(clashes))


def _versions(old: Chunk | None, mine: Chunk, other: Chunk | None) -> list[Chunk]:
    if other is None:
        return [mine] if old is None or _changed(old, mine) else []
    theirs = mine._replace(raw=other.raw, status=other.status)
    if old and old.raw == mine.raw:
        return [theirs]
    if mine.status == other.status or (old and old.status == other.status):
        return [mine]
    if mine.status == WAITING or (old and old.status == mine.status):
        return [theirs]
    return [mine] if other.status == WAITING else [mine, theirs._replace(gap="", follows=None)]


def _changed(old: Chunk, new: Chunk) -> bool:
    return old.raw.split() != new.raw.split()


def _reworded_twice(old: dict[Key, Chunk], mine: dict[Key, Chunk], other: dict[Key, Chunk]) -> list[str]:
    """Return the entries that left both sides while each side gained another of the same time."""
    gained = [
        {key.time for key in side if key not in old and key not in opposite}
        for side, opposite in ((mine, other), (other, mine))
    ]
    both = gained[0] & gained[1]
    return [
        key.words for key in old if key.time and key.time in both and key not in mine and key not in other
    ]


def _interleaved(
    kept: list[Chunk], additions: dict[Key | None, list[Chunk]], other: dict[Key, Chunk]
) -> list[Chunk]:
    """Put each of their additions after the entry that it follows there, and after our own additions."""
    result: list[Chunk] = []
    waiting = additions.pop(None, [])
    for chunk in kept:
        # A plain note below a handoff would read as part of it.
        swallows = chunk.key.kind == BLOCK and any(late.key.kind == NOTE for late in waiting)
        if chunk.key in other or swallows or (chunk.key.kind == HEADING and result):
            result += waiting
            waiting = []
        result.append(chunk)
        waiting += additions.pop(chunk.key, [])
    return result + waiting


def _joined(chunks: list[Chunk]) -> str:
    parts = []
    above = None
    for chunk in chunks:
        gap = chunk.gap
        if above is None:
            gap = ""
        elif chunk.follows != above.key:
            listed = all(prefix_of(one.raw)["bullet"] or one.raw[0] == "|" for one in (above, chunk))
            gap = "" if listed else "\n"
        parts += [gap, chunk.raw]
        above = chunk
    return "".join(parts)


def _summary(chunks: list[Chunk]) -> Counter[tuple[object, ...]]:
    """Count each candidate and handoff, and every word of the rest."""
    summary: Counter[tuple[object, ...]] = Counter()
    for chunk in chunks:
        if chunk.key.kind in (CANDIDATE, BLOCK, DONE):
            summary[(*chunk.key[:3], chunk.status)] += 1
        else:
            summary.update((word,) for word in chunk.raw.split())
    return summary


def _chunks(log: Log) -> dict[Key, Chunk]:
    chunks: dict[Key, Chunk] = {}
    twins: Counter[Key] = Counter()

    def add(key: Key, raw: str, status: str, gap: str) -> None:
        twins[key] += 1
        key = key._replace(twin=twins[key])
        chunks[key] = Chunk(key, raw.removesuffix("\n") + "\n", status, gap, next(reversed(chunks), None))

    def add_between(between: str) -> str:
        """Add the text between two entries, and return the blank lines that are left over."""
        if not between.strip():
            return between
        start = between.rfind("\n", 0, len(between) - len(between.lstrip())) + 1
        end = between.find("\n", len(between.rstrip())) + 1 or len(between)
        add(Key(_OTHER, None, " ".join(between.split())), between[start:end], "", between[:start])
        return between[end:]

    done = 0
    for record in log.records:
        gap = add_between(log.text[done : record.start])
        add(_key(record), log.raw(record), record.status, gap)
        done = record.end
    add_between(log.text[done:])
    return chunks


def _key(record: Record) -> Key:
    words = section_key(record.text) if record.kind == HEADING else " ".join(record.text.split())
    return Key(record.kind, record.time, words)
