"""This module holds our dark and light themes, and the rule that chooses a theme."""

import os
from typing import Any

from textual.app import App
from textual.theme import Theme

from memo_tui.workspace import Workspace

DARK = Theme(
    name="memo-dark",
    primary="#5fd4c4",
    secondary="#82b4f5",
    accent="#c9a5f7",
    success="#8fd694",
    warning="#f2c572",
    error="#f58a8f",
    foreground="#dde3ee",
    background="#11151c",
    surface="#181e28",
    panel="#232b39",
    variables={
        "foreground-muted": "#8b96a9",
        "text-primary": "#5fd4c4",
        "text-secondary": "#82b4f5",
        "text-accent": "#c9a5f7",
        "text-success": "#8fd694",
        "text-warning": "#f2c572",
        "text-error": "#f58a8f",
        "input-selection-background": "#5fd4c4 30%",
    },
)
LIGHT = Theme(
    name="memo-light",
    primary="#0a7268",
    secondary="#2a5fb4",
    accent="#7a44bd",
    success="#256f30",
    warning="#8f5a00",
    error="#b92d3c",
    foreground="#232a35",
    background="#fbfaf6",
    surface="#f2f0e9",
    panel="#e6e3d9",
    dark=False,
    variables={
        "foreground-muted": "#616a78",
        "text-primary": "#0a7268",
        "text-secondary": "#2a5fb4",
        "text-accent": "#7a44bd",
        "text-success": "#256f30",
        "text-warning": "#8f5a00",
        "text-error": "#b92d3c",
        "input-selection-background": "#0a7268 22%",
    },
)
WITHOUT_COLOUR = "ansi-dark"


def is_colourless() -> bool:
    return bool(os.environ.get("NO_COLOR"))


def apply(app: App[Any], workspace: Workspace) -> str | None:
    """Give an app the person's theme, and return a complaint if there is no theme of that name.

    NO_COLOR comes first, then the theme last chosen in the app, then `theme` in config.toml.
    """
    app.register_theme(DARK)
    app.register_theme(LIGHT)
    wanted = (
        workspace.preference("theme") or workspace.catalog.environment.config.theme or DARK.name
    ).lower()
    wanted = {"dark": DARK.name, "light": LIGHT.name}.get(wanted, wanted)
    known = wanted in app.available_themes
    app.theme = WITHOUT_COLOUR if is_colourless() else wanted if known else DARK.name
    names = ", ".join(sorted(app.available_themes))
    return None if known else f"There is no theme {wanted!r}; choose from {names}"
