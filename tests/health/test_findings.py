"""Health from end to end, on real files."""

import json

import pytest

from memo_tui import Library, Refusal
from memo_tui.model import PERSON, agent
from tests.credentials import github_token
from tests.support import git, snapshot, workspace_of, write

TOKEN = github_token()


@pytest.fixture
def notes(project, home):
    """The folder of Claude Code's auto memory for the sample project."""
    return next((home / ".claude/projects").glob("*/memory"))


def append(path, text):
    write(path, path.read_text("utf-8") + text)


def of_kind(library, kind, *words):
    return [f for f in library.doctor() if f.kind == kind and all(word in f.message for word in words)]


def settle(library, finding, action=None):
    fix = next(fix for fix in finding.fixes if action in (None, fix.action))
    receipts = workspace_of(library).health.fix(finding, fix)
    assert all(receipt.ok for receipt in receipts), receipts
    assert finding.id not in [standing.id for standing in library.doctor()]
    return receipts


def test_the_samples_have_only_their_real_faults(library, home):
    before = snapshot(home)
    expected = [
        "handoff marker",
        "conflict copy",
        "reference_staging_deploy",
        "latency_dashboard",
        "(your city)",
    ]
    findings = library.doctor()
    assert sorted(word for f in findings for word in expected if word in f.message) == sorted(expected)
    assert len(findings) == len(expected)
    assert snapshot(home) == before


def test_suggestions_show_their_twin_and_their_rival(library, workspace):
    assert [(r.kind, r.entry.id) for r in workspace.health.related(library.get("s-042"))][:1] == [
        ("similar", "m-005")
    ]
    assert [(r.kind, r.entry.id) for r in workspace.health.related(library.get("s-044"))] == [
        ("conflict", "m-004")
    ]
    assert workspace.health.related(library.get("s-048")) == []


def test_another_agents_copy_is_related_and_no_finding(library, workspace):
    (relation,) = workspace.health.related(library.get("m-009"))
    assert (relation.kind, relation.entry.path[-9:]) == ("copy", "AGENTS.md")
    assert not of_kind(library, "duplicate")


def test_a_waiting_twin_is_shown_and_nothing_merges_unasked(home):
    user = write(
        home / ".katana/memory/user.md", "## Preferences\n- Use pnpm for installs\n- Server A runs Debian\n"
    )
    with Library.open(actor=PERSON) as library:
        twin, other = (
            library.remember(t, to="user") for t in ("For installs, use PNPM.", "Server B runs Debian")
        )
        relations = workspace_of(library).health.related(library.get(twin.id))
        assert [(r.kind, r.entry.text) for r in relations] == [("similar", "Use pnpm for installs")]
        assert workspace_of(library).health.related(library.get(other.id)) == []
        library.accept(twin.id, section="Preferences")
        assert len(of_kind(library, "duplicate")) == 1
        assert user.read_text().lower().count("pnpm") == 2


def test_an_outside_change_is_not_its_own_twin(library, workspace, home):
    library.waiting()
    append(home / ".claude/CLAUDE.md", "\n- Python projects use `poetry`.\n")
    (change,) = [entry for entry in library.waiting() if entry.kind == "added"]
    assert [(r.kind, r.entry.text) for r in workspace.health.related(change)] == [
        ("conflict", "Python projects use `uv`."),
        ("similar", "Use `uv` for Python projects and `pnpm` for TypeScript projects."),
    ]


def test_lines_past_the_limit_are_named(library, notes):
    write(notes / "MEMORY.md", "".join(f"- note {number}\n" for number in range(1, 204)))
    (finding,) = of_kind(library, "over-budget")
    assert "lines 201–203" in finding.message
    assert [entry.text for entry in finding.entries] == ["note 201", "note 202", "note 203"]
    settle(library, finding, "forget")
    with pytest.raises(Refusal, match="first 200 lines"):
        library.remember("One more", to=str(notes / "MEMORY.md"), yes=True, dry_run=True)


def test_entries_past_the_byte_limit_are_named(library, notes):
    write(notes / "MEMORY.md", "".join(f"- {number:03} {'x' * 293}\n" for number in range(1, 101)))
    (finding,) = of_kind(library, "over-budget")
    assert [entry.line for entry in finding.entries] == list(range(84, 101))


@pytest.mark.parametrize("as_note", [False, True])
def test_one_conflict_names_both_files_and_either_side_can_be_kept(
    library, workspace, project, notes, home, as_note
):
    rules = write(project / "CLAUDE.md", "# Rules\n\n- Always ask before pushing\n- Never push on Fridays\n")
    append(
        notes / "MEMORY.md",
        "- [Pushing](push.md) — no need to ask\n" if as_note else "- Never ask before pushing\n",
    )
    if as_note:
        write(
            notes / "push.md",
            "---\nname: push\ndescription: Pushing\ntype: feedback\n---\nNever ask before pushing\n",
        )
    before = snapshot(home)
    (finding,) = of_kind(library, "conflict")
    assert sorted(entry.text for entry in finding.entries) == [
        "Always ask before pushing",
        "Never ask before pushing",
    ]
    assert "CLAUDE.md:3" in finding.message
    assert ("push.md:" if as_note else "MEMORY.md:7") in finding.message
    assert len(finding.fixes) == 2
    for fix in finding.fixes:
        workspace.health.fix(finding, fix)
        # An agent that got only the dropped side takes the wording of the other.
        (kept,) = {e.text for e in library.entries() if "ask before pushing" in e.text}
        assert kept == library.get(fix.ids[0]).text
        assert "Fridays" in rules.read_text()
        library.undo()
        assert snapshot(home) == before


