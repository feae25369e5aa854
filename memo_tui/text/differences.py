"""This module finds the words in which two texts differ, for showing them side by side."""

import re
from difflib import SequenceMatcher

Spans = tuple[tuple[int, int], ...]
_WORD = re.compile(r"[\u3041-\u9fff]|[^\W\u3041-\u9fff]+(?:[.'’][^\W\u3041-\u9fff]+)*")
_LONGEST = 2000  # characters; the rest of a text stays unmarked


def differing_words(one: str, other: str) -> tuple[Spans, Spans]:
    """Return, for each text, the start and end of each run of words that the other lacks."""
    ours, theirs = (list(_WORD.finditer(text[:_LONGEST])) for text in (one, other))
    matcher = SequenceMatcher(None, [w[0].lower() for w in ours], [w[0].lower() for w in theirs], False)
    changes = [step for step in matcher.get_opcodes() if step[0] != "equal"]
    return (
        tuple((ours[start].start(), ours[end - 1].end()) for _, start, end, _, _ in changes if start < end),
        tuple((theirs[start].start(), theirs[end - 1].end()) for *_, start, end in changes if start < end),
    )
