"""This package holds the steps between a key and a write: dialogs, previews and ways out of a refusal."""
