"""This module reads a file's entries: as they are for planning, and masked for everything else."""

from functools import lru_cache

from memo_tui.analysis.secrets.scan import Known, mask, occurrences, secrets_by_context, secrets_under
from memo_tui.core.reaches import with_reach
from memo_tui.files.disk import Disk
from memo_tui.files.encoding import has_bad_byte, lines_with_bad_bytes, readable
from memo_tui.files.errors import refuse_on_error
from memo_tui.model import PROPOSAL, WAITING, Effect, Entry, Flag, Problem, Reading, Refusal, StoreFile
from memo_tui.stores.contract import Source

_TEXTS = ("text", "summary", "context", "quote", "before", "section", "project")
_LINES_NAMED = 10
_RECORDS = (".json", ".jsonl")


def read_file(source: Source, file: StoreFile, disk: Disk) -> Reading:
    """Read a file's entries unmasked. Raise Refusal when the file cannot be read at all."""
    with refuse_on_error(file.path):
        entries, problems = source.read(file, disk)
    if file.path.endswith(_RECORDS):
        known: Known = [secret for entry in entries for secret in secrets_under(entry.section, entry.text)]
    else:
        known = _secrets_on(disk, file.path) if entries else ()
    return Reading(
        tuple(
            (_as_proposal(entry) if entry.status == WAITING else entry)._replace(
                file=file.path,
                project=entry.project or file.project,
                secrets=_held_by(entry, known),
            )
            for entry in with_reach(source, file, entries, disk)
        ),
        problems,
    )


def _as_proposal(entry: Entry) -> Entry:
    effect = entry.effect or (Effect.REPLACE if entry.before else Effect.ADD)
    return entry._replace(origin=PROPOSAL, effect=str(effect))  # the index holds no enums


@lru_cache(maxsize=8)  # one change asks several times
def secrets_in_file(path: str, text: str) -> Known:
    """Return what the file's headings, tables and lists mark as secret."""
    return () if path.endswith(_RECORDS) else secrets_by_context(text)


def _secrets_on(disk: Disk, path: str) -> Known:
    try:
        return secrets_in_file(path, disk.text(path))
    except Refusal:  # a folder that is read as a whole
        return ()


def _held_by(entry: Entry, known: Known) -> tuple[tuple[str, str], ...]:
    if not known:
        return ()
    words = "\n".join((*(getattr(entry, field) or "" for field in _TEXTS), *(v for _, v in entry.details)))
    return tuple(secret for secret in known if secret[0] in words and any(occurrences(words, [secret])))


def read_masked(source: Source, file: StoreFile, disk: Disk | None = None) -> Reading:
    try:
        entries, problems = read_file(source, file, disk or Disk())
    except Refusal as refusal:
        return Reading(problems=(Problem(file.path, None, mask(refusal.message)),))
    problems += _bad_bytes(file.path, problems)
    problems = tuple(problem._replace(message=mask(readable(problem.message))) for problem in problems)
    return Reading(tuple(map(masked, entries)), problems)


def _bad_bytes(path: str, known: tuple[Problem, ...]) -> tuple[Problem, ...]:
    """Report the lines that are not UTF-8 as one problem, unless the store has named the first itself."""
    try:
        first, *others = lines_with_bad_bytes(Disk().text(path)) or [0]
    except Refusal:
        return ()
    if not first or any(problem.line == first for problem in known):
        return ()
    named = ", ".join(map(str, others[:_LINES_NAMED])) + ", …" * (len(others) > _LINES_NAMED)
    also = f" (also on line{'s' * (len(others) > 1)} {named})" if others else ""
    message = f"it has a byte that is not UTF-8{also}; retype that character, or convert the file to UTF-8"
    return (Problem(path, first, message),)


def _readable(entry: Entry) -> Entry:
    shown = {name: readable(text) for name in _TEXTS if (text := getattr(entry, name)) and has_bad_byte(text)}
    if any(has_bad_byte(label + value) for label, value in entry.details):
        entry = entry._replace(details=tuple((readable(k), readable(v)) for k, v in entry.details))
    return entry._replace(**shown) if shown else entry  # type: ignore[arg-type]


def masked(entry: Entry) -> Entry:
    known = entry.secrets
    entry = _readable(entry._replace(secrets=()) if known else entry)
    hidden: dict[str, object] = {}
    for field in _TEXTS:
        if (value := getattr(entry, field)) and (shown := mask(value, known=known)) != value:
            hidden[field] = shown
    if (
        entry.details
        and (details := tuple((k, mask(v, known=known)) for k, v in entry.details)) != entry.details
    ):
        hidden["details"] = details
    return entry._replace(flags=(*entry.flags, Flag.SECRET), **hidden) if hidden else entry  # type: ignore[arg-type]
