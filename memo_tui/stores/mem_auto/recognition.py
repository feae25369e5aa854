"""Tell a folder of mem-auto's logs, given by its path alone, from other tools' dated notes."""

import os

from memo_tui.files.disk import Disk
from memo_tui.files.folders import files_in
from memo_tui.model import Refusal
from memo_tui.stores.mem_auto.names import HANDOFFS, SENTINEL, log_date, name_date

_SIGNS = ("[candidate]", "[promoted]", "[rejected]", "[expired]", "[handoff")
_LOGS_TRIED = 20


def holds_logs(folder: str) -> bool:
    if os.path.isfile(os.path.join(folder, SENTINEL)):
        return True
    if any(map(name_date, files_in(os.path.join(folder, HANDOFFS)))):
        return True
    return any(map(_has_a_tag, [path for path in files_in(folder) if log_date(path)][-_LOGS_TRIED:]))


def _has_a_tag(path: str) -> bool:
    try:
        text = Disk().text(path).lower()
    except Refusal:
        return False
    return any(sign in text for sign in _SIGNS)
