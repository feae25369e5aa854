from collections import Counter
from pathlib import Path

import pytest

from memo_tui import Library
from memo_tui.model import PERSON, Flag
from tests.support import workspace_of, write


@pytest.fixture
def claw_folder(home):
    return home / ".openclaw/workspace"


@pytest.fixture
def claw():
    with Library.open(actor=PERSON) as opened:
        yield opened


def find(library, words):
    return next(entry for entry in library.entries(source="openclaw", status="all") if words in entry.text)


def test_the_samples(library):
    entries = library.entries(source="openclaw", status="all")
    counts = Counter("daily" if Flag.LOG in entry.flags else Path(entry.path).stem for entry in entries)
    assert counts == {"SOUL": 3, "USER": 3, "MEMORY": 4, "daily": 4}
    assert [entry.text for entry in entries if not entry.is_stored] == [
        "Prefer a status digest every morning."
    ]
    assert not any("<!--" in entry.text for entry in entries)
    assert (find(library, "Never send").date, find(library, "2.8.0").date) == ("2026-11-20", "2026-12-15")


def test_an_edit_keeps_the_bookkeeping(library, claw_folder):
    before = (claw_folder / "MEMORY.md").read_text()
    library.edit(find(library, "Tuesdays"), "tide-api releases go out on Mondays.")
    assert (claw_folder / "MEMORY.md").read_text() == before.replace("Tuesdays", "Mondays")


@pytest.mark.parametrize("text", ["Run this:\n```\nmake\n```", "Ends in an arrow -->", "Two\n\nparagraphs"])
def test_any_new_text_reads_back_without_the_bookkeeping(library, claw_folder, text):
    assert library.get(library.edit(find(library, "Tuesdays"), text).id).text == text
    assert (
        "<!-- trigger: release, deploy day --> <!-- importance: 7 -->"
        in (claw_folder / "MEMORY.md").read_text()
    )


def test_forgetting_takes_the_entrys_own_comments_along(library, claw_folder):
    before = (claw_folder / "USER.md").read_text()
    library.forget(find(library, "every morning"))
    lines = (
        "<!-- observed: 2026-11-04 | status: superseded -->\n\n- Prefer a status digest every morning.\n\n"
    )
    assert (claw_folder / "USER.md").read_text() == before.replace(lines, "")
    library.undo()
    assert (claw_folder / "USER.md").read_text() == before


def test_a_move_within_the_file_takes_them_along_too(library, claw_folder):
    library.move(find(library, "one status digest"), str(claw_folder / "USER.md"), section="Reports")
    moved = find(library, "one status digest")
    assert (moved.section, moved.date, find(library, "Never send").date) == (
        "Reports",
        "2026-12-01",
        "2026-11-20",
    )


def test_a_persons_own_comment_stays(claw, claw_folder):
    file = write(
        claw_folder / "SOUL.md", "<!-- Keep this short -->\n- One\n<!-- importance: 3 -->\n\n- Two\n"
    )
    claw.forget(claw.entries()[0])
    assert file.read_text() == "<!-- Keep this short -->\n\n- Two\n"


def test_a_cut_drops_the_middle_and_user_md_is_cut_sooner(claw, claw_folder):
    lines = "".join(f"- {number:03} {'x' * 93}\n" for number in range(50))
    user, memory = write(claw_folder / "USER.md", lines), write(claw_folder / "MEMORY.md", lines)
    assert workspace_of(claw).reports.budget(str(user))[1:] == (
        4999,
        4000,
        "characters",
        "OpenClaw",
        (30, 41),
    )
    assert workspace_of(claw).reports.budget(str(memory))[2:] == (20_000, "characters", "OpenClaw", None)
    write(claw_folder.parent / "openclaw.json", "{agents: {defaults: {bootstrapMaxChars: 2000.0}}}")
    assert workspace_of(claw).reports.budget(str(memory)).unloaded == (15, 46)


@pytest.mark.parametrize(
    ("variables", "folder"),
    [
        ({"OPENCLAW_PROFILE": "default"}, ".openclaw/workspace"),
        ({"OPENCLAW_PROFILE": "work"}, ".openclaw-work/workspace"),
        ({"OPENCLAW_PROFILE": "work"}, ".openclaw/workspace-work"),
        ({"OPENCLAW_PROFILE": "work", "OPENCLAW_STATE_DIR": "~/state"}, "state/workspace"),
        ({"OPENCLAW_WORKSPACE_DIR": "~/elsewhere"}, "elsewhere"),
    ],
)
def test_variables_choose_the_workspace(home, monkeypatch, claw, variables, folder):
    write(home / folder / "soul.md", "Found.")
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    assert [entry.text for entry in claw.entries()] == ["Found."]


