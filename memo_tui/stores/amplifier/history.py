"""Read one id's history, and the store's recent activity, from the commits and the usage log."""

from datetime import datetime

from memo_tui.files.disk import Disk
from memo_tui.model import PERSON, Event, agent
from memo_tui.stores.amplifier import NAME, usage
from memo_tui.stores.amplifier.commits import Record, readable_log

_PAST = {
    "save": "Saved to {target}",
    "topic": "Saved to {target}",
    "edit": "Edited in {target}",
    "forget": "Forgotten from {target}",
    "move": "Moved to {target}",
    "restore": "Put back in {target}",
    "rewrite": "Changed in an editor, in {target}",
    "propose": "Suggested by Amplifier's daily job",
    "accept": "Accepted from the inbox",
    "corrected-accept": "Accepted with a correction",
    "decline": "Declined",
    "expire": "Dropped after 30 days without review",
}


def history(root: str, entry_id: str) -> list[Event]:
    if not entry_id.startswith(("m-", "s-")):
        return []
    log = readable_log(root)
    return [
        _event(record, entry_id, undone=record.hash in log.undone)
        for record in log.records
        if f"[{entry_id}]" in record.message or record.field("source-suggestion-id") == entry_id
    ]


def activity(root: str, since: datetime) -> dict[str, int]:
    log = readable_log(root)
    actions = [
        record.action for record in log.records if record.time >= since and record.hash not in log.undone
    ]
    cited = sum(citation.time >= since for citation in usage.citations(root, Disk()))
    return {"written": actions.count("save"), "forgotten": actions.count("forget"), "cited": cited}


def _event(record: Record, entry_id: str, *, undone: bool) -> Event:
    by_amplifier = record.action in ("propose", "expire") or (
        record.field("writer") == "assistant" and record.action != "corrected-accept"
    )
    about = record.about
    _, listed, rest = record.message.partition(f"\n[{entry_id}] ")
    text = rest.partition("\n")[0] if listed else about[1] if about else record.field("text")
    return Event(
        record.hash[:10],
        record.time.isoformat(),
        agent(NAME) if by_amplifier else PERSON,
        record.action or "commit",
        _told(record),
        (entry_id,),
        text,
        record.quoted("quote") or None,
        undone=undone,
        by_us=record.author == "memo-tui",
    )


def _told(record: Record) -> str:
    if record.action == "undo":
        return f"Redid {redone}" if (redone := record.field("redoes")) else f"Undid {record.field('undoes')}"
    if record.action not in _PAST:
        return record.subject
    told = _PAST[record.action].format(target=record.field("target") or "the store")
    if record.action == "accept":
        told = "Accepted " + record.subject.removeprefix("inbox: accept ").partition(" (suggestions")[0]
    elif record.action == "corrected-accept":
        told += f" from {record.field('source-suggestion-id')}"
    if was := record.quoted("was"):
        told += f"; it read “{was}”"
    return f"{told}: {reason}" if (reason := record.quoted("reason")) else told
