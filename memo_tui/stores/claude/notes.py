"""A note is one file that holds one memory, with frontmatter and a body."""

import os
import re

from memo_tui.files.disk import Disk
from memo_tui.files.encoding import line_ending, with_line_ending
from memo_tui.markdown import frontmatter
from memo_tui.markdown.dates import leading_date
from memo_tui.markdown.parser import parse
from memo_tui.model import STORED, Entry, EntryAction, Flag, Problem, Reading, Splice, StoreFile
from memo_tui.stores.claude import NAME, NOTE
from memo_tui.stores.claude.links import title_and_hook, words_of
from memo_tui.stores.ids import derive_ids

TYPES = ("user", "feedback", "project", "reference")
_DESCRIPTION_LENGTH = 150
_NAME_WORDS = 6


def read(file: StoreFile, text: str) -> Reading:
    head = frontmatter.read(text)
    problems = [Problem(file.path, 1, head.fault)] if head.fault else []
    if "<<<<<<<" in text:
        problems += [Problem(file.path, f.line, f.message) for f in parse(text).faults if f.blocks_writing]
    start, end = body_span(text, head)
    summary = head.text("description") or head.text("name")
    body = with_line_ending(text[start:end])
    if not (body or summary):
        return Reading((), tuple(problems))
    line = with_line_ending(text[:start]).count("\n") + 1 if body else 1
    kind = _value(head, "type").lower()
    details = ("Name", head.text("name")), ("Type", kind), ("Title", _title(file, head.text("name"), body))
    entry = Entry(
        derive_ids(file.path, [NOTE])[0],  # the file is the memory, so an edit keeps the id
        NAME,
        NOTE,
        STORED,
        body or summary,
        file.path,
        line,
        date=leading_date(_value(head, "modified")[:10]),
        end_line=line + body.count("\n"),
        summary=summary or None,
        context=words_of(file.variant) or None,
        actions=(EntryAction.EDIT, EntryAction.FORGET, EntryAction.MOVE, EntryAction.OPEN),
        flags=(Flag.PREFERENCE,) if kind in ("user", "feedback") else (),
        details=tuple((label, value) for label, value in details if value),
    )
    return Reading((entry,), tuple(problems))


def _title(file: StoreFile, name: str, body: str) -> str:
    """Return what the index calls a note, or else its name, its first heading or its file's name."""
    stem = os.path.splitext(os.path.basename(file.path))[0]
    heading = found[1] if (found := re.match(r"#{1,6} +(.{1,200})", body)) else ""
    titles = (title.strip() for title in (title_and_hook(file.variant)[0], name, heading))
    return next((title for title in titles if title.removesuffix(".md") not in ("", stem)), stem)


def _value(head: frontmatter.Frontmatter, key: str) -> str:
    """Return a key's value from the top level, or from under `metadata`."""
    metadata = head.values.get("metadata")
    nested = (
        {str(name).lower(): value for name, value in metadata.items()} if isinstance(metadata, dict) else {}
    )
    return head.text(key) or frontmatter.Frontmatter(nested).text(key)


def body_span(text: str, head: frontmatter.Frontmatter) -> tuple[int, int]:
    start = len(text) - len(text[head.body_start :].lstrip())
    return start, max(start, len(text.rstrip()))


def body_replacement(text: str, body: str) -> Splice:
    head = frontmatter.read(text)
    start, end = body_span(text, head)
    if start == end:
        body = ("" if text.endswith(("\n", "\r")) else "\n") + body + "\n"
    elif not head.body_start and frontmatter.read(body).body_start:
        body = "\n" + body  # or its first lines would become frontmatter
    return Splice(start, end, with_line_ending(body, line_ending(text)))


def describe(text: str) -> str:
    words = " ".join(text[: _DESCRIPTION_LENGTH * 20].split())
    return words if len(words) <= _DESCRIPTION_LENGTH else words[:_DESCRIPTION_LENGTH].rsplit(" ", 1)[0] + "…"


def title_of(text: str) -> str:
    return " ".join(describe(text).split()[:_NAME_WORDS])[:60].rstrip(".,:;")


def free_path(folder: str, kind: str, title: str, disk: Disk) -> str:
    stem = "_".join([kind, *re.findall(r"[^\W_]+", title.lower())])[:60]
    path, number = os.path.join(folder, stem + ".md"), 1
    while disk.exists(path) or os.path.lexists(path):
        number += 1
        path = os.path.join(folder, f"{stem}_{number}.md")
    return path


def render(title: str, description: str, kind: str, body: str) -> str:
    head = f"name: {frontmatter.quoted(title)}\ndescription: {frontmatter.quoted(description)}\ntype: {kind}"
    return f"---\n{head}\n---\n\n{body.strip()}\n"
