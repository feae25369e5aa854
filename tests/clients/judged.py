"""Runs `memo tidy` with a real agent on PATH and a mock model behind it, and prints what the model was sent.

    python -m tests.clients.judged claude HOME CWD STEPS [MEMO ARGUMENTS]

Like the probe, it runs in a network namespace of its own, with an empty environment and an invented key.
"""

import json
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.clients.install import ROOT, node_folder, program
from tests.clients.mock import MockModel, Reply
from tests.clients.probe import LAUNCHERS, isolate


class Judge(MockModel):
    """Plays its steps also to requests without tools, and then repeats the last."""

    def __init__(self, steps):
        super().__init__()
        self._steps = steps

    def answer(self, body):
        self.requests.append(body)
        return Reply(len(self.requests), **self._steps[: len(self.requests)][-1])


def main():
    isolate(__spec__.name)
    client, home, cwd, steps, *arguments = sys.argv[1:]
    model = Judge(json.loads(steps))
    settings, _, variables = LAUNCHERS[client](model.url, "")
    variables.pop("GEMINI_CLI_TRUST_WORKSPACE", None)  # a person has not trusted our folder
    variables["MCP_CONNECTION_NONBLOCKING"] = "0"  # so that Claude Code would show a server's tools
    if settings:  # Codex's, which would be lost before a subcommand that has some of its own
        Path(home, ".codex").mkdir(exist_ok=True)
        config = Path(home, ".codex", "config.toml")
        lines = "\n".join(settings[1::2]).replace("=mock", '="mock"')
        config.write_text(f"{lines}\n{config.read_text() if config.exists() else ''}")
    with tempfile.TemporaryDirectory() as folder:
        starter = Path(folder, client)
        starter.write_text(f'#!/bin/sh\nexec {shlex.quote(str(program(client)))} "$@"\n')
        starter.chmod(0o755)
        variables |= {"HOME": home, "PATH": f"{folder}:{node_folder()}:/usr/bin:/bin", "LANG": "C.UTF-8"}
        variables |= {"PYTHONPATH": str(ROOT), "MEMO_FETCH": "0", "PWD": cwd}
        command = [sys.executable, "-m", "memo_tui", "tidy", *arguments]
        done = subprocess.run(command, cwd=cwd, env=variables, stdin=subprocess.DEVNULL, stdout=sys.stderr)
    print(json.dumps(model.requests))
    return done.returncode


if __name__ == "__main__":
    sys.exit(main())
