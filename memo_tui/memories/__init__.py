"""This package saves, proposes, routes, edits, moves and merges memories."""

from memo_tui.memories.editor import Editor
from memo_tui.memories.saver import Saver


class Memories(Saver, Editor):
    """This service saves new memories and changes stored ones."""
