"""This module finds and masks credentials and personal records in a text.

Every field of every entry passes through `mask`, so a few cheap tests come before any detector is loaded.
"""

import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from memo_tui.model import reworded

MASK = "••••••••"
REDACTED = "[redacted]"

_SHORTEST_TOKEN = 16
_NUMBER = re.compile(r"\d\d[\d -]{4}")
_LABEL = re.compile(
    r"pass|pw|secret|token|key|cred|auth|bearer|pin\b|login|cv[vc]|code|phrase|密码|パスワード"
)
_TOLD = re.compile(
    r"pass|log|sign|user|account|admin|root|ssh|wi-?fi|unlock|cred|kennw|zugang|mdp|contrase|clave|senha"
    r"|wachtw|senord|adgang|salas|has[łl]o|heslo|jelsz|ifre|parola|sandi|[\u0400-\u1fff\u3040-\ud7ff]"
)
_CONTEXT = re.compile(f"{_LABEL.pattern}|{_TOLD.pattern}|api|pins")
_LAYOUT = re.compile(r"[\n|:：=→–—]| [-/]")
# Without a label, only a word with a digit, a sign or a capital inside can be a password.
_UNUSUAL_WORD = re.compile(r"[a-z][A-Z0-9!#$%&*@^]|\d[A-Za-z]|[A-Z]\d|\d{6}")
_PLAIN_WORD = re.compile(r"[A-Za-z][a-z]{,11}")
_UNSEEN = re.compile("[\x1b\x9b\u200b-\u200f\u2060\ufeff]")  # they can hide a label


class Secret(NamedTuple):
    start: int
    end: int
    kind: str  # a noun for a message, such as "GitHub token" or "card number"


Known = Collection[tuple[str, str]]  # secrets and their kinds, from the file that a text is a part of


def secrets_by_context(text: str) -> tuple[tuple[str, str], ...]:
    """Return the secrets that a part of the text would not give away alone, to be passed on as `known`."""
    text, _ = _as_seen(text)
    if not _CONTEXT.search(text.lower()):
        return ()
    from memo_tui.analysis.secrets.context import labelled_values

    return tuple(labelled_values(text).items())


def secrets_under(heading: str | None, text: str) -> Known:
    return secrets_by_context(f"## {heading}\n{text}") if heading else ()


def occurrences(text: str, known: Known) -> Iterator[Secret]:
    for value, kind in known:
        if _PLAIN_WORD.fullmatch(value):  # in a sentence, it is only that word
            cell = rf"(?:[|=]|:\**\s|^(?=.*\|))[\s`*\"'-]{{0,40}}({value})(?=[ \t`*\"']*(?:[|;]|\.?\r?$))"
            yield from (Secret(*found.span(1), kind) for found in re.finditer(cell, text, re.MULTILINE))
            continue
        start = text.find(value)
        while start >= 0:
            end = start + len(value)
            if len(value) >= 8 or not (text[start - 1 : start].isalnum() or text[end : end + 1].isalnum()):
                yield Secret(start, end, kind)
            start = text.find(value, end)


def find_secrets(text: str, known: Known = ()) -> list[Secret]:
    """Return the secrets in order, never overlapping.

    Of two that start together, the more specific one names the kind.
    """
    found: list[Secret] = []
    candidates = [*_candidates(text), *occurrences(text, known)]
    seen, places = _as_seen(text)
    if places:
        hidden = (*_candidates(seen), *occurrences(seen, known))
        candidates += (Secret(places[start], places[end - 1] + 1, kind) for start, end, kind in hidden)
    for secret in sorted(candidates, key=lambda secret: secret.start):
        if secret.kind == "password" and _is_sample(text, secret):
            continue
        if found and secret.start < found[-1].end:
            found[-1] = found[-1]._replace(end=max(found[-1].end, secret.end))
        else:
            found.append(secret)
    return found


def mask(text: str, replacement: str = MASK, known: Known = ()) -> str:
    # Taking one secret out can bring another next to its label.
    for _ in range(4):
        if (len(text) < 8 and not known) or not (secrets := find_secrets(text, known)):
            break
        pieces: list[str] = []
        at = 0
        for secret in secrets:
            pieces += text[at : secret.start], replacement
            at = secret.end
        text = reworded(text, "".join(pieces) + text[at:])
    return text


def _is_sample(text: str, secret: Secret) -> bool:
    """Tell whether a password is a stock one, such as "password123", in a string of a fenced program."""
    start, end, _ = secret
    if text[start - 1 : start] + text[end : end + 1] not in ('""', "''"):
        return False
    from memo_tui.analysis.secrets.values import is_in_program, is_stock_password

    return is_stock_password(text[start:end]) and is_in_program(text, start)


def _as_seen(text: str) -> tuple[str, list[int]]:
    """Return the text as a terminal shows it, and if that differs, the place of each character."""
    if not _UNSEEN.search(text):
        return text, []
    from memo_tui.analysis.hidden_text import seen_positions

    places = seen_positions(text)
    return "".join(text[at] for at in places), places


def _candidates(text: str) -> Iterator[Secret]:
    if max(map(len, text.split()), default=0) >= _SHORTEST_TOKEN or "PRIVATE KEY" in text:
        from memo_tui.analysis.secrets.tokens import issued_tokens

        yield from map(Secret._make, issued_tokens(text))
    if _NUMBER.search(text):
        from memo_tui.analysis.secrets.records import personal_records

        yield from map(Secret._make, personal_records(text))
    lowered = text.lower()
    if _LABEL.search(lowered):
        from memo_tui.analysis.secrets.passwords import labelled_secrets

        yield from map(Secret._make, labelled_secrets(text))
    if " -" in text or "identified by" in lowered:
        from memo_tui.analysis.secrets.commands import command_passwords

        yield from map(Secret._make, command_passwords(text))
    if _UNUSUAL_WORD.search(text) and _TOLD.search(lowered):
        from memo_tui.analysis.secrets.logins import told_passwords

        yield from map(Secret._make, told_passwords(text))
    if _LAYOUT.search(text):
        yield from occurrences(text, secrets_by_context(text))
