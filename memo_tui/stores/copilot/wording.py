"""Make the name, summary, id and times of a memo."""

import re
import secrets
import string
import unicodedata

from memo_tui import clock

MAX_NAME = 60
_NAME_WORDS = 4
_SUMMARY_CHARACTERS = 240
_FILLERS = frozenset("a an the to of in on at for and or is are was be we i it that this with".split())  # noqa: SIM905
_SENTENCE_GAP = re.compile(r"(?<=[.!?]) (?=[^a-z])|(?<=[。！？])")
_LINE_MARKER = re.compile(r"(?:#{1,6}|[-*+•>]|\d{1,3}[.)])\s+")


def new_id() -> str:
    return "".join(secrets.choice(string.ascii_lowercase + string.digits) for _ in range(8))


def kebab(name: str) -> str:
    letters = unicodedata.normalize("NFKD", name.casefold())
    plain = "".join(letter for letter in letters if not unicodedata.combining(letter) and letter not in "'’")
    return "-".join(re.findall(r"[a-z0-9]+", plain))[:MAX_NAME].rstrip("-")


def name_from(text: str) -> str:
    words = kebab(text.partition("\n")[0][:200]).split("-")
    return "-".join([word for word in words if word not in _FILLERS][:_NAME_WORDS]) or "note"


def summary_from(body: str) -> str:
    """Return up to three sentences from the start of a body's prose."""
    lines = [line.strip() for line in body[:4000].split("```")[0].split("\n")]
    prose, titled = "", False
    for line in filter(None, lines):
        marker = _LINE_MARKER.match(line)
        stop = "." if prose[-1:].isalnum() and (marker or titled) else ""
        titled = line.startswith("#")
        prose += f"{stop} {line[marker.end() if marker else 0 :]}"
    prose = " ".join((prose or body[:4000].replace("`", " ")).split())
    ends = [gap.start() for gap in _SENTENCE_GAP.finditer(prose)] + [len(prose)]
    if fitting := [end for end in ends[:3] if end <= _SUMMARY_CHARACTERS]:
        return prose[: fitting[-1]]
    return prose[:_SUMMARY_CHARACTERS].rsplit(" ", 1)[0] + "…"


def timestamp(like: str = "") -> str:
    """Return the time now, in the style of another: `Z`, `+01:00`, or by default `+0100`."""
    if like.upper().endswith("Z"):
        return clock.utc_now().strftime("%Y-%m-%dT%H:%M:%SZ")
    if re.search(r"T.*[+-]\d\d:\d\d$", like[:40]):
        return clock.now().isoformat(timespec="seconds")
    return clock.now().strftime("%Y-%m-%dT%H:%M:%S%z")
