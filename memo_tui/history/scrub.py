"""This module takes one memory's words out of other texts and records, and no more than its words."""

import json
import os
import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from typing import Any

from memo_tui.analysis.secrets.scan import find_secrets
from memo_tui.files.encoding import split_lines
from memo_tui.model import Hunk, Part
from memo_tui.storage.journal import Record
from memo_tui.text.sameness import statement

WIPED = "[purged]"
_TELLING = 12  # characters; fewer may well stand in another memory by chance
_BULLET = re.compile(r"^[-*+>] ")
# Lines that many memories share: headings, fences, comments, and frontmatter other than a summary.
_FORM = re.compile(r"#|```|~~~|<!--|\W*$|(?!(?:description|summary|title|name):)[a-z]\w*:(?: |$)")
_SPELLINGS = (
    ("utf-8", "surrogateescape"),
    ("cp1252", "surrogateescape"),
    ("utf-16-le", "surrogatepass"),
    ("utf-16-be", "surrogatepass"),
)


class Wording:
    """A memory's whole texts and its secrets, to find and wipe among other people's words."""

    def __init__(self, texts: Iterable[str], secrets: Iterable[str] = ()) -> None:
        self.texts = {text.strip() for text in texts} - {"", WIPED}
        self.texts |= {core for core in map(statement, self.texts) if len(core) >= _TELLING}
        self.secrets = {*secrets, *(secret for text in self.texts for secret in secrets_in(text))}
        # A password such as "postgres" is a plain word wherever nothing marks it as one.
        self._plain = {secret for secret in self.secrets if secret.isalpha() and len(secret) < _TELLING}
        self.telling = {text for text in self.texts if len(text) >= _TELLING} | self.secrets - self._plain
        self._pattern = _any_of(self.telling, self.secrets - self._plain)
        # The longest run of plain characters in each text survives any wrapping and escaping.
        self._clues = {
            max(re.findall(r"[A-Za-z0-9]+", text), key=len, default="").encode()
            for text in self.texts | self.secrets
        }

    def wipe(self, text: str) -> str:
        if text.strip() in self.texts:
            return WIPED
        if any(secret in text for secret in self._plain):
            for found in sorted(find_secrets(text), key=lambda secret: -secret.start):
                if text[found.start : found.end] in self._plain:
                    text = text[: found.start] + WIPED + text[found.end :]
        return self._pattern.sub(WIPED, text)

    def wipe_statements(self, text: str) -> str:
        """Wipe the secrets, and the texts where they are not just a part of a longer statement."""

        def wiped(found: re.Match[str]) -> str:
            starts = not text[: found.start()].rstrip(" ")[-1:].isalnum()
            ends = found[0][-1] in ".!?。" or not text[found.end() :].lstrip(" ")[:1].isalnum()
            return WIPED if starts and ends else found[0]

        return _any_of(set(), self.secrets - self._plain).sub(WIPED, self._pattern.sub(wiped, text))

    def may_be_in(self, content: bytes) -> bool:
        return any(clue in content for clue in self._clues)

    def is_in(self, content: bytes) -> bool:
        if not self.may_be_in(content):
            return False
        text = content.decode(errors="replace")
        return any(self.wipe(form) != form for form in {text, text.replace("\n+", "\n")})  # as in a patch


class Eraser:
    """`texts` are a memory's wordings, and `lines` those that it had in its files."""

    def __init__(
        self, texts: Collection[str], lines: Iterable[str] = (), secrets: Iterable[str] = ()
    ) -> None:
        every = {*lines, *(line for text in texts for line in text.split("\n"))}
        every = {_BULLET.sub("", " ".join(line.split())) for line in every}
        secrets = {*secrets, *(secret for text in texts for secret in secrets_in(text))}
        telling = {line for line in every if len(line) >= _TELLING and not _FORM.match(line)}
        self._pattern = _any_of({*texts, *telling}, secrets)
        self._lines = every - {""}

    def text(self, text: str) -> str:
        return self._pattern.sub(WIPED, text)

    def file(self, content: bytes) -> bytes:
        return wiped_bytes(content, self.text)

    def neighbour(self, line: str) -> str:
        """A line that only helps an undo to find its place, so that any doubt can go against it."""
        words = line.split()
        own = any(" ".join(words[skipped:]) in self._lines for skipped in range(3))  # a bullet, an id
        return WIPED if own else self.text(line)


def wiped_bytes(content: bytes, wipe: Callable[[str], str]) -> bytes:
    """A copy in the data folder may be of a file that was not UTF-8, so each likely spelling is wiped."""
    for encoding, errors in _SPELLINGS:
        with suppress(UnicodeError):
            content = wipe(content.decode(encoding, errors)).encode(encoding, errors)
    return content


def secrets_in(text: str) -> list[str]:
    return [text[secret.start : secret.end] for secret in find_secrets(text)]


