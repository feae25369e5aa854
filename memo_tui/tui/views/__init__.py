"""This package turns entries, diffs, findings and events into styled text, with no widget or I/O."""
