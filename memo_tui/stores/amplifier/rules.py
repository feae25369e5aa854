"""Refuse what Amplifier's own writer refuses."""

import re
import unicodedata
from collections.abc import Iterable

from memo_tui.model import Code, Refusal
from memo_tui.stores.amplifier import lines
from memo_tui.text.display import one_line

MEMORY_LINES, TOPIC_LINES, TOPIC_FILES = 200, 150, 50
TEXT_BYTES = 2000
HIGHEST_ID = 999_999
_SLUG = re.compile(r"[a-z0-9][a-z0-9._-]{0,119}")


def is_forbidden(character: str) -> bool:
    return unicodedata.category(character) in ("Cc", "Cf", "Cs", "Zl", "Zp")


def checked_text(text: str, what: str = "memory") -> str:
    text = checked_size(text.strip(), what)
    if not text:
        raise Refusal(f"The {what} is empty; give it some text")
    if "\n" in text:
        raise Refusal(f"An Amplifier {what} is a single line; join the lines or save them one by one")
    if character := next(filter(is_forbidden, text), None):
        name = "a tab" if character == "\t" else f"the hidden character U+{ord(character):04X}"
        raise Refusal(f"An Amplifier {what} cannot hold {name}; take it out")
    return text


def checked_size(text: str, what: str) -> str:
    if (size := len(text.encode(errors="replace"))) > TEXT_BYTES:
        raise Refusal(f"An Amplifier {what} holds {TEXT_BYTES:,} bytes and this has {size:,}; shorten it")
    return text


def checked_section(section: str | None) -> str | None:
    title = (section or "").strip().lstrip("#").strip()
    return checked_text(title, "heading") if title else None


def checked_slug(topic: str) -> str:
    slug = topic.strip().removeprefix("topics/").removesuffix(".md")
    if not _SLUG.fullmatch(slug):
        example = "-".join(re.findall(r"[a-z0-9]+", slug.lower()))[:60] or "deploy-rules"
        raise Refusal(
            f"{one_line(slug, 40)!r} cannot name a topic; use small letters, digits and . _ - as in {example}"
        )
    return slug


def refuse_duplicate(text: str, memories: Iterable[lines.Memory], name: str) -> None:
    if twin := next((memory for memory in memories if memory.text == text), None):
        raise Refusal(
            f"{name} already has this text as {twin.id}; reword it or leave it out", code=Code.DUPLICATE
        )


def line_limit(name: str) -> int:
    return TOPIC_LINES if name.startswith("topics/") else MEMORY_LINES


def refuse_overflow(before: str, after: str, name: str) -> None:
    """Refuse to grow a file past its cap. One that is over it may change, as long as it does not grow."""
    limit, had = line_limit(name), len(before.splitlines())
    if len(after.splitlines()) > max(limit, had):
        way_out = (
            "forget a memory or move some to a topic" if limit == MEMORY_LINES else "forget a line in it"
        )
        raise Refusal(f"{name} is full ({had} of {limit} lines); {way_out} first", code=Code.FULL)
