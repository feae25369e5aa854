"""The table of commands and their records agree, and a command loads no other's module."""

import subprocess
import sys
from importlib import import_module

from memo_tui.cli.commands import MODULES


def test_every_declared_command_is_in_the_table():
    declared = {
        command.name: module
        for module in set(MODULES.values())
        for command in import_module(f"memo_tui.cli.{module}").COMMANDS
    }
    assert declared == MODULES | {"": "app"}


def test_only_the_module_of_the_command_that_runs_is_imported(home):
    code = "import sys; from memo_tui.cli import main; main(['review']); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert {name for name in MODULES.values() if f"memo_tui.cli.{name}" in loaded.split()} == {"review"}
