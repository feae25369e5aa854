"""The review command on outside changes: by file, risk first, in batches, and for the whole machine."""

import pytest

from tests.support import git, snapshot, write

RULES = "- Be brief.\n- Keep commit subjects short and in the present tense.\n- Never send email unasked.\n"
CHANGED = "- Be brief.\n- Use pnpm.\n- Keep commit subjects short and in the past tense.\n"


@pytest.fixture
def files(home, run):
    paths = write(home / ".codex/AGENTS.md", "- Sign tags.\n"), write(home / ".claude/CLAUDE.md", RULES)
    run("review")
    write(paths[0], "- Sign tags.\n- Squash merges.\n"), write(paths[1], CHANGED)
    return paths


def test_items_stand_under_their_file_with_the_risk_first(files, run):
    out = run("review")[1]
    expected = (
        "~/.claude/CLAUDE.md  Claude Code",
        "! prohibition removed",
        "- │ - Never send email unasked.",
        "+ │ - Use pnpm.",
        "[-present-]{+past+} tense.",
        "~/.codex/AGENTS.md  Codex",
        "Squash merges.",
    )
    places = [out.index(text) for text in expected]
    assert places == sorted(places) and out.count("CLAUDE.md") == 1


def test_a_long_rewording_shows_only_the_words_near_each_change(home, run):
    text = "- " + " ".join(f"w{number}" for number in range(50)) + "\n"
    path = write(home / ".claude/CLAUDE.md", text)
    run("review")
    write(path, text.replace("w10 ", "ten ").replace("w40 ", ""))
    out = run("review")[1]
    assert "± │ … w4 w5 w6 w7 w8 w9 [-w10-]{+ten+} w11 w12 w13 w14 w15 w16 …\n" in out
    assert "± │ … w34 w35 w36 w37 w38 w39 [-w40-] w41 w42 w43 w44 w45 w46 …\n" in out


def test_a_new_note_shows_its_text_rather_than_its_fields(project, home, run):
    run("review")
    [notes] = home.glob(".claude/projects/*/memory")
    fields = "".join(f"{key}: pushes\n" for key in ("name", "description", "type", "owner", "origin"))
    write(notes / "new.md", f"---\n{fields}---\nPush when the tests pass.\n")
    out = run("review --changes")[1]
    assert "+ │ Push when the tests pass.\n" in out and "7 more lines" in out


def test_a_new_contradiction_comes_before_plain_additions(home, run, value):
    path = write(home / ".claude/CLAUDE.md", "- Wrap Python lines at 100 columns.\n")
    run("review")
    write(path, path.read_text() + "- Use pnpm.\n- Wrap Python lines at 120 columns.\n")
    assert [item["risk"] for item in value("review")] == ["new contradiction", None]


def test_a_file_is_shown_declined_and_accepted_whole(files, run, value):
    out = run("review --file CLAUDE.md")[1]
    assert "Be brief." in out and "Squash" not in out
    assert len(value("review decline --file CLAUDE.md")) == 3 and files[1].read_text() == RULES
    assert [item["text"] for item in value("review")] == ["Squash merges."]
    run("undo")
    assert len(value(f"review accept --file {files[1]}")) == 3 and files[1].read_text() == CHANGED
    code, _, err = run(f"review accept --file {files[1]}")
    assert code == 1 and "Nothing is waiting in ~/.claude/CLAUDE.md" in err


def test_accepts_and_declines_are_one_batch(project, home, run, value):
    before = snapshot(home)
    receipts = value("review accept s-041 decline s-042 because not true")
    assert [(one["action"], one["ok"]) for one in receipts] == [("accept", True), ("decline", True)]
    assert receipts[1]["reason"] == "not true"
    assert not {"s-041", "s-042"} & {item["id"] for item in value("review")}
    run("undo")
    assert {"s-041", "s-042"} <= {item["id"] for item in value("review")}
    assert snapshot(home)[".amplifier-memory/inbox.md"] == before[".amplifier-memory/inbox.md"]
    assert run("review accept s-041 decline")[0] == 2


def test_outside_changes_of_one_file_take_different_decisions_in_one_batch(files, run, value):
    ids = {item["text"].split()[0]: item["id"] for item in value("review")}
    value(f"review accept {ids['Use']} decline {ids['Never']} {ids['Keep']}")
    assert files[1].read_text() == RULES.replace("brief.\n", "brief.\n- Use pnpm.\n")
    run("undo")
    assert len(value("review")) == 4 and files[1].read_text() == CHANGED


def test_other_projects_are_counted(home, monkeypatch, run, value):
    for name in ("blog", "shop"):
        git(home, "init", "-q", name)
        write(home / name / "AGENTS.md", RULES)
        monkeypatch.chdir(home / name)
        run("review")
    write(home / "blog/AGENTS.md", CHANGED)
    assert "Nothing is waiting here\n3 waiting in 1 other project (blog 3)" in run("review")[1]
    assert "3 waiting in other projects" in run("overview")[1]
    assert run("overview --short")[1] == "0 waiting · 3 stored · 3 elsewhere\n"
    assert (value("overview")["waiting"], value("overview")["elsewhere"]) == (0, 3)
    assert len(value("review --all")) == 3
