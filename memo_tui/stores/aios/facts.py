"""A fact is one event, or one session's candidate, with AIOS's defaults filled in."""

import re
from datetime import UTC, datetime
from functools import lru_cache
from typing import NamedTuple

from memo_tui.stores.aios.rows import Row, text_of, texts_of, time_of

SHARED, PRIVATE, EPHEMERAL = "project_shared", "agent_private", "agent_ephemeral"
POLICY = "memo-tui-v1"  # marks what we wrote
RETRACTION = "memo-tui:forget"
_SCOPES = {
    **dict.fromkeys(("", "project", "shared", "global", SHARED), SHARED),
    **dict.fromkeys(("private", "agent", PRIVATE), PRIVATE),
    **dict.fromkeys(("ephemeral", EPHEMERAL), EPHEMERAL),
}
_CLAIMS = ("candidate", "verified", "observed", "legacy_unknown")
_MAY_PUBLISH = {"memo:publish-shared", "memo:promote-shared"}
_LONG_AGO = datetime(1970, 1, 1, tzinfo=UTC)


class Fact(NamedTuple):
    id: str
    text: str
    space: str
    scope: str
    agent: str
    is_candidate: bool
    written: datetime | None
    valid_from: datetime
    row: Row
    self_verified: bool = False  # an agent called it verified, so AIOS recalls it already
    from_session: bool = False

    def field(self, key: str) -> str:
        return text_of(self.row.values, key)

    def provenance(self, key: str) -> str:
        return text_of(self.row.values.get("provenance"), key)

    @property
    def supersedes(self) -> list[str]:
        return texts_of(self.row.values, "supersedes")

    @property
    def evidence(self) -> str:
        return self.field("evidenceRef") or self.field("evidence_ref")

    @property
    def is_retraction(self) -> bool:
        return self.provenance("sourceRef") == RETRACTION

    @property
    def audience(self) -> tuple[str, str, str]:
        """Return who the fact is for. A fact can only end another with the same audience."""
        return self.space, self.scope, "" if self.scope == SHARED else self.agent


def short(event_id: str) -> str:
    return event_id[-8:]


def scope_named(name: str) -> str | None:
    return _SCOPES.get(name) or _SCOPES.get(re.sub(r"[-\s]+", "_", name.strip().lower()))


@lru_cache(maxsize=64)
def space_key(name: str) -> str:
    """Return the key of a space. It also names a folder, so it can hold no path."""
    key = re.sub(r'[<>:"/\\|?*\x00-\x1f\s-]+', "-", name.lower()).strip("-")
    return key if key.strip(".") else "default"


def event_fact(row: Row) -> Fact | None:
    values = row.values
    text, event_id = text_of(values, "text"), text_of(values, "eventId")
    if not text or not event_id or (text_of(values, "kind") or "memo") != "memo":
        return None
    scope = scope_named(text_of(values, "scope")) or PRIVATE
    claim, provenance = text_of(values, "claimStatus").lower(), values.get("provenance")
    by_agent = (text_of(provenance, "trust"), text_of(provenance, "producerType")) == (
        "runtime_attested",
        "agent",
    )
    self_verified = (
        by_agent
        and (claim, scope) == ("verified", SHARED)
        and not _MAY_PUBLISH.intersection(texts_of(provenance, "capabilities"))
    )
    written = time_of(text_of(values, "ts"))
    return Fact(
        event_id,
        text,
        space_key(text_of(values, "spaceKey") or text_of(values, "space")),
        scope,
        text_of(values, "agent").lower(),
        claim == "candidate" or self_verified or (by_agent and claim not in _CLAIMS),
        written,
        time_of(text_of(values, "validAt")) or written or _LONG_AGO,
        row,
        self_verified,
    )


def session_fact(row: Row) -> Fact | None:
    candidate_id, text = text_of(row.values, "candidateId"), text_of(row.values, "text")
    if not candidate_id or not text or text_of(row.values, "claimStatus") != "candidate":
        return None
    written = time_of(text_of(row.values, "createdAt"))
    agent = text_of(row.values, "agent").lower()
    return Fact(
        candidate_id,
        text,
        "default",
        SHARED,
        agent,
        True,
        written,
        written or _LONG_AGO,
        row,
        from_session=True,
    )
