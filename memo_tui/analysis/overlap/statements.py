"""This module turns a passage into something to compare: what it says, and under which headings."""

import os
import re
from collections.abc import Sequence
from functools import cached_property, lru_cache

from memo_tui.analysis.overlap.claims import Claim, read_claim
from memo_tui.model import ON_DEMAND, Entry, Flag
from memo_tui.text.date_names import MONTH_NAMES
from memo_tui.text.headings import forbidding_label, forbids, narrowing

LONGEST_COMPARED = 1200  # characters; a longer text repeats another only word for word
_MOST_HEADS = 3
_PASSING = frozenset({Flag.LOG, Flag.WORK, Flag.HANDOFF, Flag.CHECKPOINT})
_MONTH = "(?:" + "|".join(f"{name[:3]}(?:{name[3:]})?" for name in MONTH_NAMES) + ")"
_DATE = rf"\d{{4}}[-/.]\d\d?[-/.]\d\d?|\d\d?[/.]\d\d?[/.]\d{{4}}|(?:\d\d? {_MONTH}|{_MONTH} \d\d?),? \d{{4}}"
_STAMP = re.compile(rf"[\[(*_ ]{{0,3}}({_DATE})[\])*_:,.\s—–-]{{0,9}}", re.IGNORECASE)
# What tools add: comments, tags, a closing `[score=0.8 source=…]`, and `NEW:`.
_BOOKKEEPING = re.compile(
    r"<!--.{0,500}?-->|(?:\s#[^\W\d][\w-]{0,40}){1,9}\s{0,9}\Z|\[\w{1,20}=[^\[\]]{1,300}\]\Z|\ANEW: ", re.S
)
_MOMENT = re.compile(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d")  # "Last synced: 2026-04-14T21:32" sets nothing
_DAY = re.compile(r"\d{4}-\d\d-\d\d")
_SLUG = re.compile(r"[a-z][a-z0-9]*(?:[-_][a-z0-9]+)+")
_CLAUSE_END = re.compile(r"[.!][*_]{0,2}\s|[;,] | [-—–] | \(| (?:because|since|so that) |[。；（]")
_OPENING = r"in|on|for|at|if|when|whenever|before|after|during|while|unless"
_OPENS = re.compile(rf"\W*(?:{_OPENING})\b", re.IGNORECASE)
_NARROWS = re.compile(rf"\W*(?:\w+ )?(?:{_OPENING}|except|exception|but|until|only|or|and|then)\b", re.I)


def is_log(entry: Entry) -> bool:
    """Tell whether an entry is part of a log, or of a file that is named after a day."""
    return Flag.LOG in entry.flags or bool(_DAY.search(os.path.basename(entry.path)))


def is_compared(entry: Entry) -> bool:
    """Tell whether an entry is compared at all. One that only leads to another file says nothing itself."""
    return Flag.POINTER not in entry.flags


class Statement:
    """A statement is one passage of an entry, with all headings above it."""

    def __init__(self, entry: Entry, text: str, headings: Sequence[str]) -> None:
        self.entry, self.headings = entry, tuple(headings)
        text = _BOOKKEEPING.sub("", text).strip()
        stamp = _STAMP.match(text)
        self.text = text[stamp.end() :] if stamp else text
        # A preference holds from its date on. Any other dated line tells of that day.
        self.day = stamp[1] if stamp and Flag.PREFERENCE not in entry.flags else None
        self.forbidden = bool(headings and forbidding_label(headings[-1], " › ".join(headings[:-1])))

    @property
    def is_prose(self) -> bool:
        return len(self.text) <= LONGEST_COMPARED and not self.text.startswith(("```", "~~~", "<"))

    @property
    def is_in_long_note(self) -> bool:
        """Tell whether it is a part of a file that loads on demand, and so has a subject of its own."""
        return self.entry.loads == ON_DEMAND and bool(
            self.headings or not self.entry.text.startswith(self.text)
        )

    @property
    def is_passing(self) -> bool:
        """Tell whether it is a record of its day, which later days do not contradict."""
        is_dated = bool(self.day or _MOMENT.search(self.text)) or any(map(_STAMP.match, self.headings))
        return is_dated or not _PASSING.isdisjoint(self.entry.flags) or self.entry.status == "done"

    @cached_property
    def project(self) -> str | None:
        """This is the project that its store names, or a heading such as `tide-api`."""
        name = self.entry.project or next(filter(_SLUG.fullmatch, self.headings), "")
        return None if name.lower() in ("", "general", "global") else name.lower().rpartition("/")[2]

    @cached_property
    def subjects(self) -> frozenset[str]:
        """These are the words of the headings that may narrow it. A long note's title is one of them."""
        title = self.entry.summary if self.is_in_long_note else None
        return _subjects(self.headings) | _subjects((title,) if title else ())

    @cached_property
    def claim(self) -> Claim:
        return self.read(self.text)

    @cached_property
    def heads(self) -> list[Claim]:
        """These are its first clauses, where what follows only adds reasons and remarks."""
        text, found = self.text[:LONGEST_COMPARED], list[Claim]()
        for end in _CLAUSE_END.finditer(text):
            head, rest = text[: end.start()], text[end.end() :]
            if len(found) == _MOST_HEADS or _NARROWS.match(rest):
                break
            is_listing = end[0] == ", " and (_OPENS.match(text) or len(rest.split(",")[0].split()) < 3)
            if not (is_listing or head.count("`") % 2 or head.count("(") > head.count(")")):
                found.append(self.read(head))
        return found

    def read(self, text: str) -> Claim:
        claim = read_claim(text[:LONGEST_COMPARED])
        is_forbidden = self.forbidden or (":" in text and forbids(text.partition(":")[0]))
        return claim._replace(negated=True) if is_forbidden else claim


@lru_cache(maxsize=4096)
def _subjects(headings: tuple[str, ...]) -> frozenset[str]:
    if not headings:
        return frozenset()
    below = Entry("", "", "", "", "", "", section=headings[-1], context=" › ".join(headings[:-1]))
    return read_claim(" ".join(narrowing(below, ""))[:LONGEST_COMPARED]).words


def same_place(a: Statement, b: Statement) -> bool:
    """Tell whether nothing that they name keeps two statements apart: an owner, a day or a project."""
    if any(x and y and x != y for x, y in ((a.entry.owner, b.entry.owner), (a.day, b.day))):
        return False
    short, long = sorted((a.project or "", b.project or ""), key=len)
    return not short or long == short or (long.endswith("-" + short) and long.count("-") > 2)


def have_rival_headings(a: Statement, b: Statement) -> bool:
    """Tell whether the headings name different things, such as Frontend and Backend."""
    ours, theirs = a.subjects - b.subjects - b.claim.words, b.subjects - a.subjects - a.claim.words
    is_bare = a.entry.file == b.entry.file and a.claim.size < 4  # "Port: 6379" leans on any heading
    is_apart = a.entry.file != b.entry.file and a.is_in_long_note and b.is_in_long_note
    return is_apart or bool(ours and theirs) or (is_bare and bool(ours or theirs))
