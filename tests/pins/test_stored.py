"""What is written to the data folder, and how ids are derived. Later releases must read all of it."""

import json
import re
from hashlib import blake2b, sha256
from pathlib import Path

import pytest
import yaml

from memo_tui import Library
from memo_tui.cli import main
from memo_tui.config import load_environment
from memo_tui.storage.journal import KEYS
from tests.support import git, write

# Keys that are always there, then those that are left out when they have their default value.
RECORD = (
    "id time actor action message group",
    "ids result status target text quote reason proposal parts reverses final",
)
PART = ("store", "patches undo")
STORE = ("source root label", "readers project boundary exists")
PATCH = ("path hunks after_hash", "created encoding mode link")
HUNK = ("line old new", "above below twins masks")
BASELINE = "format file root version seen pinned mark unseen trusted blocks lost"
# For each part's name, the keys of its `undo`, with ids and numbers as `#`.
UNDO = {
    "aios": {"made #: NoneType", "made #: list", "ended #: NoneType"},
    "amplifier": {
        "save #: str",
        "accept #: str",
        "decline #: str",
        "pointer: list",
        "undone: bool",
        "untracked: bool",
    },
    "hermes": {"#: list"},
    "seen": {"path", "before", "after"},
    **{name: set() for name in ("katana", "claude", "copilot", "openclaw", "instructions", "mem-auto")},
    **{name: set() for name in ("pending", "citations", "dismissals")},
}


def ours(pattern):
    return sorted(Path(load_environment().data_dir).rglob(pattern))


def records():
    return [json.loads(line) for line in ours("journal.jsonl")[0].read_text("utf-8").splitlines()]


def keys_of(objects, pin):
    always, optional = (set(keys.split()) for keys in pin)
    assert objects and all(always <= set(each) <= always | optional for each in objects)
    return {key for each in objects for key in each} - always


