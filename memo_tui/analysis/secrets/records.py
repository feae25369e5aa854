"""This module finds personal records. Each needs its check digits or a label, so that ids and dates pass."""

import re
from collections.abc import Iterator

from memo_tui.analysis.secrets.values import Span

_CARD = re.compile(
    r"(?<![\w./=#-])(?<!\d )"
    r"(?:\d{13,19}|\d{4}([ -])\d{4}\1\d{4}\1\d{4}|\d{4}([ -])\d{6}\2\d{4,5})(?![\w-]|\.\d)"
)
_ISSUERS = re.compile(
    r"(?:4\d{15}|5[1-5]\d{14}|2[2-7]\d{14}|3[47]\d{13}|3[068]\d{12}|35\d{14}|6[0245]\d{14})\Z"
)
_CARD_WORD = re.compile(
    r"card|visa|master|amex|discover|credit|debit|\bcc\b|\bpay|\bexp|cv[vc]|卡|カード", re.I
)
_ID_WORD = re.compile(
    r"(?:\bid|_id|order|trace|build|run|ticket|tracking|timestamp|serial|seed)\W{0,4}(?:is |number )?\Z", re.I
)
_TEST_WORD = re.compile(r"\btest|sandbox|dummy", re.I)
_IBAN = re.compile(r"\b[A-Z]{2}\d\d(?: ?[A-Z0-9]{4}){2,7}(?: ?[A-Z0-9]{1,3})?\b")
_SOCIAL = re.compile(r"(?<![\w-])(?!000|666|9)\d{3}-(?!00)\d\d-(?!0000)\d{4}(?![\w-])")
_SOCIAL_WORD = re.compile(r"\bssn\b|social|\btax", re.I)
_LABELLED = re.compile(
    r"""\b(?i:(?P<kind>passport|ssn|social[ ]security|national[ ](?:insurance|id)
        |driv(?:er'?s|ing)[ ]licen[cs]e
        |bank[ ]account|tax[ ]id)(?:[ ](?:number|no\.?|\#))?(?:[ ]is)?):?[ ]
    (?P<number>[A-Z]{0,5}[ ]?\d(?:[ -]?\d){5,17}[A-Z]{0,2})\b""",
    re.VERBOSE,
)
_DATE = re.compile(r" ?\d{4}-\d\d(?:-\d\d)?\Z")


def personal_records(text: str) -> Iterator[Span]:
    for match in _CARD.finditer(text):
        if _is_card(match):
            yield *match.span(), "card number"
    for match in _IBAN.finditer(text):
        if length := _iban_length(match[0]):
            yield match.start(), match.start() + length, "bank account number"
    for match in _SOCIAL.finditer(text):
        if _SOCIAL_WORD.search(_around(match)):
            yield *match.span(), "social security number"
    for match in _LABELLED.finditer(text):
        if not _DATE.match(match["number"]):
            kind = match["kind"].lower().replace("ssn", "social security")
            yield *match.span("number"), f"{kind} number"


def _around(match: re.Match[str]) -> str:
    return match.string[max(0, match.start() - 60) : match.end() + 30]


def _is_card(match: re.Match[str]) -> bool:
    digits = re.sub(r"\D", "", match[0])
    if not (_ISSUERS.match(digits) and _passes_luhn(digits)):
        return False
    around = _around(match)
    if len(set(digits)) <= 4 and _TEST_WORD.search(around):
        return False  # the numbers that payment providers publish for testing
    if _CARD_WORD.search(around):
        return True
    # One id in ten passes the check by chance.
    return not _ID_WORD.search(match.string[max(0, match.start() - 24) : match.start()])


def _passes_luhn(digits: str) -> bool:
    doubled = (sum(divmod(int(digit) * 2, 10)) for digit in digits[-2::-2])
    return (sum(map(int, digits[-1::-2])) + sum(doubled)) % 10 == 0


def _iban_length(candidate: str) -> int:
    """Return how much of the candidate is an IBAN, since a short word in capitals may follow one."""
    for text in (candidate, candidate.rpartition(" ")[0]):
        code = text.replace(" ", "")
        if len(code) >= 15 and int("".join(str(int(symbol, 36)) for symbol in code[4:] + code[:4])) % 97 == 1:
            return len(text)
    return 0
