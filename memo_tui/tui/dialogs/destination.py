"""These dialogs choose a file, and then a section of it."""

from collections.abc import Callable, Collection
from typing import NamedTuple

from memo_tui.model import Refusal, Target
from memo_tui.tui.dialogs.chooser import Choice, Chooser
from memo_tui.tui.session import Session
from memo_tui.tui.views import styled


class Destination(NamedTuple):
    target: Target
    section: str | None = None

    def __str__(self) -> str:
        return self.target.label + (f" › {self.section}" if self.section else "")


async def choose_destination(
    session: Session,
    title: str,
    then: Callable[[Destination], None],
    *,
    start: str | None = None,
    known_to: Collection[str] | None = None,
) -> None:
    """Ask for a file and a section, starting at the target whose name or path is `start`.

    With `known_to`, only files that other agents read are offered.
    """
    targets = await session.ask(session.workspace.memories.targets)
    if known_to is not None:
        targets = [target for target in targets if set(target.readers) - set(known_to)]
    if not targets:
        raise Refusal("Every agent knows this already" if known_to else "There is no file to save to")

    async def choose_section(target: Target) -> None:
        if not target.sections:
            then(Destination(target))
            return
        sections: list[Choice[str | None]] = [Choice(None, "The usual place")]
        sections += [Choice(section, section) for section in target.sections]
        chooser: Chooser[str | None] = Chooser(
            styled.line(f"Section of {target.label}"),
            sections,
            lambda section: then(Destination(target, section)),
            other=lambda typed: Choice(typed, typed, "new section"),
        )
        await session.app.push_screen(chooser)

    choices = [
        Choice(target, target.label, ", ".join(target.readers) or "no agent", _findable_by(target))
        for target in targets
    ]
    at = next((number for number, target in enumerate(targets) if start in (target.name, target.path)), 0)
    await session.app.push_screen(Chooser(styled.line(title), choices, choose_section, start=at))


def _findable_by(target: Target) -> str:
    return f"{target.source} {styled.place(target.name)}"
