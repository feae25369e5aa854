from tests.support import memo_json, write


def unread(home):
    reports = memo_json("sources")
    return sorted(path.removeprefix(f"{home}/") for report in reports for path in report["unread"])


def test_markdown_that_no_store_reads_is_named(home):
    vault = home / ".katana/memory"
    for name in ("user.md", "reports/x.md", "app/node_modules/p/README.md", ".trash/y.md"):
        write(vault / name, "- A fact\n")
    write(vault / "clone/.git/HEAD", "")
    write(vault / "clone/README.md", "Code\n")
    (vault / "reports/same.md").symlink_to(vault / "user.md")
    write(home / ".katana/memory/soul.md", "- A rule\n")
    write(home / ".katana/memory/Tasks.MD", "- A task\n")
    write(home / ".claude/CLAUDE.md", "- A rule\n")
    write(home / ".claude/plugins/p/README.md", "Not a memory\n")
    assert unread(home) == [".katana/memory/Tasks.MD", ".katana/memory/reports/x.md"]


def test_the_sample_has_only_its_conflict_copy_unread(workspace):
    names = [name for report in workspace.reports.sources() for name in report.unread_names]
    assert names == ["2026-12-18 (conflicted copy).md"]


def test_a_folder_of_unread_files_is_named_once(workspace, home):
    for name in ("reports/a.md", "reports/b/c.md", "skills/one/SKILL.md"):
        write(home / ".katana/memory" / name, "Text\n")
    [report] = workspace.reports.sources(source="katana")
    assert report.unread_names == ["reports/ (2 files)", "skills/one/SKILL.md"]


def test_a_store_that_is_one_file_counts_it(home):
    path = write(home / ".aios/USER.md", "- Prefers metric units\n")
    assert [report["files"] for report in memo_json("sources") if report["source"] == "aios"] == [[str(path)]]
