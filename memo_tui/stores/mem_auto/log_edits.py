"""Plan splices for a daily log. Each touches only one record's own lines."""

from collections.abc import Iterable

from memo_tui.files.encoding import bare, line_ending, with_line_ending
from memo_tui.markdown import splices
from memo_tui.model import WAITING, Refusal, Splice
from memo_tui.stores.mem_auto.log import BLOCK, CANDIDATE, NOTE, Log, Record
from memo_tui.stores.mem_auto.tags import HANDOFF, defused, prefix_of


def resolve(record: Record, status: str) -> list[Splice]:
    """Replace only the tag. The splices come last first, so that they can be applied in turn."""
    return [Splice(start, end, status.capitalize()) for start, end in reversed(record.open_tags)]


def append(log: Log, marker: str, text: str) -> Splice:
    return splices.add(log.document, f"{marker} {_after_a_tag(text)}")


def reword(log: Log, record: Record, text: str) -> Splice:
    return _checked(log, record, _reworded(log, record, text), remaining=1)


def forget(log: Log, record: Record) -> Splice:
    [splice] = remove(log, [record])
    return _checked(log, record, splice, remaining=0)


def _checked(log: Log, record: Record, splice: Splice, remaining: int) -> Splice:
    """Refuse a splice that changes how any other record reads."""
    after = Log(applied(log.text, [splice]))
    own = [new for new in after.records if splice.start <= new.start < splice.start + len(splice.text)]
    if len(own) != remaining or _readings(after, own) != _readings(log, [record]):
        raise Refusal("That would change how the lines around it read; reword it, or edit the log itself")
    return splice


def _readings(log: Log, but: list[Record]) -> list[object]:
    hidden = log.document.unclosed is not None, any(fault.blocks_writing for fault in log.document.faults)
    return [hidden, *((record.status, record.text) for record in log.records if record not in but)]


def _reworded(log: Log, record: Record, text: str) -> Splice:
    whole = next((b for b in log.document.blocks if (b.start, b.end) == (record.start, record.end)), None)
    if whole and record.kind == NOTE:
        return splices.replace(log.document, whole, defused(text))
    raw = log.raw(record)
    prefix = prefix_of(raw)
    if record.kind == BLOCK and (marker := HANDOFF.match(raw.replace("\xa0", " "), prefix.end())):
        task, *body = defused(text).split("\n")
        lines = [f"{raw[: marker.end()]} {task}", *("\\" + x if x.startswith("#") else x for x in body)]
    else:
        words = f"{_marker(record)} {_after_a_tag(text)}" if record.kind == CANDIDATE else defused(text)
        if whole and whole.kind == "item":
            return splices.replace(log.document, whole, words)
        lead = prefix.group() if prefix["bullet"] else "- "
        first, *rest = words.split("\n")
        lines = [lead + first, *(line and " " * len(lead) + line for line in rest)]
    written = with_line_ending("\n".join(lines), line_ending(raw + log.text[:1000]))
    return Splice(record.start, record.end, written + raw[len(bare(raw)) :])


def remove(log: Log, records: Iterable[Record]) -> list[Splice]:
    """Take records out, with the blank lines that would be left over. The splices come last first."""
    text = log.text
    spans: list[list[int]] = []
    for record in records:
        if spans and not text[spans[-1][1] : record.start].strip():
            spans[-1][1] = record.end
        else:
            spans.append([record.start, record.end])
    return [splices.cut(text, start, end) for start, end in reversed(spans)]


def remove_apart(log: Log, records: Iterable[Record]) -> list[Splice]:
    """Remove records, and add a heading above notes that would otherwise run into a candidate."""
    heading = with_line_ending("## Notes\n\n", line_ending(log.text))
    notes = {record.start for record in log.of_kind(NOTE)}
    return [cut._replace(text=heading) if cut.end in notes else cut for cut in remove(log, records)]


def applied(text: str, last_first: Iterable[Splice]) -> str:
    parts = []
    end = len(text)
    for splice in last_first:
        parts += [text[splice.end : end], splice.text]
        end = splice.start
    return text[:end] + "".join(reversed(parts))


def _marker(record: Record) -> str:
    tag = "Candidate" if record.status == WAITING else record.status.capitalize()
    return f"[{tag}] [{record.time}]" if record.time else f"[{tag}]"


def _after_a_tag(text: str) -> str:
    """Return a text as it follows a tag. A fence goes below, as it only opens at a line's start."""
    if text.startswith(("```", "~~~")):
        return "\n" + defused(text)
    return defused(f"x {text}")[2:]