def test_a_side_is_not_dropped_for_one_that_has_changed(library, workspace, home):
    rules = write(home / ".claude/CLAUDE.md", "- Always ask before pushing\n- Never ask before pushing\n")
    (finding,) = of_kind(library, "conflict")
    write(rules, "- Always ask before pushing\n")
    assert [(r.ok, r.code) for r in workspace.health.fix(finding, finding.fixes[0])] == [(False, "changed")]
    assert rules.read_text() == "- Always ask before pushing\n"


def test_a_dead_link_clears_when_its_note_appears(library, notes):
    for path in notes.iterdir():
        path.unlink()
    write(notes / "MEMORY.md", "- [Deploy](deploy.md) — how to deploy\n")
    write(notes / "cache.md", "The cache holds forecasts.\n")
    assert [f.path[-8:] for f in of_kind(library, "broken", ".claude")] == ["EMORY.md", "cache.md"]
    write(notes / "deploy.md", "Deploy with make ship.\n")
    (unindexed,) = of_kind(library, "broken", ".claude")
    settle(library, unindexed)
    assert "(cache.md)" in (notes / "MEMORY.md").read_text()


def test_an_unreadable_file_is_one_finding_and_the_rest_is_still_checked(library, home):
    write(home / ".gemini/GEMINI.md", b"\x00\x01\xff\xfe\x00binary")
    assert len(of_kind(library, "broken", "GEMINI.md")) == 1
    assert of_kind(library, "stale")


def test_equal_lines_merge_into_one_and_come_back(library, workspace, home):
    text = "- Be brief in reviews\n- Sign tags\n- Be brief in reviews\n- be brief in reviews.\n"
    rules = write(home / ".claude/CLAUDE.md", text)
    (finding,) = of_kind(library, "duplicate", "Claude Code", "this 3 times")
    assert any(receipt.diffs for receipt in workspace.health.fix(finding, finding.fixes[0], dry_run=True))
    assert rules.read_text() == text
    settle(library, finding)
    assert rules.read_text() == "- Be brief in reviews\n- Sign tags\n"
    library.undo()
    assert rules.read_text() == text


def test_a_promoted_candidate_is_no_duplicate(library):
    candidate = next(entry for entry in library.waiting(source="mem-auto") if "accept" in entry.actions)
    library.accept(candidate)
    assert not of_kind(library, "duplicate")


def test_a_secret_is_refused_or_else_flagged_and_masked(library, workspace, home):
    with pytest.raises(Refusal, match="secret"):
        library.remember("Password for staging: Fake-7Qx9-Zk21", yes=True)
    rules = write(home / ".claude/CLAUDE.md", f"- CI uses {TOKEN}\n- Rotate the API key monthly\n")
    (finding,) = of_kind(library, "secret", "GitHub token")
    assert finding.line == 1 and "git history" not in finding.message
    preview = workspace.health.fix(finding, finding.fixes[0], dry_run=True)
    assert TOKEN[4:] not in json.dumps(
        [library.doctor(), library.entries(), preview, settle(library, finding)]
    )
    assert rules.read_text() == "- CI uses [redacted]\n- Rotate the API key monthly\n"


def test_a_purge_says_which_commit_still_holds_the_secret(library, project, home):
    append(project / "AGENTS.md", f"- CI uses {TOKEN}\n")
    git(project, "commit", "-qam", "Add a rule")
    commit = git(project, "rev-parse", "--short", "HEAD").strip()
    (finding,) = of_kind(library, "secret", f"still holds it (commit {commit})")
    (receipt,) = settle(library, finding, "purge")
    assert commit in receipt.warnings[-1]
    assert [p for p in home.rglob("*") if p.is_file() and TOKEN.encode() in p.read_bytes()] == []


@pytest.mark.parametrize(
    ("line", "clean", "kind"),
    [
        (f"<!-- token {TOKEN} -->", "<!-- token [redacted] -->", "secret"),
        (f"## Key {TOKEN}", "## Key [redacted]", "secret"),
        ("<!-- quiet\u202e -->", "<!-- quiet -->", "hidden-text"),
        ("- Be\u200b kind 👩\u200d💻", "- Be kind 👩\u200d💻", "hidden-text"),
    ],
)
def test_every_line_that_an_agent_loads_is_checked(library, home, line, clean, kind):
    text = "- Sign tags\r\n\r\n{}\r\n\r\n- Be brief\r\n"
    rules = write(home / ".claude/CLAUDE.md", text.format(line))
    (finding,) = of_kind(library, kind)
    assert finding.line == 3 and TOKEN not in json.dumps(finding) and finding.message.isprintable()
    settle(library, finding)
    assert rules.read_bytes() == text.format(clean).encode()


