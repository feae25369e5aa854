"""This check reports what the stores cannot read or follow: bad files and settings, and dead links."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from memo_tui.analysis.secrets.scan import mask
from memo_tui.core.catalog import Catalog
from memo_tui.files.disk import Disk
from memo_tui.files.errors import refuse_on_error
from memo_tui.health.findings import allowed_fixes, file_name, finding_id, listed, place
from memo_tui.health.scan import Scan
from memo_tui.model import CHORES, Entry, Finding, FindingKind, Fix, FixAction, Flag, Problem, Refusal, Store
from memo_tui.text.display import one_line, short_path

# These are hashed and never shown. Stored dismissals name ids that were made with them.
_ID_ENDINGS: dict[str | None, str] = {
    "clean": "; `memo clean` merges it",
    "migrate": "; run `memo handoff migrate`",
}


def all_problems(catalog: Catalog) -> dict[Problem, Store | None]:
    """Return each problem once, with the store that could mend it."""
    files = catalog.files
    problems = {p: files[p.path][0] if p.path in files else None for p in catalog.problems()}
    for store in catalog.stores:
        if store.exists:
            try:
                with refuse_on_error(store.root):
                    found = catalog.source(store).check(Disk())
            except Refusal as refusal:
                found = [Problem(store.root, None, refusal.message)]
            problems |= dict.fromkeys(found, store)
    return problems


def problem_id(problem: Problem) -> str:
    return finding_id(
        FindingKind.BROKEN, problem.path, mask(problem.message) + _ID_ENDINGS.get(problem.chore, "")
    )


def find(scan: Scan) -> Iterator[Finding]:
    """Yield one finding for faults that are the same, or that one command mends together."""
    problems = all_problems(scan.catalog)
    alike: defaultdict[object, list[Problem]] = defaultdict(list)
    for problem, store in problems.items():
        alike[(problem.chore, store.root) if problem.chore and store else problem_id(problem)].append(problem)
    for problem, *more in alike.values():
        entries = scan.by_file.get(problem.path, ())
        at_line = [e for e in entries if e.line and e.line <= (problem.line or 0) <= (e.end_line or e.line)]
        fixes = [Fix(FixAction.MEND, problem.remedy)] if problem.remedy and problems[problem] else []
        fixes += [Fix(problem.chore, CHORES[problem.chore])] if problem.chore else []
        message = one_line(mask(problem.message))
        if short_path(problem.path) not in message:
            message = f"{place(problem.path, problem.line)}: {message}"
        if more:
            message += f" (also {listed([f'{file_name(p.path)}:{p.line or 1}' for p in more])})"
        ids, fixes = tuple(entry.id for entry in at_line), fixes or list(_ways_out(at_line, entries))
        yield Finding(
            problem_id(problem),
            FindingKind.BROKEN,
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
