"""This package saves, proposes, routes, edits, moves and merges memories."""

from memo_tui.memories.merger import Merger
from memo_tui.memories.mover import Mover
from memo_tui.memories.saver import Saver


class Memories(Saver, Mover, Merger):
    """This service saves new memories and changes stored ones."""
