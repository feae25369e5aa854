"""The context gives a command the workspace, the two output streams, and the person if there is one."""

from __future__ import annotations

import argparse
import os
import sys
import time
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from memo_tui.cli import render
from memo_tui.cli.hints import worded
from memo_tui.cli.style import Style
from memo_tui.model import MAX_TEXT_BYTES, PERSON, SCRIPT, Entry, Problem, Refusal
from memo_tui.text.display import one_line
from memo_tui.workspace import Workspace

if TYPE_CHECKING:
    from memo_tui.model import Receipt

_PROGRESS_AFTER_SECONDS = 0.4


def is_terminal(stream: object) -> bool:
    return bool(stream and stream.isatty())  # type: ignore[attr-defined]


def _print_result(text: str) -> None:
    """Print to stdout. A reader that stops early, as `head` does, changes no work or exit code."""
    try:
        print(text, flush=True)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


class Context:
    def __init__(self, *, as_json: bool) -> None:
        self.json = as_json
        self.options = argparse.Namespace(dir=None, all=False)
        self.interactive = is_terminal(sys.stdin)
        self.actor = PERSON if self.interactive or is_terminal(sys.stdout) else SCRIPT
        self.style = Style(sys.stdout)
        self.error_style = Style(sys.stderr)
        self.cwd: str | None = None
        self._workspace: Workspace | None = None
        self._started = time.monotonic()
        self._progress_shown = False

    @property
    def workspace(self) -> Workspace:
        if self._workspace is None:
            self._workspace = self.open_workspace(actor=self.actor, cwd=self.cwd)
            if self._workspace.recovered:
                self.warn(self._workspace.recovered)
        return self._workspace

    def open_workspace(self, *, actor: str, live: bool = False, cwd: str | None = None) -> Workspace:
        """Open a workspace apart from `workspace`. The caller closes it."""
        progress = None if live else self._index_progress
        return Workspace.open(
            self.options.dir,
            cwd=cwd,
            all_projects=self.options.all,
            actor=actor,
            live=live,
            progress=progress,
        )

    def close(self) -> None:
        self._end_progress()
        if sys.stdout:
            sys.stdout.flush()
        if self._workspace:
            self._workspace.close()
            self._workspace = None

    # Output. Lines given to `print`, `say` and `show` must be safe already: see `render` and `text`.

    def print(self, *lines: str) -> None:
        """Print results for people, or nothing under --json."""
        self._end_progress()
        if lines and not self.json:
            _print_result("\n".join(lines))

    def say(self, *lines: str) -> None:
        """Print a message that is no result on stderr."""
        self._end_progress()
        if lines:
            print("\n".join(lines), file=sys.stderr)

    def warn(self, message: str) -> None:
        self.say(self.error_style.warning("! ") + one_line(worded(message)))

    def show(self, value: object, lines: Iterable[str]) -> None:
        """Print the command's one result: `value` as JSON, or the lines."""
        if self.json:
            from memo_tui.cli import shapes

            self._end_progress()
            _print_result(shapes.dumps(value))
        else:
            self.print(*lines)

    def entries(self, entries: Sequence[Entry], highlights: Sequence[str] = ()) -> None:
        self.show(entries, render.entry_rows(entries, self.style, highlights))

    def receipts(self, receipts: Sequence[Receipt]) -> int:
        """Print receipts, and return the exit code."""
        if self.json:
            self.show(receipts, ())
        for receipt in receipts:
            if receipt.ok:
                self.print(*render.receipt_lines(receipt, self.style))
            else:
                self.say(self.error_style.bad("memo: ") + one_line(worded(receipt.message)))
            for warning in receipt.warnings:
                self.warn(warning)
        if receipts and receipts[-1].dry_run:
            self.print(self.style.dim("Nothing was written."))
        return int(not all(receipt.ok for receipt in receipts))

    def preview(self, receipts: Iterable[Receipt]) -> None:
        """Show dry runs before a question."""
        for receipt in receipts:
            self.say(*render.plan_lines(receipt, self.error_style))
            for warning in receipt.warnings:
                self.warn(warning)

    def warn_of_problems(self, problems: Sequence[Problem] | None = None) -> None:
        problems = self.workspace.catalog.problems() if problems is None else problems
        for problem in problems[:10]:
            self.warn(render.problem_line(problem))
        if len(problems) > 10:
            self.warn(f"and {len(problems) - 10} more; `memo sources` lists them")

    def progress(self, message: str) -> None:
        """Show a line that the next overwrites, but only on a terminal and once the wait is noticeable."""
        if is_terminal(sys.stderr) and time.monotonic() - self._started > _PROGRESS_AFTER_SECONDS:
            print(f"\r\x1b[K{one_line(message, 78)}", end="", file=sys.stderr, flush=True)
            self._progress_shown = True

    def _index_progress(self, done: int, total: int) -> None:
        self.progress(f"Indexing {done:,} of {total:,}")

    def _end_progress(self) -> None:
        if self._progress_shown:
            print("\r\x1b[K", end="", file=sys.stderr, flush=True)
            self._progress_shown = False

    # Input

    def ask(self, question: str) -> str | None:
        """Return the person's answer, or None when there is nobody to ask or they pressed Ctrl-D."""
        if not self.interactive:
            return None
        self._end_progress()
        print(self.error_style.bold(question), end=" ", file=sys.stderr, flush=True)
        answer = sys.stdin.readline()
        return answer.strip() if answer else None

    def confirm(self, question: str, *, yes: bool = False) -> bool:
        return yes or (self.ask(f"{question} [y/N]") or "").lower() in ("y", "yes")

    def text(self, given: str | Sequence[str]) -> str:
        """Return a text from the command line, where `-` stands for stdin."""
        text = given if isinstance(given, str) else " ".join(given)
        if text != "-":
            return text
        from memo_tui.files.encoding import decode

        limit = MAX_TEXT_BYTES + 3  # with a BOM; the exact limit is the workspace's to apply
        data = sys.stdin.buffer.read(limit + 1) if sys.stdin else b""
        if len(data) > limit:
            raise Refusal(
                f"The text is over the limit of {MAX_TEXT_BYTES // 1024} KB; save a summary instead"
            )
        return decode(data, "The input").text

    def edited(self, text: str) -> str:
        from memo_tui.editor import edit_text

        return edit_text(text + "\n", stdout=None if is_terminal(sys.stdout) else sys.stderr.fileno())
