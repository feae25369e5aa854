"""The tidy command has the person's own agent propose changes to their memories."""

import shlex
import signal
import threading
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator, Sequence

from memo_tui.cli.command import Command
from memo_tui.cli.context import Context
from memo_tui.cli.review_rows import file_rows
from memo_tui.model import Code, Judge, Refusal, Tidied, TidyPlan
from memo_tui.text.display import one_line, plural, short_path

_MOST_FILES = 8
_MOST_SHOWN = 6
_INTERRUPTED = 130


def tidy_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--agent",
        choices=("claude", "codex", "gemini", "copilot", "opencode"),
        help="ask this installed agent, where no judge_command is set",
    )
    parser.add_argument("--yes", "-y", action="store_true", help="send without asking")
    parser.add_argument(
        "--dry-run", action="store_true", help="say what would be sent; --json gives all of it"
    )


def tidy(context: Context, options: Namespace) -> int:
    service = context.workspace.tidy
    plan, judges = service.plan(), _named(service.judges(), options.agent)
    context.warn_of_problems()
    if options.dry_run:
        requests = [service.request(batch) for batch in plan.batches]
        found = {"judges": {judge.name: judge.command for judge in judges}, "requests": requests}
        context.show(found, [*_plan_lines(plan, judges, len(plan.files)), "Nothing was sent."])
        return 0
    if not (plan.batches or plan.answered):
        context.show([], ["There are no memories to tidy."])
        return 0
    if not judges:
        raise Refusal("No agent's command is on PATH; install one, or set judge_command in config.toml")
    (context.say if context.json else context.print)(*_plan_lines(plan, judges, _MOST_FILES))
    done = _run(context, plan, _agreed(context, options, judges))
    groups = context.workspace.review.by_file(done.entries[:_MOST_SHOWN])
    context.show(done.entries, ["", *file_rows(groups, context.style, {}), ""] if groups else [])
    for cause in done.dropped[:_MOST_SHOWN]:
        context.warn(f"An answer was dropped. {cause}")
    context.print(f"{done.summary}." + " Open `memo` to decide." * bool(done.entries))
    if done.refusal:
        context.say(context.error_style.bad("memo: ") + one_line(done.refusal.message))
        return _INTERRUPTED if done.refusal.code == Code.STOPPED else 1
    return 0


def _named(judges: list[Judge], name: str | None) -> list[Judge]:
    if name and judges and judges[0].is_configured:
        raise Refusal("judge_command is set in config.toml; leave --agent out, or take that out")
    if name and not (judges := [judge for judge in judges if judge.name == name]):
        raise Refusal(f"There is no `{name}` on PATH")
    return judges


def _plan_lines(plan: TidyPlan, judges: Sequence[Judge], most: int) -> Iterator[str]:
    yield f"To send: {plan.summary}."
    yield from (f"{count:>6,}  {one_line(short_path(path))}" for path, count in plan.files[:most])
    if len(plan.files) > most:
        yield f"        and {plural(len(plan.files) - most, 'more file')}; --dry-run lists them"
    yield from plan.notes
    if len(judges) == 1:
        how = "" if judges[0].is_configured else ", without its tools"
        yield f"It goes to {judges[0].title}{how}, and on to its model:"
        yield f"  {one_line(shlex.join(judges[0].command), 200)}"
    elif judges:
        yield "It goes to the agent that you choose, without its tools, and on to its model:"
        yield from (f"{number:>6}  {judge.title}" for number, judge in enumerate(judges, 1))
    else:
        yield "There is nobody to send it to: install an agent, or set judge_command in config.toml."


def _agreed(context: Context, options: Namespace, judges: Sequence[Judge]) -> Judge:
    """Return the judge that the person agrees to. --yes never picks who is sent their memories."""
    is_named = judges[0].is_configured or options.agent
    if len(judges) > 1:
        answer = (context.ask(f"Send it to which? [1-{len(judges)}, or enter for none]") or "").lower()
        for number, judge in enumerate(judges, 1):
            if answer in (str(number), judge.name):
                return judge
    elif context.confirm("Send it?", yes=options.yes and is_named):
        return judges[0]
    names = "|".join(judge.name for judge in judges)
    how = "answer y, or add --yes" if is_named else f"add --yes --agent {names}, or set judge_command"
    raise Refusal(f"Nothing was sent; {how}", code=Code.NEEDS_CONSENT)


def _run(context: Context, plan: TidyPlan, judge: Judge) -> Tidied:
    """Let Ctrl-C stop the judge and still report what it has proposed."""

    def progress(done: int, total: int) -> None:
        context.say(context.error_style.dim(f"Asking {judge.title}: request {done + 1} of {total}…"))

    stop = threading.Event()
    before = {
        number: signal.signal(number, lambda *_: stop.set()) for number in (signal.SIGINT, signal.SIGTERM)
    }
    try:
        return context.workspace.tidy.run(plan, judge, progress, stop.is_set)
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


COMMANDS = (
    Command(
        "tidy", tidy, "have your own agent propose changes, for Review", "tidy --dry-run", tidy_arguments
    ),
)
