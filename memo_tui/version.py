"""The release. Caches carry it, so that a new one reads every file again."""

__version__ = "0.1.0"
