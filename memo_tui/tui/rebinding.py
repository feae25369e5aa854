"""This module checks `[keys]` of config.toml. A faulty line is named, and its action keeps its own keys."""

import re
from collections.abc import Iterator, Mapping, Sequence
from difflib import get_close_matches
from itertools import combinations
from typing import NamedTuple

from textual.binding import Binding, BindingType
from textual.keys import Keys
from textual.widgets import Input, TextArea

from memo_tui.text.display import one_line
from memo_tui.tui import keymap
from memo_tui.tui.main_screen import key_groups
from memo_tui.tui.tabs import TABS

Chosen = dict[str, tuple[str, ...]]

_MODIFIERS = ("alt", "ctrl", "shift")  # in the order in which Textual names them
_NAMED = {key.value for key in Keys if re.fullmatch(r"[a-z]\w+", key.value)} - {"return"}
_SPELLINGS = {"return": "enter"} | {shown.lower(): key for key, shown in keymap.SHOWN.items()}
# A terminal sends the same bytes for both.
_SENT_AS = {"ctrl+i": "tab", "ctrl+m": "enter", "ctrl+h": "backspace", "ctrl+space": "ctrl+@"}


class _Place(NamedTuple):
    """A place is somewhere in the app, with the actions that work there together."""

    name: str
    actions: Sequence[str]
    field_keys: Sequence[BindingType] = ()  # those of the text field that has the focus there


def checked(wanted: Mapping[str, Sequence[str]]) -> tuple[Chosen, list[str]]:
    """Return the keys that can be used, as Textual names them, and a sentence on each line that cannot."""
    places = list(_places())
    names = {name for place in places for name in place.actions}
    chosen: Chosen = {}
    faults: dict[str, str] = {}
    for name, written in wanted.items():
        try:
            if name not in names:
                close = get_close_matches(name.lower(), names, 1)
                raise ValueError("there is no such action" + (f"; did you mean {close[0]}?" if close else ""))
            chosen[name] = tuple(dict.fromkeys(map(key_named, written)))
        except ValueError as error:
            faults[name] = str(error)
    # An action that goes back to its own keys may clash with another that had taken them.
    while clash := next((clash for place in places for clash in _clashes(place, chosen)), None):
        name, faults[name] = clash
        del chosen[name]
    return chosen, [f"keys.{one_line(name, 40)} is ignored: {fault}" for name, fault in faults.items()]


def _places() -> Iterator[_Place]:
    groups = {title: [action.name for action in actions] for title, actions in key_groups().items()}
    for tab in map(str.capitalize, TABS):
        yield _Place(f"in {tab}", [*groups[tab], *groups["Everywhere"], *groups["Moving around"]])
    yield _Place("while searching", groups["While searching"], Input.BINDINGS)
    yield _Place("in the editor", groups["In the editor"], TextArea.BINDINGS)
    yield _Place("while trimming a file", groups["While trimming a file"], TextArea.BINDINGS)


def key_named(written: str) -> str:
    *held, key = re.split(r"\+(?=.)", re.sub(r"^\^(?=.)", "ctrl+", written))
    modifiers = {modifier.lower() for modifier in held}
    if len(key) > 1 or not key.isascii():
        key = _SPELLINGS.get(key.lower(), key.lower() if len(key) > 1 else key)
    key = "space" if key == " " else key
    character = _sign(key) if key not in _NAMED else None
    if not (modifiers <= set(_MODIFIERS) and (key in _NAMED or character)):
        raise ValueError(f'{one_line(written, 40)!r} is no key; write one such as "v", "ctrl+g" or "f2"')
    if character and modifiers == {"shift"}:
        if not character.isalpha():
            raise ValueError(f"in place of {written!r}, write the sign that it types")
        return character.upper()
    if character:
        character = character.lower() if "ctrl" in modifiers else character
        key = "comma" if character == "," else next(iter(Binding.make_bindings([(character, "")]))).key
    whole = "+".join([*sorted(modifiers), key])
    return _SENT_AS.get(whole, whole)


def _sign(key: str) -> str | None:
    shown = keymap.shown(key)
    return shown if len(shown) == 1 and shown.isprintable() else None


def _clashes(place: _Place, chosen: Chosen) -> Iterator[tuple[str, str]]:
    """Yield each rebound action that cannot have its keys here, with the reason."""
    keys = {name: chosen.get(name) or keymap.defaults_of(name) for name in place.actions}
    added = {name: [key for key in keys[name] if key not in keymap.defaults_of(name)] for name in keys}
    editing = {binding.key for binding in Binding.make_bindings(place.field_keys)}
    for name in keys if editing else ():
        for key in added[name]:
            if key in editing or key == "space" or (key not in _NAMED and _sign(key)):
                yield name, f"{keymap.shown(key)} is needed for typing {place.name}"
    for pair in combinations(keys, 2):
        for name, other in (pair[::-1], pair):
            for key in added[name]:
                if key in keys[other]:
                    yield name, f"{keymap.shown(key)} is also the key of {other} {place.name}"
