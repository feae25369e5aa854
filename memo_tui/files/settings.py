"""This module reads TOML and YAML as people save them. Each failure is a Refusal that names the cause."""

import re
from typing import Any

from memo_tui.files.disk import Disk
from memo_tui.files.encoding import lines_with_bad_bytes, with_line_ending
from memo_tui.model import Refusal

MAX_SETTINGS_CHARACTERS = 256 * 1024
MAX_DEPTH = 50
_DOTTED = r"""(?:\.[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.){0,200}+"|'[^'\n]{0,200}+')[ \t]*+)"""


def read_toml(path: str) -> dict[str, Any]:
    """Return the file's tables, with keys in lower case. A missing file is empty."""
    import tomllib

    text = with_line_ending(Disk().text(path))
    _refuse_oversized(text, "TOML")
    refuse_deep_keys(text)
    if bad := lines_with_bad_bytes(text):
        raise Refusal(f"invalid TOML: a byte is not UTF-8 (at line {bad[0]})")
    try:
        return _lower_keys(tomllib.loads(text))
    except (ValueError, RecursionError) as error:
        raise Refusal(f"invalid TOML: {error}") from None


def refuse_deep_keys(toml: str) -> None:
    """Refuse a very long dotted key, because tomllib's time and memory grow with the square of its length."""
    if toml.count(".") >= MAX_DEPTH and re.search(f"{_DOTTED}{{{MAX_DEPTH}}}", toml):
        raise Refusal(f"its TOML has a key that is nested more than {MAX_DEPTH} levels deep")


def _refuse_oversized(text: str, language: str) -> None:
    if len(text) > MAX_SETTINGS_CHARACTERS:
        raise Refusal(f"its {language} is over the limit of {MAX_SETTINGS_CHARACTERS // 1024} KB")


def _lower_keys(table: dict[str, Any]) -> dict[str, Any]:
    return {
        key.lower().replace("-", "_"): _lower_keys(value) if isinstance(value, dict) else value
        for key, value in table.items()
    }


def load_yaml(text: str, *, typed: bool = False) -> Any:
    """Return plain data.

    Every scalar stays text unless `typed`, since YAML would turn an id into a number.
    """
    import yaml
    from frontmatter.default_handlers import YAMLHandler

    _refuse_oversized(text, "YAML")
    name = "SafeLoader" if typed else "BaseLoader"
    loader = getattr(yaml, "C" + name, None) or getattr(yaml, name)
    try:
        depth = 0
        for event in yaml.parse(text, Loader=loader):
            if isinstance(event, yaml.AliasEvent):
                raise Refusal("its YAML has an alias (*name), which is not read; write the value out")
            depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
            if depth > MAX_DEPTH:
                raise Refusal(f"its YAML is nested more than {MAX_DEPTH} levels deep")
        return YAMLHandler().load(text, Loader=loader)
    except (LookupError, AttributeError, TypeError, OverflowError):  # PyYAML's, at `!!int` and the like
        raise Refusal("invalid YAML: a value does not fit its !!tag; take the tag out") from None
    except (yaml.YAMLError, ValueError) as error:
        mark = getattr(error, "problem_mark", None)
        where = f" on its line {mark.line + 1}" if mark else ""
        cause = getattr(error, "problem", None) or " ".join(str(error).split())
        raise Refusal(f"invalid YAML{where}: {cause}") from None
