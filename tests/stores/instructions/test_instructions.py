from pathlib import Path

import pytest

from memo_tui import Library, Refusal
from memo_tui import stores as sources
from memo_tui.config import load_environment
from tests.support import git, workspace_of, write


@pytest.fixture
def repo(home, monkeypatch):
    folder = home / "code" / "app"
    (folder / "src").mkdir(parents=True)
    git(folder, "init", "-q")
    monkeypatch.chdir(folder / "src")
    return folder


@pytest.fixture
def opened(repo):
    with Library.open() as library:
        yield library


def readers(home, **options):
    stores = [
        store for store in sources.discover(load_environment(**options)) if store.source == "instructions"
    ]
    files = [file for store in stores for file in store.files]
    listed = {Path(file.path).relative_to(home).as_posix(): sorted(file.readers) for file in files}
    assert len(listed) == len(files)
    return listed


def test_the_sample(library, workspace, home, project):
    files = (
        home / ".claude/CLAUDE.md",
        home / ".gemini/GEMINI.md",
        home / ".agents/AGENTS.md",
        project / "AGENTS.md",
    )
    assert [len(library.entries(file=str(path))) for path in files] == [6, 5, 4, 5]
    assert len(library.entries(source="instructions")) == 20
    assert not [
        problem for s in workspace.reports.sources() if s.source == "instructions" for problem in s.problems
    ]


def test_every_place_and_who_reads_it(home, repo):
    expected = {
        ".claude/CLAUDE.md": ["Claude Code"],
        ".claude/rules/deep/a.md": ["Claude Code"],
        ".codex/AGENTS.md": [],
        ".codex/AGENTS.override.md": ["Codex"],
        ".copilot/copilot-instructions.md": ["Copilot"],
        ".copilot/instructions/a.instructions.md": ["Copilot"],
        ".gemini/GEMINI.md": ["Gemini"],
        ".agents/AGENTS.md": [],
        ".copilot/instructions/b.md": [],
        "code/CLAUDE.md": ["Claude Code"],
        "code/AGENTS.md": [],
        "code/app/agents.md": ["Copilot"],
        "code/app/CLAUDE.local.md": ["Claude Code"],
        "code/app/.claude/CLAUDE.md": ["Claude Code"],
        "code/app/.claude/rules/a.md": ["Claude Code", "Copilot"],
        "code/app/.github/copilot-instructions.md": ["Copilot"],
        "code/app/.github/instructions/x/a.instructions.md": ["Copilot"],
        "code/app/docs/AGENTS.md": ["Codex", "Copilot"],
        "code/app/src/AGENTS.md": ["Copilot"],
        "code/app/src/AGENTS.override.md": ["Codex"],
        "code/app/src/GEMINI.md": ["Copilot", "Gemini"],
    }
    for name in (*expected, "code/app/README.md"):
        write(home / name, f"- rule of {name}\n")
    assert readers(home) == expected


def test_the_agents_own_variables_move_their_folders(home, monkeypatch):
    for name in ("CLAUDE_CONFIG_DIR", "CODEX_HOME", "COPILOT_HOME", "GEMINI_CLI_HOME"):
        monkeypatch.setenv(name, f"~/{name}")
    expected = {
        "CLAUDE_CONFIG_DIR/CLAUDE.md",
        "CODEX_HOME/AGENTS.md",
        "COPILOT_HOME/copilot-instructions.md",
        "GEMINI_CLI_HOME/.gemini/GEMINI.md",
    }
    for name in (*expected, ".codex/AGENTS.md"):
        write(home / name, "- rule\n")
    assert set(readers(home)) == expected


def test_linked_names_are_one_file_and_are_written_through(home, repo, opened):
    shared = write(home / ".agents/AGENTS.md", "- rule\n")
    (link := home / ".codex/AGENTS.md").parent.mkdir()
    link.symlink_to(shared)
    write(repo / "CLAUDE.md", "- local\n")
    (repo / "AGENTS.md").symlink_to("CLAUDE.md")
    assert readers(home) == {
        ".agents/AGENTS.md": ["Codex"],
        "code/app/CLAUDE.md": ["Claude Code", "Codex", "Copilot"],
    }
    for target in (str(link), "global-agents", "agents"):
        receipt = opened.remember(f"for {target[-6:]} {len(target)}", to=target, yes=True)
        assert opened.get(receipt.id).readers == receipt.readers != ()
    assert link.is_symlink()
    assert shared.read_text().count("- ") == 3


