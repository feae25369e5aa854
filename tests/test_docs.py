"""The manual stays true: its links lead somewhere, and the examples of the commands page run."""

import re
import shlex
import subprocess
import sys

from memo_tui.cli import main
from tests.support import TESTS

ROOT = TESTS.parent
PAGES = sorted([ROOT / "README.md", *(ROOT / "docs").rglob("*.md")])
COMMANDS_PAGE = (ROOT / "docs/commands.md").read_text("utf-8")


def test_links_lead_somewhere():
    links = [(page, link) for page in PAGES for link in re.findall(r"\]\((?!http|#)([^)#]+)", prose(page))]
    assert links and [(page.name, link) for page, link in links if not (page.parent / link).exists()] == []


def prose(page):
    return re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text("utf-8"), flags=re.DOTALL)


def test_the_examples_of_the_commands_page_run_in_order(project, capfd):
    lines = "".join(re.findall(r"```sh\n(.*?)```", COMMANDS_PAGE, re.DOTALL)).splitlines()
    assert len(lines) > 25
    for line in lines:
        assert main(shlex.split(line)[1:]) == 0, (line, capfd.readouterr().err)


def test_the_python_example_runs(project):
    (code,) = re.findall(r"```python\n(.*?)```", COMMANDS_PAGE, re.DOTALL)
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert "k3v9x2ab" in done.stdout and "m-020" in done.stdout
