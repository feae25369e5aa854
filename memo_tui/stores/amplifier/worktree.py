"""A worktree is the store while a change is planned: its files by their names in git, its ids and commits."""

import json
import os
import re
from collections.abc import Iterable, Mapping

from memo_tui.files.draft import Draft
from memo_tui.files.encoding import lines_with_bad_bytes
from memo_tui.files.folders import files_in, find_named
from memo_tui.model import Commit, Refusal, Splice, Write
from memo_tui.stores.amplifier import DECLINED, INBOX, MEMORY, TOPICS, lines, rules
from memo_tui.stores.amplifier.commits import highest_id, require_log
from memo_tui.text.display import UNSEEN, inert_json, short_path

Fields = Mapping[str, str | None]


def session() -> str:
    return f"cli-{os.getpid()}"


def quoted(text: str) -> str:
    return inert_json(json.dumps(text, ensure_ascii=False))


def path_of(root: str, name: str) -> str:
    return find_named(root, name) or os.path.join(root, name)


def name_of(root: str, path: str) -> str:
    return os.path.relpath(path, root).replace(os.sep, "/")


class Worktree:
    def __init__(self, root: str, draft: Draft) -> None:
        self.root = root
        self.draft = draft
        self.log = require_log(root)
        self.memory, self.inbox, self.declined = (path_of(root, name) for name in (MEMORY, INBOX, DECLINED))

    def name(self, path: str) -> str:
        return name_of(self.root, path)

    def text(self, path: str) -> str:
        text = self.draft.text(path)
        if bad := lines_with_bad_bytes(text):
            raise Refusal(f"{short_path(path)}:{bad[0]} has a byte that is not UTF-8; retype it and repeat")
        return text

    def append(self, path: str, line: str) -> None:
        text = self.text(path)
        self.draft.splice(path, lines.insertion(text, len(text), line))

    def grow(self, path: str, splice: Splice) -> None:
        """Plan a splice, and refuse one that takes the file past its cap."""
        before = self.text(path)
        self.draft.splice(path, splice)
        rules.refuse_overflow(before, self.text(path), self.name(path))

    def topics(self) -> list[str]:
        folder = os.path.join(self.root, TOPICS)
        planned = [step.path for step in self.draft.change().steps if isinstance(step, Write)]
        paths = {*files_in(folder), *(path for path in planned if os.path.dirname(path) == folder)}
        return sorted(filter(self.draft.exists, paths))

    def memory_ids(self) -> list[str]:
        return [memory.id for text in self._memory_texts() for memory in lines.memories(text)]

    def highest_id(self) -> int:
        planned = [step.message for step in self.draft.change().steps if isinstance(step, Commit)]
        return max(self.log.highest_id, *map(highest_id, (*self._memory_texts(), *planned)))

    def next_id(self, above: int = 0) -> str:
        number = max(self.highest_id(), above) + 1
        if number > rules.HIGHEST_ID:
            raise Refusal(
                f"{short_path(self.root)} names [m-{rules.HIGHEST_ID}], so no id is left; save elsewhere"
            )
        return f"m-{number:03}"

    def commit(self, subject: str, fields: Fields, *paths: str, listing: Iterable[str] = ()) -> None:
        trailers = [f"{key}: {value}" for key, value in fields.items() if value is not None]
        paragraphs = ("\n".join(map(_plain, paragraph)) for paragraph in ([subject], listing, trailers))
        self.draft.commit(self.root, "\n\n".join(filter(None, paragraphs)) + "\n", paths)

    def names(self, *paths: str) -> str:
        return ", ".join(map(self.name, paths))

    def note_for_undo(self, action: str, entry_id: str, text: str) -> None:
        self.draft.leave_for_undo({f"{action} [{entry_id}]": text})

    def _memory_texts(self) -> list[str]:
        return [self.draft.text(path) for path in (self.memory, *self.topics())]


def _plain(line: str) -> str:
    """Remove from a line whatever would break Amplifier's log reader or steer `git log`."""
    return re.sub(f"[\x00-\x1f{UNSEEN}]", " ", line)
