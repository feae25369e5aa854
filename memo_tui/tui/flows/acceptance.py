"""This flow accepts and declines waiting items, and asks the questions that a refusal leads to."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import count

from textual.content import Content

from memo_tui.model import OUTSIDE, Code, Decision, Effect, Entry, EntryAction, Receipt, Refusal
from memo_tui.tui import keymap
from memo_tui.tui.entry_key import EntryKey, key_of
from memo_tui.tui.flows import stored_memories
from memo_tui.tui.flows.typed_text import anyway_hint, save_typed
from memo_tui.tui.session import Session
from memo_tui.tui.views import entries, review, styled
from memo_tui.tui.views.blocks import GAP, Paragraph, muted
from memo_tui.workspace import Workspace

_QUESTIONS = {
    Code.NEEDS_EVIDENCE: ("Evidence", "Where it can be checked"),
    Code.NEEDS_PROJECT: ("Which project?", "general"),
}


def accept_as(
    workspace: Workspace,
    entry: Entry,
    decision: Decision,
    allow_secret: bool = False,
    *,
    dry_run: bool = False,
) -> Receipt:
    return workspace.review.accept(entry, decision, allow_secret=allow_secret, dry_run=dry_run)


class Acceptance:
    """This class holds what the person has chosen for each waiting item until it is accepted."""

    def __init__(self, session: Session, queued: Callable[[], None]) -> None:
        self._session = session
        self._queued = queued
        self.decisions: dict[EntryKey, Decision] = {}

    def decision_for(self, entry: Entry) -> Decision:
        return self.decisions.get(key_of(entry), Decision())

    def several(self, chosen: Sequence[Entry]) -> None:
        workspace, decisions = self._session.workspace, {one: self.decision_for(one) for one in chosen}
        self._decide(EntryAction.ACCEPT, chosen, lambda one: accept_as(workspace, one, decisions[one]))

    def decline(self, chosen: Sequence[Entry], because: str | None) -> None:
        decline = partial(self._session.workspace.review.decline, because=because)
        self._decide(EntryAction.DECLINE, chosen, decline, because)

    def _decide(
        self,
        verb: str,
        chosen: Sequence[Entry],
        alone: Callable[[Entry], Receipt],
        because: str | None = None,
    ) -> None:
        """Queue one verdict on all these items, as one step of undo. Outside changes take one pass."""
        session = self._session
        # This is the order in which they are carried out, so a refusal is shown on the right row.
        chosen = sorted(chosen, key=lambda one: one.source if one.origin == OUTSIDE else "")
        progress, numbers = session.feedback.progress(f"{verb.capitalize()} {len(chosen):,}"), count()

        def step(_: str, entry: Entry) -> Receipt:
            progress(next(numbers), len(chosen))
            return alone(entry)

        def work() -> Sequence[Receipt]:
            if len(chosen) == 1:
                return [alone(chosen[0])]
            return session.workspace.review.decide(
                [(verb, one) for one in chosen], because=because, step=step
            )

        session.writes.add(work, on=chosen, leaving=True)
        self._queued()

    def one(self, entry: Entry, decision: Decision, allow_secret: bool = False) -> None:
        session = self._session
        write = partial(accept_as, session.workspace, entry, decision)
        pressed = session.keys_pressed

        def way_out(refusal: Refusal) -> str | None:
            if refusal.can_override:
                session.writes.override = lambda: self.one(entry, decision, allow_secret=True)
                return anyway_hint()
            if refusal.code not in _QUESTIONS:
                return None
            if session.keys_pressed == pressed:  # else the person is somewhere else by now
                session.app.call_next(self.ask, entry, decision, refusal)
            return f"{keymap.key('accept')} on it asks for that"

        if decision.text is None:
            session.writes.add(lambda: write(allow_secret), on=[entry], leaving=True, refused=way_out)
        else:
            save_typed(
                session,
                entry,
                decision.text,
                write,
                allow_secret=allow_secret,
                leaving=[entry],
                refused=way_out,
            )
        self._queued()

    async def answer_first(self, entry: Entry, decision: Decision, known: object) -> None:
        """Accept, unless an earlier try or the preview has shown that something must be asked first."""
        if isinstance(known, Refusal) and known.code in _QUESTIONS:
            await self.ask(entry, decision, known)
        else:
            self.one(entry, decision)

    async def ask(self, entry: Entry, decision: Decision, refusal: Refusal) -> None:
        from memo_tui.tui.dialogs.prompt import Prompt

        title, placeholder = _QUESTIONS[refusal.code]

        def go(answer: str) -> None:
            if refusal.code == Code.NEEDS_PROJECT:
                self.one(entry, decision._replace(project=answer or placeholder))
            elif answer:
                self._session.drafts.answers[key_of(entry)] = answer
                self.one(entry, decision._replace(evidence=answer))

        about = [
            Paragraph(styled.line(entries.headline(entry), "bold"), lines=3),
            GAP,
            muted(refusal.message),
        ]
        earlier = self._session.drafts.answers.get(key_of(entry), "")
        await self._session.app.push_screen(Prompt(title, about, placeholder, go, earlier))

    async def edit(self, entry: Entry, *, outside: bool) -> None:
        await stored_memories.after_warning(self._session, entry, partial(self._edit, entry, outside))

    async def _edit(self, entry: Entry, outside: bool) -> None:
        from memo_tui.tui.dialogs.editor import Editor, Typed

        session, decision = self._session, self.decision_for(entry)
        original = await session.ask(lambda: session.workspace.review.editable_text(entry))

        removal = entry.effect == Effect.REMOVE

        def still_a_removal(text: str) -> bool:
            return removal and text.strip() == original.strip()

        def reworded(text: str) -> Decision:
            return decision if text.strip() == original.strip() else decision._replace(text=text)

        def save(typed: Typed) -> None:
            session.drafts.drop(key_of(entry), typed.text)
            if still_a_removal(typed.text):
                session.say(
                    "Nothing was changed, so it is still waiting",
                    hint=f"{keymap.key('decline')} keeps it as it is",
                )
            else:
                self.one(entry, reworded(typed.text), typed.allow_secret)

        def dry_run(text: str) -> list[Receipt]:
            if still_a_removal(text):
                return [Receipt("edit", "Reword it, and it is kept in your words instead of being removed.")]
            return [
                review.saved_part(entry, accept_as(session.workspace, entry, reworded(text), dry_run=True))
            ]

        if not outside:
            name, verb = ("Reword and keep", "keep") if removal else ("Edit and accept", "accept")
            title = styled.dotted([Content(name), entry.short_id, entries.origin(entry)])
            editor = Editor(session, title, save, entry=entry, original=original, dry_run=dry_run, verb=verb)
            await session.app.push_screen(editor)
        elif (text := stored_memories.edited_outside(session, entry, original)).strip() == original.strip():
            session.say("Nothing was changed, so it is still waiting")
        else:
            save(Typed(text))
