"""This module turns an entry into something to compare: what it says, and where that applies."""

import re
from collections.abc import Iterable
from functools import cached_property, lru_cache
from typing import NamedTuple

from memo_tui.analysis.overlap.claims import Claim, read_claim
from memo_tui.analysis.overlap.compare import CONFLICT, DUPLICATE, SAME, Verdict, compare
from memo_tui.analysis.overlap.words import listed_words
from memo_tui.model import Entry, Flag
from memo_tui.text.date_names import MONTH_NAMES
from memo_tui.text.headings import forbidding_label, forbids

LONGEST_COMPARED = 1200  # characters; a longer text repeats another only word for word

_NEVER_COMPARED = frozenset({Flag.POINTER, Flag.SECRET})
_PASSING = frozenset({Flag.LOG, Flag.WORK, Flag.HANDOFF, Flag.CHECKPOINT})
_TOPICS = listed_words("overlap_topics")
_SUBJECTS = listed_words("overlap_subjects")
_MONTH = "(?:" + "|".join(f"{name[:3]}(?:{name[3:]})?" for name in MONTH_NAMES) + ")"
_DATE = (
    rf"\d{{4}}[-/.]\d\d?[-/.]\d\d?|\d\d?[/.]\d\d?[/.]\d{{4}}"
    rf"|\d\d? {_MONTH},? \d{{4}}|{_MONTH} \d\d?,? \d{{4}}"
)
_DATED = re.compile(rf"[\[(*_ ]{{0,3}}({_DATE})", re.IGNORECASE)
_STAMP = re.compile(_DATED.pattern + r"[\])*_:,.\s—–-]{0,9}", re.IGNORECASE)
_SLUG = re.compile(r"[a-z][a-z0-9]*(?:[-_][a-z0-9]+)+\Z")
_PROJECT_MENTION = re.compile(
    r"(?:\b(?:in|for|on|of) (?:the )?|\A)[`*\[]{0,2}(\w[\w.-]{0,60}\w)[`*\]]{0,2}"
    r"(?: (?:repo|repository|project))?[,:]?",
    re.IGNORECASE,
)
# A setting or a step, which is about whatever its heading names: "Port: 6379", "Run `make test`".
_BARE = re.compile(r"\W{0,2}\w{1,30}\W{0,2}:\W{0,2} \S{1,80}|(?:[Rr]un )?`[^`\n]{1,120}`\.?")
_HEAD_END = re.compile(r"[.!](?:\s|\Z)|\n\n|\n(?=\s*[-*\d])|[;,] | [-—–] | \(| (?:because|since|so that) ")
_NARROWING = re.compile(
    r"\W*(?:\w+ )?(?:except|unless|but|if|when|for|in|on|until|only (?:if|when|in|on|for)|or|and|then)\b",
    re.I,
)
_OPENING = re.compile(r"\W*(?:in|on|for|at|if|when|whenever|before|after|during|while|unless)\b", re.I)


class Scope(NamedTuple):
    project: str | None
    worded: bool  # the text itself names the project
    headings: frozenset[str]  # words of its headings that narrow where it applies
    owner: str | None
    file: str


def is_compared(entry: Entry) -> bool:
    """Tell whether an entry is compared at all.

    A masked text is not, since two different secrets look alike.
    """
    return _NEVER_COMPARED.isdisjoint(entry.flags) and not entry.text.rstrip("* \n").endswith(":")


def is_logged(entry: Entry) -> bool:
    """Tell whether an entry is a record of its day, which later days neither contradict nor make stale."""
    under_date = entry.section and _DATED.match(entry.section)
    return bool(under_date) or not _PASSING.isdisjoint(entry.flags) or entry.status == "done"


def project_of(entry: Entry) -> str | None:
    if entry.section and _SLUG.match(entry.section) and _narrowing_words(entry.section) - _SUBJECTS:
        return entry.section
    project = (entry.project or "").lower().rpartition("/")[2]
    return None if project in ("", "general", "global") else project


def projects_of(entries: Iterable[Entry]) -> frozenset[str]:
    return frozenset(filter(None, map(project_of, entries)))


@lru_cache(maxsize=4096)
def _narrowing_words(heading: str) -> frozenset[str]:
    return read_claim(heading[:200]).words - _TOPICS


