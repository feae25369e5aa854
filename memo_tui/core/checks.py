"""This module holds the checks that every new text must pass, whichever store it goes to."""

from collections.abc import Mapping

from memo_tui.analysis.secrets.scan import MASK, find_secrets
from memo_tui.files.encoding import has_bad_byte, split_lines, with_line_ending
from memo_tui.model import MAX_TEXT_BYTES, Code, Hint, Refusal

MAX_FIELD_CHARACTERS = 4000


def checked_text(text: str, *, allow_secret: bool = False, replacing: str = "") -> str:
    """Return the text with LF line ends and no space around it. `replacing` is the real text it edits."""
    if len(text) > MAX_TEXT_BYTES or len(text.encode(errors="replace")) > MAX_TEXT_BYTES:
        raise Refusal(f"The text is over the limit of {MAX_TEXT_BYTES // 1024} KB; save a summary instead")
    text = with_line_ending(text).removeprefix("\ufeff").strip()
    if not text:
        raise Refusal("The text is empty; write something")
    ensure_storable(text)
    if not allow_secret:
        refuse_secrets(text)
    if replacing:  # its secret may be one that only its file gives away
        refuse_masked_copy(text, replacing, has_secret=True)
    refuse_replaced_bytes(text, replacing)
    return text


def check_fields(fields: Mapping[str, str | None], *, allow_secret: bool = False) -> None:
    """Check what is saved along with a text, such as its section or its evidence."""
    for name, value in fields.items():
        if len(value or "") > MAX_FIELD_CHARACTERS:
            raise Refusal(f"The {name} is over the limit of {MAX_FIELD_CHARACTERS:,} characters; shorten it")
        ensure_storable(value or "")
        if value and not allow_secret:
            refuse_secrets(value)


def ensure_storable(text: str) -> None:
    if "\0" in text:
        raise Refusal("The text holds a NUL character, which would make its file unreadable; remove it")
    try:
        text.encode()
    except UnicodeEncodeError:
        raise Refusal("The text is not valid UTF-8; convert it and try again") from None


def check_rewritten(before: str, after: str) -> None:
    """Check a whole file from an editor. It may keep its bad bytes, but only in unchanged lines."""
    kept = set(split_lines(with_line_ending(before) + "\n"))
    ensure_storable("".join(line for line in split_lines(with_line_ending(after) + "\n") if line not in kept))
    refuse_replaced_bytes(after, before)


def refuse_replaced_bytes(text: str, real: str) -> None:
    """Refuse a replacement character that stands for a bad byte, since saving it would destroy the byte."""
    if has_bad_byte(real) and text.count("\ufffd") > real.count("\ufffd"):
        raise Refusal(
            "The text holds \ufffd where the file has a byte that is not UTF-8; retype that character"
        )


def refuse_bad_bytes(name: str, *texts: str | None) -> None:
    """Refuse to take a bad byte to another place, since nobody knows which character it stands for."""
    if any(has_bad_byte(text or "") for text in texts):
        raise Refusal(
            f"{name} has a byte that is not UTF-8, so it cannot be moved or copied; "
            "retype that character, or convert its file to UTF-8"
        )


def refuse_secrets(text: str, known: str = "") -> None:
    """Refuse a secret in the text, unless it is one that `known` holds already."""
    for secret in find_secrets(text):
        if text[secret.start : secret.end] not in known:
            raise secret_refusal(secret.kind)


def secret_refusal(kind: str) -> Refusal:
    return Refusal(
        f"Not saved: the text seems to hold a secret ({kind}). Say where it is kept instead",
        code=Code.SECRET,
        hint=Hint.ALLOW_SECRET,
    )


def refuse_masked_copy(text: str, real: str, *, has_secret: bool = False) -> None:
    """Refuse a text that holds a secret's mask, as from a script that writes back what it has read."""
    if text.count(MASK) > real.count(MASK) and (has_secret or find_secrets(real)):
        raise Refusal("The text holds a masked secret as it is displayed; reword that part or leave it out")
