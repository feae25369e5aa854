"""This flow writes a new memory."""

from collections.abc import Sequence

from memo_tui.model import Code, Note
from memo_tui.tui.dialogs.composer import Composed, Composer
from memo_tui.tui.dialogs.prompt import Prompt
from memo_tui.tui.flows.typed_text import save_typed
from memo_tui.tui.session import Session
from memo_tui.tui.views.blocks import muted


async def new_memory(session: Session) -> None:
    workspace = session.workspace

    async def complete(composed: Composed) -> None:
        plan, typed = composed

        def save(notes: Sequence[Note]) -> None:
            save_typed(
                session,
                None,
                typed.text,
                lambda allowed: workspace.memories.save(notes, allow_secret=allowed),
                allow_secret=typed.allow_secret,
            )

        def with_project(name: str) -> None:
            tag = name or "general"
            save([note._replace(project=tag) if note in plan.untagged else note for note in plan.notes])

        def with_evidence(evidence: str) -> None:
            save([note._replace(options={**note.options, "evidence": evidence}) for note in plan.notes])

        if plan.untagged:
            about = muted("You are not in a project, and a work entry is tagged with one.")
            await session.app.push_screen(Prompt("Which project?", [about], "general", with_project))
        elif plan.refusal and plan.refusal.code == Code.NEEDS_EVIDENCE:
            await session.app.push_screen(
                Prompt("Evidence", [muted(plan.refusal.message)], "", with_evidence)
            )
        else:
            save(plan.notes)

    targets, audiences = await session.ask(
        lambda: (workspace.memories.offered_targets(), workspace.memories.audiences())
    )
    await session.app.push_screen(Composer(session, targets, audiences, complete))
