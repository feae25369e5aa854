"""A tracked file is a reviewed file with the text that the person has approved of it."""

import re
from collections.abc import Collection
from contextlib import suppress

from memo_tui.core.catalog import Catalog
from memo_tui.core.reader import read_file
from memo_tui.files.disk import Disk
from memo_tui.files.encoding import Decoded, decode, encode
from memo_tui.model import STORED, WAITING, Entry, Refusal, Store, StoreFile
from memo_tui.review.outside.alignment import Edits, agreed, carried, mark
from memo_tui.review.outside.baseline import NO_FILE, UNKNOWN, Baseline, Folder, short_hash
from memo_tui.review.outside.diff import REGENERATED, Change, Comparison
from memo_tui.review.outside.pieces import Cut, Piece, cut, join
from memo_tui.review.outside.reflog import Reflog
from memo_tui.stores import open_source
from memo_tui.stores.protocols import LOG_SEPARATOR, Logged
from memo_tui.text.display import short_path

Content = bytes | None
STAND_IN = "<!-- wiped {} -->"  # takes the place of a purged piece in a copy, with a hash of its words
_STAND_IN = re.compile(STAND_IN.format("([0-9a-f]{16})"))


class Past(Disk):
    """This disk shows one file as it was."""

    def __init__(self, path: str, content: Content) -> None:
        self._path, self._content = path, content

    def bytes(self, path: str) -> Content:
        return self._content if path == self._path else super().bytes(path)

    def exists(self, path: str) -> bool:
        return self._content is not None if path == self._path else super().exists(path)


