"""Find Codex's memories: two main files that a model rewrites, and the notes that ask it for changes."""

import os

from memo_tui.config import Environment
from memo_tui.loading import places
from memo_tui.model import Store
from memo_tui.stores.discovery import Files, with_files

NAME = "codex-memory"
READERS = ("Codex",)
SUMMARY, HANDBOOK, NOTE, SKILL, REBUILT = "summary", "handbook", "note", "skill", "rebuilt"
SUMMARY_FILE, HANDBOOK_FILE = "memory_summary.md", "MEMORY.md"
NOTES = os.path.join("extensions", "ad_hoc", "notes")
FOLDERS = {"v1": "memories", "v2": "memories_v2"}
_FILES = (
    Files(SUMMARY, name=SUMMARY_FILE),
    Files(HANDBOOK, name=HANDBOOK_FILE),
    Files(NOTE, NOTES),
    Files(SKILL, "skills", depth=2),
    Files(REBUILT, name="raw_memories.md", reviewed=False),
    Files(REBUILT, "rollout_summaries", reviewed=False),
)


def discover(environment: Environment) -> list[Store]:
    home = places.home_of("codex", environment)
    return [_store(root) for name in FOLDERS.values() if os.path.isdir(root := os.path.join(home, name))]


def claim(environment: Environment, folder: str) -> Store | None:
    marks = (SUMMARY_FILE, "raw_memories.md", "rollout_summaries", NOTES)
    if any(os.path.exists(os.path.join(folder, mark)) for mark in marks):
        return _store(folder)
    return next((store for store in discover(environment) if store.root == folder), None)


def _store(root: str) -> Store:
    label = "Codex memories" + (" (version 2)" if os.path.basename(root) == FOLDERS["v2"] else "")
    store = with_files(Store(NAME, root, label, readers=READERS), _FILES)
    # A main file's entries name their copies in the others.
    linked = [file.path for file in store.files if file.role in (SUMMARY, HANDBOOK, NOTE)]
    files = (
        file._replace(depends=tuple(path for path in linked if path != file.path))
        if file.role in (SUMMARY, HANDBOOK)
        else file
        for file in store.files
    )
    return store._replace(files=tuple(files))
