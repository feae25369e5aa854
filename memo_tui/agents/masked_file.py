"""A masked file can be edited without showing its secrets, and gives back the bytes of every kept line."""

import re

from rapidfuzz.distance import Indel

from memo_tui.analysis.secrets.scan import MASK, mask
from memo_tui.core.reader import secrets_in_file
from memo_tui.files import patches
from memo_tui.files.encoding import bare, line_ending, readable, split_lines, with_line_ending
from memo_tui.model import Refusal

_UNKNOWN = "\ufffd"
_ODD_BREAK = re.compile("[\v\f\x1c-\x1e\x85\u2028\u2029]")  # an editor would turn these into line ends


def masked_text(path: str, text: str) -> str:
    return mask(text, known=secrets_in_file(path, text))


class MaskedFile:
    """A line that is not shown as it stands can be kept, moved or deleted, but not reworded."""

    def __init__(self, path: str, source: str) -> None:
        self._path, self._ending = path, line_ending(source)
        self._real: list[str] = []  # what each shown line stands for, with its line end
        self._shown: list[str] = []
        self._held: dict[str, str] = {}
        lines = split_lines(source)
        self._plain = set(map(bare, lines))
        at = growth = 0
        for hunk in patches.hunks_between(source, masked_text(path, source)):
            for line in lines[at : hunk.line - growth]:
                self._add(line, bare(line))
            at = hunk.line - growth + len(hunk.old)
            growth += len(hunk.new) - len(hunk.old)
            if len(hunk.old) == len(hunk.new):
                for real, shown in zip(hunk.old, hunk.new, strict=True):
                    self._add(real, bare(shown))
            else:  # a secret of several lines
                self._add("".join(hunk.old), " ".join(map(bare, hunk.new)) or MASK)
        for line in lines[at:]:
            self._add(line, bare(line))
        if not source or source.endswith(("\n", "\r")):
            self._add("", "")

    @property
    def text(self) -> str:
        return "\n".join(self._shown)

    def restored(self, edited: str) -> str:
        """Return the real text that an edited `text` stands for."""
        typed = with_line_ending(edited).split("\n")
        lines: list[str] = []
        for tag, first, last, start, end in Indel.opcodes(self._shown, typed).as_list():
            lines += self._real[first:last] if tag == "equal" else map(self._real_line, typed[start:end])
        ended = [line if line.endswith(("\n", "\r")) else line + self._ending for line in lines[:-1]]
        return "".join([*ended, *map(bare, lines[-1:])])

    def refuse_exposing(self, restored: str) -> None:
        """Refuse an edit that keeps a secret but takes away what marks it as one, such as its heading."""
        secret_lines = [bare(real) for shown, real in self._held.items() if MASK in shown]
        shown = masked_text(self._path, restored) if secret_lines else ""
        if any(line in shown and MASK not in line for line in secret_lines):
            raise Refusal("A secret would stay without the words that mark it as one; delete its line too")

    def drops_secret(self, edited: str) -> bool:
        return any(MASK in shown for shown in self._held.keys() - set(edited.split("\n")))

    def _add(self, real: str, shown: str) -> None:
        shown = _ODD_BREAK.sub(_UNKNOWN, readable(shown))
        if shown != bare(real):
            sign = MASK[0] if MASK in shown else _UNKNOWN
            while shown in self._plain or bare(self._held.get(shown, real)) != bare(real):
                shown = shown.replace(sign, sign * 2, 1)  # so that two lines can be told apart
            self._held[shown] = real
        self._real.append(real)
        self._shown.append(shown)

    def _real_line(self, typed: str) -> str:
        if typed in self._held:
            return self._held[typed]
        for sign, what in ((MASK[:3], "a masked secret"), (_UNKNOWN, "a character that cannot be shown")):
            if sign in typed and typed not in self._plain and any(sign in shown for shown in self._held):
                raise Refusal(f"A line with {what} can be kept or deleted, but not reworded around it")
        return typed
