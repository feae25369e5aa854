"""This flow saves a typed text in such a way that no refusal loses it."""

from collections.abc import Callable, Sequence

from memo_tui.model import Code, Entry, Refusal
from memo_tui.tui import keymap
from memo_tui.tui.drafts import NEW_MEMORY
from memo_tui.tui.entry_key import key_of
from memo_tui.tui.outcomes import Outcome
from memo_tui.tui.session import Session


def anyway_hint() -> str:
    return f"{keymap.key('save_anyway')} saves it anyway, if it is no secret"


def save_typed(
    session: Session,
    entry: Entry | None,
    text: str,
    write: Callable[[bool], Outcome],
    *,
    allow_secret: bool = False,
    leaving: Sequence[Entry] = (),
    refused: Callable[[Refusal], str | None] = lambda _: None,
) -> None:
    """Queue `write`, which is told whether a secret is allowed, and keep the text if it is refused."""
    session.drafts.drop(key_of(entry) if entry else NEW_MEMORY, text)

    def keep(refusal: Refusal) -> str:
        holder = refusal.entry if refusal.code == Code.CHANGED else entry
        if holder and not {"edit", "accept"} & set(holder.actions):
            holder = None
        session.drafts.keep_for(holder, text, refusal)
        if refusal.can_override:
            session.writes.override = lambda: save_typed(
                session, entry, text, write, allow_secret=True, leaving=leaving, refused=refused
            )
            return anyway_hint()
        return refused(refusal) or f"{keymap.key('edit' if holder else 'new')} brings your text back"

    on = leaving or ([entry] if entry else [])
    session.writes.add(lambda: write(allow_secret), on=on, leaving=bool(leaving), refused=keep)
