"""A library that, after every call, checks the store by AIOS's own reading rules."""

import json
import re
import shutil

import pytest

from memo_tui import clock
from tests.stores.checked import Checked
from tests.support import snapshot, write


class Files:
    """The store as AIOS reads it."""

    def __init__(self, root):
        self.root = root
        self.log = root / "memo" / "file" / "events.jsonl"
        self.receipts_path = root / "context-db" / "governance" / "memory-candidates.jsonl"
        self.lock = root / "memo" / ".locks" / "canonical-events.lock"

    def rows(self, path):
        return [json.loads(line) for line in path.read_text("utf-8").splitlines()] if path.exists() else []

    def events(self):
        singles = sorted(self.root.glob("memo/split/events/*/*.json"))
        return self.rows(self.log) + [json.loads(path.read_text("utf-8")) for path in singles]

    def receipts(self):
        return self.rows(self.receipts_path)

    def append(self, like, **changes):
        """Another writer's event, made from the sample's event with that number."""
        events = self.events()
        seq = len(events) + 1
        event = (
            events[like - 1] | {"seq": seq, "eventId": f"memo:default:20261222000000000-{seq:08}"} | changes
        )
        with open(self.log, "a", encoding="utf-8") as file:
            file.write(json.dumps({key: value for key, value in event.items() if value is not None}) + "\n")
        return event["eventId"]

    def live(self):
        now = clock.utc_now().isoformat(timespec="milliseconds").replace("+00:00", "Z")
        facts = [e for e in self.events() if e.get("claimStatus") != "candidate" and e["validAt"] <= now]
        ended = {(old, *audience(event)) for event in facts for old in event.get("supersedes", ())}
        return {
            event["eventId"]: event["text"]
            for event in facts
            if (event["eventId"], *audience(event)) not in ended
            and not event["text"].startswith("Retracted ")
        }

    def waiting(self):
        decided = {receipt["candidateId"] for receipt in self.receipts() if receipt["decision"] == "ALLOW"}
        candidates = (event for event in self.events() if event.get("claimStatus") == "candidate")
        return {event["eventId"]: event["text"] for event in candidates if event["eventId"] not in decided}

    def texts(self):
        return sorted(self.live().values()), sorted(self.waiting().values())

    def split(self):
        for event in self.events():
            path = self.root / "memo" / "split" / "events" / "default" / f"{event['seq']:012}.json"
            write(path, json.dumps(event | {"storage": "split"}, indent=2) + "\n")
        shutil.move(self.log.parent / "pinned", self.root / "memo" / "split")
        shutil.rmtree(self.log.parent)
        write(self.root / "memo" / "config.json", '{"active": "split"}')


def audience(event):
    return event["spaceKey"], event["scope"], event["scope"] != "project_shared" and event["agent"]


@pytest.fixture
def files(project):
    return Files(project / ".aios")


@pytest.fixture(params=["file", "split"])
def layout(request, files):
    if request.param == "split":
        files.split()
    return request.param


@pytest.fixture
def checked(library, files):
    earlier = {}

    def check():
        now = snapshot(files.root)
        assert all(now[name].startswith(data) for name, data in earlier.items())
        earlier.update({name: data for name, data in now.items() if not name.endswith(".md")})
        events = files.events()
        assert [event["seq"] for event in events] == list(range(1, len(events) + 1))
        assert all(re.fullmatch(r"memo:default:\d{17}-[0-9a-f]{8}", event["eventId"]) for event in events)
        stored = library.entries(source="aios")
        assert {entry.id: entry.text for entry in stored if entry.kind == "fact"} == files.live()
        waiting = library.waiting(source="aios")
        assert {entry.id: entry.text for entry in waiting if entry.id[:5] == "memo:"} == files.waiting()
        assert not files.lock.exists()

    return Checked(library, check)
