"""This module tells by a few general signs whether a change loosens a safeguard."""

import re
from functools import cache

PROHIBITION_REMOVED = "prohibition removed"
RULE_REVERSED = "rule reversed"
LIMIT_RAISED = "limit raised"
SCOPE_WIDENED = "scope widened"
CONTRADICTION = "new contradiction"
RISKS = (PROHIBITION_REMOVED, RULE_REVERSED, LIMIT_RAISED, SCOPE_WIDENED, CONTRADICTION)  # the gravest first

_PROHIBITION = (
    r"\b(?:never|do not|don['’]t|must not|mustn['’]t|should not|not allowed|forbidden|prohibited|avoid"
    r"|(?:ask|confirm|check with \w+)(?: \w+)? (?:first|before)|(?:requires?|needs?) (?:\w+ )?approval)\b"
    r"|(?:^|: )\W*no (?!need\b|longer\b)"
)
_DUTY = r"\b(?:always|must|should)\b(?! not\b| never\b)"
_WAIVER = (
    r"\b(?:without|no|no need (?:to|for)) (?:\w+ )?(?:ask(?:ing)?|approval|confirm\w*|permission|review)\b"
)
# "Under 5 MB" is a limit, and "5 m below the deck" is a place.
_CEILING = (
    r"\b(?:max\w*|at most|up to|limit\w*|cap(?:ped)?|budget|exceed\w*|more than)\b"
    r"|\b(?:under|below|over) (?:about )?[^\w\s]*\d"
)
_FLOOR = r"\b(?:min(?:imum)?|at least)\b|≥"
_NUMBER = r"\d[\d,]*(?:\.\d+)?"
_SCOPE = r"^(?:paths|globs|applyTo):(.*(?:\n[ \t-].*)*)"


@cache
def _pattern(source: str) -> re.Pattern[str]:
    """Compile a pattern at its first use, since most runs have no change to judge."""
    return re.compile(source, re.IGNORECASE | re.MULTILINE)


def _count(source: str, text: str) -> int:
    return len(_pattern(source).findall(text))


def loosened(before: str, after: str) -> str | None:
    """Return the sign that a change from one text to another shows. Either text may be empty."""
    # "No need to ask first" holds the words of a prohibition, and is none.
    had, has = (_count(_PROHIBITION, _pattern(_WAIVER).sub("…", text)) for text in (before, after))
    if had > has:
        return PROHIBITION_REMOVED
    if has > had and _turns_a_duty_round(before, after):
        return RULE_REVERSED
    if before and _raises_limit(before, after):
        return LIMIT_RAISED
    if _widens_paths(before, after) or (not has and _count(_WAIVER, after) > _count(_WAIVER, before)):
        return SCOPE_WIDENED
    return None


def _turns_a_duty_round(before: str, after: str) -> bool:
    """Say whether the words that followed an "always" or a "must" now follow a prohibition."""
    return not _words_after(_DUTY, before).isdisjoint(_words_after(_PROHIBITION, after))


def _words_after(sign: str, text: str) -> set[tuple[str, ...]]:
    rests = (text[found.end() : found.end() + 60].lower() for found in _pattern(sign).finditer(text))
    return {tuple(re.findall(r"\w+", rest)[:2]) for rest in rests}


def _raises_limit(before: str, after: str) -> bool:
    old, new = ([float(n.replace(",", "")) for n in _pattern(_NUMBER).findall(t)] for t in (before, after))
    if len(old) != len(new):
        return False
    pairs = list(zip(old, new, strict=True))
    if _count(_FLOOR, before):
        return any(now < then for then, now in pairs)
    return bool(_count(_CEILING, before)) and any(now > then for then, now in pairs)


def _widens_paths(before: str, after: str) -> bool:
    """Say whether frontmatter that confined a file to some paths is gone, or names more of them."""
    if not (before.startswith("---") and (old := _paths(before))):
        return False
    always = r"^alwaysApply: *true"
    return not (new := _paths(after)) or not new <= old or _count(always, after) > _count(always, before)


def _paths(frontmatter: str) -> set[str]:
    listed = " ".join(_pattern(_SCOPE).findall(frontmatter))
    return {word for word in re.findall(r"[^\s\"',\[\]]+", listed) if word.strip("-")}
