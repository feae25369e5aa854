"""This module runs the person's own editor on a private copy of a text, for the app and the commands."""

import os
import shlex
import shutil
import subprocess
import tempfile

from memo_tui.files.disk import Disk
from memo_tui.model import Code, Refusal

_PLUS_LINE = {
    "vi",
    "vim",
    "nvim",
    "view",
    "nano",
    "pico",
    "emacs",
    "emacsclient",
    "micro",
    "kak",
    "joe",
    "mg",
}
_COLON_LINE = {"hx", "helix", "subl", "zed"}
_GOTO_LINE = {"code", "code-insiders", "codium", "cursor"}


def chosen_editor() -> str | None:
    return os.environ.get("VISUAL", "").strip() or os.environ.get("EDITOR", "").strip() or None


def editor_command(path: str, line: int | None = None) -> list[str]:
    """Return the editor's command as a list.

    No shell is involved, so neither the text nor the file's name can become a command.
    """
    fallbacks = (name for name in ("nano", "vi", "notepad") if shutil.which(name))
    setting = chosen_editor() or next(fallbacks, None)
    if setting is None:
        raise Refusal("No editor was found; set EDITOR")
    try:
        words = [setting] if os.path.isfile(setting) else shlex.split(setting, posix=os.name != "nt")
    except ValueError as error:
        raise Refusal(
            f"The editor setting {setting!r} cannot be read ({error}); mend VISUAL or EDITOR"
        ) from None
    words[0] = shutil.which(words[0].strip('"')) or words[0]
    program = os.path.splitext(os.path.basename(words[0]))[0].lower()
    if line and program in _PLUS_LINE:
        return [*words, f"+{line}", path]
    if line and program in _COLON_LINE:
        return [*words, f"{path}:{line}"]
    if line and program in _GOTO_LINE:
        return [*words, "--goto", f"{path}:{line}"]
    return [*words, path]


def edit_text(text: str, *, line: int | None = None, stdout: int | None = None) -> str:
    """Return what the person saved. An editor that fails counts as a cancel, which is a Refusal."""
    with tempfile.TemporaryDirectory(prefix="memo-edit-") as folder:
        path = os.path.join(folder, "memory.md")
        with open(path, "w", encoding="utf-8", errors="surrogateescape", newline="") as file:
            file.write(text)
        command = editor_command(path, line)
        try:
            code = subprocess.run(command, stdout=stdout).returncode
        except OSError as error:
            raise Refusal(f"The editor {command[0]} did not start: {error.strerror}; set EDITOR") from None
        if code:
            raise Refusal(f"The editor ended with code {code}, so nothing was changed", code=Code.CANCELLED)
        return Disk().text(path)
