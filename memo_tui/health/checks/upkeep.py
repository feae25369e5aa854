"""Findings that the sources report themselves: files over their budget, and broken ones."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress

from memo_tui.analysis.secrets.scan import mask
from memo_tui.core.catalog import Catalog
from memo_tui.files.disk import Disk
from memo_tui.files.errors import Contained
from memo_tui.health.findings import allowed_fixes, file_name, finding_id, listed, place
from memo_tui.model import CHORES, Entry, Finding, Fix, Flag, Problem, Refusal, Store, StoreFile
from memo_tui.stores.contract import Source
from memo_tui.text.display import one_line, plural, short_path


def budget_findings(source: Source, file: StoreFile, entries: Sequence[Entry]) -> Iterator[Finding]:
    budget = None
    with suppress(Refusal), Contained(file.path):  # a file that cannot be read is a finding of its own
        budget = source.budget(file, Disk())
    if not budget or not (budget.unloaded or budget.used > budget.limit):
        return
    stored = [entry for entry in entries if entry.is_stored]
    size = f"{budget.used:,} {budget.unit}, and the limit is {budget.limit:,}"
    name = place(file.path, None)
    if budget.unloaded:
        first, last = budget.unloaded
        lost = [entry for entry in stored if (entry.end_line or entry.line or 0) >= first]
        lines = f"line {first}" if first == last else f"lines {first}–{last}"
        memories = f" ({plural(len(lost), 'memory', 'memories')})" if lost else ""
        message = f"{budget.reader} does not load {lines} of {name}{memories}: it has {size}"
        lost = [entry for entry in lost if (entry.line or 0) <= last]
    else:
        first, lost, message = 1, [], f"{name} is too full for {budget.reader}: it has {size}"
    fixes = [fix for entry in (lost or stored)[:1] for fix in allowed_fixes(entry, "open")]
    ids = tuple(entry.id for entry in lost)
    if lost and all("move" in entry.actions for entry in lost):
        fixes.append(Fix("move", "Move what is not loaded", ids))
    if lost and all("forget" in entry.actions for entry in lost):
        fixes.append(Fix("forget", "Forget what is not loaded", ids))
    if stored and not fixes:
        fixes = allowed_fixes(max(stored, key=lambda entry: len(entry.text)), "edit")
    id = finding_id("over-budget", file.path, budget.reader)
    yield Finding(id, "over-budget", ids, message, tuple(lost), file.path, first, tuple(fixes))


def all_problems(catalog: Catalog) -> dict[Problem, Store | None]:
    """Each problem once, with the store that could mend it."""
    files = catalog.files
    problems = {p: files[p.path][0] if p.path in files else None for p in catalog.problems()}
    for store in catalog.stores:
        if store.exists:
            try:
                with Contained(store.root):
                    found = catalog.source(store).check(Disk())
            except Refusal as refusal:
                found = [Problem(store.root, None, refusal.message)]
            problems |= dict.fromkeys(found, store)
    return problems


def problem_id(problem: Problem) -> str:
    return finding_id("broken", problem.path, mask(problem.message))


def broken_findings(catalog: Catalog, by_file: Mapping[str, Sequence[Entry]]) -> Iterator[Finding]:
    """Faults that are the same, or that one command mends together, make one finding."""
    problems = all_problems(catalog)
    alike: defaultdict[object, list[Problem]] = defaultdict(list)
    for problem, store in problems.items():
        alike[(problem.chore, store.root) if problem.chore and store else problem_id(problem)].append(problem)
    for problem, *more in alike.values():
        entries = by_file.get(problem.path, ())
        at_line = [e for e in entries if e.line and e.line <= (problem.line or 0) <= (e.end_line or e.line)]
        fixes = [Fix("mend", problem.remedy)] if problem.remedy and problems[problem] else []
        fixes += [Fix(problem.chore, CHORES[problem.chore])] if problem.chore else []
        message = one_line(mask(problem.message))
        if short_path(problem.path) not in message:
            message = f"{place(problem.path, problem.line)}: {message}"
        if more:
            message += f" (also {listed([f'{file_name(p.path)}:{p.line or 1}' for p in more])})"
        ids, fixes = tuple(entry.id for entry in at_line), fixes or list(_ways_out(at_line, entries))
        yield Finding(
            problem_id(problem),
            "broken",
            ids,
            message,
            tuple(at_line),
            problem.path,
            problem.line,
            tuple(fixes),
        )


def _ways_out(at_line: Sequence[Entry], entries: Sequence[Entry]) -> Iterator[Fix]:
    for entry in (at_line or entries)[:1]:
        if at_line and Flag.POINTER in entry.flags:
            yield from allowed_fixes(entry, "forget")
        if entry.kind == "unreadable":
            yield from allowed_fixes(entry, "decline")
        yield from allowed_fixes(entry, "open")
