"""These types tell what an action did, or would do."""

from typing import NamedTuple

from memo_tui.model.refusals import Code, Refusal


class Diff(NamedTuple):
    """A diff holds lines of one file to show. Each starts with `+`, `-` or a space."""

    path: str
    lines: tuple[str, ...]


class Receipt(NamedTuple):
    """A receipt tells what an action did, or in a dry run would do."""

    action: str
    message: str
    id: str | None = None
    status: str | None = None
    target: str | None = None
    text: str | None = None
    ok: bool = True
    path: str | None = None
    section: str | None = None
    project: str | None = None
    date: str | None = None
    readers: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    diffs: tuple[Diff, ...] = ()
    doubtful: bool = False
    dry_run: bool = False
    event: str | None = None  # the journal event, for `undo`
    code: Code | None = None  # of a refusal
    reason: str | None = None  # why a proposal was declined

    @classmethod
    def refused(cls, action: str, refusal: Refusal, id: str | None = None) -> "Receipt":
        return cls(action, refusal.message, id, ok=False, code=refusal.code)

    def warned(self, *warnings: str | None) -> "Receipt":
        """Return the receipt with these after its own warnings. None stands for no warning."""
        return self._replace(warnings=(*self.warnings, *filter(None, warnings)))
