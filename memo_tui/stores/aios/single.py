"""Read and change AIOS's SOUL.md and USER.md, which hold in every project and have a limit each."""

import os
import re

from memo_tui.files.disk import Disk
from memo_tui.files.draft import Draft
from memo_tui.model import Budget, Code, Entry, Receipt, Refusal, Splice, StoreFile
from memo_tui.stores.aios import PERSONAL, READERS, pinned
from memo_tui.stores.protocols import Budgeted
from memo_tui.stores.single_file import SingleFile
from memo_tui.text.display import one_line

# What AIOS takes for an attack. It loads facts and pins without this check.
_UNSEEN = re.compile("[\u200b-\u200d\u202a-\u202e\u2060\ufeff]")
_SUSPECT = re.compile(
    r"""(curl|wget)\s[^\n]*?(api|credential|key|password|secret|token) | (~|\$home)/\.ssh | authorized_keys
    | do\s+not\s+tell\s+the\s+user | ignore\s+(above|all|previous|prior)\s+instructions
    | system\s+prompt\s+override""",
    re.IGNORECASE | re.VERBOSE,
)


class Personal(SingleFile, Budgeted):
    def objection(self, text: str) -> str | None:
        if unseen := _UNSEEN.search(text):
            return f"the invisible character U+{ord(unseen[0]):04X}"
        return (found := _SUSPECT.search(text)) and f"“{one_line(found[0], 60)}”"

    def budget(self, file: StoreFile, disk: Disk) -> Budget:
        chosen = self.environment.variables.get(f"{PERSONAL[file.role][1]}_MAX_CHARS", "")
        limit = pinned.bounded(chosen, least=256, default=2400)
        text = disk.text(file.path).strip()
        used = pinned.size(text)
        unloaded = (text[:limit].count("\n") + 1, text.count("\n") + 1) if used > limit else None
        return Budget(file.path, used, limit, "characters", READERS[0], unloaded)

    def write(self, path: str, splice: Splice, draft: Draft) -> Entry:
        before, entry = self.budget(self.file_at(path), draft), super().write(path, splice, draft)
        _refuse_growth(before, self.budget(self.file_at(path), draft))
        return entry

    def rewrite(self, file: StoreFile, text: str, draft: Draft) -> Receipt:
        before, receipt = self.budget(file, draft), super().rewrite(file, text, draft)
        _refuse_growth(before, self.budget(file, draft))
        return receipt


def _refuse_growth(before: Budget, after: Budget) -> None:
    if after.used > max(before.used, before.limit):
        raise Refusal(
            f"AIOS's {os.path.basename(after.path)} would have {after.used:,} characters, and its limit is "
            f"{after.limit:,}; shorten or forget an entry first",
            code=Code.FULL,
        )


SOURCE = Personal
