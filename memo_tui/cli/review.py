"""The review command lists what is waiting, and decides on it."""

import os
from argparse import SUPPRESS, ArgumentParser, Namespace
from collections import Counter
from collections.abc import Callable
from functools import partial

from memo_tui.cli import render
from memo_tui.cli.command import Command
from memo_tui.cli.context import Context
from memo_tui.cli.hints import worded
from memo_tui.cli.options import add_dry_run, add_secret_override
from memo_tui.cli.pages import page_of
from memo_tui.cli.parser import UsageError
from memo_tui.model import OUTSIDE, Code, Decision, Entry, Receipt, Refusal
from memo_tui.text.display import one_line, short_path

DECISIONS = ("accept", "decline", "skip", "expire", "trust")
_EVIDENCE_QUESTION = "Evidence (a command with its exit code, a file:line or a path):"
_OPTIONS_OF = {
    "accept": ("text", "to", "section", "evidence", "replaces", "keep_note", "allow_secret", "dry_run"),
    "decline": ("because", "dry_run"),
}


def review_arguments(parser: ArgumentParser) -> None:
    parser.usage = "memo review [PAGE]\n       memo review {" + ",".join(DECISIONS) + "} ID… [options]"
    parser.usage += "\n       memo review untrust [FILE…]"
    parser.add_argument("words", nargs="*", metavar="ID", help="trust: stop reviewing this item's file")
    parser.add_argument("--changes", action="store_true", help="every outside change, in place of ids")
    parser.add_argument("--yes", "-y", action="store_true", help=SUPPRESS)  # it never asks
    parser.add_argument("--text", metavar="T", help="accept with this wording")
    parser.add_argument("--to", metavar="TARGET", help="accept into another file or store")
    parser.add_argument("--section", metavar="S", help="accept under this heading")
    parser.add_argument("--evidence", action="append", metavar="REF", help="for a candidate that has none")
    parser.add_argument("--replaces", metavar="ID", help="accept in place of this stored memory")
    parser.add_argument("--keep-note", action="store_true", help="name it in a `Replaces:` line")
    parser.add_argument("--because", metavar="REASON", help="decline with a reason")
    add_secret_override(parser)
    add_dry_run(parser)


def review(context: Context, options: Namespace) -> int:
    first, *ids = options.words or [None]
    for name in {name for names in _OPTIONS_OF.values() for name in names} - set(_OPTIONS_OF.get(first, ())):
        if getattr(options, name) not in (None, False):
            owner = next(decision for decision, names in _OPTIONS_OF.items() if name in names)
            raise UsageError(f"--{name.replace('_', '-')} goes with `review {owner}`")
    if first is None or (first.isascii() and first.isdigit() and len(first) < 10 and not ids):
        return _list(context, options, first and int(first))
    if first == "untrust":
        return _untrust(context, ids)
    if first not in DECISIONS:
        raise UsageError(f"{first!r} is neither a page nor one of {', '.join(DECISIONS)}")
    if first == "decline" and "because" in ids:
        at = ids.index("because")
        ids, options.because = ids[:at], " ".join(ids[at + 1 :])
    if options.changes and not ids and not (ids := _waiting(context, options)):
        raise Refusal("No outside change is waiting")
    if not ids:
        raise UsageError(f"name at least one id to {first}")
    if len(ids) > 1 and (options.text is not None or options.replaces):
        raise UsageError("--text and --replaces go with a single id")
    if options.keep_note and not options.replaces:
        raise UsageError("--keep-note goes with --replaces")
    receipts = context.workspace.memories.batch(first, ids, _decision(context, options, first))
    if first == "decline" and len(receipts) > 1 and receipts[-1].code == Code.UNKNOWN_ID:
        last = receipts[-1]
        receipts[-1] = last._replace(message=f"{worded(last.message)}. A reason follows `because`")
    return context.receipts(receipts)


def _waiting(context: Context, options: Namespace) -> list[Entry]:
    waiting = context.workspace.catalog.waiting(source=options.source, project=options.project)
    return [entry for entry in waiting if entry.origin == OUTSIDE or not options.changes]


def _decision(context: Context, options: Namespace, name: str) -> Callable[[Entry], Receipt]:
    workspace = context.workspace
    if name == "accept":
        text = None if options.text is None else context.text(options.text)
        given = options.evidence and "\n".join(options.evidence)

        def accept(entry: Entry, evidence: str | None = given) -> Receipt:
            old = None if options.replaces is None else workspace.catalog.resolve(options.replaces)
            where = options.to, options.section, options.project
            decision = Decision(text, *where, evidence, old, options.keep_note)
            return workspace.review.accept(
                entry, decision, allow_secret=options.allow_secret, dry_run=options.dry_run
            )

        return partial(_accept, context, options, accept)
    if name == "decline":
        because = options.because and context.text(options.because)
        return partial(workspace.review.decline, because=because, dry_run=options.dry_run)
    return {
        "skip": workspace.review.skip,
        "expire": workspace.review.expire,
        "trust": workspace.review.trust,
    }[name]


def _accept(context: Context, options: Namespace, accept: Callable[..., Receipt], entry: Entry) -> Receipt:
    compare = not (options.replaces or options.changes or options.text)
    related = context.workspace.health.related(entry) if compare else []
    try:
        receipt = accept(entry)
    except Refusal as refusal:
        if refusal.code != Code.NEEDS_EVIDENCE or not (evidence := context.ask(_EVIDENCE_QUESTION)):
            raise
        receipt = accept(entry, evidence=evidence)
    if entry.target and not (receipt.dry_run or context.json):  # it went into another store: show where
        context.say(
            *render.diff_lines((d for d in receipt.diffs if d.path != entry.path), context.error_style)
        )
    clashes = [one for one in related if one.kind == "conflict" and one.entry.short_id not in receipt.message]
    warnings = (f"{render.relation_line(one)}; forget one, or use --replaces" for one in clashes)
    return receipt.warned(*warnings)


def _untrust(context: Context, paths: list[str]) -> int:
    trusted = context.workspace.review.trusted()
    if paths:
        names = Counter(map(os.path.basename, trusted))
        by_name = {os.path.basename(path): path for path in trusted if names[os.path.basename(path)] == 1}
        return context.receipts([context.workspace.review.untrust(by_name.get(path, path)) for path in paths])
    context.show(trusted, [one_line(short_path(path)) for path in trusted] or ["No file is trusted"])
    return 0


def _list(context: Context, options: Namespace, number: int | None) -> int:
    waiting = _waiting(context, options)
    context.warn_of_problems()
    if context.json and number is None:
        context.entries(waiting)
        return 0
    page = page_of(waiting, 1 if number is None else number, 6, "review", "waiting")
    footer = ["", page.footer, "memo review accept|decline|skip ID…"] if waiting else ["Nothing is waiting"]
    related = (
        {} if context.json else {entry.id: context.workspace.health.related(entry) for entry in page.entries}
    )
    rows = render.entry_rows(page.entries, context.style, related=related)
    context.show(page.entries, [*rows, *map(context.style.dim, footer)])
    return 0


COMMANDS = (
    Command(
        "review",
        review,
        "what is waiting; accept, decline or skip it",
        "review accept s-041",
        review_arguments,
        completes="decisions",
    ),
)
