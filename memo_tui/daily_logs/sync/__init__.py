"""Keep a project's `.memories/` in step with its branch on a git remote.

Only git's plumbing is used, so nothing that a remote holds is ever checked out into the project.
"""
