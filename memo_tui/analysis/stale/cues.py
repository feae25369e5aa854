"""These cues say whether a text speaks of the present, or of what was, may be or will be."""

import re
from collections.abc import Iterable
from functools import cache

from memo_tui.analysis import word_lists

SENTENCE_END = re.compile(r"(?<!\be\.g)(?<!\bi\.e)[.;!?]\s|[。；！？]")
CODE = re.compile(r"```.*?(?:```|\Z)|`[^`\n]*`", re.DOTALL)
PAST = re.compile(
    r"\b(?:was|were|had|did|used to|took|ran|went|met|made|got|wrote|built|sent|left|paid|since"
    r"|worked|lived|stayed|served|lasted"
    r"|(?<!be )(?:done|shipped|finished|completed|fixed|released|submitted|delivered|moved))\b"
    r"|\A\W*[a-z]+[^e\W]ed\b(?<!blocked)(?<!paused)|\[x\]",
    re.IGNORECASE,
)
_RECORD = re.compile(
    r"\b(?:(?<!git )history|timeline|change ?log|(?:work|session|decision|activity|daily|progress) log"
    r"|journal|diary|post-?mortem|release notes|(?:recent|latest) (?:changes|work|updates))\b"
    r"|\Alog\Z|历史|歷史|时间线|变更记录|履歴",
    re.IGNORECASE,
)
_NAME = re.compile(r"(?<![\w-])[\w-]++(?:[/.][\w-]++)++/?", re.ASCII)
_BECAME = re.compile(
    r"(?:/[\w.-]*|\w\.[a-z]{1,5})`? ?(?:→|->|=>) ?`?[\w-]+[/.]\w"
)  # one name, an arrow, another
_UNSPACED = "\u2e80"  # scripts from here on put no space between words, or join endings to them


def is_record(headings: Iterable[str]) -> bool:
    """Return whether one of the headings names a log or a timeline."""
    return any(map(_RECORD.search, headings))


def says_removed(text: str) -> bool:
    """Return whether a text is struck out, or says that something was removed or renamed."""
    return "~~" in text or bool(_BECAME.search(text) or _pattern("stale_removed", "").search(_prose(text)))


def is_unexpected(sentence: str) -> bool:
    """Return whether what a sentence names may well not exist: an example, a plan or a program's output."""
    return bool(_pattern("stale_unexpected", r"\b").search(_prose(sentence)))


def _prose(text: str) -> str:
    return _NAME.sub(lambda name: "e.g" if name[0].lower() == "e.g" else " ", CODE.sub(" ", text)).replace(
        "’", "'"
    )


@cache
def _pattern(name: str, ending: str) -> re.Pattern[str]:
    words = sorted(word_lists.words(name))
    spaced = "|".join(re.escape(word).replace("_", " ") for word in words if word < _UNSPACED)
    unspaced = "|".join(word for word in words if word >= _UNSPACED)
    return re.compile(rf"\b(?:{spaced}){ending}|{unspaced}", re.IGNORECASE)
