"""This package handles the agents' proposals, declarations and transcripts, and registers with them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from memo_tui.analysis.secrets.scan import mask
from memo_tui.core.catalog import Catalog, Progress
from memo_tui.model import Entry, Note, Receipt

if TYPE_CHECKING:
    from threading import Event

    from memo_tui.agents.comparison import Comparison
    from memo_tui.agents.suggestions import Suggestions
    from memo_tui.agents.trimming import Trim
    from memo_tui.core.runner import ChangeRunner
    from memo_tui.loading.listing import AgentContext
    from memo_tui.memories import Memories


class Agents:
    """This service is the agents' side of memo-tui.

    Each part is imported where it is used, so that a hook loads no setup and `memo context` no writer.
    """

    def __init__(
        self, catalog: Catalog, runner: Callable[[], ChangeRunner], memories: Callable[[], Memories]
    ) -> None:
        self._catalog = catalog
        self._runner = runner
        self._memories = memories

    def remember(self, note: Note, *, evidence: str | None = None, supersedes: str | None = None) -> Receipt:
        """Propose, or save where the store is in auto mode."""
        from memo_tui.agents.proposals import remember

        return remember(self._catalog, self._memories(), note, evidence, supersedes)

    def cite(self, ids: Sequence[str]) -> Receipt:
        from memo_tui.agents.proposals import cite

        return cite(self._memories(), ids)

    def ingest(self, reply: str) -> list[Receipt]:
        """Act once on the declaration that ends a reply. Refusals come last, as receipts that are not ok."""
        from memo_tui.agents.ingest import ingest

        return ingest(self._catalog, self._memories(), reply)

    def contexts(self, agent: str | None = None) -> list[AgentContext]:
        """List the files that the named agent loads here, or that each agent which is found does."""
        from memo_tui.agents.context import contexts

        return contexts(self._catalog.environment, agent)

    def compare(self) -> Comparison:
        """Measure every agent that is found, for showing them side by side."""
        from memo_tui.agents.comparison import Comparison

        return Comparison(self._catalog)

    def trim(self, path: str) -> Trim:
        """Open a whole file for editing, with its secrets masked."""
        from memo_tui.agents.trimming import Trim

        return Trim(self._catalog, self._runner, path)

    def starting_texts(self, agent: str | None = None) -> dict[str, str]:
        """Return the text that those files give each agent at the start, with secrets masked."""
        from memo_tui.agents.context import texts

        return texts(self._catalog.environment, agent)

    def has_transcripts(self) -> bool:
        from memo_tui.agents.transcripts import find_transcripts

        return any(find_transcripts(self._catalog.environment))

    def suggest(self, progress: Progress | None = None, stop: Event | None = None) -> list[Entry]:
        """Propose the lasting preferences in transcripts not read yet. `progress` counts bytes."""
        found = self.scan(progress, stop)
        if found.refusal and not found.entries:
            raise found.refusal
        return found.entries

    def scan(
        self, progress: Progress | None = None, stop: Event | None = None, *, again: bool = False
    ) -> Suggestions:
        """Run `suggest`, and say what ended it early. `again` starts over; nothing is proposed twice."""
        from memo_tui.agents.suggestions import Suggester

        return Suggester(self._catalog, self._memories(), progress, stop).run(again=again)

    def setup(
        self, names: Sequence[str] = (), *, remove: bool = False, dry_run: bool = False
    ) -> list[Receipt]:
        """Register with the named agents, or all that are installed. Each piece gets a receipt."""
        from memo_tui.agents.setup import Setup

        receipts = Setup(self._catalog.environment, remove=remove, dry_run=dry_run).run(names)
        changed = [receipt for receipt in receipts if receipt.status in ("added", "removed")]
        if changed and not dry_run:
            self._runner().note_final("setup", "; ".join(receipt.message for receipt in changed))
        return receipts

    @staticmethod
    def masked(text: str) -> str:
        """Mask the secrets in a text, since a receipt or a refusal may repeat what was typed."""
        return mask(text)
