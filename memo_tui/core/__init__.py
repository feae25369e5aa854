"""This package holds the catalog of what exists, and the runner that plans and carries out a change."""
