"""The commands edit, forget, move, merge, done, reopen and cite change stored memories."""

from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from functools import partial

from memo_tui.cli.command import Command
from memo_tui.cli.context import Context
from memo_tui.cli.options import add_dry_run, add_secret_override
from memo_tui.cli.parser import UsageError
from memo_tui.cli.unsaved_text import keeping
from memo_tui.editor import chosen_editor
from memo_tui.model import Code, Entry, EntryAction, Receipt, Refusal
from memo_tui.text.display import one_line, plural, short_path


def _add_ids(parser: ArgumentParser) -> None:
    parser.add_argument("ids", nargs="+", metavar="ID")


def _add_tasks(parser: ArgumentParser) -> None:
    parser.add_argument("ids", nargs="+", metavar="ID", help="or a name, or words that find exactly one memo")


def edit_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("id", metavar="ID")
    parser.add_argument(
        "text", nargs="*", metavar="TEXT", help="- reads stdin; without one, your editor opens"
    )
    parser.add_argument(
        "--copies", action=BooleanOptionalAction, help="also edit the same rule in other files"
    )
    add_secret_override(parser)
    add_dry_run(parser)


def edit(context: Context, options: Namespace) -> int:
    workspace = context.workspace
    entry = workspace.catalog.resolve(options.id)
    typed = None
    if not options.text:
        if not (context.interactive or chosen_editor()):
            raise Refusal("There is no terminal for an editor; give the new text after the id")
        if (
            EntryAction.EDIT in entry.actions
        ):  # otherwise the workspace refuses below, before anything is typed
            typed = context.edited(workspace.memories.editable_text(entry))
    with keeping(context, typed):
        text = context.text(options.text) if typed is None else typed
        write = partial(workspace.memories.edit_copies, entry, text=text, allow_secret=options.allow_secret)
        is_new = text.strip() != entry.text and options.copies is not False
        copies = workspace.memories.copies(entry) if is_new else []
        files = one_line(", ".join(short_path(copy.path) for copy in copies))
        left = None
        if copies and not options.copies:
            if context.interactive and not options.dry_run:
                write((), dry_run=True)  # a refusal comes before the question
                answer = context.ask(f"The same rule is in {files}. Update it there too? [Y/n]")
                copies = copies if answer is not None and answer.lower() in ("", "y", "yes") else []
            else:
                copies, left = (
                    [],
                    f"The old wording stays in {files}; with --copies an edit changes those too",
                )
        first, *others = write(copies, dry_run=options.dry_run)
    return context.receipts([first.warned(left), *others])


def forget_arguments(parser: ArgumentParser) -> None:
    _add_ids(parser)
    parser.add_argument("--purge", action="store_true", help="also wipe it from all our own state; no undo")
    parser.add_argument("--yes", "-y", action="store_true", help="do not ask before a purge")
    add_dry_run(parser)


def forget(context: Context, options: Namespace) -> int:
    workspace = context.workspace
    if options.purge:
        if context.interactive and not (options.yes or options.dry_run):
            plan = workspace.history.purge_all(options.ids, dry_run=True)
            if not plan[-1].ok:
                return context.receipts(plan[-1:])
            context.preview(plan)
            if not context.confirm(
                f"Purge {plural(len(plan), 'memory', 'memories')}? This cannot be undone."
            ):
                raise Refusal("Nothing was purged")
        return context.receipts(workspace.history.purge_all(options.ids, dry_run=options.dry_run))
    memories = workspace.memories
    forget_one = partial(memories.forget, dry_run=options.dry_run)
    action = partial(memories.naming_copies, action=forget_one) if len(options.ids) == 1 else forget_one
    return context.receipts(memories.batch("forget", options.ids, action))


def move_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("id", metavar="ID")
    parser.add_argument(
        "--to", metavar="TARGET", help="global, project, an agent, a short name such as soul, or a file"
    )
    parser.add_argument("--section", metavar="S", help="under this heading")
    parser.add_argument("--copy", action="store_true", help="keep the original")
    parser.add_argument("--evidence", metavar="REF", help="for a store that asks for it")
    add_dry_run(parser)


def move(context: Context, options: Namespace) -> int:
    if not (options.to or options.section):
        raise UsageError("say where with --to, or with --section for another section of the same file")
    entry = context.workspace.catalog.resolve(options.id)
    how = {name: getattr(options, name) for name in ("section", "copy", "evidence", "dry_run")}
    memories = context.workspace.memories

    def action(one: Entry) -> Receipt:
        return memories.move(one, options.to or one.path, **how)

    is_leaving = options.to and not options.copy
    return context.receipts([memories.naming_copies(entry, action) if is_leaving else action(entry)])


def merge_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("survivor", metavar="SURVIVOR")
    parser.add_argument("duplicates", nargs="+", metavar="DUPLICATE")
    parser.add_argument("--text", metavar="T", help="the survivor's new wording")
    parser.add_argument("--yes", "-y", action="store_true", help="do not ask")
    add_dry_run(parser)


def merge(context: Context, options: Namespace) -> int:
    workspace = context.workspace
    survivor, *duplicates = map(workspace.catalog.resolve, (options.survivor, *options.duplicates))
    text = None if options.text is None else context.text(options.text)
    if options.dry_run or not options.yes:
        plan = workspace.memories.merge(survivor, duplicates, text=text, dry_run=True)
        if options.dry_run or not plan[-1].ok:
            return context.receipts(plan if options.dry_run else plan[-1:])
        context.preview(plan)
        if not context.confirm("Merge?"):
            raise Refusal("Nothing was merged; answer y, or add --yes", code=Code.NEEDS_CONSENT)
    return context.receipts(workspace.memories.merge(survivor, duplicates, text=text))


def done(context: Context, options: Namespace) -> int:
    workspace = context.workspace
    refs = workspace.memories.tasks("done", options.ids)
    return context.receipts(workspace.memories.batch("done", refs, workspace.memories.done))


def reopen(context: Context, options: Namespace) -> int:
    workspace = context.workspace
    refs = workspace.memories.tasks("reopen", options.ids)
    return context.receipts(workspace.memories.batch("reopen", refs, workspace.memories.reopen))


def cite(context: Context, options: Namespace) -> int:
    return context.receipts(
        context.workspace.memories.batch("cite", options.ids, context.workspace.memories.cite)
    )


COMMANDS = (
    Command(
        "edit",
        edit,
        "replace an entry's text",
        'edit m-004 "Wrap lines at 120 columns"',
        edit_arguments,
        completes="ids",
    ),
    Command("forget", forget, "remove entries", "forget m-013", forget_arguments, completes="ids"),
    Command(
        "move",
        move,
        "move or copy to another section, file or store",
        "move m-002 --to soul",
        move_arguments,
        completes="ids",
    ),
    Command(
        "merge",
        merge,
        "keep one of several duplicates",
        "merge m-007 m-008 --yes",
        merge_arguments,
        completes="ids",
    ),
    Command(
        "done",
        done,
        "mark a memo done, or close a handoff",
        "done forecast-cache",
        _add_tasks,
        completes="ids",
    ),
    Command(
        "reopen",
        reopen,
        "mark a memo as in progress again",
        "reopen utc-storage",
        _add_tasks,
        completes="ids",
    ),
    Command("cite", cite, "record that a memory was useful", "cite m-004", _add_ids, completes="ids"),
)
