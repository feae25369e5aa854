"""This package holds the widgets that tabs and dialogs are built from."""
