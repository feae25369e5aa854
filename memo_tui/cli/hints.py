"""This module words each hint for the command line."""

from memo_tui.model import Hint, with_advice

WORDS = {
    Hint.ALLOW_SECRET: "override a false alarm on a terminal with --allow-secret",
    Hint.SAVE_ANYWAY: "on a terminal, --save-anyway overrides this",
    Hint.REDACT_OR_PUSH: "redact it (`memo doctor`), "
    "or on a terminal use `memo sync push --allow-secret` for a false alarm",
    Hint.LIST_IDS: "`memo list` and `memo review` show the ids, and `memo why` knows those that are gone",
    Hint.LIST_FACTS: "`memo list --source aios` shows the ids",
    Hint.LIST_FINDINGS: "`memo doctor` shows the ids",
    Hint.LIST_CHANGES: "`memo history` lists the changes and what stands",
    Hint.LIST_TARGETS: "`memo sources` lists the files",
    Hint.LIST_TRUSTED: "`memo review untrust` lists the files that are",
    Hint.LIST_ACTIONS: "`memo show ID` lists what works",
    Hint.ASK_WHY: "`memo why` shows what became of it",
    Hint.OPEN_ONE_STORE: "open one store with --dir, or use the app",
    Hint.OPEN_ALL_STORES: "leave --dir out",
    Hint.NAME_TARGET: "name a target with --to",
    Hint.GIVE_EVIDENCE: "give it with --evidence",
    Hint.OWN_WORDS: "accept it in your own words, with --text",
    Hint.EDIT: "run `memo edit {subject}`",
    Hint.UNDO: "`memo undo` puts back what was there",
    Hint.UNDO_EARLIER: "`memo undo {subject}` takes back your change before it",
    Hint.MIGRATE: "run `memo handoff migrate`",
    Hint.ADOPT: "--adopt moves it into this project",
    Hint.CLEAN: "run `memo clean`",
    Hint.DECIDE_OR_EXPIRE: "decide in `memo review`, or add --expire",
    Hint.PUSH: "`memo sync push` creates it",
    Hint.PULL_THEN_PUSH: "run `memo sync pull` before this, and `memo sync push` after",
    Hint.COMPACT: "`memo sync compact` drops it from the remote's history",
    Hint.NAME_AGENT: "name one, as in `memo setup claude`",
    Hint.CHANGE_SETUP: "it is changed by `memo setup` and `memo setup --remove`",
    Hint.CHOOSE_MODEL: "name another with --model",
    Hint.FETCH_MODEL: "`memo index --semantic` fetches it again",
}


def worded(text: str) -> str:
    return with_advice(text, WORDS)
