"""These dialogs choose who should know a text and where, or else a file and a section of it."""

from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

from memo_tui.model import Refusal, Target
from memo_tui.model.audience import GLOBAL, PLACES, PROJECT, READERS, Audience
from memo_tui.tui.dialogs.chooser import Choice, Chooser
from memo_tui.tui.outcomes import attempt
from memo_tui.tui.session import Session
from memo_tui.tui.views import styled


class Destination(NamedTuple):
    target: Target | Audience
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
    everywhere: bool = False,
) -> None:
    """Offer the installed agents by number, and under them the files, led by the one named by `start`.

    With `known_to`, only other agents and their files are offered. With `everywhere`, that place is under the
    cursor.
    """
    memories = session.workspace.memories
    audiences, targets, offered = await session.ask(
        lambda: (memories.audiences(), memories.targets(), memories.offered_targets())
    )
    if known_to is not None:
        targets = [target for target in targets if set(target.readers) - set(known_to)]
        lacking = [one for one in audiences if one.agents and READERS[one.agents[0]] not in known_to]
        audiences = [one for one in audiences if one in lacking or (lacking and not one.agents)]
    if not (targets or audiences):
        raise Refusal("Every agent knows this already" if known_to else "There is no file to save to")

    async def chosen(value: Target | str) -> None:
        if isinstance(value, Target):
            await _choose_section(session, value, then)
        else:
            await _choose_place(session, [one for one in audiences if one.who == value], everywhere, then)

    names = list(dict.fromkeys(one.who for one in audiences))
    first = next((target for target in targets if start in (target.name, target.path)), None)
    choices: list[Choice[Target | str]] = [
        Choice(name, name, " or ".join(PLACES[one.where or ""] for one in audiences if one.who == name))
        for name in names
    ]
    choices += [
        Choice(
            target,
            target.label,
            ", ".join(target.readers) or "no agent",
            _findable_by(target),
            target is first or target in offered,
        )
        for target in sorted(targets, key=lambda target: target is not first)
    ]
    at = len(names) if first else 0
    await session.app.push_screen(Chooser(styled.line(title), choices, chosen, start=at, numbered=len(names)))


async def _choose_place(
    session: Session, audiences: Sequence[Audience], everywhere: bool, then: Callable[[Destination], None]
) -> None:
    if len(audiences) == 1:
        then(Destination(audiences[0]))
        return

    def choice(audience: Audience) -> Choice[Destination]:
        found = attempt(lambda: session.workspace.memories.target_of(audience))
        files = found.message if isinstance(found, Refusal) else found.label
        return Choice(Destination(audience), PLACES[audience.where or ""].capitalize(), files)

    choices = await session.ask(lambda: list(map(choice, audiences)))
    title = styled.line(f"{audiences[0].who}: where?")
    at = [one.where for one in audiences].index(GLOBAL if everywhere else PROJECT)
    await session.app.push_screen(Chooser(title, choices, then, start=at, numbered=len(choices)))


async def _choose_section(session: Session, target: Target, then: Callable[[Destination], None]) -> None:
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


def _findable_by(target: Target) -> str:
    return f"{target.source} {styled.place(target.name)}"
