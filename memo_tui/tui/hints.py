"""This module words each hint for the app. One that is not listed needs no words, or cannot arise here."""

from memo_tui.model import Hint, Hinted, with_advice
from memo_tui.tui import keymap

# A name in braces stands for that action's key.
WORDS = {
    Hint.REDACT_OR_PUSH: "redact it in Health",
    Hint.ASK_WHY: "History shows what became of it",
    Hint.OPEN_ALL_STORES: "start the app without --dir",
    Hint.NAME_TARGET: "choose a target",
    Hint.OWN_WORDS: "accept it in your own words, with {edit}",
    Hint.EDIT: "{edit} edits it",
    Hint.UNDO: "{undo} puts back what was there",
    Hint.UNDO_EARLIER: "earlier changes can be undone in History",
    Hint.MIGRATE: "choose Migrate handoffs in the palette ({palette})",
    Hint.ADOPT: "`memo handoff migrate --adopt` moves it into this project",
    Hint.CLEAN: "choose Clean in the palette ({palette})",
    Hint.DECIDE_OR_EXPIRE: "decide in Review",
    Hint.PUSH: "Sync push in the palette ({palette}) creates it",
    Hint.PULL_THEN_PUSH: "choose Sync pull before this and Sync push after, in the palette ({palette})",
    Hint.COMPACT: "Sync compact in the palette ({palette}) drops it from the remote's history",
    Hint.CHANGE_SETUP: "it is changed by `memo setup` in a shell",
    Hint.FETCH_MODEL: "`memo index --semantic` in a shell fetches it again",
}


def worded(text: str) -> str:
    return with_advice(text, WORDS, **keymap.first_keys()) if isinstance(text, Hinted) else text
