"""This module tells whether two texts say the same.

Taking two for one loses a memory, so any doubt makes them differ.
"""

import re
import unicodedata

_LITERAL = re.compile(r"""(```.*?(?:```|\Z)|~~~.*?(?:~~~|\Z)|`[^`\n]*`|"[^"\n]*")""", re.DOTALL)
_GAP = re.compile(r"\s+")
_SENTENCE_START = re.compile(r"(?:^|(?<=\w[.!?] ))[^\W\d_](?:[^\W\d_]|['’])*+(?=,? |$)")
_FULL_STOP = re.compile(r"(?<=[\w`\")])[.。]\Z")
# What a store puts in front of a saved text.
_LEAD = re.compile(r"(?:NEW: )?(?:\d{4}-\d\d-\d\d: )?")
# What is put behind it: the evidence, where a store has no place for that, and tags such as `[Task 1]`.
_EVIDENCE = re.compile(r"\s\(evidence: .*\)\Z")
_TAGS = re.compile(r"(?: \[[^][\n]{1,40}\]){1,9}\Z")


def plain(text: str) -> str:
    """Return the text without its wrapping, the capitals that open its sentences and its last full stop.

    Every other letter's case and every sign stay, since `-d` is not `-D` and `5 Mb` is not `5 MB`.
    """
    parts = _LITERAL.split(_FULL_STOP.sub("", unicodedata.normalize("NFC", text).strip()))
    parts[::2] = [_SENTENCE_START.sub(_uncapitalised, _GAP.sub(_gap, prose)) for prose in parts[::2]]
    return "".join(parts)


def says_the_same(known: str, text: str) -> bool:
    """Tell whether `known` says `text`. Only `known` may have a store's date, `NEW:` or the evidence."""
    return plain(text.removeprefix("NEW: ")) in (
        plain(form)
        for one in {known, _EVIDENCE.sub("", known)}
        for form in (one.removeprefix("NEW: "), _LEAD.sub("", one, count=1))
    )


def statement(text: str) -> str:
    """Return what copies of a text share, without the date, tags and full stop that each store may add."""
    return _FULL_STOP.sub("", _EVIDENCE.sub("", _TAGS.sub("", text.removeprefix(store_lead(text)))).rstrip())


def store_lead(text: str) -> str:
    """Return the date or `NEW:` that a store has put in front of a text."""
    return found[0] if (found := _LEAD.match(text)) else ""


def _gap(found: re.Match[str]) -> str:
    """Replace one run of white space. Indentation stays, since it nests lists and code."""
    _, line_end, indent = found[0].rpartition("\n")
    return line_end + indent if line_end and indent else " "


def _uncapitalised(found: re.Match[str]) -> str:
    word = found[0]
    return word.lower() if word[1:].islower() or word in ("A", "I") else word
