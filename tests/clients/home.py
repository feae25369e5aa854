"""A scratch home folder in which each candidate file holds a marker of its own.

A marker is written as ZQ(name). Most are named after their file: `~/` is the home folder, `above/` the
folder that holds the repository, and `repo/` its root.
"""

import json
import os
import re
import subprocess
from pathlib import Path

MARKER = re.compile(r"ZQ\(([^()\s]+)\)")
MAIN_FILES = ("CLAUDE.md", "AGENTS.md", "GEMINI.md", ".github/copilot-instructions.md")
CONTROL = "the-file-itself"  # shows that a scripted read took place


def item(name):
    return f"- Keep to rule ZQ({name})\n"


class Home:
    def __init__(self, folder):
        self.root = Path(folder).resolve() / "home"
        self.cwd = self.repo = self.path("repo")
        self.markers = []
        self.scripts = {}  # for a client, the steps that the model takes before the markers are counted
        self.variables = {}
        self.unordered = {}  # for a client, the starts of the markers that come in a listing's order
        self.arguments = {}  # for a client, more of its command line
        self.read = self.sub_agent = None
        self.repo.mkdir(parents=True)
        self.git("init", "-q")
        self.gemini_settings()

    def path(self, name):
        top, _, rest = name.partition("/")
        return self.root / {"~": "", "above": "work", "repo": "work/repo"}[top] / rest

    def write(self, name, text):
        (path := self.path(name)).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode())
        self.markers += [marker for marker in MARKER.findall(text) if marker not in self.markers]

    def mark(self, *names, head="", tail=""):
        for name in names:
            self.write(name, head + item(name) + tail)

    def link(self, name, target):
        (path := self.path(name)).parent.mkdir(parents=True, exist_ok=True)
        path.symlink_to(os.path.relpath(self.path(target), path.parent))

    def read_first(self, name):
        """Has the model read this file before the markers are counted."""
        self.write(name, f"select 'ZQ({CONTROL})';\n")
        self.read = path = str(self.path(name))
        self.scripts = {
            "claude": [{"tool": "^Read$", "args": {"file_path": path}}],
            "gemini": [{"tool": "^read_file$", "args": {"file_path": path}}],
            "copilot": [{"tool": "^view$", "args": {"path": path}}],
            "opencode": [{"tool": "^read$", "args": {"filePath": path}}],
        }

    def enter(self, name):
        self.cwd = self.path(name)
        self.cwd.mkdir(parents=True, exist_ok=True)

    def git(self, *arguments):
        identity = ["-c", "user.name=Probe", "-c", "user.email=probe@example.invalid"]
        variables = {"PATH": os.environ["PATH"], "HOME": str(self.root)}
        subprocess.run(["git", *identity, *arguments], cwd=self.repo, env=variables, check=True)

    def gemini_settings(self, **more):
        auth = {"security": {"auth": {"selectedType": "gemini-api-key"}}}
        self.write("~/.gemini/settings.json", json.dumps(auth | more))

    def claude_memory(self, name="repo"):
        return f"~/.claude/projects/{re.sub('[^A-Za-z0-9]', '-', str(self.path(name)))}/memory"


def sized(name, count, width, filler="x"):
    """Lines of exactly `width` characters, the line end included."""
    return "".join(f"- ZQ({name}:{n}) ".ljust(width - 1, filler) + "\n" for n in range(1, count + 1))
