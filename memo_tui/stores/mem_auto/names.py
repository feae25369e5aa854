"""Read the names of mem-auto's files. Discovery loads this module, so it compiles no pattern."""

import os
from datetime import date

PROJECT_FOLDER = ".memories"
HANDOFFS = "handoffs"
SENTINEL = ".handoff-migrated"
MAX_SLUG_CHARACTERS = 56
RETENTION_DAYS = 30


def name_date(path: str) -> date | None:
    """Return the day that a file's name starts with."""
    start = os.path.basename(path)[:10]
    try:
        return date.fromisoformat(start) if start[4:5] == start[7:8] == "-" else None
    except ValueError:
        return None


def log_date(path: str) -> date | None:
    """Return the day of a daily log, or None for any other file."""
    return name_date(path) if os.path.basename(path)[10:].lower() == ".md" else None


def handoff_slug(path: str) -> str:
    stem = os.path.splitext(os.path.basename(path))[0]
    return (stem[10:].lstrip("_- ") if name_date(path) else "") or stem


def slugify(name: str) -> str:
    """Join a name's words, of any script, with hyphens. The result is empty when there are none."""
    import hashlib
    import unicodedata

    name = unicodedata.normalize("NFC", name).lower()
    slug = "-".join(
        "".join(c if unicodedata.category(c)[0] in "LNM" or c == "+" else " " for c in name).split()
    )
    if len(slug) <= MAX_SLUG_CHARACTERS:
        return slug
    # Two long names that start alike must not share a file.
    return f"{slug[: MAX_SLUG_CHARACTERS - 7].rstrip('-')}-{hashlib.sha256(slug.encode()).hexdigest()[:6]}"


def task_slug(name: str) -> str:
    """Return a slug that only this task has: `Fix login` is `fix-login`, but `c#` is not `c`, nor `API`
    `api`.
    """
    import hashlib
    import unicodedata

    words = unicodedata.normalize("NFC", name).replace("_", " ").replace("-", " ").split()
    bare = filter(None, (word.lstrip("(\"'").rstrip(",.:;!?)\"'") for word in words))
    spelt = "-".join(word.lower() if word == word.capitalize() else word for word in bare)
    slug = slugify(name)
    if not slug or slug == spelt:
        return slug
    return f"{slug[: MAX_SLUG_CHARACTERS - 7].rstrip('-')}-{hashlib.sha256(spelt.encode()).hexdigest()[:6]}"


def is_conflict_copy(path: str) -> bool:
    """Tell whether a file-syncing service made this name. A task may well be about conflicts itself."""
    name = os.path.basename(path)
    lower = name.lower()
    if "conflict" not in lower:
        return False
    if ".sync-conflict-" in lower or "conflict" in lower.partition("(")[2]:
        return True
    if "Conflict" not in name and "conflicted" not in name:
        return False
    has_slug = name_date(path) is not None and name[10:11] in ("_", "-")
    # Our own slugs are in lower case, and `merge-conflicted` is not a copy of `merge`.
    return not has_slug or (
        ("Conflict" in name or "conflicted copy" in name) and bool(existing_original(path))
    )


def existing_original(copy: str) -> str | None:
    """Return the file beside a copy whose name the copy's name extends."""
    folder, name = os.path.split(copy)
    stem, suffix = os.path.splitext(name)
    for end in range(stem.lower().rfind("conflict") - 1, 0, -1):
        if not stem[end].isalnum() and os.path.isfile(path := os.path.join(folder, stem[:end] + suffix)):
            return path
    return None


def original_of(copy: str) -> str | None:
    """Return the file that a conflict copy stands for, also when that file is gone."""
    folder, name = os.path.split(copy)
    stem, suffix = os.path.splitext(name)
    lower = stem.lower()
    cuts = (
        lower.find(".sync-conflict-"),
        lower.rfind("(", 0, max(0, lower.find("conflict", lower.find("(")))),
    )
    cut = next((at for at in cuts if at > 0), None)
    return os.path.join(folder, stem[:cut].rstrip() + suffix) if cut else existing_original(copy)
