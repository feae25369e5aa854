"""Shared code names no store, and a new store needs only its package and one line in the registry."""

import ast
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

import memo_tui
from memo_tui import Library, Refusal, stores
from memo_tui.stores.registry import PACKAGES, PENDING, Package
from tests.support import write

ROOT = Path(memo_tui.__file__).parent
# These places deal with the agents that are called `claude`, `copilot` and so on, not with their stores.
ABOUT_AGENTS = (
    *("loading/", "agents/setup/", "agents/tidy/judges.py", "agents/transcripts.py"),
    *("cli/agents.py", "cli/hook.py", "cli/tidy.py", "tui/views/costs.py"),
)
ABOUT_AGENTS += ("memories/agent_files.py", "model/audience.py")


def strings(path):
    tree = ast.parse(path.read_text("utf-8"))
    keys = {key for node in ast.walk(tree) if isinstance(node, ast.Dict) for key in node.keys}
    for node in ast.walk(tree):
        # `instructions` is a plain word too, and as a key it is part of what a model is sent.
        if isinstance(node, ast.Constant) and not (node in keys and node.value == "instructions"):
            yield node


def test_shared_code_names_no_store():
    own = ("stores/registry.py", *(f"stores/{package.module}/" for package in PACKAGES.values()))
    agents = {
        "instructions",
        "vscode",
        *(name for name, package in PACKAGES.items() if name in package.agents),
    }
    named = [
        f"{name}:{node.lineno} {node.value}"
        for path in ROOT.rglob("*.py")
        if not (name := path.relative_to(ROOT).as_posix()).startswith(own)
        for node in strings(path)
        if node.value in PACKAGES.keys() - {PENDING}
        if not (name.startswith(ABOUT_AGENTS) and node.value in agents - {"katana", "amplifier"})
    ]
    assert named == []


def test_a_proposal_opens_only_the_stores_that_it_needs(library):
    library.entries()
    program = """
        import sys
        from memo_tui import Library
        with Library.open() as library:
            assert library.remember("Moor at the second buoy", to="soul").status == "waiting"
        print(*sorted(name.split(".")[2] for name in sys.modules if name.endswith(".source")))
    """
    done = subprocess.run([sys.executable, "-c", textwrap.dedent(program)], capture_output=True, text=True)
    assert done.stdout.split() == ["amplifier", "katana", "pending"], done.stderr


DISCOVERY = """
import os

from memo_tui.model import Store
from memo_tui.stores.discovery import Files, with_files

FILES = (Files("digest", name="digest.md", reviewed=False), Files("rule", "rules", "*.mdc", depth=2))


def discover(environment):
    root = os.path.join(environment.home, ".heron")
    return [with_files(Store("heron", root, "Heron", readers=("Heron",)), FILES)]
"""
SOURCE = """
from memo_tui.model import Flag
from memo_tui.stores.markdown_source import MarkdownSource, NewFile


class Heron(MarkdownSource):
    role_flags = {"rule": (Flag.PREFERENCE,)}
    read_only = ("digest",)
    new_files = {"rules/memo.mdc": NewFile("rule", "---\\nalwaysApply: true\\n---\\n")}


SOURCE = Heron
"""


def test_a_store_of_plain_markdown_is_a_few_lines(home, tmp_path, monkeypatch):
    write(tmp_path / "tools/heron/__init__.py", DISCOVERY)
    write(tmp_path / "tools/heron/source.py", SOURCE)
    monkeypatch.setattr(stores, "__path__", [*stores.__path__, str(tmp_path / "tools")])
    monkeypatch.setitem(PACKAGES, "heron", Package("heron"))
    write(home / ".heron/Digest.md", "- Rebuilt every night\n")
    write(home / ".heron/rules/web/style.mdc", "- Indent with tabs\n")
    write(home / ".heron/rules/ignored.md", "- Not a rule\n")
    with Library.open() as library:
        digest, rule = sorted(library.entries(source="heron"), key=lambda entry: entry.path)
        assert (rule.text, rule.flags, rule.readers) == ("Indent with tabs", ("preference",), ("Heron",))
        with pytest.raises(Refusal, match="read-only"):
            library.forget(digest)
        library.remember("Sign every tag", to="heron", yes=True)
        new = home / ".heron/rules/memo.mdc"
        assert new.read_text().split()[:4] == ["---", "alwaysApply:", "true", "---"]
        assert new.read_text().endswith("- Sign every tag\n")
        assert not [entry for entry in library.waiting() if entry.source == "heron"]
        library.undo()
        assert not new.exists()
