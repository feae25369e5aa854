"""This module finds the secrets in a change that only the whole file gives away."""

import os

from memo_tui.analysis.secrets.scan import mask, occurrences
from memo_tui.core.checks import secret_refusal
from memo_tui.core.reader import secrets_in_file
from memo_tui.core.transaction import Transaction
from memo_tui.model import Code, Hunk, Part, Receipt, Refusal, Write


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

    def masked(self, receipt: Receipt) -> Receipt:
        return receipt._replace(
            message=self.mask(receipt.message),
            text=receipt.text and self.mask(receipt.text),
            section=receipt.section and self.mask(receipt.section),
            warnings=tuple(map(self.mask, receipt.warnings)),
        )

    def refuse_new(self) -> None:
        """Refuse a secret that is new to its file, and a change that would leave one without its label."""
        for before, after, old, new in self._files:
            for value, kind in self.known:
                if not _holds(after, value):
                    continue
                unlabelled = value in old and value not in new
                if not _holds(before, value) or (unlabelled and self._is_move):
                    raise secret_refusal(kind)
                if unlabelled and _holds(mask(after), value):
                    line = before.count("\n", 0, before.index(value)) + 1
                    raise Refusal(
                        f"That would unmask the {kind} on line {line}; redact or forget that one first",
                        code=Code.SECRET,
                    )

    def parts(self) -> tuple[Part, ...]:
        """Return the change's parts, with the places that a diff must mask when the file has moved on."""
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
