"""Clones of one bare repository, each a device that syncs with memo-tui or as mem-sync's script does."""

import shutil
import subprocess

from memo_tui import Library
from memo_tui.model import PERSON
from tests.support import git, workspace_of, write

BRANCH = "memories/dev-one-x"
LOG = "2026-12-24.md"


class Device:
    def __init__(self, top, bare):
        self.top = top
        self.bare = bare
        self.folder = top / ".memories"
        top.mkdir()
        git(top, "init", "-q", "-b", "main")
        with (top / ".git/config").open("a") as config:
            config.write("[user]\nname = Dev\nemail = Dev.One+x@example.org\n")
        git(top, "remote", "add", "shared", str(bare))
        git(top, "commit", "-q", "--allow-empty", "-m", "Start")

    def open(self):
        return Library.open(cwd=self.top, actor=PERSON)

    def sync(self, direction, **options):
        with self.open() as library:
            return workspace_of(library).daily_logs.sync(direction, **options)

    def push(self, **options):
        return self.sync("push", **options)

    def pull(self, **options):
        return self.sync("pull", **options)

    def status(self):
        with self.open() as library:
            return workspace_of(library).daily_logs.sync_status(diffs=True)

    def compact(self):
        with self.open() as library:
            return workspace_of(library).daily_logs.apply(workspace_of(library).daily_logs.plan_compact())

    def write(self, name, text):
        return write(self.folder / name, text)

    def note(self, words, name=LOG):
        if not (self.folder / name).exists():
            self.write(name, f"# {name[:10]}\n\n")
        with (self.folder / name).open("a") as log:
            log.write(f"- [Candidate] [10:00] {words}\n")

    def delete(self, name):
        (self.folder / name).unlink()

    def files(self):
        paths = filter(lambda path: path.is_file(), self.folder.rglob("*"))
        return {path.relative_to(self.folder).as_posix(): path.read_bytes() for path in paths}

    def text(self):
        return b"".join(self.files().values()).decode()

    def remote_names(self):
        return git(self.bare, "ls-tree", "-r", "-z", "--name-only", BRANCH).split("\0")[:-1]

    # The script: copy the folder over a worktree, commit, rebase, and copy the result back.

    @property
    def worktree(self):
        return self.top / ".git/memories-worktree"

    def script(self, command):
        """False when it stops at a conflict."""
        tree = self.worktree
        if not tree.exists():
            git(self.top, "fetch", "-q", "shared", f"{BRANCH}:{BRANCH}")
            git(self.top, "worktree", "add", "-q", str(tree), BRANCH)
        assert not git(tree, "status", "--porcelain")
        self._commit_folder(deletions=command != "pull")
        if command == "compact":
            root = git(tree, "commit-tree", "HEAD^{tree}", "-m", "compact").strip()
            git(tree, "reset", "-q", "--hard", root)
            git(tree, "push", "-q", "--force", "shared", BRANCH)
            return True
        git(tree, "fetch", "-q", "shared", BRANCH)
        if not self._succeeds("merge-base", "HEAD", "FETCH_HEAD"):
            git(tree, "reset", "-q", "--hard", "FETCH_HEAD")
            if command == "push":
                self._commit_folder(deletions=False)
        elif not self._succeeds("rebase", "FETCH_HEAD"):
            return False
        if command == "push":
            git(tree, "push", "-q", "shared", BRANCH)
        shutil.rmtree(self.folder, ignore_errors=True)
        shutil.copytree(tree / ".memories", self.folder, ignore=shutil.ignore_patterns(".gitkeep"))
        return True

    def _commit_folder(self, *, deletions):
        if self.folder.exists():
            if deletions:
                shutil.rmtree(self.worktree / ".memories")
            shutil.copytree(self.folder, self.worktree / ".memories", dirs_exist_ok=True)
            (self.worktree / ".memories/.gitkeep").touch()
            git(self.worktree, "add", "-Af")
            self._succeeds("commit", "-m", "sync")

    def _succeeds(self, *arguments):
        return (
            subprocess.run(["git", "-C", str(self.worktree), *arguments], capture_output=True).returncode == 0
        )


def devices(home, *names):
    bare = home / "shared.git"
    git(home, "init", "-q", "--bare", str(bare))
    return [Device(home / name, bare) for name in names]
