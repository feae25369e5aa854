"""Entries that mean the opposite of their words, because they stand under a heading such as "Never"."""

import re
from functools import lru_cache

from memo_tui.model import Entry

NEUTRAL_SECTIONS = ("Notes", "Other notes")  # for a save that would otherwise land under one
_LONGEST_LABEL = 80
_FORBIDDING = re.compile(
    r"""(?!how|when|ways|tips|steps|reasons)(?:\w+[ ]){1,3}
        (?:to[ ]avoid|(?:not|never)[ ]to[ ](?:do|use)|you[ ](?:must|should)[ ]never[ ]do)
      | (?:you[ ](?:must|should)[ ])?(?:do[ ]not|must[ ]not|don['’]?ts?|never(?:[ ]ever)?|avoid)
        (?:[ ](?:do|use))?(?:[ ](?:any[ ]of[ ])?(?:th(?:is|ese)|the[ ]following)(?:[ ]\w+)?)?
      | (?:forbidden|prohibited|banned)(?:[ ](?:actions|commands|patterns|phrases|practices|tools|words))?
      | not[ ]allowed | anti-?patterns? | bad | dislikes""",
    re.IGNORECASE | re.VERBOSE,
)
_PERMITTING = re.compile(
    r"(?:\w+ ){0,2}instead\b.*|good|better|do(?:['’]?s| this)?|always\b.*|prefer(?:red)?|allowed|ok|fine"
    r"|except(?:ions?)?\b.*|alternatives?|(?:other )?notes|why|reasons?|rationale",
    re.IGNORECASE,
)
_DRESS = re.compile(r"\A[\W_\d]+|[\W_]+\Z")
_SAYS_SO_ITSELF = re.compile(
    r"(?![-`])\W{0,4}(?:never|do not|don['’]?t|no|avoid)[*_:,]{0,3}\s", re.IGNORECASE
)
_DATE = re.compile(r"\d{4}-\d\d-\d\d: ")


def _words(label: str | None) -> str:
    """Without emphasis, numbers and signs. Of `Git / Never` the last part, but not of `Do / Don't`."""
    if not label or len(label) > _LONGEST_LABEL:
        return ""
    *before, last = (_DRESS.sub("", part) for part in re.split("[/>]", label))
    return "" if any(map(_PERMITTING.fullmatch, before)) else last


def forbids(label: str | None) -> bool:
    """Whether a heading or lead-in forbids what is listed below it."""
    return bool(_FORBIDDING.fullmatch(_words(label)))


def labels(section: str | None, context: str | None) -> list[str]:
    """What an entry stands under, outermost first. A context ends with any lead-in or table header."""
    outer = context.split(" › ") if context else []
    inner = [outer.pop()] if outer and outer[-1].endswith((":", "：", "**", ":*", ":_", "|")) else []
    return [*outer, *filter(None, [section]), *inner]


@lru_cache(maxsize=1024)
def forbidding_label(section: str | None, context: str | None) -> str | None:
    """The nearest, unless a nearer one such as `Instead:` lifts it."""
    for words in map(_words, reversed(labels(section, context))):
        if _FORBIDDING.fullmatch(words):
            return words
        if _PERMITTING.fullmatch(words):
            break
    return None


def self_contained(text: str, section: str | None, context: str | None = None) -> str:
    """`Force-push` under `Never` becomes `Never: Force-push`."""
    if not (label := forbidding_label(section, context)):
        return text
    date = found[0] if (found := _DATE.match(text)) else ""
    rest = text[len(date) :]
    if not rest or _SAYS_SO_ITSELF.match(rest) or rest.rstrip("*_").endswith((":", "：")):
        return text
    gap = "\n" if rest.startswith(("```", "~~~")) else " "
    return f"{date}{label}:{gap}{rest}"


def wording(entry: Entry) -> str:
    """An entry's text as it must read away from its file. One with a summary stands alone."""
    return entry.text if entry.summary else self_contained(entry.text, entry.section, entry.context)


def is_reversed(entry: Entry) -> bool:
    return wording(entry) != entry.text
