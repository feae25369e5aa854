"""These types say why something was not done, and which way out a front end may offer."""

from collections.abc import Mapping
from enum import StrEnum
from typing import Self

from memo_tui.model.entries import Entry


class Code(StrEnum):
    """A code is the kind of a refusal, for a program that reacts to it. The values appear in JSON."""

    REFUSED = "refused"  # any other cause
    BUSY = "busy"  # a lock is held
    BY_HAND = "by-hand"  # a fix needs the person
    CANCELLED = "cancelled"  # the editor was left with an error
    CHANGED = "changed"  # `Refusal.entry` is what is there now, if anything
    DISABLED = "disabled"
    DUPLICATE = "duplicate"
    FAULT = "fault"  # a bug of ours, or a file that cannot be read
    FINAL = "final"  # it cannot be undone
    FLOOD = "flood"  # an agent has reached its limit
    FULL = "full"
    GENERATED = "generated"  # another tool writes that text
    GIT_KILLED = "git-killed"  # git may have left its locks behind
    MALFORMED = "malformed"
    NEEDS_CHOICE = "needs-choice"
    NEEDS_CONSENT = "needs-consent"
    NEEDS_EVIDENCE = "needs-evidence"
    NEEDS_PROJECT = "needs-project"
    NEWER_FORMAT = "newer-format"
    NO_GIT = "no-git"
    NO_REMOTE = "no-remote"
    NOTHING = "nothing"  # there is nothing to undo or redo
    ONE_EVIDENCE = "one-evidence"
    OUTDATED = "outdated"
    PUSH_FAILED = "push-failed"
    RELATIVE_DATE = "relative-date"
    SECRET = "secret"  # the person may override it
    STOPPED = "stopped"
    UNKNOWN_FILTER = "unknown-filter"
    UNKNOWN_ID = "unknown-id"
    UNWRITABLE = "unwritable"  # the system refused, as when the disk is full
    USAGE = "usage"
    WITHHELD = "withheld"  # the agent would not load it; the person may override it
    WOULD_LOSE = "would-lose"  # an agent would no longer load some other text


class Hint(StrEnum):
    """A hint is a way out that needs a command, an option, a key or a tool.

    Each front end words it in one table.
    """

    ALLOW_SECRET = "allow-secret"
    SAVE_ANYWAY = "save-anyway"
    REDACT_OR_PUSH = "redact-or-push"
    LIST_IDS = "list-ids"
    LIST_FACTS = "list-facts"
    LIST_FINDINGS = "list-findings"
    LIST_CHANGES = "list-changes"
    LIST_TARGETS = "list-targets"
    LIST_TRUSTED = "list-trusted"
    LIST_ACTIONS = "list-actions"
    ASK_WHY = "ask-why"
    OPEN_ONE_STORE = "open-one-store"
    OPEN_ALL_STORES = "open-all-stores"
    NAME_TARGET = "name-target"
    GIVE_EVIDENCE = "give-evidence"
    OWN_WORDS = "own-words"
    EDIT = "edit"  # its subject is an entry's id
    UNDO = "undo"
    UNDO_EARLIER = "undo-earlier"  # its subject is an event's id
    MIGRATE = "migrate"
    ADOPT = "adopt"
    CLEAN = "clean"
    DECIDE_OR_EXPIRE = "decide-or-expire"
    PUSH = "push"
    PULL_THEN_PUSH = "pull-then-push"
    COMPACT = "compact"
    NAME_AGENT = "name-agent"
    CHANGE_SETUP = "change-setup"
    CHOOSE_MODEL = "choose-model"
    FETCH_MODEL = "fetch-model"


class Hinted(str):
    """This is a whole sentence that carries a hint, for a message or a warning.

    Whoever knows nothing of hints sees a plain string. Text built from it has no hint, unless `reworded`
    builds it. `subject` is what the hint is about, such as an id.
    """

    hint: Hint | None
    subject: str

    def __new__(cls, text: str, hint: Hint | None = None, subject: str = "") -> Self:
        self = super().__new__(cls, text)
        self.hint, self.subject = hint, subject
        return self


def with_advice(text: str, words: Mapping[Hint, str], **names: str) -> str:
    """Return a plain string: the text, then a front end's words for its hint, with `names` filled in."""
    if isinstance(text, Hinted) and text.hint and (advice := words.get(text.hint)):
        return f"{text}; {advice.format(subject=text.subject, **names)}"
    return str(text)


def reworded(old: str, new: str) -> str:
    """Return `new` with the hint that `old` carries, if any."""
    return Hinted(new, old.hint, old.subject) if isinstance(old, Hinted) else new


class Refusal(Exception):
    """Something was not done. The message is one sentence that names the cause.

    It names no command, option or key, since those differ between front ends: `hint` stands for them.
    """

    def __init__(
        self,
        cause: str,
        *,
        code: Code = Code.REFUSED,
        hint: Hint | None = None,
        subject: str = "",
        entry: Entry | None = None,
    ) -> None:
        super().__init__(cause)
        self.message = Hinted(cause, hint, subject) if hint else cause
        self.code = code
        self.entry = entry

    @property
    def can_override(self) -> bool:
        """Tell whether the person may save the text anyway."""
        return self.code == Code.SECRET or self.hint == Hint.SAVE_ANYWAY

    @property
    def hint(self) -> Hint | None:
        return self.message.hint if isinstance(self.message, Hinted) else None
