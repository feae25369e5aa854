"""A judge_command that keeps its requests and plays a script."""

import json
import sys
from pathlib import Path

from memo_tui.config import own_folder
from tests.support import write

SCRIPT = """
import json, pathlib, sys, time
folder = pathlib.Path(__file__).parent
raw = sys.stdin.read()
request = json.loads(raw)
with open(folder / "requests", "a") as file:
    file.write(raw + "\\n")
calls = len((folder / "requests").read_text().splitlines())
def change(old, new, reason="It is out of date"):
    holding = [memory for memory in request["memories"] if old in memory["text"]]
    return [dict(id=memory["id"], old=old, new=new, reason=reason) for memory in holding]
"""


class ScriptedJudge:
    """`body` is Python, which has `request`, `calls` and `change(old, new)`."""

    def __init__(self, folder, body):
        self.folder = folder / "judge"
        script = write(self.folder / "judge.py", SCRIPT + body)
        command = json.dumps([sys.executable, "-S", str(script)])
        write(Path(own_folder("config"), "config.toml"), f"judge_command = {command}\n")

    @property
    def sent(self):
        log = self.folder / "requests"
        return log.read_text() if log.exists() else ""

    @property
    def requests(self):
        return [json.loads(line) for line in self.sent.splitlines()]
