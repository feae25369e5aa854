"""This module applies a heading to the entries below it: "Never" reverses them, and a project's name narrows
them.
"""

import re
from collections.abc import Iterable
from functools import lru_cache

from memo_tui.model import Entry

NEUTRAL_SECTIONS = ("Notes", "Other notes")  # for a save that would otherwise land under one
_LONGEST_LABEL = 80
# The patterns are compiled on first use, since a look-up seldom needs them.
_FORBIDDING = r"""(?ix)
        (?!how|when|ways|tips|steps|reasons)(?:\w+[ ]){1,3}
        (?:to[ ]avoid|(?:not|never)[ ]to[ ](?:do|use)|you[ ](?:must|should)[ ]never[ ]do)
      | (?:you[ ](?:must|should)[ ])?(?:do[ ]not|must[ ]not|don['’]?ts?|never(?:[ ]ever)?|avoid)
        (?:[ ](?:do|use))?(?:[ ](?:any[ ]of[ ])?(?:th(?:is|ese)|the[ ]following)(?:[ ]\w+)?)?
      | (?:forbidden|prohibited|banned)(?:[ ](?:actions|commands|patterns|phrases|practices|tools|words))?
      | not[ ]allowed | anti-?patterns? | bad | dislikes"""
_PERMITTING = (
    r"(?i)(?:\w+ ){0,2}instead\b.*|good|better|do(?:['’]?s| this)?|always\b.*|prefer(?:red)?|allowed|ok|fine"
    r"|except(?:ions?)?\b.*|alternatives?|(?:other )?notes|why|reasons?|rationale"
)
_DRESS = r"\A[\W_\d]+|[\W_]+\Z"
_SAYS_SO_ITSELF = r"(?i)(?![-`])\W{0,4}(?:never|do not|don['’]?t|no|avoid)[*_:,]{0,3}\s"
_DATE = r"\d{4}-\d\d-\d\d: "
_DAY = r"\d"  # a date goes along as a date
_WORD = r"[^\W_]+"
_TOKEN = r"\w+(?:[-./]\w+)*[+#]*"
# A heading made only of these words narrows nothing. Any other may.
_GENERAL_WORDS = """
    a about additional agent agents all always and code coding context conventions core decisions durable
    everywhere facts general global guidelines important index instructions learned learnings lessons
    long-term me memories memory misc miscellaneous my notes other personal preferences principles
    project projects repo repository rules style the things tips user workflow working
"""
_GENERAL = frozenset(_GENERAL_WORDS.split())
# A heading made only of these says what kind of note follows, and the note says what it is about.
_KIND_WORDS = """
    added architecture behavior behaviors behaviour boundaries build changes commands common commit commits
    communication continuity current daily details development docs documentation file files git human
    identity info information key log open overview patterns practices profile quality recent reference
    setup soul standards structure summary tasks testing tests today tone tooling tools truths values vibe
    work workflows best claude gemini codex copilot
"""
_KINDS = frozenset(_KIND_WORDS.split())
_MOST_SUBJECT_WORDS = 3  # a longer outermost heading is the file's title
_CONDITION = (
    r"(?i)(?:when(?:ever)?|if|unless|before|after|while|during|until|in|on|for|only)\s.*|.*\bonly"
    r"|deprecated|obsolete|legacy|outdated|rejected"
)


def _words(label: str | None) -> str:
    """Return a label without emphasis, numbers and signs.

    Of `Git / Never` only the last part counts, but `Do / Don't` stays whole.
    """
    if not label or len(label) > _LONGEST_LABEL:
        return ""
    *before, last = (re.sub(_DRESS, "", part) for part in re.split("[/>]", label))
    return "" if any(re.fullmatch(_PERMITTING, part) for part in before) else last


def forbids(label: str | None) -> bool:
    """Tell whether a heading or lead-in forbids what is listed below it."""
    return bool(label and re.fullmatch(_FORBIDDING, _words(label)))


def labels(section: str | None, context: str | None) -> list[str]:
    """Return what an entry stands under, outermost first. A context ends with any lead-in or table header."""
    outer = context.split(" › ") if context else []
    inner: list[str] = []
    while outer and lead_in(outer[-1]):
        inner.insert(0, outer.pop())
    return [*outer, *filter(None, [section]), *inner]


