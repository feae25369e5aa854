"""Name a repository as Copilot's memos do. This reads git's config file, without running git."""

import os
from functools import lru_cache

from memo_tui.files.folders import folders_in
from memo_tui.git import Repository, find_repository, run_git
from memo_tui.model import Refusal
from memo_tui.text.display import short_path


def current_repository(repository: Repository | None, cwd: str) -> str:
    """Return `owner/repo`, or refuse when there is none."""
    if repository is None:
        raise Refusal(
            f"A memo belongs to a repository, and {short_path(cwd)} is not in one; change into a clone"
        )
    config = os.path.join(repository.common_dir, "config")
    if not (url := _origin_url(repository, config)):
        raise Refusal(
            f"{short_path(config)} has no remote.origin.url for the memo's name; run `git remote add origin`"
        )
    owner, repo = ["", *url.replace(":", "/").replace("\\", "/").split("/")][-2:]
    if not owner or not (repo := repo.removesuffix(".git")):
        raise Refusal(
            f"The origin in {short_path(config)} does not end in owner/repo; run `git remote set-url`"
        )
    return f"{owner}/{repo}"


def repository_or_none(repository: Repository | None) -> str:
    try:
        return current_repository(repository, "")
    except Refusal:
        return ""


@lru_cache(maxsize=4)
def clones_in(parent: str, listing: str) -> list[str]:
    """Return the repositories cloned in a folder. The answer is kept until `listing` changes."""
    folders = folders_in(parent) if parent else []
    clones = (find_repository(folder) for folder in folders if os.path.lexists(os.path.join(folder, ".git")))
    return sorted(set(filter(None, map(repository_or_none, clones))))


def _origin_url(repository: Repository, config: str) -> str:
    try:
        with open(config, "rb") as file:
            text = os.fsdecode(file.read().removeprefix(b"\xef\xbb\xbf"))
    except OSError:
        return ""
    url, section = "", ""
    for line in text.split("\n"):
        if (line := line.strip()).startswith("["):
            header, _, line = line[1:].partition("]")
            kind, _, name = header.replace(".", " ", 1).partition(" ")
            section = kind.lower() + name.strip().strip('"')
        key, _, value = line.partition("=")
        if section == "remoteorigin" and key.strip().lower() == "url":
            url = _value(value)
    if url or "[include" not in text.lower():
        return url
    try:  # only git knows what its includes add up to
        return os.fsdecode(run_git(repository.top, "config", "--get", "remote.origin.url")).strip()
    except Refusal:
        return ""


def _value(written: str) -> str:
    """Return a config value without its quotes, and without a comment outside them."""
    parts = written.replace("\\\\", "\\").split('"')
    for at in range(0, len(parts), 2):
        if (plain := parts[at].partition("#")[0].partition(";")[0]) != parts[at]:
            return "".join([*parts[:at], plain]).strip()
    return "".join(parts).strip()
