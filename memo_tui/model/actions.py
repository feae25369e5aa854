"""These types say what can be done with an entry, and what accepting a waiting one does."""

from enum import StrEnum


class EntryAction(StrEnum):
    """These are the things that can be done with an entry. Its source lists those that apply."""

    ACCEPT = "accept"
    DECLINE = "decline"
    EXPIRE = "expire"
    RETARGET = "retarget"
    TRUST = "trust"
    EDIT = "edit"
    FORGET = "forget"
    MOVE = "move"
    OPEN = "open"
    CITE = "cite"
    DONE = "done"
    REOPEN = "reopen"


class Effect(StrEnum):
    """What a waiting item does to the memories."""

    ADD = "add"
    REPLACE = "replace"
    REMOVE = "remove"