def derived(scope, text, twin="1/1"):
    number = int.from_bytes(blake2b(f"{scope}\0{text}\0{twin}".encode(), digest_size=8).digest())
    letters = "abcdefghjkmnpqrstuvwxyz"
    rest = ((letters + "23456789")[number // 23 // 31**place % 31] for place in range(7))
    return letters[number % 23] + "".join(rest)


def test_the_journal(library, workspace, project, home):
    for source in ("aios", "amplifier", "hermes", "mem-auto"):
        first, second = library.waiting(source=source)[:2]
        library.accept(first, evidence="README.md:1" if source == "aios" else None)
        library.decline(second, "not true")
        library.undo()
    library.remember("Name each migration after its table", to="amplifier", yes=True, topic="names")
    library.undo()
    library.remember("Sign every tag", to="global-agents", yes=True)
    library.remember("Quote every path", to="soul", quote="quote them")
    workspace.memories.cite("m-004")
    for source in ("katana", "claude", "copilot", "openclaw", "aios", "hermes"):
        entry = next(entry for entry in library.entries(source=source) if "forget" in entry.actions)
        workspace.memories.cite(entry)
        library.forget(entry)
    workspace.health.dismiss(library.doctor()[0].id)
    write(project / "AGENTS.md", (project / "AGENTS.md").read_text("utf-8") + "- Sign each commit.\n")
    library.accept(*(item for item in library.waiting() if item.origin == "outside"))

    parts = [part for record in records() for part in record.get("parts", ())]
    patches = [patch for part in parts for patch in part.get("patches", ())]
    assert keys_of(records(), RECORD) >= set(RECORD[1].split()) - {"final"}
    assert keys_of(parts, PART) == {"patches", "undo"}
    assert keys_of([part["store"] for part in parts], STORE) >= {"readers", "project", "boundary"}
    assert keys_of(patches, PATCH) >= {"created", "mode"}
    assert keys_of([hunk for patch in patches for hunk in patch["hunks"]], HUNK) >= {"above", "below"}
    undo = {part["store"]["source"]: set() for part in parts}
    for part in parts:
        for key, value in part.get("undo", {}).items():
            name = re.sub(r"\S*\d\S*", "#", key)
            undo[part["store"]["source"]].add(
                name if part["store"]["source"] == "seen" else f"{name}: {type(value).__name__}"
            )
    assert undo == UNDO


def test_no_field_is_left_out_of_the_journal_by_accident():
    left_out = {
        f"{kind.__name__}.{name}" for kind, keys in KEYS.items() for name in kind._fields if name not in keys
    }
    assert left_out == {"Store.files", "Store.watches"}


def test_the_part_of_a_sync(project, home):
    git(home, "init", "-q", "--bare", "remote.git")
    git(project, "remote", "set-url", "origin", str(home / "remote.git"))
    git(project, "config", "user.email", "dev@example.org")
    assert main(["sync", "push"]) == 0
    (branch,) = git(home / "remote.git", "branch", "--format=%(refname:short)").split()
    git(home, "clone", "-q", "-b", branch, "remote.git", "other")
    log = next((home / "other").rglob("2026-*.md"))
    write(log, log.read_text("utf-8") + "\n- From the laptop\n")
    git(home / "other", "-c", "user.name=dev", "-c", "user.email=dev@example.org", "commit", "-qam", "More")
    git(home / "other", "push", "-q")
    assert main(["sync", "pull"]) == 0
    assert {part["store"]["source"] for part in records()[-1]["parts"]} == {"mem-auto", "sync"}


def test_a_pending_save(library, project):
    saved = library.remember(
        "Sign every tag", to="soul", section="Vibe", project="tide-api", quote="sign them"
    )
    (path,) = ours("*-p-*.md")
    assert path.parent.name == "inbox" and re.fullmatch(r"\d{8}T\d{12}-p-[0-9a-f]{6}\.md", path.name)
    _, front, text = path.read_text("utf-8").split("---\n")
    header = yaml.safe_load(front)
    assert path.stem.endswith(saved.id) and text == "Sign every tag\n"
    assert set(header) == {
        "created",
        "to",
        "section",
        "project",
        "quote",
        "folder",
        "author",
        "label",
        "readers",
    }
    assert (header["to"], header["folder"], header["author"]) == ("soul", str(project), "person")


def test_a_baseline(memo, home):
    path = write(home / ".claude/CLAUDE.md", "- Be brief\n")
    memo.waiting()
    (record,) = ours("baseline.json")
    fields = json.loads(record.read_bytes())
    assert list(fields) == BASELINE.split() and fields["format"] == 2
    # By position: source, path, role, readers, project, depends, variant, reviewed.
    assert fields["file"] == ["instructions", str(path), "instructions", ["Claude Code"], None, [], "", True]
    assert record.parent.name == blake2b(str(path).encode(), digest_size=8).hexdigest()
    assert fields["version"] == sha256(b"- Be brief\n").hexdigest()[:32]
    assert (record.parent / fields["version"]).read_bytes() == b"- Be brief\n"


def test_the_ids_of_entries_and_findings(memo, home):
    assert derived("/n/a.md", "Café 潮位") == "byqxqsf4"
    path = write(home / ".claude/CLAUDE.md", "# Style\n\n- Be brief\n- Café 潮位\n- Be brief\n")
    assert [entry.id for entry in memo.entries()] == [
        derived(path, "Be brief", "1/2"),
        derived(path, "Café 潮位"),
        derived(path, "Be brief", "2/2"),
    ]
    key = "\0".join(["duplicate", "", *[f"{path}\0Be brief"] * 2])
    assert [finding.id for finding in memo.doctor()] == [
        "f-" + blake2b(key.encode(), digest_size=3).hexdigest()
    ]


@pytest.mark.parametrize(
    ("name", "text", "key"),
    [
        (".katana/memory/soul.md", "# Soul\n\n- Be brief\n", "Be brief"),
        (
            ".katana/memory/work.md",
            "## 2026-12-01 Paging\n\nIt is live.\n",
            "## 2026-12-01 Paging\nIt is live.",
        ),
        (".hermes/memories/MEMORY.md", "Be brief", "Be brief"),
        (".openclaw/workspace/MEMORY.md", "- Be brief\n", "Be brief"),
        (
            ".claude/projects/-p/memory/a.md",
            "---\nname: a\ndescription: b\ntype: user\n---\nBe brief\n",
            "note",
        ),
        ("p/.memories/2026-12-23.md", "- Paging is live\n", "None Paging is live"),
    ],
)
def test_what_each_store_derives_an_id_from(home, name, text, key):
    path = write(home / name, text)
    write(home / "p/.git/HEAD", "ref: refs/heads/main\n")
    with Library.open(cwd=str(home / "p"), all_projects=True) as library:
        assert [entry.id for entry in library.entries(status="all")] == [derived(path, key)]
