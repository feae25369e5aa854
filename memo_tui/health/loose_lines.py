"""This module finds the lines of a file that belong to no entry: headings, comments and frontmatter.

An agent loads those too, so the checks for secrets and hidden text read them.
"""

from collections.abc import Iterator, Sequence

from memo_tui.files.disk import Disk
from memo_tui.health.findings import allowed_fixes, finding_id
from memo_tui.model import Entry, EntryAction, Finding, Fix, StoreFile


def file_text(file: StoreFile, entries: Sequence[Entry]) -> str:
    """Return the real text of a Markdown file whose entries have lines, and nothing for any other."""
    is_markdown = file.path.lower().endswith(".md") and all(entry.line is not None for entry in entries)
    return Disk().text(file.path) if is_markdown else ""


def loose_lines(text: str, entries: Sequence[Entry]) -> Iterator[tuple[int, str]]:
    """Yield the number and the text of each line outside the entries."""
    lines = text.split("\n")
    for entry in entries:
        first, last = (entry.line or 1) - 1, min(entry.end_line or entry.line or 1, len(lines))
        lines[first:last] = [""] * (last - first)
    return ((number, line) for number, line in enumerate(lines, 1) if len(line) > 1)


def open_ended(entries: Sequence[Entry]) -> Iterator[Entry]:
    """Yield the entries whose summary or body can lie beyond the lines that they name."""
    return (entry for entry in entries if entry.summary or not entry.end_line)


def about_line(
    kind: str, path: str, number: int, masked: str, message: str, fix: Fix, entries: Sequence[Entry]
) -> Finding:
    """Build a finding about such a line. Its fixes reach the file through any entry that can open it."""
    handle = next((entry for entry in entries if EntryAction.OPEN in entry.actions), None)
    fixes = (fix._replace(ids=(handle.id,)), *allowed_fixes(handle, "open")) if handle else ()
    return Finding(finding_id(kind, path, masked.strip()), kind, (), message, (), path, number, fixes)
