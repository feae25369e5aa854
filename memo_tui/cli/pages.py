"""This module fills pages evenly, so that the last is never a lone item."""

from collections.abc import Sequence
from typing import NamedTuple

from memo_tui.model import Entry, Refusal
from memo_tui.text.display import plural

ONE_PAGE_UP_TO = 8


class Page(NamedTuple):
    entries: Sequence[Entry]
    footer: str


def page_of(entries: Sequence[Entry], number: int, size: int, command: str, noun: str) -> Page:
    pages = 1 if len(entries) <= ONE_PAGE_UP_TO else -(-len(entries) // size)
    if not 1 <= number <= pages:
        raise Refusal(f"There is no page {number}; `memo {command}` has {plural(pages, 'page')}")
    each, larger = divmod(len(entries), pages)
    start = (number - 1) * each + min(number - 1, larger)
    footer = f"{len(entries):,} {noun}"
    if pages > 1:
        footer += f" · page {number} of {pages:,}" + (
            f" · next: memo {command} {number + 1}" * (number < pages)
        )
    return Page(entries[start : start + each + (number <= larger)], footer)