def test_a_link_that_leaves_the_project_is_not_written(home, repo, opened):
    outside = write(home / "elsewhere.md", "- rule\n")
    (repo / "AGENTS.md").symlink_to(outside)
    with pytest.raises(Refusal, match="leaves the project"):
        opened.remember("more", to="agents", yes=True)
    assert outside.read_text() == "- rule\n"


def test_imports_pass_their_reader_on(home, repo, monkeypatch):
    monkeypatch.chdir(repo)
    write(home / ".claude/CLAUDE.md", "@~/.agents/AGENTS.md\n")
    write(home / ".agents/AGENTS.md", "- rule\n")
    write(
        repo / "CLAUDE.md",
        "Follow @AGENTS.md, not `@no.md`.\n```\n@no.md\n```\n".encode("utf-8-sig"),
    )
    write(repo / "AGENTS.md", "@docs/style.md\n")
    write(repo / "docs/style.md", "@../CLAUDE.md\n")
    write(repo / "no.md", "x")
    assert readers(home) == {
        ".claude/CLAUDE.md": ["Claude Code"],
        ".agents/AGENTS.md": ["Claude Code"],
        "code/app/CLAUDE.md": ["Claude Code", "Copilot"],
        "code/app/AGENTS.md": ["Claude Code", "Codex", "Copilot"],
        "code/app/docs/style.md": ["Claude Code", "Copilot"],
    }


def test_only_a_real_import_can_be_missing(repo, opened):
    write(repo / "CLAUDE.md", "@gone\n\n- See @docs/a.md.\n- Ask @alice, me@a.md, about @types/node\n")
    problems = [problem for store in workspace_of(opened).reports.sources() for problem in store.problems]
    assert [(problem.line, problem.message.split()[2]) for problem in problems] == [
        (1, "gone,"),
        (3, "docs/a.md,"),
    ]
    assert opened.entries()[0].text == "@gone"


def test_codex_shares_its_budget_from_the_root_down(home, repo, opened):
    line = "- " + "x" * 1021 + "\n"
    top, inner = write(repo / "AGENTS.md", line * 30), write(repo / "src/AGENTS.md", line * 5)
    workspace_of(opened).catalog.refresh()
    assert workspace_of(opened).reports.budget(str(top))[1:] == (30 * 1024, 32 * 1024, "bytes", "Codex", None)
    assert workspace_of(opened).reports.budget(str(inner)).unloaded == (3, 5)
    write(home / ".codex/config.toml", "project_doc_max_bytes = 65536\n")
    assert workspace_of(opened).reports.budget(str(inner)).unloaded is None


def test_targets_include_files_that_a_save_would_create(home, repo, opened):
    (home / ".codex").mkdir()

    def targets():
        return {
            target.name: target.path
            for target in workspace_of(opened).memories.targets()
            if target.source == "instructions"
        }

    codex = str(home / ".codex/AGENTS.md")
    assert targets() == {
        codex: codex,
        "global-agents": str(home / ".agents/AGENTS.md"),
        "agents": str(repo / "AGENTS.md"),
    }
    receipt = opened.remember("Be brief", yes=True)
    assert (receipt.path, receipt.readers, opened.get(receipt.id).text) == (codex, ("Codex",), "Be brief")
    write(repo / "CLAUDE.md", "- rule\n")
    assert targets()["agents"] == str(repo / "CLAUDE.md")


def test_dir_opens_any_folder_of_markdown(home):
    for name in (*(f"{number}.md" for number in range(498)), "[a].md", "inner/B.MD", "node_modules/x.md"):
        write(home / "notes" / name, f"- fact {name}\n")
    with Library.open(home / "notes") as library:
        assert len(library.entries(source="instructions")) == 500
        assert library.remember("more", to="[a].md", yes=True).path == str(home / "notes" / "[a].md")
