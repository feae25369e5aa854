"""This module words each hint for an agent. One that is not listed is a way out for the person alone."""

from memo_tui.model import Hint, with_advice

WORDS = {
    Hint.LIST_IDS: "use an id that `recall`, `digest` or `remember` gave",
    Hint.LIST_FACTS: "use an id that `recall` gave",
    Hint.ASK_WHY: "`recall` finds what holds now",
    Hint.NAME_TARGET: "name one in `target`",
    Hint.GIVE_EVIDENCE: "give it in `evidence`",
}


def worded(text: str) -> str:
    return with_advice(text, WORDS)
