"""edit, forget, move, merge, done, reopen and cite."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from memo_tui.cli.context import Context
from memo_tui.cli.parser import UsageError
from memo_tui.editor import chosen_editor
from memo_tui.model import Refusal
from memo_tui.text.display import plural


def add_dry_run(parser: ArgumentParser) -> None:
    parser.add_argument("--dry-run", action="store_true", help="only show what would be written")


def add_secret_override(parser: ArgumentParser) -> None:
    parser.add_argument("--allow-secret", action="store_true", help="override a false alarm, on a terminal")


def _add_ids(parser: ArgumentParser) -> None:
    parser.add_argument("ids", nargs="+", metavar="ID")


@contextmanager
def keeping(context: Context, typed: str | None) -> Iterator[None]:
    """Text from the editor is in no shell history, so a refusal says where it is kept."""
    try:
        yield
    except Refusal as refusal:
        if not (typed and typed.strip()):
            raise
        path = context.library.keep_unsaved(typed)
        raise Refusal(f"{refusal.message}. Your text is in {path}", code=refusal.code) from None


def edit_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("id", metavar="ID")
    parser.add_argument(
        "text", nargs="*", metavar="TEXT", help="- reads stdin; without one, your editor opens"
    )
    add_secret_override(parser)
    add_dry_run(parser)


def edit(context: Context, options: Namespace) -> int:
    library = context.library
    entry = library.get(options.id)
    typed = None
    if not options.text:
        if not (context.interactive or chosen_editor()):
            raise Refusal("There is no terminal for an editor; give the new text after the id")
        if "edit" in entry.actions:  # otherwise the library refuses below, before anything is typed
            typed = context.edited(library.editable_text(entry))
    with keeping(context, typed):
        text = context.text(options.text) if typed is None else typed
        receipt = library.edit(entry, text, allow_secret=options.allow_secret, dry_run=options.dry_run)
    return context.receipts([receipt])


def forget_arguments(parser: ArgumentParser) -> None:
    _add_ids(parser)
    parser.add_argument("--purge", action="store_true", help="also wipe it from all our own state; no undo")
    parser.add_argument("--yes", "-y", action="store_true", help="do not ask before a purge")
    add_dry_run(parser)


def forget(context: Context, options: Namespace) -> int:
    library = context.library
    if options.purge:
        if context.interactive and not (options.yes or options.dry_run):
            plan = library.purge(options.ids, dry_run=True)
            if not plan[-1].ok:
                return context.receipts(plan[-1:])
            context.preview(plan)
            if not context.confirm(
                f"Purge {plural(len(plan), 'memory', 'memories')}? This cannot be undone."
            ):
                raise Refusal("Nothing was purged")
        return context.receipts(library.purge(options.ids, dry_run=options.dry_run))
    return context.receipts(
        library.batch("forget", options.ids, partial(library.forget, dry_run=options.dry_run))
    )


def move_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("id", metavar="ID")
    parser.add_argument("--to", metavar="TARGET", help="a short name such as soul, or a file")
    parser.add_argument("--section", metavar="S", help="under this heading")
    parser.add_argument("--copy", action="store_true", help="keep the original")
    parser.add_argument("--evidence", metavar="REF", help="for a store that asks for it")
    add_dry_run(parser)


def move(context: Context, options: Namespace) -> int:
    if not (options.to or options.section):
        raise UsageError("say where with --to, or with --section for another section of the same file")
    entry = context.library.get(options.id)
    how = {name: getattr(options, name) for name in ("section", "copy", "evidence", "dry_run")}
    return context.receipts([context.library.move(entry, options.to or entry.path, **how)])


def merge_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("survivor", metavar="SURVIVOR")
    parser.add_argument("duplicates", nargs="+", metavar="DUPLICATE")
    parser.add_argument("--text", metavar="T", help="the survivor's new wording")
    parser.add_argument("--yes", "-y", action="store_true", help="do not ask")
    add_dry_run(parser)


def merge(context: Context, options: Namespace) -> int:
    library = context.library
    survivor, *duplicates = map(library.get, (options.survivor, *options.duplicates))
    text = None if options.text is None else context.text(options.text)
    if options.dry_run or not options.yes:
        plan = library.merge(survivor, duplicates, text=text, dry_run=True)
        if options.dry_run or not plan[-1].ok:
            return context.receipts(plan if options.dry_run else plan[-1:])
        context.preview(plan)
        if not context.confirm("Merge?"):
            raise Refusal("Nothing was merged; answer y, or add --yes", code="needs-consent")
    return context.receipts(library.merge(survivor, duplicates, text=text))


done_arguments = reopen_arguments = cite_arguments = _add_ids


def done(context: Context, options: Namespace) -> int:
    return context.receipts(context.library.batch("done", options.ids, context.library.done))


def reopen(context: Context, options: Namespace) -> int:
    return context.receipts(context.library.batch("reopen", options.ids, context.library.reopen))


def cite(context: Context, options: Namespace) -> int:
    return context.receipts(context.library.batch("cite", options.ids, context.library.cite))
