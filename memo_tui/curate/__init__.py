"""Functions over entries: secrets, hidden text, duplicates, conflicts and stale memories."""
