"""A used home as a fixture: `python -m tests.faults.format_fixture` writes the one of today's format.

Run it only when the format's number has gone up. The earlier fixtures stay as they are.
"""

import hashlib
import json
import os
import shutil
import tempfile
from pathlib import Path

from memo_tui import Library, demo
from memo_tui.health.findings import finding_id
from memo_tui.model import PERSON, agent
from memo_tui.storage.state import FORMAT
from memo_tui.stores.ids import derive_ids
from tests.support import TESTS, git, workspace_of, write

SEEN = ".local/share/memo-tui/seen"
BEFORE = {
    ".config/memo-tui/config.toml": (
        'default_target = "user"\ndisabled = ["openclaw"]\nfolders = []\ntheme = "dark"\n'
        'judge_command = ["judge", "-p"]\n'
    ),
    ".katana/memory/soul.md": "# Soul\n\n- Answer first\n- Never use emoji\n- Ask before deleting\n",
    ".katana/memory/user.md": "# User\n\n## Preferences\n- Likes tea\n- Works in UTC\n- Works in UTC\n",
    ".hermes/memories/MEMORY.md": "The database is Postgres.\n§\nDeploys are on Tuesdays.",
    ".hermes/memories/USER.md": "Prefers short answers.",
    ".amplifier-memory/MEMORY.md": "- [m-001] Wrap lines at 100 columns\n",
    ".amplifier-memory/inbox.md": (
        '- [s-001] Use pnpm\n  quote: "always pnpm"  session: 4d8b25c9  2026-12-15\n'
    ),
    ".amplifier-memory/declined.md": "",
}


def placeholders(home):
    """What differs from one home to the next: its path, and the ids that are derived from a path."""
    user = str(home / ".katana/memory/user.md")
    return {
        "@HOME@": home.as_posix(),
        "@CITED@": derive_ids(user, ["Likes tea"])[0],
        "@DISMISSED@": finding_id("duplicate", "", *[f"{user}\0Works in UTC"] * 2),
    }


def _replaced(text, pairs):
    for old, new in pairs:
        text = text.replace(old, new)
    return text


def lay_out(home, files):
    """Write the files into a home, make its repositories, and return the project."""
    for name, text in files.items():
        write(home / name, _replaced(text, placeholders(home).items()))
    for baseline in list(home.glob(f"{SEEN}/*/baseline.json")):  # its folder is named after a path
        path = json.loads(baseline.read_text("utf-8"))["file"][1]
        name = hashlib.blake2b(os.path.realpath(path).encode(), digest_size=8).hexdigest()
        journal = home / SEEN / "../journal.jsonl"
        journal.write_bytes(journal.read_bytes().replace(baseline.parent.name.encode(), name.encode()))
        baseline.parent.rename(baseline.parent.with_name(name))
    for repository in (home / ".amplifier-memory", home / "tide-api"):
        repository.mkdir(exist_ok=True)
        git(repository, "init", "-q", "-b", "main")
    store = home / ".amplifier-memory"
    git(store, "add", ".")
    git(store, "-c", "user.name=dev", "-c", "user.email=dev@example.org", "commit", "-qm", "save [m-001]")
    return home / "tide-api"


def read(number):
    folder = TESTS / "fixtures" / f"format-{number}"
    paths = filter(Path.is_file, folder.rglob("*"))
    return {path.relative_to(folder).as_posix(): path.read_bytes().decode() for path in paths}


def _use(home):
    def entry(text):
        return next(entry for entry in library.entries() + library.waiting() if entry.text == text)

    with Library.open(actor=PERSON) as library, Library.open(actor=agent("codex")) as codex:
        library.waiting()
        workspace_of(library).set_preference("theme", "light")
        workspace_of(library).health.dismiss(
            next(finding.id for finding in library.doctor() if finding.kind == "duplicate")
        )
        library.edit(entry("Answer first"), "Answer first, then explain")
        library.move(entry("Deploys are on Tuesdays."), "soul")
        library.accept("s-001")
        workspace_of(library).memories.cite(entry("Likes tea"))
        library.remember("The cache holds a day", to="aios", evidence="docs/cache.md", yes=True)
        workspace_of(library).memories.batch(
            "forget", [entry("Never use emoji"), entry("Ask before deleting")], library.forget
        )
        library.undo()
        library.decline(codex.remember("Always reply in French", to="soul").id, "only once")
        workspace_of(library).history.mark_seen()
        with open(home / ".katana/memory/user.md", "a", encoding="utf-8") as file:
            file.write("- Has a dog\n- Lives by the sea\n")
        library.accept(next(item for item in library.waiting() if item.text == "Has a dog"))
        with open(home / ".hermes/memories/USER.md", "a", encoding="utf-8") as file:
            file.write("\n§\nLearns Japanese.")
        workspace_of(library).review.trust(
            next(item for item in library.waiting() if item.source == "hermes")
        )
        codex.remember("Reads diffs before prose", quote="show me the diff first")
        codex.remember("Uses a split keyboard")
        library.waiting()


def _make():
    target = TESTS / "fixtures" / f"format-{FORMAT}"
    target.mkdir()
    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder).resolve()
        for name in [name for name in os.environ if name.startswith(demo.OUTSIDE_VARIABLES)]:
            del os.environ[name]
        os.environ |= demo.home_variables(home) | {"MEMO_TODAY": str(demo.SAMPLE_DAY), "TZ": "UTC"}
        os.chdir(lay_out(home, BEFORE))
        _use(home)
        os.chdir(target)
        for throwaway in (home / ".cache", *home.glob("*/.git")):
            shutil.rmtree(throwaway)
        for path in filter(Path.is_file, home.rglob("*")):
            if not path.name.endswith("lock"):
                text = _replaced(path.read_bytes().decode(), map(reversed, placeholders(home).items()))
                write(target / path.relative_to(home), text)


if __name__ == "__main__":
    _make()
