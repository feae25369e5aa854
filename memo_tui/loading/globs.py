"""This module reads path patterns, as rules and settings write them."""

import re
from collections.abc import Sequence

_ITEM = re.compile(r"(?:\{[^{}]*\}|[^,])+")
_MAX_STARS = 12  # matching time grows with their power


def split(value: object) -> tuple[str, ...]:
    """The patterns in a list, or in a text where commas outside braces part them."""
    if isinstance(value, str) and value.startswith("[") and value.endswith("]") and value[1] in "\"'*]":
        value = value[1:-1]  # a list that is not valid YAML
    texts = [item for item in (value if isinstance(value, list) else [value]) if isinstance(item, str)]
    found = (item.strip().strip("\"'") for text in texts for item in _ITEM.findall(text))
    return tuple(item for item in found if item not in ("", "null", "~"))


def escape(path: str) -> str:
    return re.sub(r"[*?\[\]{}]", r"\\\g<0>", path)


def matches(path: str, patterns: Sequence[str], *, hidden: bool = True) -> bool:
    """`**` crosses folders and braces give choices. With `hidden`, a star also matches a leading dot."""
    if not (usable := [one for one in patterns if one.replace("**", "*").count("*") <= _MAX_STARS]):
        return False
    from wcmatch import glob
    from wcmatch._wcparse import PatternLimitException

    flags = glob.GLOBSTAR | glob.BRACE | glob.FORCEUNIX | (glob.DOTGLOB if hidden else 0)
    try:
        return glob.globmatch(path.replace("\\", "/"), usable, flags=flags)
    except PatternLimitException:
        return False


def include(wide: Sequence[str], narrow: Sequence[str]) -> bool:
    """Whether each narrow pattern is one of the wide ones, or lies in a folder that they cover whole."""
    folders = tuple(one.removesuffix("**") for one in wide if one == "**" or one.endswith("/**"))
    return all(one in wide or one.startswith(folders) for one in narrow)


def meet(first: Sequence[str], second: Sequence[str]) -> bool:
    """Whether one file may match both. Only a plain start or a plain ending can rule that out."""
    return any(
        (start.startswith(other_start) or other_start.startswith(start))
        and (end.endswith(other_end) or other_end.endswith(end))
        for start, end in _ends(first)
        for other_start, other_end in _ends(second)
    )


def _ends(patterns: Sequence[str]) -> list[tuple[str, str]]:
    from bracex import ExpansionLimitException, expand

    try:
        spelt = [one.removeprefix("./") for pattern in patterns for one in expand(pattern, limit=100)]
    except ExpansionLimitException:
        return [("", "")]
    ends = []
    for pattern in spelt:
        parts = re.split(r"[*?]|\[.*\]", pattern)
        anchored, is_file = "/" in pattern.rstrip("/"), "." in parts[-1].rpartition("/")[2]
        ends.append((parts[0].lstrip("/") if anchored else "", parts[-1] if is_file else ""))
    return ends
