"""These modules gather the evidence in a project: its files, its git history and its scripts."""
