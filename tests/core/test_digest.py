from memo_tui import Library
from memo_tui.model import Flag
from tests.support import write

TASTES = "".join(f"- Prefer style {n} for widget {n}.\n" for n in range(60))


def digest(actor="script", limit=8):
    with Library.open(actor=actor) as library:
        return library.recall("", limit=limit)


def test_safety_rules_lead_however_old_they_are(home):
    rules = (
        "## Boundaries\n- Drafts only for email.\n\n## Habits\n- Never use tabs.\n- Ask before you push.\n"
    )
    write(home / ".katana/memory/soul.md", rules + TASTES)
    found = digest(limit=12)
    assert [e.text for e in found[:3]] == [
        "Drafts only for email.",
        "Ask before you push.",
        "Never use tabs.",
    ]
    assert [Flag.SAFETY in entry.flags for entry in found] == [True] * 3 + [False] * 9


def test_many_prohibitions_leave_room_for_the_rest(home):
    write(home / ".katana/memory/soul.md", "".join(f"- Never do {n}.\n" for n in range(40)))
    write(home / ".codex/AGENTS.md", "- Answer in Dutch.\n")
    assert "Answer in Dutch." in [entry.text for entry in digest()]


def test_what_is_for_one_agent_or_some_files_stays_out(home):
    write(home / ".openclaw/workspace/SOUL.md", "- Never drop the raven's voice.\n")
    write(home / ".hermes/SOUL.md", "You are a courier.\n")
    write(home / ".claude/rules/go.md", "---\npaths: '**/*.go'\n---\n- Never panic.\n")
    write(home / ".claude/agent-memory/critic/tone.md", "---\nname: tone\ntype: feedback\n---\nBe harsh.\n")
    write(home / ".claude/CLAUDE.md", "- Answer in Dutch.\n")
    assert [entry.text for entry in digest()] == ["Answer in Dutch."]


def test_an_agent_first_gets_what_it_has_not_loaded(home):
    write(home / ".claude/CLAUDE.md", TASTES)
    write(home / ".codex/AGENTS.md", TASTES.replace("style", "colour"))
    assert all("colour" in entry.text for entry in digest("agent:claude"))
    assert all("style" in entry.text for entry in digest("agent:codex"))
