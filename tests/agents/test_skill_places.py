"""Gemini reads skills in two folders, and warns of one that is in both."""

import pytest

from memo_tui.agents.setup import catalogue
from tests.support import workspace_of, write

SKILL = "skills/memo-tui/SKILL.md"


def holders(home):
    return sorted(name for name in (".agents", ".codex", ".gemini") if (home / name / SKILL).exists())


@pytest.fixture
def setup(memo):
    return workspace_of(memo).agents.setup


@pytest.fixture
def released(setup, home, monkeypatch):
    """Both agents as an earlier release set them up, with Codex's skill in the shared folder."""
    own = catalogue._skill_path
    with monkeypatch.context() as patch:
        shared = str(home / ".agents" / SKILL)
        patch.setattr(
            catalogue, "_skill_path", lambda e, agent: shared if agent == "codex" else own(e, agent)
        )
        patch.setattr(catalogue, "_skill", lambda path, **_: catalogue.Skill(path, "The earlier text\n"))
        setup(["codex", "gemini"])
    assert holders(home) == [".agents", ".gemini"]


def test_each_agent_has_its_own(setup, home):
    setup(["codex", "gemini"])
    assert holders(home) == [".codex", ".gemini"]
    setup(["gemini"], remove=True)
    assert holders(home) == [".codex"]


@pytest.mark.parametrize("names", [["codex"], ["gemini"], ["gemini", "codex"]])
def test_setting_up_either_again_moves_the_shared_one(setup, home, released, names):
    assert all(receipt.ok for receipt in setup(names))
    assert holders(home) == [".codex", ".gemini"]
    assert {receipt.status for receipt in setup(names)} == {"unchanged"}


def test_removing_takes_the_shared_one_only_with_codex(setup, home, released):
    setup(["gemini"], remove=True)
    assert holders(home) == [".agents"]
    setup(["codex"], remove=True)
    assert holders(home) == []


def test_a_shared_one_that_the_person_changed_stays(setup, home, released):
    mine = write(home / ".agents" / SKILL, "Mine\n")
    assert not setup(["gemini"])[-1].ok and mine.read_text() == "Mine\n"


def test_a_skills_folder_linked_to_the_shared_one_keeps_it(setup, home):
    (home / ".agents/skills").mkdir(parents=True)
    (home / ".claude").mkdir()
    (home / ".claude/skills").symlink_to(home / ".agents/skills")
    for _ in range(2):
        assert all(receipt.ok for receipt in setup(["claude", "codex", "gemini"]))
        assert holders(home) == [".agents"]
