"""These types describe a change to files, as it is planned, written and journalled."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from memo_tui.model.stores import Store


class Splice(NamedTuple):
    """A splice replaces the characters from `start` up to `end` with `text`."""

    start: int
    end: int
    text: str


class Hunk(NamedTuple):
    """A hunk holds whole lines that were replaced, with their ends, and the lines around them without."""

    line: int  # lines above it
    old: tuple[str, ...]
    new: tuple[str, ...]
    above: tuple[str, ...] = ()
    below: tuple[str, ...] = ()
    twins: int = 0  # other places in the file that read like `new` afterwards; for a removal, `old`
    masks: tuple[int, ...] = ()  # in `shown_text`, the start and end of each secret whose label is elsewhere

    @property
    def shown_text(self) -> str:
        return "\n".join((*self.old, *self.new, *self.above[-1:]))

    @property
    def marked(self) -> list[str]:
        """The secrets that `masks` marks. One that was wiped since says so, and is left out."""
        text, spans = self.shown_text, zip(self.masks[::2], self.masks[1::2], strict=False)
        return [value for start, end in spans if (value := text[start:end]) and "[" not in value]


class Write(NamedTuple):
    """A write takes one file from `before` to `after`. None is a file that does not exist."""

    path: str
    before: bytes | None
    after: bytes | None
    hunks: tuple[Hunk, ...]
    mode: int | None = None  # of a file that is deleted or comes back
    link: str | None = None  # where it leads, when what is deleted or comes back is a symlink


class Commit(NamedTuple):
    repository: str
    message: str
    paths: tuple[str, ...]


class Patch(NamedTuple):
    """A patch is what the journal keeps of a Write: enough to take it back, even if other lines changed."""

    path: str
    hunks: tuple[Hunk, ...]
    after_hash: str | None  # None when the file was deleted
    created: bool = False
    encoding: str = "utf-8"
    mode: int | None = None  # of a deleted file
    link: str | None = None  # where it leads, when what was deleted or came back is a symlink


class Part(NamedTuple):
    """A part is one store's share of a change. `undo` is JSON that its source left for itself."""

    store: Store
    patches: tuple[Patch, ...] = ()
    undo: Mapping[str, Any] = {}


class Change(NamedTuple):
    steps: tuple[Write | Commit, ...]
    parts: tuple[Part, ...]


class Lock(NamedTuple):
    """This is an owning tool's lock: `flock` on a file that stays, or a file `created` and deleted."""

    path: str
    created: bool = False
    content: str = ""  # of a created lock; it must be unique to this taking
