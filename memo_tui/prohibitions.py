"""Entries that mean the opposite of their words, because they stand under a heading such as "Never"."""

import re

from memo_tui.model import Entry

_LONGEST_LABEL = 80
_FORBIDDING = re.compile(
    r"""\W{0,4}(?:
        (?!how|when|ways|tips|steps)(?:\w+[ ]){1,3}
        (?:to[ ]avoid|(?:not|never)[ ]to[ ](?:do|use)|you[ ](?:must|should)[ ]never[ ]do)
      | (?:you[ ](?:must|should)[ ])?(?:do[ ]not|must[ ]not|don['’]?ts?|never(?:[ ]ever)?|avoid)
        (?:[ ](?:do|use))?(?:[ ](?:any[ ]of[ ])?(?:th(?:is|ese)|the[ ]following)(?:[ ]\w+)?)?
      | (?:forbidden|prohibited|banned)(?:[ ]\w+)? | not[ ]allowed | anti-?patterns? | bad | dislikes
    )\W{0,4}""",
    re.IGNORECASE | re.VERBOSE,
)
_SAYS_SO_ITSELF = re.compile(r"\W{0,4}(?:never|do not|don['’]?t|no|avoid)\b", re.IGNORECASE)


def forbids(label: str | None) -> bool:
    """Whether a heading or lead-in forbids what is listed below it."""
    return bool(label and len(label) <= _LONGEST_LABEL and _FORBIDDING.fullmatch(label))


def forbidding_label(section: str | None, context: str | None) -> str | None:
    return next(filter(forbids, (section, *reversed((context or "").split(" › ")))), None)


def self_contained(text: str, label: str | None) -> str:
    """`Force-push` under `Never` becomes `Never: Force-push`."""
    if label is None or _SAYS_SO_ITSELF.match(text):
        return text
    return f"{label.strip('*_ :：')}: {text}"


def wording(entry: Entry) -> str:
    """An entry's text as it must read away from its file. One with a summary stands alone."""
    if entry.summary:
        return entry.text
    return self_contained(entry.text, forbidding_label(entry.section, entry.context))
