"""This module turns waiting items into lines: under their file, with the changed words first."""

import os
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import groupby

from memo_tui.cli import render
from memo_tui.cli.style import Style
from memo_tui.model import OUTSIDE, Effect, Entry, FileItems, Relation
from memo_tui.text.differences import word_stretches
from memo_tui.text.display import one_line, plural, short_path
from memo_tui.workspace import PENDING

_MOST_LINES = 6  # for one item
_LONGEST_LINE = 300
_NEAR_WORDS = 6  # unchanged ones, on each side of a change
_WORD = re.compile(r"\s*(?:[⺀-鿿]|[^\s⺀-鿿]+)")


def file_rows(
    groups: Sequence[FileItems], style: Style, related: Mapping[str, Sequence[Relation]]
) -> Iterator[str]:
    for number, group in enumerate(groups):
        yield from [""] * bool(number)
        is_file = group.items[0].changed_file
        whose = "from your agents" if group.source == PENDING else f"in {group.source}"
        name = short_path(group.path or "") if is_file else f"Proposals {whose}"
        state = "deleted" if is_file and not os.path.lexists(is_file) else ""
        about = " · ".join(filter(None, (state, ", ".join(group.readers) if is_file else "", group.project)))
        yield (
            f"{style.bold(one_line(name))}  {style.dim(one_line(about))}"
            if about
            else style.bold(one_line(name))
        )
        if is_file:
            for item in group.items:
                yield from _item_rows(item, style, related.get(item.id, ()))
            continue
        for is_change, items in groupby(group.items, key=lambda item: bool(item.diff)):
            if is_change:
                yield from (row for item in items for row in _item_rows(item, style, ()))
            else:
                yield from render.entry_rows(list(items), style, related=related)


def _item_rows(item: Entry, style: Style, related: Sequence[Relation]) -> Iterator[str]:
    indent = " " * (len(item.id) + 2)
    changed, most = list(_changed(item)), _MOST_LINES
    if item.summary and not item.change and item.effect != Effect.REPLACE:  # a note's text, not its fields
        body = {one_line(line, _LONGEST_LINE) for line in item.text.splitlines()}
        changed.sort(key=lambda line: line[1] not in body)
        most = min(most, sum(text in body for _, text in changed) or most)
    rows: list[tuple[Callable[[str], str], str]] = [(style.warning, f"! {item.risk}")] if item.risk else []
    rows += (
        [(style.bold, one_line(item.summary or "", _LONGEST_LINE))] if item.change and item.summary else []
    )
    paints = {"+": style.good, "-": style.bad, "±": style.warning, " ": style.dim}
    rows += [(paints[sign], f"{sign} │ {text}") for sign, text in changed[:most]]
    more = f"{plural(len(changed) - most, 'more line')}" if len(changed) > most else None
    about = (more, item.change or item.kind, None if item.change else item.summary or item.section, item.date)
    if item.origin != OUTSIDE and "Reason" in (details := dict(item.details)):
        rows.append((lambda text: text, one_line(details["Reason"])))
        about = (more, details["Changes"], item.section, f"from {details['From']}")
    rows.append((style.dim, one_line(" · ".join(filter(None, about)), _LONGEST_LINE)))
    rows += [(style.warning, render.relation_line(one)) for one in related if one.kind != "copy"][:2]
    rows += [(style.warning, f"! {one_line(item.warning)}")] if item.warning else []
    lines = (paint(line) for paint, text in rows for line in style.wrapped(text, len(indent)))
    for number, line in enumerate(lines):
        yield (indent if number else style.id(item.id) + "  ") + line


def _changed(item: Entry) -> Iterator[tuple[str, str]]:
    """Yield the changed lines with their signs. A reworded run is cut down to the words that differ."""
    # Where a text has moved, the lines around it say from where to where.
    shows_places = bool(item.change in ("moved", "reordered") or dict(item.details).get("Was under"))
    for is_same, run in groupby(item.diff, key=lambda line: line[:1] == " "):
        lines = [line for line in run if line[1:].strip()]
        old, new = (" ".join(line[1:] for line in lines if line[0] == sign) for sign in "-+")
        if words := _word_diff(old, new):
            yield from (("±", one_line(text, _LONGEST_LINE)) for text in words)
        elif shows_places or not is_same:
            yield from ((line[0], one_line(line[1:], _LONGEST_LINE)) for line in lines)


def _word_diff(before: str, after: str) -> list[str]:
    """Return each change as git's word diff writes it, or nothing when the texts have little in common."""
    stretches, passages = word_stretches(before, after), [""]
    if all(stretch.kept for stretch in stretches):
        return []
    for at, (old, new, kept) in enumerate(stretches):
        if not kept:
            marked = f"[-{old.strip()}-]" * bool(old) + f"{{+{new.strip()}+}}" * bool(new)
            passages[-1] += " " * (new or old)[0].isspace() + marked
            continue
        words = _WORD.findall(new)
        head, tail = _NEAR_WORDS * (at > 0), _NEAR_WORDS * (at < len(stretches) - 1)
        if len(words) <= head + tail:
            passages[-1] += new
        else:
            passages[-1] += "".join(words[:head]) + " …" * bool(head)
            passages += ["…" + "".join(words[-tail:])] if tail else []
    return list(filter(None, passages))
