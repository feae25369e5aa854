"""This flow opens a whole file for trimming, and keeps what was typed until it is saved."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from memo_tui.model import ALWAYS, Receipt, Refusal
from memo_tui.model.costs import AgentCost, FileCost
from memo_tui.tui import keymap
from memo_tui.tui.dialogs.editor import Typed
from memo_tui.tui.dialogs.file_editor import FileEditor
from memo_tui.tui.drafts import UnsavedText
from memo_tui.tui.session import Session

if TYPE_CHECKING:
    from memo_tui.workspace import Comparison, Trim


class Trimming:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._unsaved: dict[str, tuple[Trim, str]] = {}

    async def open(self, comparison: Comparison, agent: AgentCost, file: FileCost, line: int) -> None:
        session = self._session
        trim = await session.ask(partial(session.workspace.agents.trim, file.path))
        earlier, text = self._unsaved.get(trim.path) or (trim, trim.text)
        note = None
        if earlier.text != trim.text:  # saving the old version would drop someone's change
            text = trim.carried_over(earlier.text, text)
            note = "The file has changed. This is its new text with your edits, and it is not saved yet."
        editor = FileEditor(
            session,
            comparison,
            agent,
            file,
            trim,
            text=text,
            line=line,
            note=note,
            then=partial(self._save, comparison, agent, trim),
            closed=partial(self._closed, trim),
            outdated=partial(self._open_again, agent, file, trim),
        )
        await session.app.push_screen(editor)

    async def _open_again(self, agent: AgentCost, file: FileCost, trim: Trim, text: str, line: int) -> None:
        self._drop(trim)
        self._keep(trim, text)
        comparison = await self._session.ask(self._session.workspace.agents.compare)
        now = next((one for one in comparison.agents if one.agent == agent.agent), agent)
        await self.open(comparison, now, file, line)

    def _save(self, comparison: Comparison, agent: AgentCost, trim: Trim, typed: Typed) -> None:
        def write() -> Receipt:
            after = comparison.at_start(trim.supposed(typed.text))
            old, new = (one.tokens(ALWAYS) for one in (agent, *after) if one.agent == agent.agent)
            receipt = trim.save(typed.text, allow_secret=typed.allow_secret)
            total = f"; {agent.name} starts with about {new:,} tokens, was {old:,}" * (old != new)
            return receipt._replace(message=receipt.message.removesuffix(".") + total)

        def refused(_: Refusal) -> str:
            self._keep(trim, typed.text)
            return f"{keymap.key('edit')} opens the file again"

        self._drop(trim)
        if typed.text == trim.text:
            self._session.say("Nothing was changed")
        else:
            self._session.writes.add(write, refused=refused)

    def _closed(self, trim: Trim, text: str) -> None:
        self._drop(trim)
        if text != trim.text:
            self._keep(trim, text)
            self._session.say("Not saved", hint=f"{keymap.key('edit')} brings your text back")

    def _keep(self, trim: Trim, text: str) -> None:
        self._unsaved[trim.path] = (trim, text)
        self._session.drafts.keep((trim.path, "trim"), self._typed(trim, text))

    def _drop(self, trim: Trim) -> None:
        self._unsaved.pop(trim.path, None)
        self._session.drafts.drop_all((trim.path, "trim"))

    def _typed(self, trim: Trim, text: str) -> UnsavedText:
        """Return just the lines that are new."""
        old = set(trim.text.split("\n"))
        typed = "\n".join(line for line in text.split("\n") if line not in old)
        return UnsavedText(typed, private=self._session.workspace.agents.masked(typed) != typed)
