"""How `make` chooses a Python. Each stand-in has a version, and makes a .venv of its own kind."""

import shutil
import subprocess
import sys

import pytest

from tests.support import TESTS

pytestmark = pytest.mark.skipif(not shutil.which("make"), reason="needs make")
STAND_IN = """#!/bin/sh
case "$1 $2" in
-c*) exec {python} -S -c "import sys; sys.version_info = ({version}); $2" ;;
"-m venv") rm -rf .venv; mkdir -p .venv/bin; cp "$0" .venv/bin/python; {finish}
    cp "$0" .venv/bin/pip; cp "$0" .venv/bin/memo ;;
--or-demo*) echo "running on {version}" ;;
esac
"""


@pytest.fixture
def clone(home, monkeypatch):
    for name in ("MAKEFLAGS", "MAKELEVEL", "PYTHON"):
        monkeypatch.delenv(name, raising=False)
    for name in ("Makefile", "pyproject.toml"):
        shutil.copy(TESTS.parent / name, home)
    return home


def python(path, version, finish=""):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(STAND_IN.format(python=sys.executable, version=version, finish=finish))
    path.chmod(0o755)
    return path


def make_run(*arguments):
    return subprocess.run(["make", "-s", "run", *arguments], capture_output=True, text=True)


def test_a_newer_python_is_found_beside_the_stock_one(clone, monkeypatch):
    python(clone / "bin" / "python3", "3, 9")
    python(clone / "bin" / "python3.13", "3, 13")
    monkeypatch.setenv("PATH", str(clone / "bin"), prepend=":")
    assert make_run().stdout == "running on 3, 13\n"


def test_without_one_a_single_line_says_how_to_get_it(clone):
    done = make_run(f"PYTHON={python(clone / 'python3', '3, 9')}")
    assert done.returncode and len(done.stderr.splitlines()) == 1 and "brew install python" in done.stderr
    assert not (clone / ".venv").exists()


@pytest.mark.parametrize("damage", ["too old", "gone", "no pip"])
def test_a_broken_venv_is_made_anew_and_a_sound_one_is_kept(clone, damage):
    assert make_run(f"PYTHON={python(clone / 'first', '3, 11')}").stdout == "running on 3, 11\n"
    second = f"PYTHON={python(clone / 'second', '3, 12')}"
    assert make_run(second).stdout == "running on 3, 11\n"
    if damage == "too old":
        python(clone / ".venv/bin/python", "3, 9")
    else:
        (clone / ".venv/bin" / ("python" if damage == "gone" else "pip")).unlink()
    assert make_run(second).stdout == "running on 3, 12\n"


def test_a_venv_that_could_not_be_finished_is_removed(clone):
    assert make_run(f"PYTHON={python(clone / 'python3', '3, 12', finish='exit 1')}").returncode
    assert not (clone / ".venv").exists()
