"""This module reads the `<!--memory: verified=yes, useful=ID,ID, conclusion=…-->` block that ends a reply."""

import re
from typing import NamedTuple

from memo_tui.text.fences import FENCE

_OPENING = re.compile(r"<!--\s{0,20}memory\s{0,20}:", re.IGNORECASE)
_KEY = re.compile(r"\b(verified|useful|conclusion)\s{0,20}=", re.IGNORECASE)
_NOTHING = ("", "none", "n/a", "-", "null", "id")
_TEMPLATE = re.compile(r"<[^<>]*>|…|\.\.\.")  # an agent may echo its instructions


class Declaration(NamedTuple):
    verified: bool
    useful: tuple[str, ...]
    conclusion: str | None


def find_declaration(reply: str) -> Declaration | None:
    """Find the block that ends the reply. One inside a code fence does not count."""
    reply = reply.rstrip()
    if not reply.endswith("-->"):
        return None
    body_end = len(reply) - len("-->")
    openings = list(_OPENING.finditer(reply, reply.rfind("-->", 0, body_end) + 1))
    if not openings or _ends_in_quotation(reply[: openings[-1].start()]):
        return None
    values = _values(reply[openings[-1].end() : body_end])
    useful = (name.strip("[]<>`'\"") for name in re.split(r"[\s,;，；、]+", values.get("useful", "")))
    conclusion = " ".join(values.get("conclusion", "").split())
    return Declaration(
        verified=values.get("verified", "").strip(" \t\r\n,;，；\"'").lower() in ("yes", "true"),
        useful=tuple(dict.fromkeys(name for name in useful if name.lower() not in _NOTHING)),
        conclusion=None if conclusion.lower() in _NOTHING or _TEMPLATE.fullmatch(conclusion) else conclusion,
    )


def _values(body: str) -> dict[str, str]:
    values = {}
    key = _KEY.search(body)
    while key:
        name = key[1].lower()
        # A conclusion runs to the end, whatever it holds.
        following = None if name == "conclusion" else _KEY.search(body, key.end())
        values[name] = body[key.end() : following.start() if following else None]
        key = following
    return values


def _ends_in_quotation(before: str) -> bool:
    lines = before.split("\n")
    fence = None
    for line in lines:
        if fence is None:
            fence = opened[1] if (opened := FENCE.match(line)) else None
        elif line.strip().startswith(fence) and not line.strip().strip(fence[0]):
            fence = None
    return fence is not None or lines[-1].lstrip().startswith(">")
