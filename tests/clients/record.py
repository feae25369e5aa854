"""Asks a real agent which markers reach its model, and keeps the answers for the quick tests.

python -m tests.clients.record CLIENT[,CLIENT] SCENE...
"""

import json
import re
import subprocess
import sys
import tempfile

from tests.clients.home import MARKER, Home
from tests.clients.install import PACKAGES, ROOT
from tests.clients.mixes import SCENES

RECORDINGS = ROOT / "tests" / "clients" / "recordings"


def lay_out(scene, folder):
    SCENES[scene](home := Home(folder))
    return home


def markers(text):
    return list(dict.fromkeys(MARKER.findall(text)))


def comparable(client, home, found):
    """Claude Code's rules and opencode's globs come in the file system's order, so those runs are sorted."""
    found = list(found)
    folders = {
        one.partition("rules/")[0] + "rules/" for one in found if client == "claude" and "rules/" in one
    }
    for start in (*folders, tuple(home.unordered.get(client, ()))):
        if at := [at for at, marker in enumerate(found) if marker.startswith(start)]:
            found[at[0] : at[-1] + 1] = sorted(found[at[0] : at[-1] + 1])
    return found


def sent_by(client, home):
    """All the text that the client sends to its model during one turn in that home."""
    command = [sys.executable, "-m", "tests.clients.probe", client, home.root, home.cwd]
    command += ["--script", json.dumps(home.scripts.get(client, []))]
    command += [f"--env={name}={value}" for name, value in home.variables.items()]
    run = subprocess.run(
        [*command, "--", *home.arguments.get(client, ())], cwd=ROOT, capture_output=True, text=True
    )
    assert run.returncode == 0, run.stderr
    return re.sub(r"WARNING: MEMORY.md .*", "", run.stdout)  # it quotes the first line that was cut


def recorded(client):
    """For each scene, the markers in the order in which they were sent."""
    scenes = json.loads((RECORDINGS / f"{client}.json").read_text())["scenes"]
    return {scene: sent.split() for scene, sent in scenes.items()}


def record(client, scene):
    with tempfile.TemporaryDirectory() as folder:
        sent = markers(sent_by(client, lay_out(scene, folder)))
    package, version = PACKAGES[client]
    scenes = {name: " ".join(found) for name, found in (recorded(client) | {scene: sent}).items()}
    text = json.dumps({"package": package, "version": version, "scenes": scenes}, indent=1)
    (RECORDINGS / f"{client}.json").write_text(text + "\n")


if __name__ == "__main__":
    for client in sys.argv[1].split(","):
        for scene in sys.argv[2:]:
            record(client, scene)
