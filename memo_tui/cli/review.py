"""The review command lists what is waiting, and decides on it."""

import os
import shlex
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
from memo_tui.cli.review_rows import file_rows
from memo_tui.model import OUTSIDE, Code, Decision, Effect, Entry, Receipt, Refusal
from memo_tui.text.display import one_line, plural, short_path

DECISIONS = ("accept", "decline", "skip", "expire", "trust")
_EVIDENCE_QUESTION = "Evidence (a command with its exit code, a file:line or a path):"
_OPTIONS_OF = {
    "accept": ("text", "to", "section", "evidence", "replaces", "keep_note", "allow_secret", "dry_run"),
    "decline": ("because", "dry_run"),
}


def review_arguments(parser: ArgumentParser) -> None:
    parser.usage = "memo review [PAGE]\n       memo review {" + ",".join(DECISIONS) + "} ID… [options]"
    parser.usage += (
        "\n       memo review accept ID… decline ID…\n       memo review [accept|decline] --file PATH"
    )
    parser.usage += "\n       memo review untrust [FILE…]"
    parser.add_argument("words", nargs="*", metavar="ID", help="trust: stop reviewing this item's file")
    parser.add_argument("--changes", action="store_true", help="every outside change, in place of ids")
    parser.add_argument("--file", metavar="PATH", help="all of this file's items; alone, also its diff")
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
    first, *words = options.words or [None]
    if first in DECISIONS and "decline" in options.words and "because" in words:
        at = words.index("because")
        words, options.because = words[:at], " ".join(words[at + 1 :])
    verbs = {first, *(word for word in words if word in DECISIONS)}
    allowed = {name for verb in verbs for name in _OPTIONS_OF.get(verb, ())}
    for owner, names in _OPTIONS_OF.items():
        for name in (name for name in names if name not in allowed):
            if getattr(options, name) not in (None, False):
                raise UsageError(f"--{name.replace('_', '-')} goes with `review {owner}`")
    if first is None or (first.isascii() and first.isdigit() and len(first) < 10 and not words):
        return _list(context, options, first and int(first))
    if first == "untrust":
        return _untrust(context, [*words, *filter(None, [options.file])])
    if first not in DECISIONS:
        raise UsageError(f"{first!r} is neither a page nor one of {', '.join(DECISIONS)}")
    verdicts = _verdicts(context, options, [first, *words])
    if len(verdicts) > 1 and (options.text is not None or options.replaces):
        raise UsageError("--text and --replaces go with a single id")
    if options.keep_note and not options.replaces:
        raise UsageError("--keep-note goes with --replaces")
    if options.dry_run and not verbs <= _OPTIONS_OF.keys():
        raise UsageError("--dry-run goes with `review accept` and `review decline`")
    receipts = _decide(context, options, verdicts)
    if receipts[-1].action == "decline" and len(receipts) > 1 and receipts[-1].code == Code.UNKNOWN_ID:
        last = receipts[-1]
        receipts[-1] = last._replace(message=f"{worded(last.message)}. A reason follows `because`")
    return context.receipts(receipts)


def _verdicts(context: Context, options: Namespace, words: list[str]) -> list[tuple[str, str | Entry]]:
    """Pair each id with the decision that stands before it."""
    verb = words[0]
    if options.file and len(words) > 1:
        raise UsageError("--file takes the place of ids")
    if len(words) == 1 and (options.changes or options.file):
        if not (items := _waiting(context, options)):
            raise Refusal("No outside change is waiting")
        if verb == "trust":  # once for each file, by an item that is not a block's
            items = list({i.path: i for i in sorted(items, key=lambda i: i.change != "regenerated")}.values())
        return [(verb, item) for item in items]
    verdicts: list[tuple[str, str | Entry]] = []
    for word, following in zip(words, [*words[1:], verb], strict=True):
        if word not in DECISIONS:
            verdicts.append((verb, word))
            continue
        verb = word
        if following in DECISIONS:
            raise UsageError(f"name at least one id to {verb}, or give --file PATH or --changes")
    return verdicts


def _decide(context: Context, options: Namespace, verdicts: list[tuple[str, str | Entry]]) -> list[Receipt]:
    workspace = context.workspace
    if options.because:
        options.because = context.text(options.because)
    steps = {verb: _decision(context, options, verb) for verb in dict(verdicts)}
    is_plain = not (options.text is not None or options.to or options.replaces)
    if len(steps) == 1 and (len(verdicts) == 1 or not is_plain):
        [(verb, step)] = steps.items()
        return workspace.memories.batch(verb, [ref for _, ref in verdicts], step)
    if not is_plain:
        raise UsageError("--to goes with `review accept` alone")
    return workspace.review.decide(
        verdicts, because=options.because, dry_run=options.dry_run, step=lambda verb, item: steps[verb](item)
    )


def _waiting(context: Context, options: Namespace) -> list[Entry]:
    workspace = context.workspace
    waiting = workspace.catalog.waiting(source=options.source, project=options.project)
    if options.file:
        ids = {item.id for item in workspace.review.in_file(options.file)}
        waiting = [item for item in waiting if item.id in ids]
    return [item for item in waiting if item.origin == OUTSIDE or not options.changes]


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
        return partial(workspace.review.decline, because=options.because, dry_run=options.dry_run)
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
    workspace, style = context.workspace, context.style
    page = page_of(waiting, 1 if number is None else number, 6, _again(options), "waiting")
    if context.json:
        context.show(page.entries, ())
        return 0
    stating = (item for item in page.entries if not item.change and item.effect != Effect.REMOVE)
    related = {item.id: workspace.health.related(item) for item in stating}
    rows = list(file_rows(workspace.review.by_file(page.entries), style, related))
    if options.file and number is None and (diffs := workspace.review.file_diffs(options.file)):
        rows += ["", *render.diff_lines(diffs, style, most=None)]
    elsewhere = {} if options.file or options.source or options.project else workspace.elsewhere()
    footer = ["Nothing is waiting here" if elsewhere else "Nothing is waiting"]
    if waiting:
        by_file = " or --file PATH" * any(item.changed_file for item in page.entries)
        footer = ["", page.footer, f"memo review accept|decline|skip ID…{by_file}"]
    context.print(*rows, *map(style.dim, footer), *map(style.warning, _elsewhere_lines(elsewhere)))
    return 0


def _again(options: Namespace) -> str:
    """Return the command that lists the same items, for the next page."""
    file = f" --file {shlex.quote(one_line(options.file))}" if options.file else ""
    return "review" + " --all" * bool(options.all) + " --changes" * bool(options.changes) + file


def _elsewhere_lines(counts: dict[str, int]) -> list[str]:
    if not counts:
        return []
    largest = sorted(counts, key=lambda name: (-counts[name], name))
    named = ", ".join(f"{one_line(name or 'no project', 30)} {counts[name]:,}" for name in largest[:3])
    where = f"{plural(len(counts), 'other project')} ({named}{', …' * (len(counts) > 3)})"
    return [f"{sum(counts.values()):,} waiting in {where}; `memo review --all` lists them"]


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
