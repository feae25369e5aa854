"""This module lists entries by file order, date or id. Files that cannot hold a match are not opened."""

import sqlite3
from typing import Any, NamedTuple

from memo_tui.index.database import POSITION_BITS, rows_of
from memo_tui.index.records import mark, raw, unpack_entry
from memo_tui.index.view import Slot, View
from memo_tui.model import Entry

ALL = "all"
_FEW_ENTRIES = 5000  # so few are sorted faster than they are picked from all by date


class Selection(NamedTuple):
    slots: list[Slot]
    condition: str
    values: tuple[Any, ...]


def select(
    connection: sqlite3.Connection,
    view: View,
    source: str | None,
    project: str | None,
    status: str | None,
    file: str | None,
    section: str | None,
    flag: str | None,
) -> Selection:
    slots = view.slots
    if file is not None:
        slots = [
            slot for known, slot in zip(view.files, view.found, strict=True) if slot and known.path == file
        ]
    conditions = ["stored" if status is None else "1"]
    values: list[Any] = []
    for kind, value in (("s", source), ("t", None if status == ALL else status), ("f", flag)):
        if value is not None:
            wanted, outlines = mark(kind, value), view.outlines(connection)
            slots = [slot for slot in slots if wanted in outlines[slot.key].marks]
            if kind == "s" and all(outlines[slot.key].sources == 1 for slot in slots):
                continue  # then the files' own counts serve for paging
            conditions.append("instr(marks, ?)")
            values.append(f" {wanted} ")
    if project:
        from memo_tui.index.words import fold

        tags, outlines = set(view.projects(connection, fold(project))), view.outlines(connection)
        slots = [slot for slot in slots if not tags.isdisjoint(outlines[slot.key].projects)]
        marks = {mark("p", tag) for tag in tags}
        connection.create_function("in_project", 1, lambda own: not marks.isdisjoint(own.split()))
        conditions.append("in_project(marks)")
    if section is not None:
        conditions.append("section = ?")
        values.append(raw(section))
    return Selection(slots, " AND ".join(conditions), tuple(values))


def in_file_order(
    connection: sqlite3.Connection, selection: Selection, offset: int, limit: int | None
) -> list[Entry]:
    slots, condition, values = selection
    where = f"FROM entries WHERE row BETWEEN ? AND ? AND {condition}"
    found: list[Entry] = []
    for slot in slots:
        room = -1 if limit is None else limit - len(found)
        if room == 0:
            break
        arguments = (*rows_of(slot.key), *values)
        if offset:
            count = {"stored": slot.stored, "1": slot.total}.get(condition)
            if count is None:
                (count,) = connection.execute(f"SELECT count(*) {where}", arguments).fetchone()
            if count <= offset:
                offset -= count
                continue
        rows = connection.execute(
            f"SELECT entry {where} ORDER BY row LIMIT ? OFFSET ?", (*arguments, room, offset)
        )
        found += [unpack_entry(data) for (data,) in rows]
        offset = 0
    return found


def newest_first(
    connection: sqlite3.Connection, view: View, selection: Selection, offset: int, limit: int | None
) -> list[Entry]:
    """Within a day, files keep their order and a later line comes first. Undated entries come last."""
    slots, condition, values = selection
    dated: list[tuple[str, int]] = []
    if limit is None or sum(slot.total for slot in slots) <= _FEW_ENTRIES:
        query = f"SELECT date, row FROM entries WHERE row BETWEEN ? AND ? AND {condition}"
        for slot in slots:
            dated += connection.execute(query, (*rows_of(slot.key), *values))
    else:
        keys = ",".join(str(slot.key) for slot in slots)
        rows = connection.execute(
            f"SELECT date, row FROM entries INDEXED BY entries_by_date "
            f"WHERE row >> {POSITION_BITS} IN ({keys}) AND {condition} ORDER BY date DESC",
            values,
        )
        for date, row in rows:
            if dated and len(dated) >= offset + limit and date != dated[-1][0]:
                break
            dated.append((date, row))
        rows.close()
    ranks = view.ranks
    dated.sort(key=lambda item: (item[0], -ranks[item[1] >> POSITION_BITS], item[1]), reverse=True)
    return load(connection, [row for _, row in dated[offset:][:limit]])


def named(connection: sqlite3.Connection, view: View, name: str) -> list[int]:
    rows = connection.execute("SELECT row FROM names WHERE name = ?", (raw(name.casefold()),))
    return sorted((row for (row,) in rows if view.holds(row)), key=view.order)


def load(connection: sqlite3.Connection, rows: list[int]) -> list[Entry]:
    found = dict(
        connection.execute(f"SELECT row, entry FROM entries WHERE row IN ({','.join(map(str, rows))})")
    )
    return [unpack_entry(found.get(row, b"")) for row in rows]
