"""The index of entries and the one ranking that every search uses."""
