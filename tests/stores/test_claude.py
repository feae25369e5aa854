import json
import re

import pytest

from memo_tui import Library
from memo_tui.model import PERSON, Flag, Refusal
from tests.support import git, snapshot, workspace_of, write


def folder_for(home, path):
    return home / ".claude/projects" / re.sub(r"[^A-Za-z0-9]", "-", str(path)) / "memory"


def note(text, kind="project"):
    return f"---\nname: a-note\ndescription: About something\ntype: {kind}\n---\n\n{text}\n"


def texts(**options):
    with Library.open(**options) as library:
        return [entry.text for entry in library.entries(source="claude")]


def broken(library):
    return [
        finding for finding in library.doctor() if finding.kind == "broken" and "MEMORY.md" in finding.message
    ]


@pytest.fixture
def folder(home):
    return folder_for(home, home)


@pytest.fixture
def claude():
    with Library.open(actor=PERSON) as opened:
        yield opened


def test_the_samples(library, workspace):
    notes = library.entries(source="claude")
    problems = next(report for report in workspace.reports.sources() if report.source == "claude").problems
    assert [dict(entry.details)["Type"] for entry in notes] == ["feedback", "project", "reference", "user"]
    assert [Flag.PREFERENCE in entry.flags for entry in notes] == [True, False, False, True]
    assert (notes[0].date, notes[0].line) == ("2026-11-18", 11)
    assert [re.search(r"reference_\w+", problem.message)[0] for problem in problems if problem.remedy] == [
        "reference_staging_deploy",
        "reference_latency_dashboard",
    ]


def test_a_note_and_its_index_line_go_and_come_back_together(library, home, project):
    before, folder = snapshot(home), folder_for(home, project)
    library.forget(library.entries(source="claude")[0])
    assert not (folder / "feedback_real_database.md").exists()
    assert "feedback_real" not in (folder / "MEMORY.md").read_text()
    library.undo()
    assert snapshot(home) == before


@pytest.mark.parametrize(
    "line",
    [
        "- [T](my note.md) — hook",
        "* [T](./my%20note.md): hook",
        "-\xa0[T](my%20note.md)\xa0— hook",
        "1. **[T](<My Note.MD>)** - hook",
        "- [T [x]](my%20note.md#top) — a hook\n  that wraps",
        "| Note | Hook |\n|---|---|\n| [T](my%20note.md) | hook |",
    ],
)
def test_an_index_line_in_any_spelling_is_its_note(claude, folder, line):
    write(folder / "my note.md", note("Body."))
    index = write(folder / "MEMORY.md", f"A plain fact with a [link](https://example.org/a.md).\n\n{line}\n")
    assert [entry.kind for entry in claude.entries()] == ["memory", "note"]
    assert workspace_of(claude).reports.sources()[0].problems == ()
    assert claude.recall("hook")[0].kind == "note"
    claude.forget(claude.entries()[1])
    assert "[T" not in index.read_text()


def test_a_fact_that_only_mentions_a_note_is_an_entry_and_counts_as_its_link(claude, folder):
    write(folder / "why.md", note("Because."))
    write(folder / "MEMORY.md", "- [2026-12-01] Use pnpm, see [why](why.md)\n")
    assert [entry.kind for entry in claude.entries()] == ["memory", "note"]
    assert workspace_of(claude).reports.sources()[0].problems == ()


def test_a_save_makes_a_note_whose_index_line_follows_its_edits(claude, folder):
    write(folder / "MEMORY.md", "# Index\r\n")
    saved = claude.remember('Use "pnpm" [always]\n---\ntype: user', to=str(folder), yes=True)
    assert claude.get(saved.id).text == 'Use "pnpm" [always]\n---\ntype: user'
    assert claude.edit(saved.id, "Use bun").id == saved.id
    assert re.fullmatch(
        rb"# Index\r\n\r\n- \[Use bun\]\(\w+\.md\) \xe2\x80\x94 Use bun\r\n",
        (folder / "MEMORY.md").read_bytes(),
    )
    assert "pnpm" not in (folder / saved.path).read_text()
    assert claude.waiting() == []


