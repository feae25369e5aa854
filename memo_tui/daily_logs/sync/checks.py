"""This module decides what stops a push, and what the person is told about a pull."""

from collections.abc import Mapping

from memo_tui.analysis.secrets.scan import find_secrets, mask
from memo_tui.daily_logs.sync.contents import FOLDER, Content, Contents
from memo_tui.daily_logs.sync.merge import open_candidates
from memo_tui.model import Code, Hint, Hinted, Refusal
from memo_tui.stores.mem_auto.log import BLOCK, DONE, Log
from memo_tui.stores.mem_auto.names import log_date
from memo_tui.text.display import plural

Changes = Mapping[str, Content | None]


def refuse_new_secrets(sent: Changes, remote: Contents) -> None:
    """Refuse to send a new secret, because a push cannot be recalled."""
    for name, content in sent.items():
        if content is not None and name not in remote.files and find_secrets(name):
            raise Refusal(
                f"The name {FOLDER}/{mask(name)} seems to hold a secret; rename it", code=Code.SECRET
            )
        text, there = _searchable(content), _searchable(remote.files.get(name))
        for secret in find_secrets(text):
            if text[secret.start : secret.end] not in there:
                line = text.count("\n", 0, secret.start) + 1
                raise Refusal(
                    f"{FOLDER}/{name}:{line} seems to hold a secret ({secret.kind}), so nothing was pushed",
                    code=Code.SECRET,
                    hint=Hint.REDACT_OR_PUSH,
                )


def _searchable(content: Content | None) -> str:
    """Return the content as text. Without its zero bytes, the ASCII in a UTF-16 file reads like any other."""
    return content.replace(b"\0", b"").decode("latin-1") if isinstance(content, bytes) else content or ""


def remarks_on(local: Contents, changes: Changes) -> list[str]:
    """List what the person should know about the changes that came in."""
    remarks: list[str] = []
    for name, content in changes.items():
        text = content if isinstance(content, str) and log_date(name) else ""
        log = Log(text)
        lost = open_candidates(name, local.files.get(name)) - {record.text for record in log.records}
        if lost:
            said = f"Another device removed or reworded {plural(len(lost), 'open candidate')} in {name}"
            remarks.append(Hinted(said, Hint.UNDO))
        markers = _handoff_markers(log)
        if markers and isinstance(before := local.files.get(name), str):
            markers -= _handoff_markers(Log(before))
        if markers:
            remarks.append(Hinted("A handoff of the old kind came in", Hint.MIGRATE))
    return remarks


def _handoff_markers(log: Log) -> set[str]:
    return {record.text for record in log.of_kind(BLOCK, DONE)}
