"""This module reads YAML frontmatter with every value as text, and changes it one line at a time."""

import re
from typing import Any, NamedTuple

from memo_tui.files.encoding import bare, line_ending, split_lines, with_line_ending
from memo_tui.model import Refusal, Splice

_OPENING = re.compile(r"---[ \t]*(?:\r\n|\r|\n)")
_CLOSING = re.compile(r"(?<=[\r\n])---[ \t]*(?:\r\n|\r|\n|\Z)")
_KEY = re.compile(r"""["']?(\w[\w.-]{0,200})["']?[ \t]*:[ \t]*""")
_ANY_KEY = re.compile(r"(?!- )\S.*?:(?!\S)")
# Lines that mean the same to any YAML reader, so that most files never load one.
_SIMPLE = re.compile(r'(\w{1,200}): +(?:"([^"\\]*)"|(\w(?:[^:#]|:(?=\S))*))')
_ESCAPED = re.compile(r'\\(["\\])')
_BREAKS = re.compile(r"\r\n|[\r\n\x85\u2028\u2029]")
_UNPRINTABLE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ufeff\ufffe\uffff]")


class Frontmatter(NamedTuple):
    values: dict[str, Any]  # keys in lower case; a value is text, or a list or mapping of texts
    body_start: int = 0  # 0 when there is no frontmatter
    body_line: int = 1
    fault: str | None = None  # why it is not valid YAML; `values` then come from `key: value` lines

    def text(self, key: str) -> str:
        """Return a value that should be text, or "" when it is missing or is not."""
        value = self.values.get(key)
        return value.strip() if isinstance(value, str) else ""


def read(text: str) -> Frontmatter:
    if not (bounds := _bounds(text)):
        return Frontmatter({})
    start, end, body_start = bounds
    lines = with_line_ending(text[start:end]).split("\n")[:-1]
    fault = None
    if (values := _simple_values(lines)) is None:
        try:
            values = _yaml_values(lines)
        except Refusal as refusal:
            values, fault = _lenient_values(lines), refusal.message
    return Frontmatter(values, body_start, len(lines) + 3, fault)


def quoted(value: str) -> str:
    """Return the value on one line, in double quotes."""
    escaped = _BREAKS.sub(" ", value).replace("\\", "\\\\").replace('"', '\\"')
    return '"' + _UNPRINTABLE.sub(lambda found: f"\\u{ord(found.group()):04x}", escaped) + '"'


def set_value(text: str, key: str, value: str) -> Splice:
    """Replace one key's line, or add it just before the closing `---`."""
    if not (bounds := _bounds(text)):
        raise Refusal(f"The file has no frontmatter to hold {key}; add it between two --- lines at the top")
    offset, end, _ = bounds
    lines = split_lines(text[offset:end])
    splice = Splice(end, end, f"{key}: {quoted(value)}{line_ending(text)}")
    for number, line in enumerate(lines):  # the last of a repeated key is the one that counts
        if (found := _KEY.match(line)) and found.group(1).lower() == key.lower():
            own = "".join(lines[number : _value_end(lines, number)])
            comment = _trailing_comment(bare(line)[found.end() :])
            splice = Splice(offset, offset + len(bare(own)), f"{found.group(1)}: {quoted(value)}{comment}")
        offset += len(line)
    before, after = read(text), read(text[: splice.start] + splice.text + text[splice.end :])
    expected = before.values | {key.lower(): _BREAKS.sub(" ", value)}
    if not before.fault and (after.fault or after.values != expected):
        raise Refusal(
            f"Setting {key} would disturb the rest of the frontmatter; give each key a line of its own"
        )
    return splice


def _bounds(text: str) -> tuple[int, int, int] | None:
    """Return where the YAML starts and ends, and where the body starts."""
    if (opening := _OPENING.match(text)) and (closing := _CLOSING.search(text, opening.end())):
        return opening.end(), closing.start(), closing.end()
    return None


def _simple_values(lines: list[str]) -> dict[str, Any] | None:
    values = {}
    for line in lines:
        if not (line.isprintable() and (found := _SIMPLE.fullmatch(line.rstrip(" ")))):
            return None
        values[found.group(1).lower()] = found.group(2) or found.group(3) or ""
    return values


def _yaml_values(lines: list[str]) -> dict[str, Any]:
    from memo_tui.files.settings import load_yaml

    loaded = load_yaml("\n".join(["", *lines, ""]))  # the empty line keeps the file's line numbers
    if loaded and not isinstance(loaded, dict):
        raise Refusal("invalid YAML: its lines should read `key: value`")
    return {str(key).lower(): value for key, value in (loaded or {}).items()}


def _lenient_values(lines: list[str]) -> dict[str, Any]:
    values = {}
    for number, line in enumerate(lines):
        if found := _KEY.match(line):
            parts = [line[found.end() :], *lines[number + 1 : _value_end(lines, number)]]
            value = " ".join(part.strip() for part in parts if part.strip() not in ("", "|", ">", "|-", ">-"))
            value = value.removesuffix(_trailing_comment(value))
            if len(value) > 1 and value[0] == value[-1] and value[0] in "\"'":
                value = _ESCAPED.sub(r"\1", value[1:-1])
            values[found.group(1).lower()] = value
    return values


def _value_end(lines: list[str], first: int) -> int:
    """Return the index just past the last line of a value that may be folded or a list."""
    end = first + 1
    for number in range(end, len(lines)):
        line = lines[number]
        if line.strip()[:1] in ("", "#"):
            continue
        if _KEY.match(line) or _ANY_KEY.match(line):
            break
        end = number + 1
    return end


def _trailing_comment(value: str) -> str:
    quote = value[:1] if value[:1] in ("'", '"') else ""
    at = value.find(" #", value.rfind(quote) if quote else 0)
    return value[len(value[:at].rstrip()) :] if at >= 0 else ""