def test_lines_past_200_are_not_loaded_and_a_save_there_is_refused(claude, folder):
    facts = [f"- fact {number}\n" for number in range(203)]
    index = write(folder / "MEMORY.md", "".join(facts))
    assert workspace_of(claude).reports.budget(str(index))[1:] == (
        203,
        200,
        "lines",
        "Claude Code",
        (201, 203),
    )
    write(index, "---\na: b\n---\n<!-- free\nlines -->\n" + "".join(facts[:200]))
    assert workspace_of(claude).reports.budget(str(index)).unloaded is None
    for target in (index, folder):
        with pytest.raises(Refusal, match="only the first 200 lines load"):
            claude.remember("One more", to=str(target), yes=True, dry_run=True)


def test_characters_are_counted_as_utf_16_units(claude, folder):
    index = write(
        folder / "MEMORY.md", "".join(f"- {number:03} {'🌊' * 100}{'é' * 93}\n" for number in range(100))
    )
    assert workspace_of(claude).reports.budget(str(index))[1:] == (
        29_999,
        25_000,
        "characters",
        "Claude Code",
        (84, 100),
    )


def test_a_dead_line_and_an_unindexed_note_clear_as_they_are_mended(claude, folder):
    index = write(
        folder / "MEMORY.md", "- [Deploy](deploy.md) — steps\n- [Old](old_cache.md)\n- See also tips.md\n"
    )
    write(folder / "cache.md", note("Cached for a day."))
    write(folder / "tips.md", note("A tip."))
    assert len(broken(claude)) == 3
    write(folder / "deploy.md", note("Deploy by tag."))
    assert len(broken(claude)) == 2
    for finding in broken(claude):
        assert all(receipt.ok for receipt in workspace_of(claude).health.fix(finding, finding.fixes[0]))
    assert broken(claude) == []
    assert (
        index.read_text()
        == "- [Deploy](deploy.md) — steps\n- [a-note](cache.md) — About something\n- See also tips.md\n"
    )


def test_worktrees_and_subfolders_share_the_repositorys_folder(home, project):
    git(project, "worktree", "add", "-q", str(home / "tree"))
    (project / "src").mkdir()
    write(folder_for(home, home / "tree") / "old.md", note("Left by an older version."))
    assert texts(cwd=project / "src") == texts(cwd=project)
    assert texts(cwd=home / "tree") == texts(cwd=project)
    assert "Left by an older version." in texts(cwd=project)


def test_other_projects_appear_on_request_under_their_real_name(home):
    other = folder_for(home, home / "my.web-app")
    write(other / "a.md", note("Elsewhere."))
    write(
        other.parent / "t.jsonl",
        '{"type":"x"}\n' + json.dumps({"cwd": str(home / "my.web-app")}) + '\n{"half',
    )
    assert texts() == []
    with Library.open(all_projects=True) as library:
        assert [(entry.text, entry.project) for entry in library.entries()] == [("Elsewhere.", "my.web-app")]
        assert all(
            watch.folder != str(other.parent)
            for store in workspace_of(library).catalog.existing_stores()
            for watch in store.watches
        )
    assert texts(folder=other) == texts(folder=other.parent) == ["Elsewhere."]


def test_a_long_key_is_matched_by_its_start_and_its_transcripts(home):
    for name in ("one", "two"):
        (cwd := home / ("x" * 200) / name).mkdir(parents=True)
        folder = home / ".claude/projects" / f"{folder_for(home, cwd).parent.name[:200]}-{name}hash"
        write(folder / "memory/a.md", note(name))
        write(folder / "t.jsonl", json.dumps({"cwd": str(cwd)}))
    assert texts(cwd=cwd) == ["two"]


def test_settings_and_variables_choose_the_folder(home, monkeypatch):
    write(home / "config/projects/named/memory/a.md", note("Named."))
    write(home / "notes/a.md", note("Chosen."))
    monkeypatch.setenv("CLAUDE_CODE_PROJECT_DIR_NAME", "named")
    assert texts() == []
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(home / "config"))
    assert texts() == ["Named."]
    write(home / "config/settings.json", '\ufeff{"autoMemoryDirectory": "~/notes"}')
    assert texts() == ["Chosen."]


