"""An entry under a heading such as "Never" keeps its meaning wherever it is shown or sent."""

import json

import pytest

from memo_tui.cli import render
from memo_tui.cli.style import Style
from memo_tui.mcp import results
from memo_tui.model import Refusal
from memo_tui.text.headings import forbids, wording
from memo_tui.tui.views.entries import headline
from tests.support import write

RULES = "## Always\n- Write tests\n\n## Never\n- Force-push to main\n- Don't skip review\n"


@pytest.fixture
def rules(home):
    return write(home / ".claude/CLAUDE.md", RULES)


def one(library, words):
    (entry,) = (entry for entry in library.entries() if words in entry.text)
    return entry


@pytest.mark.parametrize(
    "label",
    [
        "Never",
        "❌ DON'T",
        "**Don'ts:**",
        "Never do any of these:",
        "Formats to avoid:",
        "What not to do",
        "Git / Never",
        "1. __Never__",
    ],
)
def test_labels_that_forbid(label):
    assert forbids(label)


@pytest.mark.parametrize(
    "label",
    [
        "Always",
        "Do's and Don'ts",
        "Do / Don't",
        "How to avoid",
        "Never forget:",
        "Bad days",
        "Banned users",
        None,
    ],
)
def test_labels_that_do_not(label):
    assert not forbids(label)


def test_every_front_end_shows_the_heading(memo, rules):
    entry, said = one(memo, "Force-push"), "Never: Force-push to main"
    assert headline(entry) == said
    assert said in next(render.entry_rows([entry], Style(None)))
    found = json.loads(results.memories([entry, one(memo, "Write tests")]).content[0].text)["memories"]
    assert (found[0]["text"], found[1]["under"]) == (said, "Always")
    assert headline(one(memo, "skip review")) == "Don't skip review"


def test_a_conflict_is_told_with_the_heading(memo, rules, home):
    write(home / ".codex/AGENTS.md", "- Always force-push to main\n")
    (finding,) = memo.doctor()
    assert "“Never: Force-push to main”" in finding.message


@pytest.mark.parametrize("copy", [False, True])
@pytest.mark.parametrize("label", ["## Never", "Never do any of these:"])
def test_it_takes_its_heading_to_another_file(memo, home, label, copy):
    write(home / ".claude/CLAUDE.md", f"{label}\n- Force-push to main\n")
    other = write(home / ".codex/AGENTS.md", "- Be brief\n")
    memo.move(one(memo, "Force-push"), str(other), copy=copy)
    assert other.read_text() == f"- Be brief\n- {label.strip('#: ')}: Force-push to main\n"


def test_a_move_between_sections_never_reverses_it(memo, rules):
    moved = memo.move(one(memo, "Force-push"), str(rules), section="Always")
    assert moved.text == "Never: Force-push to main"
    with pytest.raises(Refusal, match="would read “Never: Write tests”"):
        memo.move(one(memo, "Write tests"), str(rules), section="Never")


def test_a_save_never_lands_under_it_unasked(memo, rules):
    assert memo.remember("Never commit secrets", to=str(rules), yes=True).section == "Never"
    assert memo.remember("Amend", to=str(rules), section="Never", yes=True).section == "Never"
    assert memo.remember("Run the tests first", to=str(rules), yes=True).section == "Notes"


@pytest.mark.parametrize(
    "changed",
    [
        "## Always\n- Write tests\n- Force-push to main\n\n## Never\n- Don't skip review\n",
        "## Always\n\n## Never\n- Write tests\n- Force-push to main\n- Don't skip review\n",
        RULES.replace("## Never", "## Also"),
        RULES.replace("## Always", "## Avoid"),
    ],
)
def test_an_outside_change_that_reverses_it_waits_and_can_be_declined(memo, rules, changed):
    meant = sorted(map(headline, memo.entries()))
    assert memo.waiting() == []
    write(rules, changed)
    (item,) = memo.waiting()
    memo.decline(item)
    assert (sorted(map(headline, memo.entries())), memo.waiting()) == (meant, [])
    memo.undo()
    assert rules.read_text() == changed


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("## Never\nInstead:\n- Open a pull request", "Open a pull request"),
        ("# Never\n## Always\n- Write tests", "Write tests"),
        ("## Never\n### Git\n- Rebase main", "Never: Rebase main"),
        ("## Never\n- `--no-verify`", "Never: `--no-verify`"),
        ("## Never\n- 2026-12-01: Amend", "2026-12-01: Never: Amend"),
        ("## Never\n```sh\nrm -r x\n```", "Never:\n```sh\nrm -r x\n```"),
        ("## \x1bNever\u202e\n- Amend", "Never: Amend"),
    ],
)
def test_how_it_reads(memo, rules, text, said):
    write(rules, text + "\n")
    assert wording(memo.entries()[-1]) == said


def test_the_opposite_of_a_prohibition_is_no_repeat(memo, rules):
    assert memo.remember("Force-push to main", to=str(rules)).status == "waiting"


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("Always:\n- Test\n\nNever:\n- Amend\n- Reset\n", "Always:\n- Test\n- Amend\n\nNever:\n- Reset\n"),
        ("## Never\n### Git\n- Amend\n", "## Always\n### Git\n- Amend\n"),
    ],
)
def test_a_reversal_by_a_lead_in_or_an_outer_heading_is_declined(memo, rules, before, after, order):
    write(rules, before)
    meant = sorted(map(wording, memo.entries()))
    assert memo.waiting() == []
    write(rules, after)
    for item in memo.waiting()[::order]:
        memo.decline(item)
    assert (sorted(map(wording, memo.entries())), memo.waiting()) == (meant, [])


def test_amplifier_keeps_its_meanings_too(library, workspace, home):
    memory = home / ".amplifier-memory/MEMORY.md"
    library.remember("Amend commits", to="amplifier", section="Never", yes=True)
    assert library.remember("Write tests", to="amplifier", yes=True).section == "General"
    queued = library.waiting()
    write(memory, memory.read_text("utf-8").replace("## Never", "## Git"))
    (item,) = [item for item in library.waiting() if item.origin == "outside"]
    library.decline(item)
    assert (wording(workspace.reports.show("m-020")), library.waiting()) == ("Never: Amend commits", queued)
