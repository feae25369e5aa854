"""Tell whether the branch that a handoff names is still being worked on."""

import re
from functools import cached_property

from memo_tui.git import run_git
from memo_tui.model import Refusal

_NAME = r"[\w][\w./+@#-]{0,200}"
_MENTION = re.compile(
    rf"\bbranch(?: name)?\b[*:]{{0,4}} {{0,3}}(?:is |named |called )?`({_NAME})`"
    rf"|`({_NAME})` branch\b"
    rf"|^[-*# ]{{0,8}}(?:git |working )?branch(?:\*\*)?:(?:\*\*)? {{1,3}}({_NAME}) ?\r?$"
    rf"|^#{{1,6}} branch\s{{1,6}}`?({_NAME})`? ?\r?$"
    rf"|\bon (?:the )?branch (\w{{1,50}}[/-]{_NAME})",
    re.IGNORECASE | re.MULTILINE,
)
_USUAL_TRUNKS = ("main", "master", "trunk", "develop")


def branch_named_in(text: str) -> str | None:
    """Return the first branch that a text names and that is not a trunk."""
    names = (next(filter(None, found.groups())).rstrip(".") for found in _MENTION.finditer(text))
    return next((name for name in names if name not in _USUAL_TRUNKS), None)


class Branches:
    def __init__(self, top: str) -> None:
        self._top = top

    def fate(self, name: str) -> str | None:
        """Return `is gone` or `is merged into main`, or None while the branch lives or git cannot tell."""
        try:
            return self._fate(name)
        except Refusal:
            return None

    def _fate(self, name: str) -> str | None:
        refs = self._refs_of(name)
        if not refs:
            return "is gone" if self._refs else None
        trunks = [target for target in self._refs.values() if target]
        trunks += [ref for usual in _USUAL_TRUNKS[:2] for ref in self._refs_of(usual)]
        for trunk in dict.fromkeys(trunks):
            if _branch_of(trunk) == name:
                return None
            merged = self._git("for-each-ref", "--format=%(refname)", f"--merged={trunk}", *refs)
            if set(refs) <= set(merged) and not self._is_untouched(refs[0]):
                return f"is merged into {_branch_of(trunk)}"
        return None

    def _refs_of(self, name: str) -> list[str]:
        return [ref for ref in self._refs if name in (_branch_of(ref), ref.split("/", 2)[2])]

    def _is_untouched(self, ref: str) -> bool:
        """Tell whether a branch has no commit of its own. The trunk contains it, yet it is not merged."""
        moves = self._git("reflog", "show", "--format=%gs", "-n", "2", ref, "--")
        return len(moves) == 1 and moves[0].startswith("branch: Created") and "refs/remotes/" not in moves[0]

    @cached_property
    def _refs(self) -> dict[str, str]:
        """Return each branch, with what it points to if it is a remote's HEAD."""
        lines = self._git("for-each-ref", "--format=%(refname) %(symref)", "refs/heads", "refs/remotes")
        return {ref: target for ref, _, target in (line.partition(" ") for line in lines)}

    def _git(self, *arguments: str) -> list[str]:
        return run_git(self._top, *arguments, timeout=10).decode(errors="replace").splitlines()


def _branch_of(ref: str) -> str:
    return ref.split("/", 3 if ref.startswith("refs/remotes/") else 2)[-1]
