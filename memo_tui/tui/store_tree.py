"""This module arranges stores, files and sections as a tree, and reads any part a page at a time."""

import os
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

from memo_tui.model import Entry, SectionCount, Store
from memo_tui.tui.entry_key import key_of
from memo_tui.workspace import Workspace

PAGE = 100
Pages = dict[int, Sequence[Entry]]


class Node(NamedTuple):
    """A node is a range of the stored entries, which are in the order of stores, files and lines."""

    key: tuple[str, ...]
    label: str
    size: int
    depth: int = 0
    source: str | None = None
    file: str | None = None
    section: str | None = None
    offset: int = 0  # of a store among the entries of its source
    children: tuple["Node", ...] = ()
    short: str = ""  # the part of a file's label that tells it from the others

    def files(self) -> Iterator["Node"]:
        if self.file:
            yield self
        else:
            for child in self.children:
                yield from child.files()


EVERYTHING = Node((), "All memories", 0)


def build_tree(shelves: Sequence[SectionCount], stores: Sequence[Store]) -> Node:
    store_of = {file.path: store for store in reversed(stores) for file in store.files}
    offsets: dict[str, int] = {}
    nodes = []
    for _, group in groupby(shelves, lambda shelf: id(store_of.get(shelf.file))):
        held = list(group)
        first = held[0]
        known = store_of.get(first.file)
        label, root = (known.label, known.root) if known else (first.source, "")
        files = _told_apart([_file(path, list(of), root) for path, of in groupby(held, lambda one: one.file)])
        size, offset = sum(file.size for file in files), offsets.get(first.source, 0)
        offsets[first.source] = offset + size
        nodes.append(Node((first.source, root), label, size, 0, first.source, offset=offset, children=files))
    return EVERYTHING._replace(size=sum(node.size for node in nodes), children=tuple(nodes))


def _file(path: str, shelves: Sequence[SectionCount], root: str) -> Node:
    source = shelves[0].source
    sections = tuple(
        Node((source, root, path, name), name, shelf.count, 2, source, path, name)
        for shelf in shelves
        if (name := shelf.section)
    )
    label = path[len(root) + 1 :] if path.startswith(root + os.sep) else os.path.basename(path)
    size = sum(shelf.count for shelf in shelves)
    return Node((source, root, path), label, size, 1, source, path, children=sections)


def _told_apart(files: Sequence[Node]) -> tuple[Node, ...]:
    names = [file.label.split(os.sep) for file in files]
    taken = Counter(parts[-1] for parts in names)
    return tuple(
        file._replace(short=parts[-1] if taken[parts[-1]] == 1 else os.sep.join(parts[-2:]))
        for file, parts in zip(files, names, strict=True)
    )


def unfolded_rows(tree: Node, folds: Mapping[tuple[str, ...], bool]) -> list[Node]:
    def below(node: Node) -> Iterator[Node]:
        for child in node.children:
            yield child
            if is_unfolded(child, folds):
                yield from below(child)

    return [tree, *below(tree)]


def is_unfolded(node: Node, folds: Mapping[tuple[str, ...], bool]) -> bool:
    """Tell whether a node is unfolded. A store of a few files starts that way."""
    return folds.get(node.key, node.depth == 0 and 1 < len(node.children) <= min(3, node.size - 1))


def read_rows(workspace: Workspace, node: Node, start: int, count: int) -> list[Entry]:
    limit = min(count, node.size - start)
    if limit <= 0:
        return []
    return workspace.catalog.entries(
        source=node.source, file=node.file, section=node.section, offset=node.offset + start, limit=limit
    )


def read_around(workspace: Workspace, node: Node, row: int) -> Pages:
    first = max(min(row, node.size - 1) // PAGE - 1, 0)
    entries = read_rows(workspace, node, first * PAGE, 3 * PAGE)
    return {first + at // PAGE: entries[at : at + PAGE] for at in range(0, len(entries), PAGE)}


def row_of(workspace: Workspace, node: Node, entry: Entry) -> int | None:
    """Return the row that an entry is on now, however far it has moved."""
    above = 0
    for file in node.files():
        if file.file == entry.file:
            keys = list(map(key_of, read_rows(workspace, file, 0, file.size)))
            return above + keys.index(key_of(entry)) if key_of(entry) in keys else None
        above += file.size
    return None
