"""This module adds and removes one table in TOML text. Removing exactly reverses adding."""

import json
import re
import tomllib
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from memo_tui.files.encoding import line_ending
from memo_tui.files.settings import refuse_deep_keys
from memo_tui.model import Refusal, Splice

_TOKEN = re.compile(
    r'"""(?:[^"\\]++|\\.|"(?!""))*+"{3,5}'
    r"|'''.*?'{3,5}"
    r'|"(?:[^"\\]++|\\.)*+"'
    r"|'[^']*'|#[^\n]*|[\[\]{}\n]",
    re.DOTALL,
)


class _Statement(NamedTuple):
    path: tuple[str, ...]  # of the table that it opens, or of the value that it sets
    start: int
    end: int  # after its line end


class TomlText:
    def __init__(self, text: str) -> None:
        self.text = text
        self._newline = line_ending(text)
        refuse_deep_keys(text)
        try:
            self.data: dict[str, Any] = tomllib.loads(text)
        except (ValueError, RecursionError) as error:
            raise Refusal(f"it is not valid TOML ({error})") from None

    def append(self, table: tuple[str, ...], values: Mapping[str, object]) -> list[Splice]:
        lines = [f"[{'.'.join(table)}]", *(_assignment(key, value) for key, value in values.items())]
        if self.text:
            lines = ["", *lines, ""] if self.text.endswith("\n") else ["", "", *lines]
        else:
            lines.append("")
        return [Splice(len(self.text), len(self.text), self._newline.join(lines))]

    def set(self, table: tuple[str, ...], key: str, value: object) -> list[Splice]:
        statements = {statement.path: statement for statement in self._statements()}
        header, old = statements.get(table), statements.get((*table, key))
        if header is None or not self.text[header.start : header.end].lstrip().startswith("["):
            raise Refusal(f"it has no [{'.'.join(table)}] heading to update")
        start, end = (old.start, old.end) if old else (header.end, header.end)
        tokens = (token[0] for token in _TOKEN.finditer(self.text, start, end))
        comments = self._newline.join(f" {token.rstrip()}" for token in tokens if token[0] == "#")
        return [Splice(start, end, _assignment(key, value) + comments + self._newline)]

    def remove(self, table: tuple[str, ...]) -> list[Splice]:
        spans: list[tuple[int, int]] = []
        for path, start, end in self._statements():
            if path[: len(table)] == table:
                spans.append((spans.pop()[0] if spans and spans[-1][1] == start else start, end))
        return [Splice(self._with_gap(start, end), end, "") for start, end in spans]

    def _with_gap(self, start: int, end: int) -> int:
        before = self.text[:start]
        if before == self._newline or before.endswith("\n" + self._newline):
            before = before.removesuffix(self._newline)
        return len(before if self.text[end - 1] == "\n" else before.removesuffix(self._newline))

    def _statements(self) -> Iterator[_Statement]:
        table: tuple[str, ...] = ()
        for start, end in self._logical_lines():
            line = self.text[start:end]
            if not (value := tomllib.loads(line)):
                continue
            path: tuple[str, ...] = ()
            while isinstance(value, dict) and len(value) == 1:
                ((key, value),) = value.items()
                path += (key,)
            if line.lstrip().startswith("["):
                table, path = path, ()
            yield _Statement(table + path, start, end)

    def _logical_lines(self) -> Iterator[tuple[int, int]]:
        start = depth = 0
        for token in _TOKEN.finditer(self.text):
            depth += (token[0] in ("[", "{")) - (token[0] in ("]", "}"))
            if token[0] == "\n" and not depth:
                yield start, token.end()
                start = token.end()
        yield start, len(self.text)


def _assignment(key: str, value: object) -> str:
    """Write one key and its value. JSON spells a string, and a list of strings, as TOML does."""
    return f"{key} = {json.dumps(value, ensure_ascii=False)}"
