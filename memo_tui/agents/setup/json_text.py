"""This module adds and removes one value in JSON that may hold comments. Removing exactly reverses adding."""

import json
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from memo_tui.files.encoding import line_ending
from memo_tui.model import Refusal, Splice

Key = str | int

_STRING_OR_COMMENT = re.compile(r'"(?:[^"\\\n]++|\\.)*+"?|//[^\r\n]*|/\*.*?(?:\*/|\Z)', re.DOTALL)
_SPACE = re.compile(r"[ \t\r\n]*")
_DECODER = json.JSONDecoder()


class _Member(NamedTuple):
    key: Key
    start: int  # of its key, in an object
    value: int
    end: int


class JsonText:
    def __init__(self, text: str) -> None:
        self.text = text
        self._bare = _STRING_OR_COMMENT.sub(_blank_comment, text)  # the same offsets, with no comments
        try:
            self.data: Any = json.loads(self._bare)
        except json.JSONDecodeError as error:
            raise Refusal(f"it is not valid JSON (line {error.lineno}: {error.msg})") from None
        except (ValueError, RecursionError):
            raise Refusal("its JSON is nested too deeply or holds an endless number") from None
        if not isinstance(self.data, dict):
            raise Refusal("it is not a JSON object")

    def append(self, path: Sequence[Key], key: str | None, value: object) -> list[Splice]:
        """Add a last member to the object at `path`, or with no key, a last item to that array."""
        opening, members, closing = self._container(path)
        end = len(self.text[:closing].rstrip())
        label = "" if key is None else json.dumps(key) + ": "
        comma = [Splice(members[-1].end, members[-1].end, ",")] if members else []
        if members and "\n" not in self.text[opening:closing]:
            return [*comma, Splice(end, end, " " + label + json.dumps(value, ensure_ascii=False))]
        newline, outer = line_ending(self.text), self._indent_at(opening)
        top = self._container(())[1]
        step = (self._indent_at(top[0].start) if top else "") or "  "
        indent = self._indent_at(members[-1].start) if members else outer + step
        body = "\n" + label + json.dumps(value, indent=step, ensure_ascii=False)
        body = body.replace("\n", newline + indent)
        if end == opening + 1:
            return [Splice(end, closing, body + newline + outer)]
        return [*comma, Splice(end, end, body)]

    def remove(self, path: Sequence[Key], blank: str = "") -> list[Splice]:
        """Remove a value. `blank` is what stands between the brackets when nothing else is left."""
        opening, members, closing = self._container(path[:-1])
        member = _named(members, path[-1])
        start = len(self.text[: member.start].rstrip())
        if start == opening + 1 and not self.text[member.end : closing].strip():
            return [Splice(start, closing, blank)]
        last = list(_STRING_OR_COMMENT.finditer(self.text, opening, start))[-1:]
        after_comment = any(found.end() == start and found[0].startswith("//") for found in last)
        if after_comment and not re.match(r",?[ \t]*[\r\n]", self.text[member.end : closing]):
            start = member.start  # the line end that closes the comment has to stay
        splices = [Splice(start, member.end, "")]
        if len(members) > 1:
            comma = self._bare.index(",", (members[-2] if member is members[-1] else member).end)
            splices.append(Splice(comma, comma + 1, ""))
        return sorted(splices)

    def replace(self, path: Sequence[Key], value: object) -> list[Splice]:
        member = _named(self._container(path[:-1])[1], path[-1])
        return [Splice(member.value, member.end, json.dumps(value, ensure_ascii=False))]

    def blank_inside(self, path: Sequence[Key]) -> str:
        """Return the white space of an empty container, which `append` replaces."""
        opening, _, closing = self._container(path)
        inside = self.text[opening + 1 : closing]
        return "" if inside.strip() else inside

    def has_comment(self, path: Sequence[Key]) -> bool:
        opening, _, closing = self._container(path)
        return self.text[opening:closing] != self._bare[opening:closing]

    def _container(self, path: Sequence[Key]) -> tuple[int, list[_Member], int]:
        opening = self._skip(0)
        for key in path:
            opening = _named(self._members(opening)[0], key).value
        return opening, *self._members(opening)

    def _members(self, opening: int) -> tuple[list[_Member], int]:
        members: list[_Member] = []
        at = self._skip(opening + 1)
        while self._bare[at] not in "]}":
            key, start = len(members), at
            if self._bare[opening] == "{":
                key, at = _DECODER.raw_decode(self._bare, at)
                at = self._skip(self._skip(at) + 1)
            members.append(_Member(key, start, at, _DECODER.raw_decode(self._bare, at)[1]))
            at = self._skip(members[-1].end)
            if self._bare[at] == ",":
                at = self._skip(at + 1)
        return members, at

    def _skip(self, at: int) -> int:
        space = _SPACE.match(self._bare, at)
        return space.end() if space else at

    def _indent_at(self, at: int) -> str:
        line = self.text[self.text.rfind("\n", 0, at) + 1 : at]
        return line[: len(line) - len(line.lstrip(" \t"))]


def _named(members: list[_Member], key: Key) -> _Member:
    """Find a member by its key. Of a key that stands twice, every reader takes the last."""
    return next(member for member in reversed(members) if member.key == key)


def _blank_comment(found: re.Match[str]) -> str:
    return found[0] if found[0][0] == '"' else re.sub(r"[^\r\n]", " ", found[0])