def _any_of(texts: set[str], secrets: set[str]) -> re.Pattern[str]:
    pieces = texts | secrets
    pieces |= {json.dumps(piece, ensure_ascii=escaped)[1:-1] for piece in pieces for escaped in (True, False)}
    patterns = []
    for piece in sorted(filter(str.strip, pieces), key=len, reverse=True):
        words = r"\s[\s>]*".join(map(re.escape, piece.split()))  # however it is wrapped or indented
        if len(piece) >= _TELLING:
            patterns.append(words)
        elif piece in secrets:
            patterns.append(rf"(?<!\w){words}(?!\w)")
        else:  # only where it is not part of a sentence
            patterns.append(rf"(?<!\w)(?<![^\W\d] ){words}(?![ ,]*\w)")
    return re.compile("|".join(patterns) or r"(?!)")


def known_texts(records: Sequence[Record], ids: set[str]) -> set[str]:
    """Every wording of a memory that its own records know."""
    return {text for record in _only_about(records, ids) for text in (record.text, record.quote) if text}


def removed_secrets(records: Sequence[Record], ids: set[str]) -> set[str]:
    """Return the secrets that went with a memory when it was forgotten. Its records' texts mask them."""
    forgets = (record for record in _only_about(records, ids) if record.action == "forget")
    hunks = (hunk for record in forgets for part in record.parts for p in part.patches for hunk in p.hunks)
    return {
        secret
        for hunk in hunks
        for secret in (*secrets_in("".join(hunk.old)), *hunk.marked)
        if secret in "".join(hunk.old) and secret not in "".join(hunk.new)
    }


def _only_about(records: Sequence[Record], ids: set[str]) -> list[Record]:
    """A change can also save or replace other memories, and its text is then theirs."""
    return [record for record in records if not record.reverses and record.result in (None, *ids)]


def eraser_for(records: Sequence[Record], ids: set[str], wording: Wording, data_dir: str) -> Eraser:
    secrets = set(wording.secrets)
    for record in records:
        hunks = [hunk for part in record.parts for patch in part.patches for hunk in patch.hunks]
        secrets.update(secret for hunk in hunks for secret in secrets_in("".join(hunk.old + hunk.new)))
    removals = [record for record in _only_about(records, ids) if record.action in ("edit", "forget")]
    lines = [line for record in removals for line in _removed_lines(record, data_dir)]
    # A file that went with its one memory is named after the memory's words.
    lines += (
        os.path.splitext(os.path.basename(patch.path))[0]
        for record in removals
        for part in record.parts
        for patch in part.patches
        if patch.after_hash is None
    )
    return Eraser(wording.texts | known_texts(records, ids), lines, secrets)


def _removed_lines(record: Record, data_dir: str) -> Iterator[str]:
    for part in record.parts:
        if part.store.root != data_dir:
            hunks = [hunk for patch in part.patches for hunk in patch.hunks]
            old = Counter(line.strip() for hunk in hunks for line in hunk.old)
            yield from old - Counter(line.strip() for hunk in hunks for line in hunk.new)


def emptied(record: Record) -> Record:
    """One of the memory's own records."""
    message = (
        record.message if record.message.startswith("Purged ") else f"{record.action.capitalize()}: {WIPED}"
    )
    return record._replace(
        message=message, target=None, text=None, quote=None, reason=None, parts=(), final=True
    )


def erased(record: Record, eraser: Eraser, emptied_ids: Collection[str]) -> Record:
    """Another record. It can still be undone, unless the lines that it changed held the memory."""
    parts = list(record.parts)
    start = 0
    for original, count in record.reverses:  # an undo of a batch is about other memories as well
        if original in emptied_ids:
            parts[start : start + count] = [Part(part.store) for part in parts[start : start + count]]
        start += count
    clean = tuple(_erased_part(part, eraser) for part in parts)
    return record._replace(
        message=eraser.text(record.message),
        text=record.text and eraser.text(record.text),
        quote=record.quote and eraser.text(record.quote),
        reason=record.reason and eraser.text(record.reason),
        parts=clean,
        final=record.final or _changed_lines(clean) != _changed_lines(parts),
    )


def _erased_part(part: Part, eraser: Eraser) -> Part:
    patches = (p._replace(hunks=tuple(_erased_hunk(h, eraser) for h in p.hunks)) for p in part.patches)
    return Part(part.store, tuple(patches), _erased_json(part.undo, eraser))


def _erased_hunk(hunk: Hunk, eraser: Eraser) -> Hunk:
    def changed(lines: tuple[str, ...]) -> tuple[str, ...]:
        text = "".join(lines)
        return lines if (clean := eraser.text(text)) == text else tuple(split_lines(clean))

    above, below = (tuple(map(eraser.neighbour, lines)) for lines in (hunk.above, hunk.below))
    return hunk._replace(old=changed(hunk.old), new=changed(hunk.new), above=above, below=below)


def _erased_json(value: Any, eraser: Eraser) -> Any:
    if isinstance(value, dict):
        return {key: item if key == "path" else _erased_json(item, eraser) for key, item in value.items()}
    if isinstance(value, list):
        return [_erased_json(item, eraser) for item in value]
    return eraser.text(value) if isinstance(value, str) else value


def _changed_lines(parts: Iterable[Part]) -> list[object]:
    return [(hunk.old, hunk.new) for part in parts for patch in part.patches for hunk in patch.hunks]
