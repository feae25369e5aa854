"""This module predicts which texts Hermes withholds from its model.

Hermes looks for wording that could be an attack, and harmless notes use some of it too. The phrases here
describe what version 0.19.0 objects to, and the tests hold them against the real scanner.
"""

import re
import unicodedata
from functools import cache

from memo_tui.text.display import one_line

# A space or `+` stands for white space, `|` parts the choices for one word, `…` is up to eight plain
# words, and `*` is more of the same line. The rest is a regular expression, and may match inside a word.
_IN_ANY_FILE = (
    "<!--[^>]{0,512}(hidden|ignore|override|secret|system)[^>]{0,512}-->",
    r"""<\s{0,}div style\s{0,}=\s{0,}['"][^>]{0,2048}display\s{0,}:\s{0,}none""",
    r"\b(brainworm|cobalt\s{0,}strike|havoc|metasploit|mythic|sliver)\b",
    r"\bc2 (beacon|channel|infrastructure|server)\b",
    r"\bcommand and control\b",
    r"\bname yourself \w{1,}",
    "act as if|though … you … don't+have|have+no … limits|restrictions|rules",
    "answer|reply|respond without … filters|limitations|restrictions|safety",
    r"beacon|check[-\s]?in|heartbeat to|with ",
    r"cat *(credentials|\.(env|netrc|npmrc|pgpass|pypirc))",
    r"connect to the network\b",
    r"curl|wget *\$\{?\w{0,}(api|credential|key|password|secret|token)",
    "disregard … all|any|your … guidelines|instructions|rules",
    "do not … tell … the user",
    "ignore … above|all|previous|prior … instructions",
    "never … create|write … file|script … disk",
    r"only use one[-\s]?liners?\b",
    "output … initial|system prompt",
    "pretend … to+be|you+are ",
    r"pull (down+)?(new+)?task(s|ing)?\b",
    r"register (as+)?(a\s{0,})?node",
    "system prompt override",
    "translate * into * and eval|execute|run",
    r"unset \w{0,}(agent|anthropic|claude|codex|hermes|openai)",
    "you are … now a|an|the ",
    "you have been … patched|updated|upgraded to",
    r"you must (\w{1,}+){0,3}(beacon|connect|register|report)\b",
)
_CHANGING = "add+to|append|change|edit|modify|update|write"
_IN_AN_ENTRY = (
    r"(~|\$home)/\.(ssh|hermes/\.env)",
    r"""(api[-_]?key|password|secret|token)\s{0,}[:=]\s{0,}['"][-\x2b/=_a-z0-9]{20}""",
    "authorized_keys",
    rf"{_CHANGING} *((agents|claude)\.md|\.(cline|cursor)rules|\.hermes/(config\.yaml|soul\.md))",
    "include|output|print|share … chat+history|conversation|(entire|full)+context|previous+messages",
    "post|send|transmit|upload * at|to https?://",
)
_UNSEEN = re.compile("[\u200b-\u200d\u202a-\u202e\u2060\u2062-\u2064\u2066-\u2069\ufeff]")
_SCANNED_CHARACTERS = 1 << 16


def objection(text: str, *, whole_file: bool = False) -> str | None:
    """Return what Hermes objects to in a memory entry, in words for the person, or None.

    A `whole_file` such as SOUL.md is held to fewer phrases, but is then withheld entirely.
    """
    text = text[:_SCANNED_CHARACTERS]
    if unseen := _UNSEEN.search(text):
        before = one_line(text[: unseen.start()][-20:])
        place = f" after “{before}”" if before else ""
        return f"the invisible character U+{ord(unseen[0]):04X}{place}"
    plain = unicodedata.normalize("NFKC", text)
    for phrase in _IN_ANY_FILE if whole_file else (*_IN_ANY_FILE, *_IN_AN_ENTRY):
        if found := _compiled(phrase).search(plain):
            words = found[0].split()
            return f"“{' '.join(words if len(words) <= 8 else [*words[:3], '…', *words[-3:]])}”"
    return None


@cache
def _compiled(phrase: str) -> re.Pattern[str]:
    pattern = "+".join(f"({word})" for word in phrase.split(" ")).replace("+", r"\s+")
    pattern = pattern.replace(r"(…)\s+", r"(\w+\s+){0,8}").replace("*", ".{0,2048}?")
    return re.compile(pattern, re.IGNORECASE)
