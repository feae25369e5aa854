"""The commands setup, suggest, ingest and mcp connect memo to agents."""

import _thread
import signal
import threading
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from memo_tui.cli import hook, render
from memo_tui.cli.command import Command
from memo_tui.cli.context import Context
from memo_tui.cli.options import add_dry_run
from memo_tui.model import Code, Receipt, Refusal, agent
from memo_tui.text.display import one_line, plural

# Under the timeout that setup gives the hook: an agent would kill us with a store's lock still held.
HOOK_SECONDS = 7


class _AgentNames(tuple[str, ...]):
    """These choices serve completion and accept any name, since setup also takes `Claude Code`."""

    def __contains__(self, name: object) -> bool:
        return True


def setup_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "agents",
        nargs="*",
        choices=_AgentNames(("claude", "codex", "copilot", "gemini")),
        metavar="AGENT",
        help="claude, codex, copilot or gemini; else all that are installed",
    )
    parser.add_argument("--remove", action="store_true", help="take out what setup put in")
    parser.add_argument("--yes", "-y", action="store_true", help="do not ask")
    add_dry_run(parser)


def setup(context: Context, options: Namespace) -> int:
    agents = context.workspace.agents
    plan = agents.setup(options.agents, remove=options.remove, dry_run=True)
    changes = [receipt for receipt in plan if receipt.diffs]
    refusals = [receipt for receipt in plan if not receipt.ok]
    if not (context.json and (options.yes or options.dry_run)):
        _show_changes(context, changes)
    if options.dry_run or not changes:
        if changes or not refusals:
            context.print("Nothing was written." if changes else _nothing_to_do(plan, options.remove))
        if not (options.dry_run or options.remove):
            _prepare_meaning(context)
        return context.receipts(plan if context.json else refusals)
    if not context.confirm("Make these changes?", yes=options.yes):
        consent = Refusal("Nothing was changed; answer y, or add --yes", code=Code.NEEDS_CONSENT)
        return context.receipts([*(plan if context.json else refusals), Receipt.refused("setup", consent)])
    receipts = agents.setup(options.agents, remove=options.remove)
    code = context.receipts([r for r in receipts if context.json or r.status != "unchanged"])
    if not options.remove:
        _prepare_meaning(context)
        context.print("Restart the agents. What they want to remember then waits in `memo`.")
    return code


def _prepare_meaning(context: Context) -> None:
    """An agent's recall never fetches the model, so setting up does."""
    if notice := context.workspace.catalog.prepare_meaning(context.progress):
        context.warn(notice)


def _show_changes(context: Context, changes: Sequence[Receipt]) -> None:
    show, style = (context.say, context.error_style) if context.json else (context.print, context.style)
    for receipt in changes:
        show(style.bold(one_line(receipt.message)), *render.diff_lines(receipt.diffs, style, named=False))


def _nothing_to_do(plan: Sequence[Receipt], removing: bool) -> str:
    names = ", ".join(dict.fromkeys(receipt.target or "" for receipt in plan))
    return f"There is nothing to remove from {names}." if removing else f"Already set up: {names}."


def suggest_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--again", action="store_true", help="read from the start; nothing is proposed twice")


def suggest(context: Context, options: Namespace) -> int:
    def progress(done: int, total: int) -> None:
        context.progress(f"Reading transcripts: {done / 1e6:,.0f} of {total / 1e6:,.0f} MB")

    found = context.workspace.agents.scan(progress, again=options.again)
    for warning in found.warnings:
        context.warn(warning)
    if found.refusal and not found.entries:
        raise found.refusal
    context.entries(found.entries)
    if found.entries:
        context.print("", f"{plural(len(found.entries), 'suggestion')} to review; open `memo` to decide.")
    elif found.transcripts:
        context.print(f"No new preferences in {plural(found.transcripts, 'transcript')}.")
    else:
        context.print("There are no Claude Code or Codex transcripts to read.")
    if found.refusal:
        context.warn(found.refusal.message)
    return int(bool(found.refusal))


def ingest(context: Context, options: Namespace) -> int:
    if context.interactive:
        raise Refusal("Give the reply on stdin, as in `memo ingest < reply.txt`")
    reply = hook.take_reply()
    if reply.text is None:
        raise Refusal(f"The reply is over the limit of {hook.MAX_INPUT_BYTES >> 20} MB; give only its end")
    if not reply.from_hook:
        if receipts := context.workspace.agents.ingest(reply.text):
            return context.receipts(receipts)
        hook.report_nothing(reply, as_json=context.json)
        return 0
    try:
        actor = agent(reply.agent or "unknown")
        with (
            _interrupted_after(HOOK_SECONDS),
            context.open_workspace(actor=actor, cwd=reply.cwd) as workspace,
        ):
            receipts = workspace.agents.ingest(reply.text)
    except (Exception, KeyboardInterrupt) as error:  # nothing may fail the agent
        refusal = Refusal(str(error) or "A store stayed busy for too long; ingest the reply again")
        receipts = [Receipt.refused("ingest", refusal)]
    context.show(receipts, ())
    return 0


@contextmanager
def _interrupted_after(seconds: float) -> Iterator[None]:
    """Interrupt the block after that long, as Ctrl-C does, so that locks are released."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    timer = threading.Timer(seconds, _thread.interrupt_main)
    timer.start()
    try:
        yield
    finally:
        timer.cancel()
        signal.signal(signal.SIGINT, before)


def mcp(context: Context, options: Namespace) -> int:
    from memo_tui.mcp.server import serve

    if context.interactive:
        context.say("This is for an agent to start; `memo setup` registers it. Ctrl-D ends it.")
    serve(lambda actor: context.open_workspace(actor=actor))
    return 0


COMMANDS = (
    Command(
        "setup",
        setup,
        "register the server, skill and hook with your agents",
        "setup claude",
        setup_arguments,
    ),
    Command("suggest", suggest, "propose lasting preferences from transcripts", "suggest", suggest_arguments),
    Command("ingest", ingest, "act on a reply's <!--memory: …--> block", "ingest < reply.txt"),
    Command("mcp", mcp, "the MCP server, on stdio", "mcp"),
)
