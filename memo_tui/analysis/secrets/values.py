"""This module tells a credential from what people write in its place."""

import re

Span = tuple[int, int, str]  # start, end and kind

_REFERENCE = re.compile(
    r"""[<\[{(].*[>\]})]\Z | [<\[{] [A-Za-z_{ -]* \Z | \$[{(]
    | \$[A-Z_][A-Z0-9_]*\Z | \$[a-z_]+\Z | %\w+%\Z | %\(?\w*\)?s\Z
    | [A-Z]+(?:_[A-Z]+\d{0,2}|_\d{1,2})+\Z      # a variable's name
    | [A-Za-z_][\w.]*[\[(](?:[A-Za-z_.]*["'=(\[].*|[A-Za-z_.]*[\])]?|\d+[\])])\Z   # a call or a look-up
    | [a-z_]\w*(?:\.\w+)*\.[A-Z]\w*[A-Z][a-z]{2,}\Z | \{\w+\} | [rbf]["']   # more code
    | (?:process\.env|os\.env\w*|env|secrets|settings|config|self|vars?)\.[\w.]+\Z
    | (?:[a-z][a-z0-9+]*://|arn:|vault:|~/|\.\.?/)
    """,
    re.VERBOSE,
)
_FILLER = re.compile(
    r"•|…|\.\.\.|\*\*\*|x{6}|\Ax+\Z|(?<![a-z])(?:your|xxx+|here)(?![a-z])[_-]?(?:[a-z]{3}|\Z)|\Ayour"
    r"|example(?:key)?\Z|placeholder|redacted|change[_-]?(?:me|it|this)\Z|replace[_-]?me"
    r"|\A(?:my|the|db|some)?[_-]?(?:pass(?:word|wd)?|pwd?|secret|token|(?:api)?[_-]?key)\Z"
)
_STOCK = re.compile(
    r"(?:(?:my|new|old|test|(?:in)?valid|wrong|weak|strong|secure|super|user|plain|dummy|fake)[_ -]?){0,3}"
    r"(?:p[a@]ss(?:w[o0]rd)?|secret|test)[_-]?(?:1(?:2(?:3(?:4(?:56?)?)?)?)?|456)?!?",
    re.IGNORECASE,
)
_FENCE = re.compile(r"^[ \t]*(?:```|~~~)+(\w*)", re.MULTILINE)
_PROGRAM = re.compile(r"py(?:thon)?|[jt]sx?|(?:java|type)script|java|kotlin|go|ruby|rust|php|csharp|swift")
_WORD = re.compile(r"[A-Z]?[a-z]{3,}|[A-Z]{4,}(?![a-z])")
_HEX = re.compile(r"(?=.*\d)(?=.*[a-f])[0-9a-f-]{16,}\Z", re.IGNORECASE)
_UNSPEAKABLE = re.compile(r"[^aeiouy]{5}", re.IGNORECASE)


def is_stand_in(value: str) -> bool:
    """Tell whether a value is a placeholder, a mask, or the name of the place that holds the real thing."""
    return bool(_REFERENCE.match(value[:200]) or _FILLER.search(value.lower()) or len(set(value)) < 2)


def is_stock_password(value: str) -> bool:
    return bool(_STOCK.fullmatch(value))


def is_in_program(text: str, at: int) -> bool:
    """Tell whether a place is in a fence of a programming language. Settings and shell lines are real."""
    fences = _FENCE.findall(text, max(0, at - 5000), at)
    return bool(fences and _PROGRAM.fullmatch(fences[-1].lower()))


def looks_random(value: str) -> bool:
    """Tell whether a value was generated, and is not made of words as names, paths and branches are."""
    value = value[:200]
    if _HEX.match(value):
        return True
    letters = sum(map(str.isalpha, value))
    spoken = sum(len(word) for word in _WORD.findall(value) if _is_speakable(word))
    return letters >= 4 and spoken < 0.62 * letters


def _is_speakable(word: str) -> bool:
    vowels = sum(letter in "aeiouy" for letter in word.lower())
    return vowels * 5 >= len(word) and not _UNSPEAKABLE.search(word)
