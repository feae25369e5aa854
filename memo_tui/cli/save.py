"""The commands remember and checkpoint save a new text."""

import time
from argparse import SUPPRESS, ArgumentParser, Namespace
from collections.abc import Mapping, Sequence

from memo_tui.cli.command import Command
from memo_tui.cli.context import Context
from memo_tui.cli.options import add_dry_run, add_secret_override
from memo_tui.cli.parser import seconds
from memo_tui.cli.unsaved_text import keeping
from memo_tui.model import WAITING, Note, Receipt, Refusal
from memo_tui.model.audience import PLACES, Audience
from memo_tui.text.display import one_line, short_path

_TARGET_OPTIONS = {
    "topic": ("SLUG", "amplifier: a line in that topic, and its pointer"),
    "name": ("NAME", "copilot: the memo's short name"),
    "summary": ("TEXT", "copilot: its summary"),
    "evidence": ("REF", "aios: one command, file:line or document"),
    "entities": ("A,B", "aios: the files, commands or ideas it is about"),
    "confidence": ("LEVEL", "aios: high or medium"),
    "scope": ("SCOPE", "aios: project_shared, agent_private or agent_ephemeral"),
    "supersedes": ("ID", "aios: the fact that this one ends"),
    "date": ("DATE", "aios: when the fact became true"),
}
_LISTS = ("entities", "supersedes")
_TEXT_HELP = "- reads stdin"


def remember_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("text", nargs="+", metavar="TEXT", help=_TEXT_HELP)
    targets = "global, project, an agent such as codex, soul, user, work, a source's name, or a file"
    parser.add_argument("--to", metavar="TARGET", help=targets)
    parser.add_argument("--section", metavar="S", help="under this heading")
    parser.add_argument("--quote", metavar="WORDS", help="the words behind a proposal")
    parser.add_argument("--yes", "-y", action="store_true", help="save without asking")
    parser.add_argument(
        "--wait", type=seconds, metavar="SECONDS", help="wait for the answer to a queued save"
    )
    add_dry_run(parser)
    add_secret_override(parser)
    group = parser.add_argument_group("options of single targets")
    for name, (metavar, about) in _TARGET_OPTIONS.items():
        group.add_argument(f"--{name}", action="append", metavar=metavar, help=about)


def remember(context: Context, options: Namespace) -> int:
    memories = context.workspace.memories
    given = {name: values for name in _TARGET_OPTIONS if (values := getattr(options, name))}
    extras = {name: ("," if name in _LISTS else "\n").join(values) for name, values in given.items()}
    note = Note(
        context.text(options.text),
        options.to,
        options.section,
        options.project,
        quote=options.quote,
        options=extras,
    )
    override = options.allow_secret
    plan = memories.plan_save(note)
    if unused := plan.unused_options:
        context.warn(
            f"{plan.notes[0].to} has no use for {', '.join('--' + name for name in unused)}; see --to"
        )
    if options.yes or not plan.needs_consent:  # with no preview, a text is never split
        return context.receipts(memories.save(plan.notes, allow_secret=override, dry_run=options.dry_run))
    if context.interactive and not options.dry_run:
        return context.receipts(_confirm(context, note, override))
    plan = memories.plan_save(note, split=True, preview=True, allow_secret=override)
    # A whole is refused before any part is queued. A single proposal may lack what accepting will ask for.
    if plan.refusal and (options.dry_run or len(plan.notes) > 1):
        raise plan.refusal
    if options.dry_run:
        return context.receipts(plan.preview)
    receipts = [memories.propose(part, allow_secret=override) for part in plan.notes]
    return context.receipts(receipts if options.wait is None else _answers(context, receipts, options.wait))


