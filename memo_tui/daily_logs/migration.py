"""This module moves handoffs out of the daily logs, into a file for each open task."""

import os
import re
from itertools import count

from memo_tui.analysis.secrets.scan import mask
from memo_tui.core.catalog import Catalog
from memo_tui.daily_logs.plans import Chore, name_in
from memo_tui.daily_logs.stores import open_sources, project_source
from memo_tui.daily_logs.sync.syncer import sync_advice
from memo_tui.files.encoding import with_line_ending
from memo_tui.model import Hint, Hinted, Plan, Refusal
from memo_tui.stores.mem_auto import log_edits
from memo_tui.stores.mem_auto.legacy import Task, may_hold_handoffs, tasks_in
from memo_tui.stores.mem_auto.log import BLOCK, CANDIDATE, DONE, Log
from memo_tui.stores.mem_auto.names import SENTINEL, log_date, slugify
from memo_tui.stores.mem_auto.source import MemAuto, writable
from memo_tui.text.display import one_line, plural, short_path

_MARKER = re.compile(r"\[(handoff[^\]\[\n]{0,40})\]?", re.IGNORECASE)


def plan(catalog: Catalog, *, adopt: bool) -> Plan:
    chore = Chore(catalog, "migrate")
    sources = open_sources(catalog)
    adopter = project_source(catalog, "An adopted handoff") if adopt else None
    for source in sources:
        _plan_store(chore, source, adopter if source.is_global else source)
    # Last of all, so that an interrupted migration is offered again.
    for source in sources:
        sentinel = os.path.join(source.store.root, SENTINEL)
        if chore.text(sentinel) is None:
            name = name_in(source.store, sentinel)
            chore.lines.append(f"Last, create {name}")
            chore.write(source.store, sentinel, "", "created", f"Created {name}")
    created = sum(step.status == "created" and bool(step.text) for step in chore.steps)
    edited = sum(step.status == "edited" for step in chore.steps)
    if edited:
        chore.lines += sync_advice(catalog)
        summary = f"{plural(created, 'handoff file')} out of {plural(edited, 'log')}"
    else:
        summary = "No log holds a handoff of the old kind"
    return chore.plan(summary, "Migrate?" if edited else "Mark the migration as done?")


def _plan_store(chore: Chore, source: MemAuto, owner: MemAuto | None) -> None:
    store = source.store
    # A log that cannot be read or written refuses the whole plan: it may hold the line that closes a task.
    texts = {path: chore.text(path) or "" for path in source.logs()}
    logs = {path: Log(text) for path, text in texts.items() if may_hold_handoffs(text)}
    logs = {path: writable(path, log) for path, log in logs.items() if log.of_kind(BLOCK, DONE)}
    chore.lines.append(f"{store.label}: read {plural(len(texts), 'log')} in {short_path(store.root)}")
    kept: set[tuple[str, int]] = set()
    for task in tasks_in(logs):
        name = repr(one_line(mask(task.name), 70))
        older = f", without its {plural(len(task.blocks) - 1, 'older block')}" if task.blocks[1:] else ""
        if not task.is_open:
            chore.lines.append(f"  drop    {name}, which is closed")
        elif owner:
            chore.lines.append(f"  create  {_create(chore, owner, task)} for {name}{older}")
        else:
            chore.lines.append(Hinted(f"  keep    {name}, which is open", Hint.ADOPT))
            kept |= {(path, record.line) for path, record in task.blocks}
    for path, log in logs.items():
        markers = [record for record in log.of_kind(BLOCK, DONE) if (path, record.line) not in kept]
        if not markers:
            continue
        ways = (
            log_edits.applied(log.text, way(log, markers))
            for way in (log_edits.remove, log_edits.remove_apart)
        )
        stripped = next((text for text in ways if _candidates(Log(text)) == _candidates(log)), None)
        if stripped is None:
            raise Refusal(
                f"Taking the handoffs out of {short_path(path)}:{markers[0].line} would change a candidate; "
                "put a heading below each there, and run it again"
            )
        what = " and ".join(
            plural(len(found), noun)
            for kind, noun in ((BLOCK, "handoff block"), (DONE, "done line"))
            if (found := [record for record in markers if record.kind == kind])
        )
        chore.lines.append(f"  strip   {what} from {os.path.basename(path)}")
        chore.write(store, path, stripped, "edited", f"Stripped {what} from {name_in(store, path)}")


def _create(chore: Chore, owner: MemAuto, task: Task) -> str:
    body = task.current.record.text.partition("\n")[2].strip("\n")
    # A marker left in the new file would be found by the next search for old handoffs.
    text = _MARKER.sub(r"(\1)", f"# {task.name}\n\n{body}".strip() + "\n")
    stem = f"{log_date(task.blocks[0].path)}__{slugify(task.name) or 'task'}"
    for number in count(1):
        path = os.path.join(owner.handoff_folder(), f"{stem}-{number}.md" if number > 1 else f"{stem}.md")
        name = name_in(owner.store, path)
        if (existing := chore.text(path)) is None:
            chore.write(owner.store, path, text, "created", f"Created {name}")
            break
        if with_line_ending(existing) == text:
            return f"nothing, since {name} is there"
    return name


def _candidates(log: Log) -> list[tuple[str, str]]:
    return [(record.status, record.text) for record in log.of_kind(CANDIDATE)]