class TrackedFile:
    """Its methods that compare raise Refusal when the file is not text."""

    def __init__(self, catalog: Catalog, store: Store, file: StoreFile, folder: Folder) -> None:
        self.store, self.file, self.folder = store, file, folder
        self._catalog = catalog
        # Whichever project is in view, so that a change to another one's memory is not lost.
        self._source = open_source(store, catalog.environment._replace(all_projects=True))
        self._log = (
            self._source
            if isinstance(self._source, Logged) and self._source.log_file().path == file.path
            else None
        )
        self.baseline = Baseline(file._replace(variant="", depends=()), store.root, NO_FILE)
        self.content: Content = None  # what the file holds, as far as this object has been told
        self.disk = Disk()  # where that was read

    def read(self, disk: Disk) -> Content:
        """Return what is compared: the file's bytes, or for a log the memories that it adds up to."""
        self.disk = disk
        return self._log.outline(disk) if self._log else disk.bytes(self.file.path)

    @property
    def is_log(self) -> bool:
        return self._log is not None

    @property
    def approved(self) -> Content:
        return self.folder.content(self.baseline.version)

    def approve(self, content: Content) -> None:
        self.baseline = self.baseline._replace(version=self.folder.offer(content))

    def decoded(self, content: Content) -> Decoded:
        return decode(content or b"", short_path(self.file.path))

    def cut(self, content: Content) -> Cut:
        return cut(self.decoded(content).text, LOG_SEPARATOR if self._log else self._source.separator)

    def encoded(self, text: str, *like: Content) -> Content:
        """Return a text's bytes, with a BOM if the first of these versions that exists has one."""
        if not text.strip() and None in like:
            return None
        model = next((content for content in like if content is not None), b"")
        return encode(text, self.decoded(model).encoding, short_path(self.file.path))

    def entries(self, content: Content) -> list[Entry]:
        if content is None or content == UNKNOWN:
            return []
        if self._log:
            found = {entry.id: entry for entry in read_file(self._source, self.file, self.disk).entries}
            ids = self._log.outlined(self.disk)
            return [self._logged(p, found.get(ids.get(p.raw.strip(), ""))) for p in self.cut(content).pieces]
        try:
            reading = read_file(self._source, self.file._replace(variant=""), Past(self.file.path, content))
        except Refusal:  # its lines are reviewed all the same
            return []
        return [entry for entry in reading.entries if entry.status != WAITING]

    def _logged(self, piece: Piece, entry: Entry | None) -> Entry:
        """Return the entry of an outline's piece, or a stand-in if the log no longer has it."""
        file, text = self.file, piece.raw.strip().partition("\n")[0]
        entry = entry or Entry(short_hash(piece.key), file.source, "", STORED, text, file.path, None)
        return entry._replace(line=piece.line, end_line=piece.end_line)

    def is_in_view(self) -> bool:
        """Say whether the file is shown here: a source reads nothing from one of another project."""
        content = self.approved if self.content is None else self.content
        if self._log or not (self.file.variant or self.content is None) or not self.entries(content):
            return True
        return bool(self._catalog.source(self.store).read(self.file, Past(self.file.path, content)).entries)

    def start_over(self, content: Content) -> None:
        """Make up for a damaged record: all that the file holds waits, and so does what only copies hold."""
        present, sources = set(self.cut(content).keys), []
        gone: dict[str, Piece] = {}
        for version in self.folder.names():
            with suppress(Refusal):
                sources.append(self.cut(self.folder.content(version)))
                gone |= {piece.key: piece for piece in sources[-1].pieces if piece.key not in present}
        text = join(list(gone.values()), *sources)
        self.baseline = self.baseline._replace(mark="", unseen=(), lost=True, keys=None)
        self.approve(self.encoded(text, None) or (None if present else UNKNOWN))

    def compare(self, content: Content, reflog: Reflog | None = None) -> Comparison | None:
        """Return what waits, after approving what git brought and what a trusted block holds."""
        self.content, version = content, self.folder.offer(content)
        self.baseline = self.baseline._replace(seen=version)
        if version != self.baseline.version:
            current = self.cut(content)
            self._mend(current)
            if reflog and not self.baseline.lost and not self._log:
                self._take_in(reflog, current)
            comparison = self.comparison()
            if trusted := [change for change in comparison.changes if self._is_trusted(comparison, change)]:
                self.accept(comparison, trusted)
                comparison = self.comparison()
            if comparison.changes:
                return comparison
        self.baseline = self.baseline._replace(version=version, lost=False)
        return None

    def comparison(self, *, combine: bool = True) -> Comparison:
        old, new = self.approved, self.content
        return Comparison(self.cut(old), self.cut(new), self.entries(old), self.entries(new), combine=combine)

    def accept(self, comparison: Comparison, changes: Collection[Change]) -> None:
        if len(changes) == len(comparison.changes):
            self.approve(self.content)
        elif changes:
            self.approve(self.encoded(comparison.with_accepted(changes), self.approved, self.content))
        if self.baseline.unseen:
            old, new = comparison.sides(at for change in changes for at in (*change.steps, *change.frames))
            self._forget_marks({*(mark("-", piece) for piece in old), *(mark("+", piece) for piece in new)})

    def carry(self, before: Content, after: Content, without: Collection[str] = ()) -> None:
        """Make in the approved text the edits that turned one version into another."""
        if self.approved == before and not without:
            self.approve(after)
        elif before != after:
            text = carried(self.cut(self.approved), self.cut(before), self.cut(after), without)
            self.approve(
                after if text == self.decoded(after).text else self.encoded(text, self.approved, after)
            )

    def _is_trusted(self, comparison: Comparison, change: Change) -> bool:
        name = comparison.generator(change.steps) if change.form == REGENERATED else None
        return bool(name and short_hash(name) in self.baseline.blocks)

    def _mend(self, current: Cut) -> None:
        """Make the approved text one that can be compared."""
        approved = self.approved or b""
        if b"\0" in approved or (approved == UNKNOWN and current.pieces):  # it was not text, or is back
            self.approve(None)
        elif _STAND_IN.search((old := self.cut(approved)).text):
            # A purged piece is approved while the file holds it, and is never put back.
            real = {STAND_IN.format(short_hash(piece.key)): piece for piece in current.pieces}
            pieces = [real.get(p.key, p) for p in old.pieces if p.key in real or not _STAND_IN.match(p.key)]
            self.approve(self.encoded(join(pieces, old, current), approved))

    def _take_in(self, reflog: Reflog, current: Cut) -> None:
        before = self.approved
        try:
            for move in reflog.moves(self.file.path, self.baseline.mark):
                old, new, approved = map(self.cut, (move.old, move.new, self.approved))
                # What was committed here and leaves unapproved must wait again when it comes back.
                unseen = Edits(approved, old).marks() & Edits(new, old).marks()
                for commit in move.local:
                    unseen |= self._unapproved(reflog, *map(self.cut, commit))
                self.baseline = self.baseline._replace(unseen=tuple(sorted({*self.baseline.unseen, *unseen})))
                self.carry(move.old, move.new, self.baseline.unseen)
            self.baseline = self.baseline._replace(mark=reflog.mark)
        except Refusal:  # without git's word, a change is shown
            self.approve(before)
        if self.approved != before and self.approved != self.content:
            # A soft reset moves HEAD and leaves the file, so only what the file shows counts as brought.
            text = agreed(self.cut(self.approved), self.cut(before), current)
            self.approve(self.encoded(text, self.approved, before))

    def _unapproved(self, reflog: Reflog, old: Cut, new: Cut) -> set[str]:
        """Return the marks of another work tree's commit, unless it was accepted in that work tree."""
        marks = Edits(old, new).marks()
        for path in reflog.namesakes(self.file.path):
            folder = Folder.of(self._catalog.environment.data_dir, path)
            if (baseline := folder.baseline()) and not baseline.keys:
                there = self.cut(folder.content(baseline.version))
                is_addition = any(one[0] == "+" for one in marks)
                if there.keys == new.keys or (is_addition and marks <= Edits(old, there).marks()):
                    return set()
        return marks

    def _forget_marks(self, marks: Collection[str]) -> None:
        self.baseline = self.baseline._replace(
            unseen=tuple(m for m in self.baseline.unseen if m not in marks)
        )
