"""Find Amplifier's store: MEMORY.md, topics and a suggestion inbox, in a git repository of their own."""

import os

from memo_tui import clock
from memo_tui.config import Environment
from memo_tui.files.folders import files_in, find_named
from memo_tui.model import Store, StoreFile, Watch

NAME = "amplifier"
READERS = ("Amplifier",)
MEMORY, INBOX, DECLINED, TOPICS = "MEMORY.md", "inbox.md", "declined.md", "topics"
CONFIG, USAGE, SESSIONS = "config.yaml", "usage.jsonl", "sessions.jsonl"


def usual_root(environment: Environment) -> str:
    if chosen := environment.folder_from("AMPLIFIER_MEMORY_HOME"):
        return chosen
    root = os.path.join(environment.home, ".amplifier-memory")
    former = os.path.join(environment.home, ".amplifier", "memory")
    return former if not os.path.exists(root) and os.path.isdir(former) else root


def discover(environment: Environment) -> list[Store]:
    return [_store(usual_root(environment))]


def claim(environment: Environment, folder: str) -> Store | None:
    store = _store(folder)
    return store if store.exists and _is_amplifiers(folder, store.files[0].path) else None


def _is_amplifiers(folder: str, memory: str) -> bool:
    """Tell Amplifier's MEMORY.md from other agents': it has an inbox beside it, or numbered lines."""
    if all(os.path.isfile(os.path.join(folder, name)) for name in (INBOX, DECLINED)):
        return True
    import re

    try:
        with open(memory, "rb") as file:
            return bool(re.search(rb"- ?\[m-\d{3,6}\]", file.read(65536)))
    except OSError:
        return False


def _store(root: str) -> Store:
    topics, reflogs = os.path.join(root, TOPICS), os.path.join(root, ".git", "logs")
    watches = (Watch(root, ("*.md", CONFIG, USAGE)), Watch(topics), Watch(reflogs, ("HEAD",)))
    memory = os.path.join(root, MEMORY)
    if not os.path.isfile(memory) and not os.path.isfile(memory := find_named(root, MEMORY) or ""):
        return Store(NAME, root, "Amplifier", watches=watches[:1], readers=READERS, exists=False)
    config = os.path.join(root, CONFIG)
    depends = (config, os.path.join(root, USAGE), os.path.join(reflogs, "HEAD"))
    topic_paths = files_in(topics)
    files = [
        StoreFile(NAME, memory, "memory", READERS, depends=(*depends, *topic_paths), reviewed=True),
        *(StoreFile(NAME, path, "topic", READERS, depends=depends, reviewed=True) for path in topic_paths),
    ]
    if inbox := find_named(root, INBOX):
        today = str(clock.utc_now().date())  # suggestions say how soon they expire
        files.append(StoreFile(NAME, inbox, "inbox", READERS, depends=(config,), variant=today))
    return Store(NAME, root, "Amplifier", tuple(files), watches, READERS)
