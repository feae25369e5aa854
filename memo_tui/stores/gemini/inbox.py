"""This module holds one patch of Gemini's inbox against the files that it would change."""

import os

from memo_tui.files.disk import Disk
from memo_tui.files.draft import Draft
from memo_tui.files.encoding import line_ending, split_lines
from memo_tui.stores.gemini import patch
from memo_tui.stores.gemini.facts import Proposal
from memo_tui.text.display import one_line


class Waiting:
    """A waiting patch. Building one raises ValueError when it is not valid, before any target is read."""

    def __init__(self, path: str, allowed: str, is_folder: bool, disk: Disk) -> None:
        """`allowed` is the folder whose notes it may change, or else the one file."""
        self.path = path
        self.proposals: dict[str, Proposal] = {}  # by the file that each would change
        self.outdated: list[patch.FilePatch] = []
        self.has_slipped = False  # it fits only loosely, so Gemini could no longer apply it
        parts = patch.parse(disk.text(path))
        targets = [_allowed(part.path, allowed, is_folder) for part in parts]
        wanted: dict[str, list[str]] = {}
        for part, target in zip(parts, targets, strict=True):
            lines = wanted[target] if target in wanted else patch.lines_of(disk.text(target))
            if part.is_new and lines:  # someone has started that file since, so this goes below
                added = patch.applied(part.hunks, [])
                result, is_exact = added and [*lines, "", *added], False
            else:
                result = patch.applied(part.hunks, lines, loosely=True)
                is_exact = patch.applied(part.hunks, lines) == result
            if result is None:
                self.outdated.append(part._replace(path=target))
            else:
                wanted[target] = result
                self.has_slipped |= not is_exact
        for target, lines in wanted.items():
            self.proposals[target] = Proposal(patch.lines_of(disk.text(target)), lines)

    def save(self, draft: Draft) -> None:
        """Bring the files to what is accepted, then write back what still waits as a valid patch."""
        rest = ""
        for target, proposal in self.proposals.items():
            if proposal.old != patch.lines_of(text := draft.text(target)):
                draft.write(target, _joined(proposal.old, text))
            if proposal.old != proposal.new:
                rest += patch.written(target, proposal.old if draft.exists(target) else None, proposal.new)
        rest += "".join(part.source for part in self.outdated)
        if rest:
            draft.write(self.path, rest)
        else:
            draft.delete(self.path)


def _joined(lines: list[str], earlier: str) -> str:
    """Return the lines as a text in which those that it had before keep their endings."""
    endings = {line.rstrip("\r\n"): line[len(line.rstrip("\r\n")) :] for line in split_lines(earlier)}
    usual = line_ending(earlier)
    return "".join(line + (endings.get(line) or usual) for line in lines)


def _allowed(written: str, allowed: str, is_folder: bool) -> str:
    """Return a target under the path that the store knows it by. A model wrote it, so it may be any."""
    folder, name = os.path.split(os.path.normpath(written))
    real = os.path.realpath(allowed)
    if os.path.isabs(written) and not is_folder and os.path.join(folder, name) in (allowed, real):
        return allowed
    if os.path.isabs(written) and is_folder and folder in (allowed, real):
        home, own = os.path.split(os.path.realpath(path := os.path.join(allowed, name)))
        if home == real and all(one[:1] != "." and one.lower().endswith(".md") for one in (name, own)):
            return path
    raise ValueError(f"it would change {one_line(written, 120)}, which Gemini does not allow")
