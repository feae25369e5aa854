"""Our theme, in dark and light. Textual's own are offered beside it."""

from textual.theme import Theme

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
