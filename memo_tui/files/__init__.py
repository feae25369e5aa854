"""This package reads files and plans changes to them. Nothing here writes."""