class Statement:
    def __init__(self, entry: Entry, projects: frozenset[str]) -> None:
        text = entry.text.strip()
        stamp = _STAMP.match(text)
        self.text, named = _without_project(text[stamp.end() :] if stamp else text, projects)
        # A note with a summary stands alone, and its context only describes it.
        above = [] if entry.summary else [heading for heading in (entry.context, entry.section) if heading]
        self.forbidden = bool(above and forbidding_label(entry.section, entry.context))
        # A preference holds from its date on. Any other dated line tells of that day.
        self.day = stamp[1] if stamp and Flag.PREFERENCE not in entry.flags else None
        self.passing = bool(self.day) or is_logged(entry)
        project = named or project_of(entry)
        headings = frozenset[str]().union(*(_narrowing_words(one) for one in above if not forbids(one)))
        if project and headings:
            headings -= _narrowing_words(project)
        self.scope = Scope(project, named is not None, headings, entry.owner, entry.file)

    @property
    def is_prose(self) -> bool:
        return len(self.text) <= LONGEST_COMPARED and not self.text.startswith(("```", "~~~", "|"))

    @cached_property
    def claim(self) -> Claim:
        return self._read(self.text[:LONGEST_COMPARED])

    @cached_property
    def head(self) -> Claim | None:
        """Return the rule without the reasons and remarks that follow it."""
        text = self.text[:LONGEST_COMPARED]
        ends = _HEAD_END.finditer(text)
        end = next(ends, None)
        if end and end[0] == ", " and _OPENING.match(text):
            end = next(ends, None)
        if not end or not (rest := text[end.end() :]).strip() or _NARROWING.match(rest):
            return None
        if end[0] == ", " and len(rest.split(",")[0].split()) < 3:
            return None  # a list
        return self._read(text[: end.start()]) if text.count(" ", 0, end.start()) else None

    def _read(self, text: str) -> Claim:
        claim = read_claim(text)
        return claim._replace(negated=True) if self.forbidden else claim


def _without_project(text: str, projects: frozenset[str]) -> tuple[str, str | None]:
    if not projects or len(text) > LONGEST_COMPARED:
        return text, None
    mentions = [match for match in _PROJECT_MENTION.finditer(text) if _names_project(match, projects)]
    if len(mentions) != 1:
        return text, None
    return (text[: mentions[0].start()] + text[mentions[0].end() :]).strip(), mentions[0][1].lower()


def _names_project(mention: re.Match[str], projects: frozenset[str]) -> bool:
    name = mention[1].lower()
    # A project may be called "docs" or "test", and then the word alone does not name it.
    return name in projects and (not name.isalpha() or mention[0].endswith((",", ":", "repo", "project")))


def same_place(a: Statement, b: Statement) -> bool:
    """Tell whether there is a situation in which both apply."""
    one, other = a.scope, b.scope
    if (one.owner and other.owner and one.owner != other.owner) or (a.day and b.day and a.day != b.day):
        return False
    if one.project and other.project:
        short, long = sorted((one.project, other.project), key=len)
        if long != short and not (long.endswith("-" + short) and long.count("-") > 2):
            return False
    ours, theirs = one.headings - other.headings, other.headings - one.headings
    if (ours or theirs) and one.file == other.file and _BARE.fullmatch(a.text) and _BARE.fullmatch(b.text):
        return False
    if ours and theirs and min(len(a.claim.words), len(b.claim.words)) > 2:
        # "Timeout is 5 s" needs its heading, where a fuller sentence stands on its own.
        ours, theirs = ours - _SUBJECTS, theirs - _SUBJECTS
    return not (ours and theirs and ours.isdisjoint(b.claim.words) and theirs.isdisjoint(a.claim.words))


def may_conflict(a: Statement, b: Statement) -> bool:
    """Tell whether two statements can conflict.

    Records of their day cannot, nor can a general rule and an exception that names its project.
    """
    is_exception = (a.scope.worded and not b.scope.project) or (b.scope.worded and not a.scope.project)
    return (
        not (is_exception or a.passing or b.passing)
        and (a.head or a.claim).timeless
        and (b.head or b.claim).timeless
    )


def judge(a: Statement, b: Statement) -> Verdict | None:
    if not same_place(a, b):
        return None
    verdict = _by_words(a, b)
    return None if verdict and verdict.kind == CONFLICT and not may_conflict(a, b) else verdict


def _by_words(a: Statement, b: Statement) -> Verdict | None:
    if a.forbidden == b.forbidden and _plain(a.text) == _plain(b.text):
        return SAME if says_something(a) and says_something(b) else None
    if a.is_prose and b.is_prose and (verdict := compare(a.claim, b.claim)):
        return verdict if says_something(a) and says_something(b) else None
    for one, other in ((a, b), (b, a)):
        if one.head and other.is_prose:
            verdict = compare(one.head, other.claim, one.claim.words - one.head.words)
            if verdict and (verdict.kind == CONFLICT or (len(one.head.words) > 1 and "```" not in one.text)):
                return verdict
    if a.head and b.head and (verdict := compare(a.head, b.head)) and verdict.kind != DUPLICATE:
        return verdict if len(a.head.words) > 1 else None
    return None


def _plain(text: str) -> list[str]:
    return [word if word[0] == "-" else word.lower() for word in text.rstrip(".!。").split()]


def says_something(statement: Statement) -> bool:
    """Tell whether a statement has a meaning of its own.

    A lone word, such as "None" or "Python", means what its heading makes of it.
    """
    text = statement.text
    return bool(statement.claim.words or statement.claim.light) and (" " in text or not text.isascii())
