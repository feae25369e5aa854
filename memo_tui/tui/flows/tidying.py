"""This flow asks before the person's own agent is sent their memories, and then lets it work unattended."""

import shlex
from collections.abc import Sequence
from functools import partial
from threading import Event
from weakref import WeakKeyDictionary

from textual.content import Content

from memo_tui.model import Code, Judge, Tidied, TidyPlan
from memo_tui.text.display import one_line, plural
from memo_tui.tui import keymap
from memo_tui.tui.dialogs.chooser import Choice, Chooser
from memo_tui.tui.dialogs.reader import Reader
from memo_tui.tui.keyboard import TakesText
from memo_tui.tui.session import Session
from memo_tui.tui.views import diffs, styled
from memo_tui.tui.views.blocks import Block, Paragraph, field, muted

_LANE = "tidy"
_MOST_FILES = 5
_stops: WeakKeyDictionary[Session, Event] = WeakKeyDictionary()


def is_running(session: Session) -> bool:
    return session.jobs.busy(_LANE)


def start_or_stop(session: Session) -> None:
    if is_running(session):
        _stops[session].set()
        return
    workspace = session.workspace
    session.say("Choosing what to send…", "working")
    offer = partial(_offer, session, session.keys_pressed)
    session.jobs.latest("tidy plan", lambda: (workspace.tidy.plan(), workspace.tidy.judges()), offer)


def _offer(session: Session, pressed: int, found: tuple[TidyPlan, Sequence[Judge]]) -> None:
    plan, judges = found
    app = session.app

    async def confirm(judge: Judge) -> None:
        send = partial(_send, session, plan, judge)
        await app.push_screen(Reader(Content("Tidy"), _question(plan, judge), agree="send", then=send))

    if not (plan.batches or plan.answered):
        session.say("There are no memories to tidy")
    elif not judges:
        session.say(
            "No agent's command is on PATH; install one, or set judge_command in config.toml", "refused"
        )
    elif session.keys_pressed != pressed or isinstance(app.focused, TakesText):  # the next y may mean accept
        session.say("You had gone on, so nothing was sent; ask again")
    elif len(judges) == 1:
        session.say("")
        app.call_next(confirm, judges[0])
    else:
        session.say("")
        choices = [Choice(judge, judge.title, "without its tools") for judge in judges]
        app.call_next(app.push_screen, Chooser(Content("Which agent should tidy?"), choices, confirm))


def _question(plan: TidyPlan, judge: Judge) -> list[Block]:
    files = [f"{styled.place(path)} ({count:,})" for path, count in plan.files[:_MOST_FILES]]
    if more := len(plan.files[_MOST_FILES:]):
        files.append(f"and {plural(more, 'more file')}")
    how = f": {one_line(shlex.join(judge.command), 200)}" if judge.is_configured else ", without its tools"
    sent = [
        field("To", f"{judge.title}{how}, and on to its model"),
        field("Sends", plan.summary),
        *(field("", styled.line(name, styled.MUTED)) for name in files),
    ]
    promise = Paragraph(styled.prose("What it proposes waits in Review. Nothing changes unaccepted.", "bold"))
    return diffs.spaced(sent, [muted(note) for note in plan.notes], [promise])


def _send(session: Session, plan: TidyPlan, judge: Judge, _: None) -> None:
    stop = _stops[session] = Event()

    def progress(done: int, total: int) -> None:
        doing = f"Asking {judge.title}: request {done + 1} of {total}…"
        session.feedback.post(partial(session.say, doing, "working", f"{keymap.key('tidy')} in Health stops"))

    def report(done: Tidied) -> None:
        session.snapshots.reload()
        if done.refusal and done.refusal.code != Code.STOPPED:
            session.say(f"{done.refusal.message}. {done.summary}", "refused")
        else:
            session.say(f"Stopped. {done.summary}" if done.refusal else done.summary, "done")

    def work() -> Tidied:
        return session.workspace.tidy.run(
            plan, judge, progress, lambda: stop.is_set() or session.stop.is_set()
        )

    session.jobs.latest(_LANE, work, report)
