"""Services over the journal: undo, redo, why and purge."""