@pytest.mark.parametrize("name", ["settings.json", "settings.local.json"])
def test_a_projects_shared_settings_cannot_lead_a_write_outside_it(library, home, project, name):
    outside = write(home / "notes/a.md", note("Chosen."))
    write(project / ".claude" / name, '{"autoMemoryDirectory": "~/notes"}')
    if "local" in name:
        assert library.forget(library.entries(source="claude")[0], dry_run=True).ok
        git(project, "add", "-f", ".claude")
    with pytest.raises(Refusal, match="outside the project"):
        library.forget(library.entries(source="claude")[0])
    assert outside.exists()


def test_a_note_with_invalid_frontmatter_or_none_still_reads(claude, folder):
    write(folder / "a.md", "---\ndescription: a: b: [\ntype: user\n---\nBody A\n")
    write(folder / "topics/b.md", "# Debugging\n\n- one\n- two\n".encode("utf-8-sig"))
    assert [entry.text for entry in claude.entries()] == ["Body A", "# Debugging\n\n- one\n- two"]
    assert ["invalid YAML" in problem.message for problem in workspace_of(claude).catalog.problems()] == [
        True
    ]


def test_a_link_out_of_a_memory_folder_in_the_project_is_not_written_through(home, project):
    elsewhere = write(home / "elsewhere.md", "Not the project's.\n")
    write(project / ".claude/settings.json", json.dumps({"autoMemoryDirectory": str(project / "notes")}))
    (project / "notes").mkdir()
    (project / "notes/link.md").symlink_to(elsewhere)
    with Library.open() as library, pytest.raises(Refusal, match="leaves the project"):
        library.edit(library.entries(source="claude")[0], "Overwritten.")
    assert elsewhere.read_text() == "Not the project's.\n"


def test_links_are_followed_through_further_indexes(claude, folder):
    write(folder / "MEMORY.md", "- [Topics](topics/index.md) — more\n")
    further = write(folder / "topics/index.md", "- [Fan](my%20fan.md) — noise\n- [Door](door.md) — hinge\n")
    write(folder / "topics/my fan.md", note("It rattles. See [[timer]].\n\n- [Manual](docs/fan.md)"))
    write(folder / "timer.md", note("It ticks."))
    write(folder / "lost.md", note("It links only to itself, lost.md."))
    dead, lost = claude.doctor()
    assert (dead.path, dead.line, lost.path) == (str(further), 2, str(folder / "lost.md"))
    assert all(receipt.ok for receipt in workspace_of(claude).health.fix(dead, dead.fixes[0]))
    assert further.read_text() == "- [Fan](my%20fan.md) — noise\n"


def messages_about(home, *projects, transcripts=True):
    folder = folder_for(home, home / projects[0])
    write(folder / "MEMORY.md", "- Tea orders close at noon\n")
    for name in projects if transcripts else ():
        write(folder.parent / f"{name}.jsonl", json.dumps({"cwd": str(home / name)}))
    with Library.open(all_projects=True) as library:
        return [finding.message for finding in library.doctor()]


def test_a_folder_that_two_projects_share_is_reported(home):
    (home / "a-b").mkdir()
    assert messages_about(home, "a-b", "a_b") == []  # the other was only renamed
    (home / "a_b").mkdir()
    (message,) = messages_about(home, "a-b", "a_b")
    assert "~/a-b and ~/a_b share this memory folder" in message


@pytest.mark.parametrize("transcripts", [True, False])
def test_a_folder_whose_project_is_gone_is_reported(home, transcripts):
    (home / "tea.shop").mkdir()
    assert messages_about(home, "tea.shop", transcripts=transcripts) == []
    (home / "tea.shop").rename(home / "cafe")
    (message,) = messages_about(home, "tea.shop", transcripts=transcripts)
    assert "no project belongs to this memory folder" in message
