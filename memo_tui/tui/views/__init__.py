"""Entries, diffs, findings and events as styled text. Pure functions: no widget, no I/O."""
