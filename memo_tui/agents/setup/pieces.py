"""A piece is something that setup puts in an agent's files.

Each adds itself to a text, or takes itself out.
"""

import hashlib
import re
import shlex
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any

from memo_tui.agents.setup.json_text import JsonText, Key
from memo_tui.agents.setup.toml_text import TomlText
from memo_tui.model import Refusal, Splice

# What a piece found before it was added, kept as JSON so that removing can restore it.
Record = dict[str, Any]

_ANOTHER_PROGRAM = "its server named `memo` is another program"


class Edit:
    """An edit is a text on its way through splices, with the lines to show for them.

    Only what is spliced is shown, since the lines around it may hold tokens.
    """

    def __init__(self, text: str) -> None:
        self.text = text
        self.lines: list[str] = []

    def apply(self, splices: Sequence[Splice]) -> None:
        for start, end, new in splices:
            for sign, part in (("-", self.text[start:end]), ("+", new)):
                if part.strip(", \t\r\n"):
                    self.lines += [sign + line for line in part.rstrip().lstrip("\r\n").splitlines()]
        for start, end, new in reversed(splices):
            self.text = self.text[:start] + new + self.text[end:]


class Piece(ABC):
    what: str
    seed = ""  # the text of a file that does not exist yet
    retired = False  # it is no longer wanted, so setting up removes it

    def __init__(self, path: str) -> None:
        self.path = path

    @abstractmethod
    def add(self, edit: Edit, record: Record) -> None: ...

    @abstractmethod
    def remove(self, edit: Edit, record: Record) -> None: ...

    def shown(self, lines: list[str]) -> list[str]:
        return lines


class Skill(Piece):
    what = "skill"

    def __init__(self, path: str, text: str) -> None:
        super().__init__(path)
        self._text = text

    def add(self, edit: Edit, record: Record) -> None:
        if edit.text != self._text:
            self.remove(edit, record)
            edit.apply([Splice(0, 0, self._text)])
            record["digest"] = _digest(self._text)

    def remove(self, edit: Edit, record: Record) -> None:
        if edit.text not in ("", self._text) and _digest(edit.text) != record.get("digest"):
            raise Refusal("it is not the skill as memo-tui wrote it")
        edit.apply([Splice(0, len(edit.text), "")])

    def shown(self, lines: list[str]) -> list[str]:
        """Show only its opening, or its prose would bury the changes to the person's own settings."""
        sign = lines[-1][0]
        lines = [line for line in lines if line[0] == sign]
        return [*lines[:2], f"{sign}… and {len(lines) - 2} more lines"]


class _JsonPiece(Piece):
    seed = "{}\n"

    def _add_at(
        self, edit: Edit, record: Record, path: Sequence[str], key: str | None, value: object
    ) -> None:
        """Append to the container at `path`, creating what is missing of that path."""
        document = JsonText(edit.text)
        path = list(path)
        while _find(document.data, path) is None:
            key, value = path.pop(), [value] if key is None else {key: value}
        record.update(depth=len(path), blank=document.blank_inside(path))
        edit.apply(document.append(path, key, value))

    def _remove_at(self, edit: Edit, record: Record, path: Sequence[Key]) -> None:
        """Remove a value, with the containers that were created for it and hold nothing else."""
        document = JsonText(edit.text)
        while (
            len(path) - 1 > record.get("depth", 0)
            and len(_find(document.data, path[:-1])) == 1
            and not document.has_comment(path[:-1])
        ):
            path = path[:-1]
        edit.apply(document.remove(path, record.get("blank", "")))


class JsonServer(_JsonPiece):
    what = "server"
    _PLACE = ("mcpServers", "memo")

    def __init__(self, path: str, entry: Mapping[str, object]) -> None:
        super().__init__(path)
        self._entry = entry

    def add(self, edit: Edit, record: Record) -> None:
        servers = _checked(JsonText(edit.text).data, self._PLACE[:1], dict)
        if "memo" not in servers:
            return self._add_at(edit, record, self._PLACE[:1], "memo", self._entry)
        if not _is_our_server(servers["memo"]):
            raise Refusal(_ANOTHER_PROGRAM)
        for key in ("command", "args"):
            if servers["memo"][key] != self._entry[key]:
                edit.apply(JsonText(edit.text).replace((*self._PLACE, key), self._entry[key]))
        return None

    def remove(self, edit: Edit, record: Record) -> None:
        if _is_our_server(_find(JsonText(edit.text).data, self._PLACE)):
            self._remove_at(edit, record, self._PLACE)