def _confirm(context: Context, note: Note, override: bool) -> list[Receipt]:
    memories = context.workspace.memories
    typed = None
    while True:
        with keeping(context, typed):
            plan = memories.plan_save(note, split=True, preview=True, allow_secret=override)
            if plan.refusal:
                raise plan.refusal
            if plan.untagged:
                note = note._replace(
                    project=context.ask("Which project is this about? [general]") or "general"
                )
                continue
            context.preview(plan.preview)
            choice = _choice(context, bool(plan.shorter))
            if choice == "y":
                return memories.save(plan.notes, allow_secret=override)
        if choice == "n":
            return [Receipt("remember", "Not saved", status="declined", text=note.text, ok=False)]
        if choice == "e":
            try:
                typed = context.edited(note.text)
                note = note._replace(text=typed)
            except Refusal as refusal:
                context.warn(refusal.message)
        elif choice == "c" and plan.shorter:
            note = note._replace(text=plan.shorter)
        elif choice == "t":
            note = note._replace(to=_other_target(context, note) or note.to)


def _choice(context: Context, can_condense: bool) -> str:
    keys, offer = "yne", ""
    if can_condense:
        keys, offer = "ynec", "[c]ondense (no long code or logs), "
    answer = context.ask(f"Save? [y]es, [n]o, [e]dit, {offer}other [t]arget:")
    while answer is not None and answer[:1].lower() not in (*keys, "t"):
        answer = context.ask(f"Type {', '.join(keys)} or t:")
    return "n" if answer is None else answer[0].lower()


def _other_target(context: Context, note: Note) -> str | None:
    """Ask who should know the text and where. A name in place of a number is a target."""
    memories = context.workspace.memories
    audiences = memories.audiences()
    who = _numbered(list(dict.fromkeys(one.who for one in audiences)))
    names = [target.name for target in memories.offered_targets() if target.name != target.path]
    by_name = one_line(", ".join([*map(short_path, names), "or a file"]))
    context.say(*_menu(who), context.error_style.dim(by_name))
    name = context.ask("Who should know it? A number or a target:" if who else "Target:")
    if places := [one for one in audiences if one.who == who.get(name or "")]:
        name = _place(context, places)
    try:
        return memories.plan_save(note._replace(to=name)).notes[0].to if name else None
    except Refusal as refusal:
        context.warn(refusal.message)
        return None


def _place(context: Context, audiences: Sequence[Audience]) -> str | None:
    if len(audiences) == 1:
        return audiences[0].name
    places = _numbered([PLACES[one.where or ""] for one in audiences])
    question = f"Where? {_menu(places)[0]}:"
    while (answer := context.ask(question)) and answer not in places:
        question = f"Type {' or '.join(places)}:"
    return audiences[int(answer) - 1].name if answer else None


def _numbered(labels: Sequence[str]) -> dict[str, str]:
    return {str(number): label for number, label in enumerate(labels, 1)}


def _menu(options: Mapping[str, str]) -> list[str]:
    return [", ".join(f"[{key}] {label}" for key, label in options.items())] if options else []


def _answers(context: Context, queued: list[Receipt], wait: float) -> list[Receipt]:
    deadline = time.monotonic() + wait
    answers = []
    for receipt in queued:
        if receipt.status == WAITING and receipt.id:
            receipt = context.workspace.memories.answer(receipt.id, max(0, deadline - time.monotonic()))
        if receipt.status == WAITING:
            message = f"No answer within {wait:g} s; {receipt.id} stays queued for review"
            receipt = receipt._replace(ok=False, message=message)
        answers.append(receipt)
    return sorted(answers, key=lambda receipt: not receipt.ok)


def checkpoint_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("text", nargs="+", metavar="TEXT", help=_TEXT_HELP)
    parser.add_argument("--yes", "-y", action="store_true", help=SUPPRESS)  # it never asks
    add_dry_run(parser)


def checkpoint(context: Context, options: Namespace) -> int:
    return context.receipts(
        [context.workspace.memories.checkpoint(context.text(options.text), dry_run=options.dry_run)]
    )


COMMANDS = (
    Command(
        "remember", remember, "save a text, or queue it", 'remember "Keep answers short"', remember_arguments
    ),
    Command(
        "checkpoint",
        checkpoint,
        "pin a milestone",
        'checkpoint "Cursor paging is live"',
        checkpoint_arguments,
    ),
)
