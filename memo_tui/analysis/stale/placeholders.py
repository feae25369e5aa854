"""This module finds a template's placeholder that was never filled in."""

import re

from memo_tui.analysis.stale.cues import CODE

_MAY_HAVE_PLACEHOLDER = re.compile(r"[(\[<{]|tbd|todo|fixme|fill|determined|lorem")
_HINT = re.compile(  # a label with nothing but a hint in parentheses
    r"[\w *'/-]{1,40}:[*]{0,2} _?(\((?!none|n/a|see |same|empty|your (?:call|choice))[a-z][^()\n\d]*\))_?"
)
_PLACEHOLDER = re.compile(
    r"""(?:\A|(?<!with)(?<!use)(?<!like)(?<![ ]as):[*_]{0,2}[ ]|[ ]is[ ])[*_]{0,2}(
        [(\[<{]{1,2}(?:your(?![ ](?:call|choice|decision|pick))|insert|enter|fill[ ]in
            |add[ ](?:your|a|any)|describe|replace[ ](?:this|with)|to[ ]be[ ]filled
            |placeholder|todo|tbd)\b[^\n)\]>}]{0,80}[)\]>}]{1,2}
      | \[(?:project|user|team|company)[ _]name\] | \{\{[ ]?[a-z_ ]{1,40}\}\}(?<=name\}\})
      | TBD | TODO | FIXME | to[ ]be[ ](?:filled[ ]in|determined) | fill[ ](?:this[ ]|me[ ])?in(?:[ ]later)?
    )[*_.]{0,3}\Z | \A(lorem[ ]ipsum)""",
    re.IGNORECASE | re.VERBOSE,
)


def placeholder(text: str) -> str | None:
    """Return a template's prompt that stands where a value should: "Location: (your city)"."""
    if not _MAY_HAVE_PLACEHOLDER.search(text.lower()):
        return None
    if len(text) < 300 and (hint := _HINT.fullmatch(text)):
        return hint[1]
    for line in (CODE.sub("code", text) if "`" in text else text).splitlines():
        line = line.strip()
        if len(line) < 300 and (match := _PLACEHOLDER.search(line)):
            return match[1] or match[2]
    return None