class JsonHook(_JsonPiece):
    what = "hook"

    def __init__(self, path: str, event: str, hook: Mapping[str, object], *, grouped: bool = True) -> None:
        super().__init__(path)
        self._place = ("hooks", event)
        self._hook = hook
        self._grouped = grouped
        if not grouped:
            self.seed = '{\n  "version": 1\n}\n'

    def add(self, edit: Edit, record: Record) -> None:
        document = JsonText(edit.text)
        _checked(document.data, self._place[:1], dict)
        _checked(document.data, self._place, list)
        if not (ours := self._ours(document)):
            item = {"hooks": [self._hook]} if self._grouped else self._hook
            self._add_at(edit, record, self._place, None, item)
        elif _find(document.data, ours)["command"] != self._hook["command"]:
            edit.apply(document.replace((*ours, "command"), self._hook["command"]))

    def remove(self, edit: Edit, record: Record) -> None:
        while ours := self._ours(document := JsonText(edit.text)):
            alone = self._grouped and len(_find(document.data, ours[:-1])) == 1
            self._remove_at(edit, record, ours[:-2] if alone else ours)

    def _ours(self, document: JsonText) -> tuple[Key, ...] | None:
        places = _items(document.data, self._place)
        if self._grouped:
            places = [inner for group in places for inner in _items(document.data, (*group, "hooks"))]
        return next((at for at in places if _is_our_hook(_find(document.data, (*at, "command")))), None)


class TomlServer(Piece):
    what = "server"
    _PLACE = ("mcp_servers", "memo")

    def __init__(self, path: str, entry: Mapping[str, Any]) -> None:
        super().__init__(path)
        self._entry = entry

    def add(self, edit: Edit, record: Record) -> None:
        document = TomlText(edit.text)
        if (present := _find(document.data, self._PLACE)) is None:
            edit.apply(document.append(self._PLACE, self._entry))
        elif not _is_our_server(present):
            raise Refusal(_ANOTHER_PROGRAM)
        else:
            passed = _checked(present, ["env_vars"], list)
            missing = [name for name in self._entry["env_vars"] if name not in passed]
            for key, value in {**self._entry, "env_vars": passed + missing}.items():
                if present.get(key) != value:
                    edit.apply(TomlText(edit.text).set(self._PLACE, key, value))
        try:
            TomlText(edit.text)
        except Refusal:
            raise Refusal("its mcp_servers is not written as [mcp_servers.NAME] tables") from None

    def remove(self, edit: Edit, record: Record) -> None:
        document = TomlText(edit.text)
        if _is_our_server(_find(document.data, self._PLACE)):
            edit.apply(document.remove(self._PLACE))
            if _find(TomlText(edit.text).data, self._PLACE) is not None:
                raise Refusal("its `memo` server shares a line with others")


def _find(data: Any, path: Sequence[Key]) -> Any:
    for key in path:
        if isinstance(key, str) and not (isinstance(data, dict) and key in data):
            return None
        data = data[key]
    return data


def _items(data: Any, path: Sequence[Key]) -> list[tuple[Key, ...]]:
    found = _find(data, path)
    return [(*path, at) for at in range(len(found))] if isinstance(found, list) else []


def _checked(data: Any, path: Sequence[str], kind: type) -> Any:
    value = (_find(data, path[:-1]) or {}).get(path[-1], kind())
    if not isinstance(value, kind):
        raise Refusal(f"its {'.'.join(path)} is not {'a list' if kind is list else 'an object'}")
    return value


def _is_our_server(entry: object) -> bool:
    if not (isinstance(entry, dict) and isinstance(entry.get("args"), list)):
        return False
    return _runs_memo([str(word) for word in (entry.get("command"), *entry["args"])], "mcp")


def _is_our_hook(command: object) -> bool:
    try:
        return isinstance(command, str) and _runs_memo(
            shlex.split(command.removesuffix(" || true")), "ingest"
        )
    except ValueError:
        return False


def _runs_memo(words: list[str], command: str) -> bool:
    if [word for word in words[1:] if word != "-P"] == ["-m", "memo_tui", command]:
        return True
    return words[1:] == [command] and bool(re.search(r"(?:^|[/\\])memo(?:-tui)?(?:\.exe)?$", words[0]))


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()
