import json
import shlex

import pytest

from memo_tui.cli import main


@pytest.fixture
def run(capfd):
    """The command in this process, which is quicker: its exit code, stdout and stderr."""

    def call(line):
        code = main(shlex.split(line))
        return code, *capfd.readouterr()

    return call


@pytest.fixture
def value(run):
    def call(line, expected=0):
        code, out, err = run(f"--json {line}")
        assert code == expected, err
        return json.loads(out)

    return call
