"""Modal screens. Each hands its result to the `then` that it was opened with."""
