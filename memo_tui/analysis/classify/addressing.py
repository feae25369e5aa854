"""This module reads from a text's own words whom it is for, and whether it is about one project."""

import re
from collections.abc import Collection
from typing import NamedTuple

from memo_tui.model.audience import AGENTS
from memo_tui.text.fences import BLOCK_START

_READ_CHARACTERS = 1000
_QUOTED = re.compile(r'"[^"]*"|“[^”]*”|`[^`]*`')
_REMEMBER = re.compile(r"(?:please,? )?remember(?: that| to|:|,) +(?=\S+\s+\S)", re.IGNORECASE)
_THIS_PROJECT = r"(?:this|our|the current) (?:repo|repository|monorepo|project|code ?base)\b"
_HERE = re.compile(rf"\b{_THIS_PROJECT}", re.IGNORECASE)
_LEADING_HERE = re.compile(rf"(?:in|for|on) {_THIS_PROJECT}[,:]? +(?=\S)", re.IGNORECASE)
# Inside a sentence, `everywhere` and `all project files` mean throughout one project.
_EVERYWHERE = re.compile(
    r"\b(?:all (?:of )?(?:my |our )?(?:projects|repos|repositories)|we (?:chat|talk|speak|pair)"
    r"|(?:in|for|on|across) (?:any|every) (?:project|repo|repository))\b|^everywhere\b",
    re.IGNORECASE,
)
_PERSON = re.compile(r"\bI\b|(?i:^i\b|\b(?:me|my|s?he|his|him|her)\b|^(?:the )?user\b)")
# A team's word, a path inside a project, or one of its parts.
_PARTICULAR = re.compile(
    r"(?i:\b(?:we|our)\b|(?<=\w )here\b(?!['’]| is| are))"
    r"|(?<![\w~/.:-])(?:\./)?[\w.-]+/(?:[\w.*-]+/|[\w*-]+\.\w+|(?![\w.]))"
    r"|\b[Tt]he `?[\w./-]+`? (?:folder|directory|package|module|service|table|container)\b"
)
_COMMAND = re.compile(r"\brun (?:`[^`]+ [^`]+`|(?:make|just|\w+ run) \S|`?\./)", re.IGNORECASE)
_FILE = re.compile(r"(?<![\w~/.:-])\.?[\w-]+(?:[./][\w-]+)+")
_MARKS = re.compile(r"(?:\[[ xX]\] )?(?:NEW: )?(?:\d{4}-\d\d-\d\d:? )?")


class Address(NamedTuple):
    text: str  # without the words that only address it
    agents: tuple[str, ...] | None = None  # empty for all agents; None when the text does not say


def without_remember(text: str) -> str:
    """Return the text without a leading `Remember that`, which is said to us."""
    return _rest(text[found.end() :], found[0]) if (found := _REMEMBER.match(text)) else text


def address(text: str, agents: Collection[str]) -> Address:
    """Find whom a text is for, among these names: `Tell Codex to…`, `Claude should…`, `Gemini: …`."""
    if not agents:
        return Address(text)
    # A list of names is read whole, installed or not, so that no name is left at the start of the text.
    one = rf"(?:{'|'.join(AGENTS)})(?: code| cli)?"
    every = r"(?:all|every|both) (?:of )?(?:my |the )?agents?"
    who = rf"(?P<who>(?>(?P<names>{one}(?:(?:,|,? and|,? or) {one})*)|{every}))"
    place = _LEADING_HERE.match(text)
    lead, rest = (place[0], text[place.end() :]) if place else ("", text)
    tell = rf"(?:please )?(?:tell|remind) {who}"
    told = rf"{tell}(?: to| that|:|(?= (?:not to|never|always|i|we|my|our|the|this)\b)) +(?=\S)"
    called = rf"(?:for )?{who}(?: only)?[:,] +(?=\S)"
    bound = rf"(?:i want )?{who} (?:should|must|needs? to|has to|may not|is not to|to|always|never)\b"
    for pattern in (told, f"{tell} ", bound, called):
        if found := re.match(pattern, rest, re.IGNORECASE):
            named = tuple(name for name in agents if name in found["who"].lower())
            if found["names"] and not named:
                break
            if pattern not in (told, called):  # the rest is no sentence by itself
                return Address(text, named)
            said = re.sub(r"^not to ", "do not ", rest[found.end() :])
            return Address(lead + said if lead else _rest(said, found[0]), named)
    return Address(text)


def says_here(text: str) -> bool:
    """Tell whether the text says that it is about this project."""
    return bool(_HERE.search(_said(text)))


def says_everywhere(text: str) -> bool:
    return not says_here(text) and bool(_EVERYWHERE.search(_said(text)))


def speaks_of_person(text: str) -> bool:
    return bool(_PERSON.search(_said(text)))


def is_particular(text: str) -> bool:
    """Tell whether the text speaks of a team or of a project's own parts, which other projects lack."""
    return bool(_PARTICULAR.search(text[:_READ_CHARACTERS]))


def gives_command(text: str) -> bool:
    """Tell whether the text says which command line to run, which is seldom the same in two projects."""
    return bool(_COMMAND.search(text[:_READ_CHARACTERS]))


def paths_in(text: str) -> list[str]:
    """Return the words that may be paths inside a project."""
    return _FILE.findall(text[:_READ_CHARACTERS])


def names(text: str, project: str) -> bool:
    """Tell whether the text names the project. A name such as `api` or `a` must stand as a place."""
    name = re.escape(project.rpartition("/")[2])
    if re.search(r"[\W\d_]", project):
        return bool(re.search(rf"(?<![\w-]){name}(?![\w-])", text, re.IGNORECASE))
    place = (
        rf"\b(?:in|for|on) {name}(?:[,:.]|$| repo| project)|\({name}\)|^{name}:|\bthe {name} (?:repo|project)"
    )
    return bool(re.search(place, text, re.IGNORECASE))


def with_name(text: str, project: str) -> str:
    """Return the text led by its project's name, unless it has that already."""
    if names(text, project):
        return text
    marks = found[0] if (found := _MARKS.match(text)) else ""
    rest = text[len(marks) :]
    if place := _LEADING_HERE.match(rest):
        return f"{marks}In {project}, {rest[place.end() :]}"
    gap = "\n" if BLOCK_START.match(rest) else " "
    return f"{marks}In {project}:{gap}{rest}"


def _said(text: str) -> str:
    return _QUOTED.sub("x", text[:_READ_CHARACTERS])


def _rest(rest: str, lead: str) -> str:
    """Open with a capital what followed a lead. A possible command, such as `pnpm`, keeps its case."""
    is_verb = lead.rstrip().endswith(" to") and re.match(r"[a-z]+ (?!-)", rest)
    is_plain = is_verb or re.match(
        r"(?:i|we|my|our|the|this|in|always|never|do|don['’]t|use|run|ask|keep)\b(?![-./])", rest
    )
    return rest[0].upper() + rest[1:] if is_plain else rest
