"""These flows act on stored memories, from any tab."""

from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from itertools import count

from textual.content import Content

from memo_tui.model import Code, Entry, Flag, Receipt, Refusal
from memo_tui.text.display import one_line, plural, visible
from memo_tui.tui import keymap
from memo_tui.tui.drafts import UnsavedText
from memo_tui.tui.entry_key import key_of
from memo_tui.tui.flows.typed_text import anyway_hint, save_typed
from memo_tui.tui.session import Session
from memo_tui.tui.views import entries, events, styled
from memo_tui.tui.views.blocks import GAP, Block, Paragraph, field, heading, muted, notice

_LEAVE_COPIES = ("forget", "move")


def for_each(
    session: Session,
    name: str,
    chosen: Sequence[Entry],
    action: Callable[[Entry], Receipt],
    *,
    leaving: bool = False,
    undoable: bool = True,
    refused: Callable[[Refusal], str | None] | None = None,
) -> None:
    """Queue one action on each chosen entry, all as one step of undo."""

    progress, numbers = session.feedback.progress(f"{name.capitalize()} {len(chosen):,}"), count()

    def counted(entry: Entry) -> Receipt:
        progress(next(numbers), len(chosen))
        return action(entry)

    def work() -> Sequence[Receipt]:
        memories = session.workspace.memories
        if len(chosen) != 1:
            return memories.batch(name, chosen, counted)
        return [memories.naming_copies(chosen[0], action) if name in _LEAVE_COPIES else action(chosen[0])]

    session.writes.add(work, on=chosen, leaving=leaving, undoable=undoable, refused=refused)


def named(chosen: Sequence[Entry]) -> str:
    """Name one memory by its words, because the list shows no ids."""
    if len(chosen) == 1:
        return f"“{one_line(entries.headline(chosen[0]), 36)}”"
    return plural(len(chosen), "memory", "memories")


async def after_warning(session: Session, entry: Entry, open_editor: Callable[[], Awaitable[None]]) -> None:
    """Open an editor, asking first if the entry is masked, because an editor shows the real text."""
    from memo_tui.tui.dialogs.reader import Reader

    if Flag.SECRET not in entry.flags:
        await open_editor()
        return
    warning = notice("▲", "The editor shows the real text, with the secret unmasked.", styled.WARN)
    blocks = [Paragraph(styled.line(entry.text), lines=3), GAP, warning]
    reader = Reader(Content("Show the secret?"), blocks, agree="show and edit", then=lambda _: open_editor())
    await session.app.push_screen(reader.add_class("-grave"))
    session.type_ahead.start_dropping()  # a y in what was typed for the editor is no answer


async def edit(session: Session, entry: Entry, *, outside: bool = False) -> None:
    await after_warning(session, entry, partial(_edit, session, entry, outside))


async def _edit(session: Session, entry: Entry, outside: bool) -> None:
    from memo_tui.tui.dialogs.editor import Editor, Typed

    workspace = session.workspace
    original = await session.ask(lambda: workspace.memories.editable_text(entry))
    copies = await session.ask(lambda: workspace.memories.copies(entry))

    async def save(typed: Typed) -> None:
        if typed.text.strip() == original.strip():
            session.drafts.drop(key_of(entry), typed.text)
            session.say("Nothing was changed")
        elif copies:
            session.drafts.drop(key_of(entry), typed.text)
            session.drafts.keep_for(entry, typed.text, None)  # in case the question is closed
            await _ask_about_copies(session, entry, copies, partial(write, typed))
        else:
            write(typed, ())

    def write(typed: Typed, also: Sequence[Entry]) -> None:
        save_typed(
            session,
            entry,
            typed.text,
            lambda allowed: workspace.memories.edit_copies(entry, also, typed.text, allow_secret=allowed),
            allow_secret=typed.allow_secret,
        )

    def dry_run(text: str) -> list[Receipt]:
        if text.strip() == original.strip():
            return [Receipt("edit", "Nothing is changed yet.", readers=entry.readers)]
        return [workspace.memories.edit(entry, text, dry_run=True)]

    if outside:
        await save(Typed(edited_outside(session, entry, original)))
    else:
        title = styled.dotted([Content("Edit"), entry.short_id, styled.place(entry.path, entry.line)])
        about = [field("Also in", _files(copies))] if copies else []
        await session.app.push_screen(
            Editor(session, title, save, entry=entry, original=original, dry_run=dry_run, about=about)
        )


