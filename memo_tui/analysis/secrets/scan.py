"""Credentials and personal records in a text.

Every field of every entry passes through `mask`, so a few cheap tests come before any detector is loaded.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

MASK = "••••••••"

_SHORTEST_TOKEN = 16
_NUMBER = re.compile(r"\d\d[\d -]{4}")
_LABEL = re.compile(
    r"pass|pw|secret|token|key|cred|auth|bearer|pin\b|login|cv[vc]|code|phrase|密码|パスワード"
)
_TOLD = re.compile(
    r"pass|log|sign|user|account|admin|root|ssh|wi-?fi|unlock|cred|kennw|zugang|mdp|contrase|clave|senha"
    r"|wachtw|senord|adgang|salas|has[łl]o|heslo|jelsz|ifre|parola|sandi|[\u0400-\u1fff\u3040-\ud7ff]"
)
# Without a label, only a word with a digit, a sign or a capital inside can be a password.
_UNUSUAL_WORD = re.compile(r"[a-z][A-Z0-9!#$%&*@^]|\d[A-Za-z]|[A-Z]\d|\d{6}")


class Secret(NamedTuple):
    start: int
    end: int
    kind: str  # a noun for a message, such as "GitHub token" or "card number"


def find_secrets(text: str) -> list[Secret]:
    """In order, and never overlapping. Of two that start together, the more specific one names the kind."""
    found: list[Secret] = []
    for secret in sorted(_candidates(text), key=lambda secret: secret.start):
        if found and secret.start < found[-1].end:
            found[-1] = found[-1]._replace(end=max(found[-1].end, secret.end))
        else:
            found.append(secret)
    return found


def mask(text: str, replacement: str = MASK) -> str:
    # Taking one secret out can bring another next to its label.
    for _ in range(4):
        if len(text) < 8 or not (secrets := find_secrets(text)):
            break
        pieces: list[str] = []
        at = 0
        for secret in secrets:
            pieces += text[at : secret.start], replacement
            at = secret.end
        text = "".join(pieces) + text[at:]
    return text


def _candidates(text: str) -> Iterator[Secret]:
    if max(map(len, text.split()), default=0) >= _SHORTEST_TOKEN or "PRIVATE KEY" in text:
        from memo_tui.analysis.secrets.tokens import issued_tokens

        yield from map(Secret._make, issued_tokens(text))
    if _NUMBER.search(text):
        from memo_tui.analysis.secrets.records import personal_records

        yield from map(Secret._make, personal_records(text))
    lowered = text.lower()
    if _LABEL.search(lowered) or " -p" in text or " -u" in text:
        from memo_tui.analysis.secrets.passwords import labelled_secrets

        yield from map(Secret._make, labelled_secrets(text))
    if _UNUSUAL_WORD.search(text) and _TOLD.search(lowered):
        from memo_tui.analysis.secrets.logins import told_passwords

        yield from map(Secret._make, told_passwords(text))
