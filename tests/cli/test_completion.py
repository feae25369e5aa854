import os
import shutil
import subprocess
import sys

import pytest

from tests.support import memo

ASKS = {
    "bash": 'eval "$(memo completion bash)"; COMP_WORDS=(memo review accept s-04); COMP_CWORD=3; _memo; '
    'printf "%s\\n" "${COMPREPLY[@]}"',
    "zsh": 'compdef() { :; }; _describe() { print -rl -- "${(@P)2}"; }; eval "$(memo completion zsh)"; '
    "words=(memo review accept s-04); CURRENT=4; _memo",
    "fish": "memo completion fish | source; complete -C 'memo review accept s-04'",
}


def offered(*words):
    return [
        line.split("\t")[0] for line in memo("completion", "--complete", "--", *words).stdout.splitlines()
    ]


def test_commands_options_targets_and_ids_are_offered(project):
    assert offered("rem") == ["remember"]
    assert offered("forget", "--p") == ["--purge", "--project"]
    assert offered("move", "m-004", "--to", "so") == ["soul"]
    assert offered("show", "m-00")[0] == "m-002"


@pytest.mark.parametrize("shell", ASKS)
def test_the_script_works_in_the_real_shell(project, monkeypatch, shell):
    if not shutil.which(shell):
        pytest.skip(f"{shell} is not installed")
    monkeypatch.setenv("PATH", os.path.dirname(sys.executable) + os.pathsep + os.environ["PATH"])
    lines = subprocess.run([shell, "-c", ASKS[shell]], capture_output=True, text=True).stdout.splitlines()
    assert sorted(line[:5] for line in lines) == [
        "s-041",
        "s-042",
        "s-044",
        "s-045",
        "s-047",
        "s-048",
        "s-049",
    ]
