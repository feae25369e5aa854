"""This package registers the server, the skill and the hook with agents.

These files hold tokens, so they stay out of the journal; `--remove` is their undo.
"""

import os
import stat
from collections.abc import Sequence
from contextlib import nullcontext, suppress
from typing import Any

from memo_tui.agents.setup.catalogue import TITLES, is_installed, moved_skills, pieces_for
from memo_tui.agents.setup.pieces import Edit, Piece, Record
from memo_tui.analysis.secrets.scan import mask
from memo_tui.config import Environment
from memo_tui.files.disk import read_bytes
from memo_tui.files.encoding import decode, encode
from memo_tui.model import Code, Diff, Hint, Receipt, Refusal
from memo_tui.storage.atomic import PRIVATE, delete, remove_empty_folders, rename_over, staged
from memo_tui.storage.state import read_state, state_lock, write_state
from memo_tui.text.display import one_line, short_path

_STATE = "setup"
_TRUST = "Codex skips a new hook until you trust it: open /hooks in Codex"
_ATTEMPTS = 5


class _Overtaken(Exception):
    """This error says that the agent saved the file after we read it."""


class Setup:
    def __init__(self, environment: Environment, *, remove: bool, dry_run: bool) -> None:
        self._environment = environment
        self._remove = remove
        self._dry_run = dry_run
        self._records: dict[str, Any] = {}

    def run(self, names: Sequence[str]) -> list[Receipt]:
        """Add or remove each piece.

        One that needs no change is `unchanged`, and a bad file stops no other.
        """
        agents = [_known(name) for name in names] or self._installed()
        data_dir = self._environment.data_dir
        with nullcontext() if self._dry_run else state_lock(data_dir):
            state = read_state(data_dir, _STATE)
            self._records = state if isinstance(state, dict) else {}
            pieces = [(agent, piece) for agent in agents for piece in pieces_for(self._environment, agent)]
            for agent in agents:
                for owner, piece in moved_skills(self._environment, agent, remove=self._remove):
                    if all(piece.path != other.path for _, other in pieces):
                        pieces.append((owner, piece))
            receipts = [self._step(*pair) for pair in (pieces[::-1] if self._remove else pieces)]
        ordered = receipts[::-1] if self._remove else receipts
        return sorted(dict.fromkeys(ordered), key=lambda receipt: not receipt.ok)

    def _installed(self) -> list[str]:
        if self._remove:
            return list(TITLES)  # an agent that is gone may have left its files
        agents = [agent for agent in TITLES if is_installed(self._environment, agent)]
        if not agents:
            raise Refusal(f"Found none of {', '.join(TITLES.values())}", hint=Hint.NAME_AGENT)
        return agents

    def _step(self, agent: str, piece: Piece) -> Receipt:
        where, remove = short_path(piece.path), self._remove or piece.retired
        receipt = Receipt("setup", "", target=agent, path=piece.path, dry_run=self._dry_run)
        try:
            lines = self._change(piece)
        except (Refusal, OSError) as error:
            cause = error.message.replace(where, "it") if isinstance(error, Refusal) else error.strerror
            message = f"{where} is left alone: {mask(str(cause))}. Fix or move it, then run this again"
            return receipt._replace(message=message, ok=False, code=Code.REFUSED)
        if not lines:
            state = "is not in" if remove else "is already in"
            return receipt._replace(
                message=f"{TITLES[agent]}: the {piece.what} {state} {where}", status="unchanged"
            )
        status, verb, link = ("removed", "remove", "from") if remove else ("added", "add", "to")
        return receipt._replace(
            message=f"{TITLES[agent]}: {verb if self._dry_run else status} the {piece.what} {link} {where}",
            status=status,
            warnings=(_TRUST,) if (agent, piece.what, remove) == ("codex", "hook", False) else (),
            diffs=(Diff(piece.path, tuple(map(mask, piece.shown(lines)))),),
        )

    def _change(self, piece: Piece) -> list[str]:
        """Change one file with care, since a running agent may rewrite it and takes no lock of ours."""
        for _ in range(_ATTEMPTS):
            with suppress(_Overtaken):
                return self._attempt(piece)
        raise Refusal("another program keeps changing it")

    def _attempt(self, piece: Piece) -> list[str]:
        before = read_bytes(piece.path)
        text, encoding = decode(before or b"", "it")
        is_blank = not text.strip()
        edit = Edit(piece.seed if is_blank and piece.seed else text)
        key = f"{piece.what}:{piece.path}"
        record: Record = dict(found) if isinstance(found := self._records.get(key), dict) else {}
        remove = self._remove or piece.retired
        (piece.remove if remove else piece.add)(edit, record)
        if edit.lines and before is not None and not os.stat(piece.path).st_mode & stat.S_IWUSR:
            raise Refusal("it is read-only")
        if self._dry_run or not edit.lines:
            return edit.lines
        if remove:
            self._take_out(piece, before, edit.text, encoding, record)
            self._keep(key, None)
            return edit.lines
        if is_blank:
            record["was"] = None if before is None else text
        self._keep("folders", sorted({*self._records.get("folders", ()), *_missing_folders(piece.path)}))
        self._keep(key, record)
        _replace(piece.path, before, encode(edit.text, encoding, "it"))
        return edit.lines

    def _take_out(self, piece: Piece, before: bytes | None, rest: str, encoding: str, record: Record) -> None:
        """Take a piece out. A file that holds nothing else goes back to being blank, or not there at all."""
        text = record.get("was", rest or None) if rest == piece.seed else rest
        if text is not None:
            return _replace(piece.path, before, encode(text, encoding, "it"))
        _expect(piece.path, before)
        delete(os.path.realpath(piece.path))
        created = self._records.get("folders", ())
        return remove_empty_folders(folder for folder in created if piece.path.startswith(folder + os.sep))

    def _keep(self, key: str, value: object) -> None:
        self._records = {k: v for k, v in {**self._records, key: value}.items() if v is not None}
        write_state(self._environment.data_dir, _STATE, self._records)


def _replace(path: str, before: bytes | None, after: bytes) -> None:
    real = os.path.realpath(path)
    with staged(real, after, PRIVATE) as temporary:
        _expect(path, before)  # syncing takes long, so the last look comes after it
        rename_over(temporary, real)


def _expect(path: str, content: bytes | None) -> None:
    if read_bytes(path) != content:
        raise _Overtaken


def _missing_folders(path: str) -> list[str]:
    folder = os.path.dirname(path)
    return [] if os.path.lexists(folder) else [folder, *_missing_folders(folder)]


def _known(name: str) -> str:
    for agent in TITLES:
        if name.lower() in (agent, TITLES[agent].lower(), TITLES[agent].lower().replace(" ", "-")):
            return agent
    raise Refusal(f"There is no agent {one_line(name, 40)!r}; choose from {', '.join(TITLES)}")
