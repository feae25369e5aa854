"""This module prepares memory text for a screen, where it must stay text."""

import os

_JOINERS = "\u200c\u200d"
# For a character class: what JSON leaves unescaped, although a terminal would obey or hide it.
UNSEEN = (
    "\x7f-\x9f\xad\u061c\u180e\u200b\u200e\u200f\u2028-\u202e\u2060-\u206f\ud800-\udfff\ufeff\ufff9-\ufffb"
    "\U000e0000-\U000e007f"
)


def visible(text: str) -> str:
    """Spell out whatever a terminal would obey or hide. Line feeds stay, and tabs become spaces."""
    if text.replace("\n", "").isprintable():
        return text
    text = text.replace("\r\n", "\n")
    return "".join(_shown(text, at) for at in range(len(text)))


def _shown(text: str, at: int) -> str:
    import unicodedata

    character = text[at]
    if character == "\t":
        return "    "
    if "\udc80" <= character <= "\udcff":  # a byte that is not UTF-8
        return "\ufffd"
    if character == "\n" or unicodedata.category(character) not in ("Cc", "Cf", "Cs", "Zl", "Zp"):
        return character
    if character in _JOINERS and at and text[at - 1] > "\u05ff" and text[at - 1] not in _JOINERS:
        return character  # part of an emoji, or of a script that needs it
    if character < " ":
        return chr(0x2400 + ord(character))
    return f"<U+{ord(character):04X}>"


def one_line(text: str, limit: int | None = None) -> str:
    """Return visible text on a single line, cut to `limit` characters."""
    if limit is not None:
        text = text[: limit * 4 + 200]
    line = " ".join(visible(text).split())
    return line if limit is None or len(line) <= limit else line[: limit - 1].rstrip() + "…"


def inert_json(text: str) -> str:
    """Return the same JSON, escaped so that printing it cannot steer a terminal either."""
    if text.isprintable():
        return text
    import json
    import re

    return re.sub(f"[{UNSEEN}]", lambda found: json.dumps(found[0])[1:-1], text)


def short_path(path: str) -> str:
    home = os.path.expanduser("~")
    return "~" + path[len(home) :] if path == home or path.startswith(home + os.sep) else path


def plural(count: int, noun: str, nouns: str | None = None) -> str:
    return f"{count:,} {noun if count == 1 else nouns or noun + 's'}"
