"""This module finds the remote branch that holds a person's memories, and fetches and pushes it."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from memo_tui.files.patches import digest
from memo_tui.git import GitFailed, run_git
from memo_tui.model import Code, Refusal
from memo_tui.text.display import one_line

_NETWORK_SECONDS = 180


class Remote(NamedTuple):
    top: str
    name: str
    url: str  # may hold a password, so it is never shown
    branch: str
    author: str  # `Name <address>`
    is_chosen: bool = False  # the person named the branch

    @property
    def address(self) -> str:
        return self.author.rpartition("<")[2].removesuffix(">").lower()

    def personal(self) -> "Remote":
        """Return the branch for when the usual one is somebody else's. No slug holds two hyphens in a row."""
        return self._replace(branch=f"{self.branch}--{digest(self.address.encode())[:8]}")

    @property
    def label(self) -> str:
        return f"{self.name}/{self.branch}"

    def fetch(self, into: str) -> str | None:
        """Fetch the branch to the ref `into` and return its tip, or None if the remote has no such branch."""
        head = f"refs/heads/{self.branch}"
        try:
            listed = self._talk("ls-remote", "--", self.name, head).decode(errors="replace").split()
            if head not in listed:
                return None
            options = ("--quiet", "--no-tags", "--no-write-fetch-head", "--no-recurse-submodules")
            self._talk("fetch", *options, "--no-auto-gc", "--", self.name, f"+{head}:{into}")
        except GitFailed as failure:
            raise Refusal(
                f"Cannot reach the remote {self.name} ({cause_of(failure)}); nothing was changed. "
                "Check `git remote -v` and your connection",
                code=Code.NO_REMOTE,
            ) from None
        return run_git(self.top, "rev-parse", "--verify", f"{into}^{{commit}}").decode().strip()

    def push(self, commit: str, tip: str | None) -> None:
        """Move the branch from `tip` to `commit`. This is refused if it is anywhere else by now."""
        head = f"refs/heads/{self.branch}"
        # A project's pre-push hook is about its code, and is a command taken from its files.
        options = ("--no-verify", "--no-follow-tags", "--recurse-submodules=no")
        lease = f"--force-with-lease={head}:{tip or ''}"
        try:
            self._talk("push", *options, lease, "--", self.name, f"{commit}:{head}")
        except GitFailed as failure:
            raise Refusal(
                f"The push to {self.label} failed ({cause_of(failure)}); your folder is untouched. "
                "Check that you may push there, and run it again",
                code=Code.PUSH_FAILED,
            ) from None

    def _talk(self, *arguments: str) -> bytes:
        return run_git(self.top, *arguments, timeout=_NETWORK_SECONDS)


def find_remote(top: str, variables: Mapping[str, str]) -> Remote:
    """Work out the remote and the branch afresh on every run, as mem-sync's script does."""
    listed = run_git(top, "config", "--null", "--list").decode(errors="replace").split("\0")
    config = {key: value for key, _, value in (line.partition("\n") for line in listed)}
    address = config.get("user.email", "")
    slug = branch_slug(address)
    if not slug:
        raise Refusal("The branch for memories is named after your address; set `git config user.email`")
    name = _chosen(top, config, variables.get("MEM_SYNC_REMOTE", "").strip())
    author = f"{_plain(config.get('user.name', '')) or slug} <{_plain(address)}>"
    chosen = config.get("memo.syncbranch", "")
    if chosen and not re.fullmatch(r"memories/[\w-]+", chosen):
        raise Refusal("git's memo.syncBranch must look like memories/NAME; change it with `git config`")
    url = config.get(f"remote.{name}.url", "")
    return Remote(top, name, url, chosen or f"memories/{slug}", author, bool(chosen))


def branch_slug(address: str) -> str:
    return re.sub(r"[^A-Za-z0-9]+", "-", address.partition("@")[0]).strip("-").lower()


def _chosen(top: str, config: Mapping[str, str], asked: str) -> str:
    remotes = run_git(top, "remote").decode(errors="replace").splitlines()
    current = run_git(top, "branch", "--show-current").decode(errors="replace").strip()
    keys = (f"branch.{current}.pushremote", "remote.pushdefault", f"branch.{current}.remote")
    named = [("MEM_SYNC_REMOTE", asked), *((key, config.get(key, "")) for key in keys)]
    names = ", ".join(remotes)
    for origin, name in named:
        if name in remotes:
            return name
        if name not in ("", "."):  # a dot is the repository itself
            way_out = f"choose from {names}" if remotes else "add it with `git remote add`"
            raise Refusal(
                f"The remote {one_line(name, 60)!r}, named by {origin}, does not exist; {way_out}",
                code=Code.NO_REMOTE,
            )
    if len(remotes) == 1:
        return remotes[0]
    if remotes:
        raise Refusal(
            f"There are several remotes ({names}); choose one with MEM_SYNC_REMOTE=NAME", code=Code.NO_REMOTE
        )
    raise Refusal(
        "This repository has no remote to sync with; add one: `git remote add NAME URL`", code=Code.NO_REMOTE
    )


def _plain(text: str) -> str:
    return " ".join(re.sub(r"[<>]", "", text).split())


def cause_of(failure: GitFailed) -> str:
    return one_line(re.sub(r"^git failed in .*?: (?:fatal: |error: )?", "", failure.message), 200)