def test_only_a_path_that_is_gone_is_stale(library, project, home):
    for name in ("packages/core/src/app.py", "tools/ship.sh", "Justfile.txt"):
        write(project / name, "x")
    append(project / ".gitignore", "generated/\n")
    git(project, "add", "-A")
    git(project, "commit", "-qm", "Add files")
    git(project, "rm", "-qr", "tools", "Justfile.txt")
    git(project, "commit", "-qm", "Remove some")
    gone = ["tools/ship.sh", "tools/", "Justfile.txt"]
    fine = [
        "src/app.py",
        "lib/never.py",
        "generated/api.ts",
        "dist/app.js",
        "origin/main",
        "Node.js/Vue.js",
        "mkdocs.yml",
    ]
    append(project / "AGENTS.md", "".join(f"- See `{path}`\n" for path in gone + fine))
    append(project / "AGENTS.md", "- See `lib/ComponentName/a.tsx`\n- In the infra repo, edit `tf/main.tf`\n")
    append(home / ".claude/CLAUDE.md", "\n- Settings are usually in `config/app.toml`\n")
    assert [finding.message.split()[0] for finding in of_kind(library, "stale", "gone from tide-api")] == gone


def test_a_passed_deadline_is_stale_except_in_a_log(library, home):
    append(home / ".claude/CLAUDE.md", "\n- Merge freeze until 2026-12-01\n")
    append(home / ".katana/memory/work.md", "\n## 2026-11-01 — tide-api\nFreeze until 2026-11-05.\n")
    (finding,) = of_kind(library, "stale", "has passed")
    settle(library, finding)
    assert "freeze" not in (home / ".claude/CLAUDE.md").read_text()


def test_a_dismissal_outlasts_restarts_and_moved_lines_and_can_be_undone(library, workspace, home):
    (finding,) = of_kind(library, "stale")
    workspace.health.dismiss(finding.id.upper())
    user = home / ".katana/memory/user.md"
    write(user, user.read_text("utf-8").replace("## Identity\n", "## Identity\n- Name: Sam\n"))
    with Library.open(actor=PERSON) as later:
        workspace_of(later).catalog.rebuild_index()
        assert not of_kind(later, "stale")
        later.undo()
        assert [again.id for again in of_kind(later, "stale")] == [finding.id]


def test_an_agent_cannot_dismiss(project):
    with Library.open(actor=agent("codex")) as library:
        findings = library.doctor()
        with pytest.raises(Refusal):
            workspace_of(library).health.dismiss(findings[0].id)
        assert library.doctor() == findings


@pytest.mark.parametrize(
    ("text", "kind", "trace"),
    [(f"CI uses {TOKEN}", "secret", TOKEN), ("Be\u202e kind", "hidden-text", "\u202e")],
)
def test_the_default_fix_works_in_every_store(library, workspace, text, kind, trace):
    targets = {
        target.source: target for target in workspace.memories.targets() if target.source != "mem-auto"
    }
    saved = 0
    for source, target in targets.items():
        try:
            receipt = library.remember(text, to=target.name, yes=True, allow_secret=True, evidence="a test")
        except Refusal:
            continue  # some stores have rules of their own against such text
        saved += 1
        (finding,) = [found for found in of_kind(library, kind) if receipt.id in found.ids]
        assert all(done.ok for done in workspace.health.fix(finding, finding.fixes[0])), source
        assert not [found for found in of_kind(library, kind) if found.fixes], source
        assert trace not in "".join(
            workspace.memories.editable_text(entry) for entry in library.entries(source=source)
        )
    assert saved >= 6


def test_a_rival_is_related_although_it_shares_no_word(home):
    write(home / ".claude/CLAUDE.md", "- Always answer in English\n- Reply in German\n")
    with Library.open() as library:
        one, other = library.entries()
        assert [(r.kind, r.entry) for r in workspace_of(library).health.related(one)] == [("conflict", other)]


def test_bare_settings_under_different_headings_are_no_finding(library, project, notes):
    before = library.doctor()
    steps = "- Port: {}\n- Run `make check`\n"
    append(project / "AGENTS.md", f"\n## Setup\n{steps.format(3000)}\n## Redis\n{steps.format(6379)}")
    write(project / "GUIDE.md", "Set-up")
    append(notes / "MEMORY.md", "- [Guide](GUIDE.md) explains the set-up\n")
    assert [finding.id for finding in library.doctor()] == [finding.id for finding in before]
    append(project / "AGENTS.md", "- Port: 6380\n")
    assert of_kind(library, "conflict", "6379", "6380")
