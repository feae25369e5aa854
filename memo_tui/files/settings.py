"""TOML and YAML as people save them. Each failure is a Refusal that names the cause."""

from typing import Any

from memo_tui.files.disk import Disk
from memo_tui.files.encoding import with_line_ending
from memo_tui.model import Refusal

MAX_YAML_CHARACTERS = 256 * 1024
MAX_YAML_DEPTH = 50


def read_toml(path: str) -> dict[str, Any]:
    """The file's tables, with keys in lower case. A missing file is empty."""
    import tomllib

    try:
        return _lower_keys(tomllib.loads(with_line_ending(Disk().text(path))))
    except (ValueError, RecursionError) as error:
        raise Refusal(f"invalid TOML: {error}") from None


def _lower_keys(table: dict[str, Any]) -> dict[str, Any]:
    return {
        key.lower().replace("-", "_"): _lower_keys(value) if isinstance(value, dict) else value
        for key, value in table.items()
    }


def load_yaml(text: str, *, typed: bool = False) -> Any:
    """Plain data. Every scalar stays text unless `typed`, since YAML would turn an id into a number."""
    import yaml
    from frontmatter.default_handlers import YAMLHandler

    if len(text) > MAX_YAML_CHARACTERS:
        raise Refusal(f"its YAML is over the limit of {MAX_YAML_CHARACTERS // 1024} KB")
    name = "SafeLoader" if typed else "BaseLoader"
    loader = getattr(yaml, "C" + name, None) or getattr(yaml, name)
    try:
        depth = 0
        for event in yaml.parse(text, Loader=loader):
            if isinstance(event, yaml.AliasEvent):
                raise Refusal("its YAML has an alias (*name), which is not read; write the value out")
            depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
            if depth > MAX_YAML_DEPTH:
                raise Refusal(f"its YAML is nested more than {MAX_YAML_DEPTH} levels deep")
        return YAMLHandler().load(text, Loader=loader)
    except (yaml.YAMLError, ValueError) as error:
        mark = getattr(error, "problem_mark", None)
        where = f" on its line {mark.line + 1}" if mark else ""
        cause = getattr(error, "problem", None) or " ".join(str(error).split())
        raise Refusal(f"invalid YAML{where}: {cause}") from None
