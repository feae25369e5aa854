"""One file to its entries: as they are, for planning, and masked, for everything else."""

from memo_tui.analysis.secrets.scan import mask
from memo_tui.files.disk import Disk
from memo_tui.files.errors import Contained
from memo_tui.model import Entry, Flag, Problem, Reading, Refusal, StoreFile
from memo_tui.stores.contract import Source

_TEXTS = ("text", "summary", "context", "quote", "before", "section", "project")


def read_file(source: Source, file: StoreFile, disk: Disk) -> Reading:
    """Raises Refusal when the file cannot be read at all."""
    with Contained(file.path):
        entries, problems = source.read(file, disk)
    return Reading(
        tuple(
            entry._replace(
                file=file.path, readers=entry.readers or file.readers, project=entry.project or file.project
            )
            for entry in entries
        ),
        problems,
    )


def read_masked(source: Source, file: StoreFile) -> Reading:
    try:
        entries, problems = read_file(source, file, Disk())
    except Refusal as refusal:
        return Reading(problems=(Problem(file.path, None, mask(refusal.message)),))
    return Reading(tuple(map(masked, entries)), tuple(p._replace(message=mask(p.message)) for p in problems))


def masked(entry: Entry) -> Entry:
    hidden: dict[str, object] = {}
    for field in _TEXTS:
        if (value := getattr(entry, field)) and (shown := mask(value)) != value:
            hidden[field] = shown
    if entry.details and (details := tuple((k, mask(v)) for k, v in entry.details)) != entry.details:
        hidden["details"] = details
    return entry._replace(flags=(*entry.flags, Flag.SECRET), **hidden) if hidden else entry  # type: ignore[arg-type]
