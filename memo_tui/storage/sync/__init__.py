"""This package reads and writes a project's `.memories/` and its branch on a git remote.

Only git's plumbing is used, so nothing that a remote holds is ever checked out into the project.
"""
