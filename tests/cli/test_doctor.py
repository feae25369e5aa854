import re

import pytest

from tests.credentials import github_token
from tests.support import memo, memo_json, write

RULES = "- Always ask before pushing\n- Never ask before pushing\n"


@pytest.fixture
def rules(home):
    return write(home / ".claude/CLAUDE.md", RULES)


def test_a_healthy_home_exits_with_zero(rules):
    write(rules, "- Sign tags\n")
    done = memo("doctor")
    assert (done.returncode, done.stdout) == (0, "✓ Nothing to fix in 1 memory.\n")


def test_findings_are_grouped_masked_and_only_text(rules):
    write(rules, f"{RULES}- CI uses {github_token()}\n- See [bold]\x1b[2Jthis\n")
    done = memo("doctor")
    assert done.returncode == 1
    assert re.findall(r"^(\w[\w ]*) \(1\)$", done.stdout, re.M) == ["Secrets", "Hidden text", "Conflicts"]
    assert "~/.claude/CLAUDE.md:2" in done.stdout and "[bold]" in done.stdout
    assert github_token() not in done.stdout and "\x1b" not in done.stdout


def test_a_conflict_needs_a_choice_and_consent(rules):
    (finding,) = memo_json("doctor", code=1)
    assert re.fullmatch("f-[0-9a-f]{6}", finding["id"]) and len(finding["ids"]) == 2
    fix = ("doctor", "--fix", finding["id"])
    assert memo_json(*fix, "--yes", code=1)[-1]["code"] == "needs-choice"
    assert "- Never ask before pushing" in memo(*fix, "--choice", 2).stderr
    assert rules.read_text() == RULES
    memo_json(*fix, "--choice", 2, "--yes")
    assert rules.read_text() == "- Always ask before pushing\n"


def test_dismissing(rules):
    (finding,) = memo_json("doctor", code=1)
    receipts = memo_json("doctor", "--dismiss", finding["id"], "f-nope", code=1)
    assert [receipt["ok"] for receipt in receipts] == [True, False]
    assert memo_json("doctor") == []


def test_a_source_narrows_the_findings(project):
    assert [finding["kind"] for finding in memo_json("doctor", "--source", "katana", code=1)] == ["stale"]


@pytest.mark.parametrize("words", ["handoff marker", "conflict copy"])
def test_housekeeping_settles_a_finding_after_its_plan(project, words):
    def standing():
        return [finding["id"] for finding in memo_json("doctor", code=1) if words in finding["message"]]

    (name,) = standing()
    memo_json("doctor", "--fix", name, "--dry-run")
    assert memo_json("doctor", "--fix", name, code=1)[-1]["code"] == "needs-consent"
    assert standing() == [name]
    memo_json("doctor", "--fix", name, "--yes")
    assert standing() == []


def test_the_count_follows_the_filter(project):
    stored = len(memo_json("list", "--project", "lantern"))
    assert f"in {stored} memories." in memo("doctor", "--project", "lantern").stdout


@pytest.mark.parametrize("option", [("--choice", 1), ("--to", "soul")])
def test_a_choice_needs_a_fix(rules, option):
    done = memo("doctor", *option)
    assert done.returncode == 2 and "--fix" in done.stderr


def test_all_that_is_not_loaded_moves_to_one_target(home, project):
    index = next(home.glob(".claude/projects/*tide-api/memory/MEMORY.md"))
    write(index, "".join(f"- Gauge g{number} reads in unit u{number}\n" for number in range(203)))
    (finding,) = [one for one in memo_json("doctor", code=1) if one["kind"] == "over-budget"]
    assert "--to" in memo("doctor", "--fix", finding["id"], "--choice", 2).stderr
    assert len(memo_json("doctor", "--fix", finding["id"], "--to", "agents", "--yes")) == 3
    assert (project / "AGENTS.md").read_text().count("Gauge g") == 3
    assert index.read_text().count("Gauge g") == 200


def test_redacting_says_that_it_is_final(rules):
    write(rules, f"- CI uses {github_token()}\n")
    (finding,) = memo_json("doctor", code=1)
    assert "cannot be undone" in memo("doctor", "--fix", finding["id"], "--yes").stderr
