"""This package holds the dialogs. Each hands its result to the `then` that it was opened with."""
