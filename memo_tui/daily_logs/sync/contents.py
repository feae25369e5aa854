"""This module holds one side's files in the form in which they are compared, merged and pushed."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from memo_tui.files.encoding import decode, has_bad_byte, with_line_ending
from memo_tui.model import Refusal

FOLDER = ".memories"
PLACEHOLDER = ".gitkeep"
SENTINEL = ".handoff-migrated"  # each device has its own

# Text has LF line ends and no BOM, whatever its file has. Anything else travels byte for byte.
Content = str | bytes

_TEXT_SUFFIXES = (".md", ".markdown", ".txt")
_MAX_PART_BYTES = 255
_MAX_DEPTH = 16
# Names that some system reads as another place: a parent, a drive, a device, or git's own folder.
_UNSAFE_PART = re.compile(
    r"[. ]*|\.git[. ]*|git~\d+|(?:con|prn|aux|nul|com\d|lpt\d)(?:\..*)?|.*[\\:\x00-\x1f\x7f\ud800-\udfff].*",
    re.IGNORECASE | re.DOTALL,
)
# Besides the script's markers, these are what file managers, editors and writers at work leave around.
_OF_ONE_DEVICE = re.compile(
    rf"{re.escape(PLACEHOLDER)}|{re.escape(SENTINEL)}|\.ds_store|\._.*|\.localized|\.appledouble|icon\r"
    r"|\..*\.icloud|thumbs\.db|desktop\.ini|\.directory|\..*\.(?:tmp|sw[a-p])|\.#.*|\.~lock\..*",
    re.IGNORECASE | re.DOTALL,
)
_IGNORED_BY_HFS = re.compile("[\u200c-\u200f\u202a-\u202e\u206a-\u206f\ufeff]")


class Contents(NamedTuple):
    """These are one side's files. Names are relative to the folder, with `/` between their parts."""

    files: Mapping[str, Content] = {}
    skipped: Mapping[str, str] = {}  # what is there but cannot be synced, and why
    empty_folders: tuple[str, ...] = ()


def content_of(name: str, data: bytes) -> Content:
    try:
        text, encoding = decode(data, name)
    except Refusal:
        return data
    is_plain = encoding == "utf-8" and not has_bad_byte(text)
    return with_line_ending(text) if is_plain or name.lower().endswith(_TEXT_SUFFIXES) else data


def bytes_of(content: Content) -> bytes:
    return content.encode(errors="surrogateescape") if isinstance(content, str) else content


def stays_behind(name: str) -> bool:
    """Tell whether a file belongs to one device. It is ignored in the folder and on the branch alike."""
    return any(_OF_ONE_DEVICE.fullmatch(part) for part in name.split("/"))


def is_safe(name: str) -> bool:
    parts = name.split("/")
    return len(parts) <= _MAX_DEPTH and not any(
        _UNSAFE_PART.fullmatch(_IGNORED_BY_HFS.sub("", part)) or len(part.encode()) > _MAX_PART_BYTES
        for part in parts
    )


def parents_of(name: str) -> list[str]:
    return [name[:at] for at, character in enumerate(name) if character == "/"]
