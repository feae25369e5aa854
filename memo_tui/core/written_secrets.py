"""The secrets in the files that a change writes, where only the whole file gives them away."""

import os

from memo_tui.analysis.secrets.scan import mask, occurrences
from memo_tui.core.checks import secret_refusal
from memo_tui.core.reader import secrets_in_file
from memo_tui.core.transaction import Transaction
from memo_tui.model import Hunk, Part, Write


class WrittenSecrets:
    def __init__(self, transaction: Transaction) -> None:
        change, data_dir = transaction.draft.change(), transaction.catalog.environment.data_dir
        carried = [secret for _, entry in transaction.opened for secret in entry.secrets]
        self._is_move = transaction.action == "move"
        texts: dict[str, tuple[str, str]] = {}
        for step in change.steps:
            if isinstance(step, Write) and not step.path.startswith(data_dir + os.sep):
                before, after = ((data or b"").decode(errors="replace") for data in (step.before, step.after))
                texts[step.path] = texts.get(step.path, (before,))[0], after
        self._parts = change.parts
        self._files = [
            (before, after, dict(secrets_in_file(path, before)), dict(secrets_in_file(path, after)))
            for path, (before, after) in texts.items()
        ]
        self.known = {
            *carried,
            *(item for *_, old, new in self._files for item in (*old.items(), *new.items())),
        }

    def mask(self, text: str) -> str:
        return mask(text, known=self.known)

    def refuse_new(self) -> None:
        """Refuses a secret that is new to its file, and one that a move takes from under its label."""
        for before, after, old, new in self._files:
            for value, kind in self.known:
                unlabelled = self._is_move and value in old and value not in new
                if _holds(after, value) and (unlabelled or not _holds(before, value)):
                    raise secret_refusal(kind)

    def parts(self) -> tuple[Part, ...]:
        """The change's parts, with the places that a diff must mask when the file has moved on."""
        return tuple(
            part._replace(
                patches=tuple(p._replace(hunks=tuple(map(self._marked, p.hunks))) for p in part.patches)
            )
            for part in self._parts
        )

    def _marked(self, hunk: Hunk) -> Hunk:
        found = occurrences(hunk.shown_text, self.known)
        return hunk._replace(masks=tuple(at for secret in sorted(found) for at in (secret.start, secret.end)))


def _holds(text: str, value: str) -> bool:
    return any(occurrences(text, [(value, "secret")]))
