"""Installs the real agents with npm, into $PROBE_CLIENTS or else .venv/clients. They take 1.4 GB."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
CLIENTS = Path(os.environ.get("PROBE_CLIENTS") or ROOT / ".venv" / "clients").resolve()
PACKAGES = {
    "claude": ("@anthropic-ai/claude-code", "2.1.358"),
    "codex": ("@openai/codex", "0.177.3"),
    "gemini": ("@google/gemini-cli", "0.72.0"),
    "copilot": ("@github/copilot", "1.0.102"),
    "opencode": ("opencode-ai", "1.19.5"),
}
NODE = 22


def program(client):
    return CLIENTS / client / "node_modules" / ".bin" / client


def node_folder():
    """The folder of a Node that is new enough: one beside the clients, or the one on PATH."""
    for node in (shutil.which("node", path=CLIENTS / "node" / "bin"), shutil.which("node")):
        if node and int(subprocess.check_output([node, "--version"]).lstrip(b"v").split(b".")[0]) >= NODE:
            return Path(node).parent
    return None


def is_installed(client):
    package, version = PACKAGES[client]
    manifest = CLIENTS / client / "node_modules" / package / "package.json"
    return program(client).exists() and json.loads(manifest.read_text())["version"] == version


def main():
    if not (shutil.which("unshare") and shutil.which("ip")):
        return "The agents run without a network, which needs Linux with `unshare` and `ip`."
    if not node_folder() and shutil.which("micromamba"):
        where = ["-r", CLIENTS / "mamba", "-p", CLIENTS / "node"]
        subprocess.run(["micromamba", "create", "-y", "-q", *where, "-c", "conda-forge", "nodejs=24"])
    if not (node := node_folder()):
        return (
            f"The agents need Node {NODE} or newer: put it on PATH, or install micromamba to have it fetched."
        )
    variables = os.environ | {"PATH": f"{node}{os.pathsep}{os.environ['PATH']}"}
    for client, package in PACKAGES.items():
        if not is_installed(client):
            (CLIENTS / client).mkdir(parents=True, exist_ok=True)
            options = ["--prefix", CLIENTS / client, "--no-audit", "--no-fund"]
            if subprocess.run(["npm", "install", *options, "@".join(package)], env=variables).returncode:
                return f"npm could not install {package[0]}."
    return None


if __name__ == "__main__":
    sys.exit(main())
