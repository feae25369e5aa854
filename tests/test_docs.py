"""The manual stays true: its links lead somewhere, its examples run, and it names every store."""

import re
import shlex
import subprocess
import sys

import pytest

from memo_tui.cli import main
from memo_tui.stores.registry import PACKAGES, PENDING
from tests.support import TESTS

ROOT = TESTS.parent
DOCS = ROOT / "docs"
PAGES = sorted([*ROOT.glob("*.md"), *DOCS.rglob("*.md"), TESTS / "evals/README.md"])
WITH_EXAMPLES = "getting-started review recall saving tidying agents loading commands"


def prose(page):
    return re.sub(r"```.*?```", "", page.read_text("utf-8"), flags=re.DOTALL)


def links(page):
    return re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)", re.sub(r"`[^`\n]*`", "", prose(page)))


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def examples(name, language):
    return re.findall(rf"```{language}\n(.*?)```", (DOCS / f"{name}.md").read_text("utf-8"), re.DOTALL)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_to_a_file_and_a_heading(page):
    for path, anchor in links(page):
        target = page.parent / (path or page.name)
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


def test_every_page_is_listed():
    lists = [ROOT / "README.md", DOCS / "stores/README.md"]
    listed = {(page.parent / path).resolve() for page in lists for path, _ in links(page)}
    assert {page.resolve() for page in DOCS.rglob("*.md")} - listed == set()


def test_every_source_is_named():
    named = re.findall(r"^\| \[.*?\| `(.*?)`", prose(DOCS / "stores/README.md"), re.MULTILINE)
    assert set(named) == set(PACKAGES) - {PENDING}


@pytest.mark.parametrize("name", WITH_EXAMPLES.split())
def test_the_examples_of_a_page_run_in_order(name, project, capfd):
    lines = "".join(examples(name, "sh")).splitlines()
    assert lines
    for line in lines:
        assert main(shlex.split(line)[1:]) == 0, (line, capfd.readouterr().err)


def test_the_python_example_runs(project):
    (code,) = examples("commands", "python")
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert "k3v9x2ab" in done.stdout and "m-020" in done.stdout
