"""This module chooses the memories that an agent may read, and cuts them into batches by subject."""

import json
import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

from memo_tui.analysis.secrets.scan import mask
from memo_tui.analysis.stems import stem
from memo_tui.markdown.passages import passages
from memo_tui.model import Batch, Entry, EntryAction, Flag
from memo_tui.text.display import short_path
from memo_tui.text.headings import labels

Memory = dict[str, object]
_WORD = re.compile(r"[⺀-鿿]{2}|[^\W\d_]{3,}")
_COMMON = 25  # passages; a word in more says little of the subject, and would make the pairs quadratic
_NEIGHBOURS = 3
_PLACE = ("file", "project", "read_by", "loads")


def is_worth_reading(entry: Entry) -> bool:
    """Tell whether an entry claims something about now. A log only records its day."""
    return entry.is_stored and Flag.LOG not in entry.flags and bool(entry.text.strip())


def batches_of(entries: Sequence[Entry], limit: int) -> list[Batch]:
    """Return batches of about `limit` characters at most. Each keeps the order of the files."""
    parts = [(entry, memory) for entry in entries for memory in _memories(entry, limit // 4)]
    sizes = [len(json.dumps(memory, ensure_ascii=False)) for memory in _shortened(parts)]
    groups = [list(range(len(parts)))] if sum(sizes) <= limit else _grouped(parts, sizes, limit)
    return [
        Batch(tuple(_shortened([parts[at] for at in group])), tuple(parts[at][0] for at in group))
        for group in groups
        if group
    ]


def _memories(entry: Entry, longest: int) -> Iterator[Memory]:
    """Yield an entry as it is sent. A very long one goes in parts, which share its id."""
    texts = list(_cut(entry.text, longest))
    for number, text in enumerate(texts, 1):
        about = {
            "part": f"{number} of {len(texts)}" if texts[1:] else None,
            "file": mask(short_path(entry.path)),
            "under": " › ".join(labels(entry.section, None if entry.summary else entry.context)),
            "summary": entry.summary != entry.text and entry.summary,
            "project": entry.project,
            "date": entry.date,
            "read_by": ", ".join(entry.readers),
            "loads": entry.loads and str(entry.loads),
            "applies_to": entry.applies_to,
            "read_only": not {EntryAction.EDIT, EntryAction.FORGET} & set(entry.actions),
        }
        yield {"id": entry.id, "text": text, **{key: value for key, value in about.items() if value}}


def _shortened(parts: Sequence[tuple[Entry, Memory]]) -> Iterator[Memory]:
    """Say where memories are only when that changes. Repeated, it would be longer than their texts."""
    last = None
    for _, memory in parts:
        place = [memory.get(key) for key in _PLACE]
        yield {key: value for key, value in memory.items() if place != last or key not in _PLACE}
        last = place


def _cut(text: str, longest: int) -> Iterator[str]:
    while len(text) > longest:
        ends = (text.rfind(gap, longest // 2, longest) for gap in ("\n#", "\n\n", "\n", " "))
        end = next((end + 1 for end in ends if end > 0), longest)
        yield text[:end]
        text = text[end:]
    yield text


def _grouped(parts: Sequence[tuple[Entry, Memory]], sizes: list[int], limit: int) -> list[list[int]]:
    """Join short sections, then the closest parts, then neighbours, for as long as they fit."""
    group_of = {at: [at] for at in range(len(parts))}
    size = dict(enumerate(sizes))  # by a group's first member

    def join(one: int, other: int, most: int = limit) -> None:
        small, large = sorted((group_of[one], group_of[other]), key=len)
        if small is not large and size[small[0]] + size[large[0]] <= most:
            size[large[0]] += size.pop(small[0])
            large += small
            group_of.update(dict.fromkeys(small, large))

    for one, other in pairwise(range(len(parts))):  # a bullet says little without its list
        if (parts[one][0].path, parts[one][0].section) == (parts[other][0].path, parts[other][0].section):
            join(one, other, limit // 40)
    for _, one, other in sorted(_related(parts), reverse=True):
        join(one, other)
    for one, other in pairwise(range(len(parts))):
        join(one, other)
    for one, other in pairwise(sorted(size, key=size.__getitem__)):  # so that no request is nearly empty
        join(one, other)
    return sorted(sorted(group_of[first]) for first in size)


def _related(parts: Sequence[tuple[Entry, Memory]]) -> Iterator[tuple[float, int, int]]:
    """Yield the closeness of each passage to its nearest in other parts, by the rare words they share."""
    worded = [
        (at, frozenset(map(stem, _WORD.findall(passage.text.lower()))))
        for at, (entry, memory) in enumerate(parts)
        for passage in passages(entry._replace(text=str(memory["text"])))
    ]
    holders: defaultdict[str, list[int]] = defaultdict(list)
    for number, (_, words) in enumerate(worded):
        for word in words:
            holders[word].append(number)
    weight = {word: math.log(1 + len(worded) / len(found)) ** 2 for word, found in holders.items()}
    norms = [math.sqrt(math.fsum(weight[word] for word in words)) for _, words in worded]
    for number, (at, words) in enumerate(worded):
        rare = (word for word in sorted(words) if len(holders[word]) <= _COMMON)
        near = Counter(other for word in rare for other in holders[word] if worded[other][0] != at)
        scored = []
        for other, _ in near.most_common(_COMMON):
            shared = words & worded[other][1]
            cosine = math.fsum(weight[word] for word in shared) / (norms[number] * norms[other])
            # One shared word makes two short lines look alike by chance.
            scored.append((cosine * min(len(shared), 3), at, worded[other][0]))
        yield from sorted(scored, reverse=True)[:_NEIGHBOURS]