async def _ask_about_copies(
    session: Session, entry: Entry, copies: Sequence[Entry], then: Callable[[Sequence[Entry]], None]
) -> None:
    from memo_tui.tui.dialogs.chooser import Choice, Chooser

    choices: list[Choice[Sequence[Entry]]] = [
        Choice(copies, f"Update {plural(len(copies), 'copy', 'copies')} too", _files(copies)),
        Choice((), "Only this one", _files([entry])),
    ]
    await session.app.push_screen(Chooser(Content("Other files hold this rule"), choices, then, numbered=2))


def _files(held: Sequence[Entry]) -> str:
    return ", ".join(dict.fromkeys(styled.place(one.path) for one in held))


def edited_outside(session: Session, entry: Entry, original: str) -> str:
    from memo_tui.tui.external_editor import edit_entry_text

    draft = session.drafts.newest(key_of(entry))
    text = edit_entry_text(session.app, draft.text if draft else original)
    if not text.strip():
        raise Refusal("Nothing was changed: the editor left an empty text")
    if draft:
        session.drafts.drop(key_of(entry), draft.text)
    return text


async def open_file(session: Session, entry: Entry, line: int | None = None) -> None:
    """Open a copy of the entry's file in the person's editor, and save the result through the writer."""
    from memo_tui.tui.external_editor import edit_copy

    workspace = session.workspace
    # A refused version is offered again as it was typed, beside the text that it was based on.
    before, start = session.drafts.files.get(entry.path) or (None, None)
    if before is None or start is None:
        before = start = await session.ask(lambda: workspace.memories.file_text(entry))
    after = edit_copy(session.app, start, line or entry.line)

    def drop_draft() -> None:
        session.drafts.files.pop(entry.path, None)
        session.drafts.drop_all((entry.path, ""))

    def save(allow_secret: bool = False) -> None:
        drop_draft()
        session.writes.add(
            lambda: workspace.memories.rewrite(entry, before, after, allow_secret=allow_secret), refused=keep
        )

    def keep(refusal: Refusal) -> str:
        old = set(before.splitlines())
        typed = "\n".join(text for text in after.splitlines() if text not in old)
        if refusal.code == Code.CHANGED:  # offering it again could only be refused again
            session.drafts.keep_for(None, typed, refusal)
            return f"{keymap.key('new')} holds the lines you typed"
        session.drafts.files[entry.path] = (before, after)
        session.drafts.keep(
            (entry.path, ""), UnsavedText(typed, refusal, private=refusal.code == Code.SECRET)
        )
        if refusal.can_override:
            session.writes.override = lambda: save(allow_secret=True)
            return anyway_hint()
        return f"{keymap.key('open')} opens your version again"

    if after == before:
        drop_draft()
        session.say("Nothing was changed")
    else:
        save()


async def move(
    session: Session, chosen: Sequence[Entry], started: Callable[[], object] = lambda: None
) -> None:
    from memo_tui.tui.dialogs.destination import Destination, choose_destination

    def go(to: Destination) -> None:
        for_each(
            session,
            "move",
            chosen,
            lambda one: session.workspace.memories.move(one, to.target.name, section=to.section),
        )
        started()

    await choose_destination(
        session, f"Move {named(chosen)} to", go, start=chosen[0].path, everywhere=not chosen[0].project
    )