def test_json5_settings_win_and_each_agent_may_have_its_own(home, monkeypatch, claw):
    monkeypatch.setenv("OPENCLAW_WORKSPACE_DIR", "~/ignored")
    settings = """// don't mind this
    { url: "https://example.org/*", n: -.5e3, /* "x" */ agents: {
        defaults: {workspace: '~/it\\'s "here"',},
        entries: {ops: {workspace: "~/ops"}, plain: {}}, list: [{id: 'old', workspace: '~/old'},],
    }}"""
    write(home / ".openclaw/openclaw.json", settings)
    for name in ("ignored", 'it\'s "here"', "ops", "old"):
        write(home / name / "SOUL.md", name)
    assert [entry.text for entry in claw.entries()] == ["ops", "old", 'it\'s "here"']


def test_broken_settings_are_reported_and_the_default_workspace_reads(claw, claw_folder):
    write(claw_folder / "SOUL.md", "Found.")
    write(claw_folder.parent / "openclaw.json", "{agents: {defaults: {workspace: '" + "/*" * 50_000)
    assert len(claw.entries()) == 1
    assert "JSON5" in workspace_of(claw).reports.sources()[0].problems[0].message


def test_forgetting_spares_a_paragraph_that_only_a_comment_kept_apart(claw, claw_folder):
    path = write(claw_folder / "MEMORY.md", "Stays\n<!-- observed: 2026-12-01 | status: active -->\nGoes\n")
    claw.forget(claw.entries(file=str(path))[1])
    assert path.read_text("utf-8") == "Stays\n"


@pytest.mark.parametrize(
    "before",
    [
        "",
        "# User\n",
        "# User\r\n\r\n- Prefer tea.\r\n",
        "<!-- status: superseded -->\n- Old.",
    ],
)
def test_a_save_to_user_md_says_when_it_was_observed(claw, claw_folder, before):
    path = write(claw_folder / "USER.md", before)
    known = [(entry.text, entry.status, entry.date) for entry in claw.entries(status="all")]
    saved = claw.get(claw.remember("Prefer short updates.", to=str(path), yes=True).id)
    assert "<!-- observed: 2026-12-25 | status: active -->\n\n- Prefer short updates." in path.read_text()
    now = [(entry.text, entry.status, entry.date) for entry in claw.entries(status="all")]
    assert now == [*known, ("Prefer short updates.", "stored", "2026-12-25")] and saved.date == "2026-12-25"
    claw.undo()
    assert path.read_bytes() == before.encode()


def test_all_of_the_workspace_is_read_but_for_code(claw_folder, claw):
    read = ("MEMORY.md", "skills/tides/SKILL.md", "tools/kb/README.md", "reports/week-2026-02-08.md")
    for name in (*read, "app/node_modules/p/README.md", "clone/README.md", ".trash/old.md"):
        write(claw_folder / name, f"- About {name}\n")
    write(claw_folder / "clone/.git/HEAD", "")
    assert sorted(entry.text for entry in claw.entries()) == sorted(f"About {name}" for name in read)
    report = find(claw, "reports/")
    assert (report.date, report.loads) == ("2026-02-08", "on-demand") and Flag.LOG in report.flags
    for name in read[1:]:
        write(claw_folder / name, f"- About {name}\n- More on {name}\n")
    assert [item.text for item in claw.waiting()] == [f"More on {name}" for name in read[1:3]]


def test_a_workspace_inside_another_is_its_own(home, claw_folder, claw):
    agents = '[{id: "main"}, {id: "ops", workspace: "~/.openclaw/workspace/ops"}]'
    write(home / ".openclaw/openclaw.json", f"{{agents: {{list: {agents}}}}}")
    write(claw_folder / "ops/SOUL.md", "Terse.")
    write(claw_folder / "SOUL.md", "Warm.")
    assert Flag.PERSONA in find(claw, "Terse").flags and len(claw.entries()) == 2
