"""This package holds the services over the journal: undo, redo, why and purge."""