def lead_in(context: str | None) -> bool:
    """Tell whether a context ends with a lead-in or a table's header."""
    return (context or "").endswith((":", "：", "**", ":*", ":_", "|"))


def _subject(title: str) -> str:
    """Return what a heading is about, such as `tide-api` for `Project: tide-api (backend)`."""
    words = re.findall(_TOKEN, title.casefold().partition(" (")[0])
    return " ".join(word for word in words if word not in _GENERAL and not word.isdigit())


def is_general(title: str | None) -> bool:
    return not _subject(title or "")


def _named_at(title: str, text: str) -> int | None:
    """Return where a text says that it is about a heading's subject.

    A plain word such as `web` must be set off.
    """
    if not (subject := _subject(title)) or forbids(title):
        return None
    name = rf"`?{re.escape(subject)}`?(?![-./]?\w)"
    if subject.replace(" ", "").isalpha():
        name = rf"(?:\A|: )(?:in|for) {name}|\A{name}:|\({name}\)|the {name} (?:repo|project)|in {name}\W*\Z"
    found = re.search(rf"(?<![\w./-])(?:{name})", text, re.IGNORECASE)
    return found.start() if found else None


def fitting(titles: Iterable[str], text: str, project: str | None = None) -> str | None:
    """Return the heading of the project, or without one the first heading that the text says it is about."""
    if project:
        wanted = _subject(project) or project.casefold()
        return next((title for title in titles if wanted in (_subject(title), title.casefold())), None)
    named = {title: at for title in titles if (at := _named_at(title, text)) is not None}
    return min(named, key=named.__getitem__, default=None)


def narrowing(entry: Entry, text: str) -> list[str]:
    """Return the headings above an entry that name a condition or a subject, where the text does not."""
    titles = labels(entry.section, entry.context)[: -1 if lead_in(entry.context) else None]
    # A tag only wraps its text, unless it has a condition such as `<important if="testing">`.
    titles = [title for title in titles if not (title[:1] + title[-1:] == "<>" and "=" not in title)]
    return [
        title
        for title in titles
        if (subject := _subject(title))
        and subject != (entry.project or "").casefold()
        and not forbids(title)
        and (re.fullmatch(_CONDITION, _words(title)) or _names_something(subject, title == titles[0]))
        and ".md" not in subject
        and unsaid([subject], text)
    ]


def _names_something(subject: str, is_outermost: bool) -> bool:
    """Any doubt counts as yes, since a rule without its heading would apply to everything."""
    words = subject.split()
    is_title = is_outermost and len(words) > _MOST_SUBJECT_WORDS
    return not (is_title or _KINDS.issuperset(words) or re.match(_DAY, subject))


def unsaid(remarks: Iterable[str | None], text: str) -> list[str]:
    """Return the remarks that have a word which neither the text nor an earlier remark has."""
    known, found = set(re.findall(_WORD, text.casefold())), []
    for remark in filter(None, remarks):
        if not known.issuperset(words := re.findall(_WORD, remark.casefold())):
            known.update(words)
            found.append(remark)
    return found


@lru_cache(maxsize=1024)
def forbidding_label(section: str | None, context: str | None) -> str | None:
    """Return the nearest label that forbids, unless a nearer one such as `Instead:` lifts it."""
    for words in map(_words, reversed(labels(section, context))):
        if re.fullmatch(_FORBIDDING, words):
            return words
        if re.fullmatch(_PERMITTING, words):
            break
    return None


def self_contained(text: str, section: str | None, context: str | None = None) -> str:
    """Put a forbidding label in front of a text, so that `Force-push` under `Never` becomes `Never:
    Force-push`.
    """
    if not (label := forbidding_label(section, context)):
        return text
    date = found[0] if (found := re.match(_DATE, text)) else ""
    rest = text[len(date) :]
    if not rest or re.match(_SAYS_SO_ITSELF, rest) or rest.rstrip("*_").endswith((":", "：")):
        return text
    gap = "\n" if rest.startswith(("```", "~~~")) else " "
    return f"{date}{label}:{gap}{rest}"


def wording(entry: Entry) -> str:
    """Return an entry's text as it must read away from its file. One with a summary stands alone."""
    return entry.text if entry.summary else self_contained(entry.text, entry.section, entry.context)


def is_reversed(entry: Entry) -> bool:
    return wording(entry) != entry.text
