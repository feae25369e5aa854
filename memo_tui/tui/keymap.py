"""The keymap knows the keys of each action by its name. Every hint that names a key asks it."""

from collections.abc import Mapping, Sequence

from textual.keys import key_to_character

SHOWN = {
    "up": "↑",
    "down": "↓",
    "left": "←",
    "right": "→",
    "escape": "esc",
    "pageup": "pgup",
    "pagedown": "pgdn",
    "slash": "/",
    "plus": "+",
    "minus": "-",
    "underscore": "_",
    "at": "@",
    "backslash": "\\",
    **{f"f{number}": f"F{number}" for number in range(1, 25)},
}
_defaults: dict[str, tuple[str, ...]] = {}
_rebound: dict[str, tuple[str, ...]] = {}


def declare(name: str, keys: Sequence[str]) -> None:
    """Record an action's default keys. Tabs may share a name, and then they share its keys."""
    if _defaults.setdefault(name, tuple(keys)) != tuple(keys):
        raise ValueError(f"The action {name!r} is declared with two sets of keys")


def rebind(keys: Mapping[str, Sequence[str]]) -> dict[str, str]:
    """Give the named actions other keys and the rest their defaults. Return Textual's form of the map."""
    _rebound.clear()
    _rebound.update({name: tuple(chosen) for name, chosen in keys.items() if chosen})
    return {name: ",".join(chosen) for name, chosen in _rebound.items()}


def defaults_of(name: str) -> tuple[str, ...]:
    return _defaults[name]


def keys_of(name: str) -> tuple[str, ...]:
    return _rebound.get(name) or _defaults[name]


def key(name: str) -> str:
    """Return an action's first key, as a hint shows it."""
    return shown(keys_of(name)[0])


def first_keys() -> dict[str, str]:
    """Return `key` of every action that is declared so far, by its name."""
    return {name: key(name) for name in _defaults if keys_of(name)}


def all_shown(name: str) -> str:
    return " ".join(map(shown, keys_of(name)))


def shown(key: str) -> str:
    if key in SHOWN:
        return SHOWN[key]
    sign = key_to_character(key)
    return sign if sign and sign.isprintable() and sign != " " else key.replace("ctrl+", "^")