async def share(session: Session, chosen: Sequence[Entry], started: Callable[[], object]) -> None:
    from memo_tui.tui.dialogs.destination import Destination, choose_destination

    workspace = session.workspace

    def knowing() -> set[str]:
        each = [{*one.readers, *entries.also_known_to(workspace.health.related(one))} for one in chosen[:50]]
        return set.intersection(*each)

    def go(to: Destination) -> None:
        name, section = to.target.name, to.section
        for_each(
            session,
            "copy",
            chosen,
            lambda one: workspace.memories.move(one, name, section=section, copy=True),
        )
        started()

    title = f"Copy {named(chosen)} to an agent that lacks it"
    await choose_destination(
        session, title, go, known_to=await session.ask(knowing), everywhere=not chosen[0].project
    )


async def merge(
    session: Session, chosen: Sequence[Entry], started: Callable[[], object] = lambda: None
) -> None:
    """Merge the chosen memories into the first, whose text the person may reword."""
    await after_warning(session, chosen[0], partial(_merge, session, chosen, started))


async def _merge(session: Session, chosen: Sequence[Entry], started: Callable[[], object]) -> None:
    from memo_tui.tui.dialogs.editor import Editor, Typed

    workspace = session.workspace
    survivor, *others = chosen
    original = await session.ask(lambda: workspace.memories.editable_text(survivor))

    def run(text: str, *, allow_secret: bool = False, dry_run: bool = False) -> list[Receipt]:
        reworded = None if text.strip() == original.strip() else text
        receipts = workspace.memories.merge(
            survivor, others, text=reworded, allow_secret=allow_secret, dry_run=dry_run
        )
        if dry_run and receipts and not receipts[-1].ok:
            raise Refusal(receipts[-1].message, code=receipts[-1].code or Code.REFUSED)
        return receipts

    def save(typed: Typed) -> None:
        save_typed(
            session,
            survivor,
            typed.text,
            lambda allowed: run(typed.text, allow_secret=allowed),
            allow_secret=typed.allow_secret,
        )
        started()

    title = styled.line(f"Merge {named(chosen)} into {survivor.short_id}")
    editor = Editor(
        session,
        title,
        save,
        entry=survivor,
        original=original,
        dry_run=lambda text: run(text, dry_run=True),
        verb="merge",
        about=[heading("Merged into the text above"), *_listed(others, lines=3), GAP],
    )
    await session.app.push_screen(editor)


def _listed(chosen: Sequence[Entry], *, lines: int) -> list[Block]:
    blocks: list[Block] = [Paragraph(styled.line(one.text), Content("− "), lines=lines) for one in chosen[:8]]
    return [*blocks, muted(f"and {len(chosen) - 8:,} more")] if len(chosen) > 8 else blocks


async def confirm_purge(session: Session, chosen: Sequence[Entry], go: Callable[[], None]) -> None:
    from memo_tui.tui.dialogs.reader import Reader

    def agreed(_: None) -> None:
        for entry in chosen:
            session.drafts.drop_all(key_of(entry))
        go()

    warning = "This cannot be undone. The text leaves its file, and memo's history and index too."
    blocks = [*_listed(chosen, lines=2), GAP, notice("▲", warning, styled.WARN)]
    reader = Reader(styled.line(f"Purge {named(chosen)}?"), blocks, agree="purge for good", then=agreed)
    await session.app.push_screen(reader.add_class("-grave"))


async def why(session: Session, entry: Entry) -> None:
    from memo_tui.tui.dialogs.reader import Reader

    story = await session.ask(lambda: session.workspace.history.why(entry.id))
    blocks = [Paragraph(styled.line(entries.headline(entry), "bold"), lines=3), GAP, *events.story(story)]
    await session.app.push_screen(Reader(styled.line(f"Why {entry.short_id}"), blocks))


def copy(session: Session, texts: Sequence[str]) -> None:
    """Copy texts to the clipboard as displayed: masked, and with nothing that a terminal would obey."""
    text = "\n".join(visible(text) for text in texts)
    session.app.copy_to_clipboard(text)
    session.say(f"Copied {plural(len(text), 'character')} to the clipboard", "done")
