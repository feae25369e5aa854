"""This module finds characters that an agent reads but a person does not see, or that reorder the text."""

import re
import unicodedata
from typing import NamedTuple

_SUSPECT = re.compile(
    "[\x00-\x08\x0b\x0e-\x1f\x7f-\x9f\u034f\u061c\u115f\u1160\u180e\u200b-\u200f\u202a-\u202e\u2060-\u206f\u3164"
    "\ufe00-\ufe0f\ufeff\uffa0\ufff9-\ufffb\U000e0000-\U000e007f\U000e0100-\U000e01ef]+"
)
_FLAG_TAGS = re.compile(
    "[\U000e0061-\U000e007a]{2}[\U000e0030-\U000e0039\U000e0061-\U000e007a]{1,4}\U000e007f"
)
_RIGHT_TO_LEFT = re.compile("[\u0590-\u061b\u061d-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")
_ESCAPE_SEQUENCE = re.compile(
    r"""(?:\x1b\[|\x9b)[0-?]{0,80}[ -/]{0,4}[@-~]  # colours and cursor moves
    |(?:\x1b[\]PX^_]|[\x90\x98\x9d-\x9f])[^\x07\x1b\x90-\x9f\n]*+(?:\x07|\x1b\\|\x9c)  # titles and links
    |\x1b[()*+\#%][0-~]|\x1b[78=>c]""",
    re.VERBOSE,
)
_OVERRIDES = frozenset("\u202d\u202e")
_DIRECTIONAL = frozenset("\u061c\u200e\u200f\u202a\u202b\u202c\u2066\u2067\u2068\u2069")
_JOINERS = frozenset("\u200c\u200d")
_TAG_OFFSET = 0xE0000


class Hidden(NamedTuple):
    start: int
    end: int
    kind: str


def find_hidden(text: str) -> list[Hidden]:
    """Return the hidden characters, except those that emoji, right-to-left writing and other scripts need."""
    if text.isprintable() and text.isascii():
        return []
    runs = list(_SUSPECT.finditer(text))
    bidirectional = bool(runs and _RIGHT_TO_LEFT.search(text)) and _OVERRIDES.isdisjoint(text)
    return [Hidden(*run.span(), _kind(run[0])) for run in runs if not _is_needed(run, bidirectional)]


def seen_positions(text: str) -> list[int]:
    """Return where each character stands that a terminal shows: no colour code, and nothing hidden."""
    runs = (*_ESCAPE_SEQUENCE.finditer(text), *_SUSPECT.finditer(text))
    unseen = {at for run in runs for at in range(*run.span())}
    return [at for at in range(len(text)) if at not in unseen]


def strip_hidden(text: str) -> str:
    text = _ESCAPE_SEQUENCE.sub("", text)
    pieces, at = [], 0
    for hidden in find_hidden(text):
        pieces.append(text[at : hidden.start])
        at = hidden.end
    return "".join(pieces) + text[at:]


def smuggled_text(text: str) -> str:
    """Return what invisible tag characters spell."""
    codes = (
        ord(tag) - _TAG_OFFSET for hidden in find_hidden(text) for tag in text[hidden.start : hidden.end]
    )
    return "".join(chr(code) for code in codes if 0x20 <= code < 0x7F)


def _kind(run: str) -> str:
    if not (_OVERRIDES.isdisjoint(run) and _DIRECTIONAL.isdisjoint(run)):
        return "text-direction controls"
    return "terminal control codes" if unicodedata.category(run[0]) == "Cc" else "invisible characters"


def _is_needed(match: re.Match[str], bidirectional: bool) -> bool:
    run, before = match[0], match.string[max(0, match.start() - 1) : match.start()]
    if bidirectional and len(run) <= 3 and set(run) <= _DIRECTIONAL | _JOINERS:
        return True
    if before == "\U0001f3f4" and _FLAG_TAGS.fullmatch(run):
        return True
    if run in ("\ufe0e", "\ufe0f"):
        return True
    if not before or before < "\u0590":
        return False
    if run == "\u200b":  # Thai, Lao, Myanmar and Khmer mark the ends of words with it
        return "\u0e00" <= before <= "\u109f" or "\u1780" <= before <= "\u17ff"
    is_variant = len(run) == 1 and unicodedata.category(run) == "Mn"
    return is_variant or run in ("\u200c", "\u200d", "\ufe0f\u200d", "\u180e")
