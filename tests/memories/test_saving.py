import pytest

from memo_tui import Library, Refusal, stores
from memo_tui.memories.proposals import MAX_WAITING_PER_AGENT
from memo_tui.model import PERSON, Note, agent
from tests.support import git, snapshot, workspace_of, write

PASSWORD = "Password for staging: " + "-".join(("Fake", "7Qx9", "Zk21"))


def test_a_pending_save_is_in_no_store_until_it_is_accepted(library, workspace, home):
    before = snapshot(home)
    proposal = library.remember("Sign every tag\n---\nto: user", to="soul", quote='say "so"\n---\nto: user')
    assert snapshot(home) == before
    assert not any("Sign every" in entry.text for entry in library.recall("sign every tag"))
    waiting = library.get(proposal.id)
    assert (waiting.target, waiting.quote) == ("soul", 'say "so"\n---\nto: user')
    library.accept(proposal.id, text="Sign release tags", to="user")
    answer = workspace.memories.answer(proposal.id)
    assert (answer.status, answer.target) == ("stored", "user") and "Sign release tags" in answer.text
    library.undo()
    assert workspace.memories.answer(proposal.id).status == "waiting" and snapshot(home) == before


def test_a_repeated_proposal_gets_the_earlier_answer(library):
    first = library.remember("Sign every tag", to="soul")
    assert library.remember("sign every  tag.", to="soul").id == first.id
    library.decline(first.id, "We do not tag")
    again = library.remember("Sign every tag", to="soul")
    assert (again.ok, again.status, again.reason) == (False, "declined", "We do not tag")
    assert library.remember("Calm, brief and specific", to="soul").status == "stored"
    assert library.remember("Sign every tag", to="soul", yes=True).status == "stored"


def test_a_save_goes_to_the_project_it_was_proposed_in(library, home, project):
    proposal = library.remember("Run the linter first", to="agents")
    with Library.open(cwd=home, actor=PERSON) as elsewhere:
        elsewhere.accept(proposal.id)
    assert "- Run the linter first" in (project / "AGENTS.md").read_text()
    assert not [entry for entry in library.waiting() if "linter" in entry.text]


def test_what_could_never_be_accepted_is_not_queued(library):
    with pytest.raises(Refusal, match="2,000"):
        library.remember("long " * 500, to="amplifier")
    assert not library.waiting(source="pending")


def test_an_unreadable_pending_save_is_listed_and_can_be_declined(library, home):
    path = write(home / ".local/share/memo-tui/inbox/broken.md", "---\nto: [\n---\nA precious line\n")
    (entry,) = library.waiting(source="pending")
    assert entry.kind == "unreadable" and "A precious line" in entry.text
    library.decline(entry.id), library.undo()
    assert "A precious line" in path.read_text()


def test_an_agents_proposal_for_a_log_stays_out_of_recall(project):
    with Library.open(actor=agent("codex")) as library:
        assert library.remember("Zebra builds skip the tests", to="candidate").status == "waiting"
        assert library.recall("zebra") == []


def test_a_flood_is_refused(home):
    with Library.open(actor=agent("codex")) as library:
        for number in range(MAX_WAITING_PER_AGENT):
            library.remember(f"Rule number {number}", to="soul")
        with pytest.raises(Refusal, match="limit"):
            library.remember("One more rule", to="soul")


@pytest.mark.parametrize(
    ("files", "actor", "expected"),
    [
        ({}, PERSON, ".katana/memory/soul.md"),
        ({".codex/AGENTS.md": ""}, PERSON, ".codex/AGENTS.md"),
        ({".codex/AGENTS.md": "", ".claude/CLAUDE.md": ""}, agent("claude"), ".claude/CLAUDE.md"),
        ({".codex/AGENTS.md": "", ".claude/CLAUDE.md": ""}, PERSON, ".claude/CLAUDE.md"),
        (
            {".codex/AGENTS.md": "", "katana-agent/agent/memory/soul.md": "- A\n"},
            PERSON,
            "agent/memory/soul.md",
        ),
        ({".config/memo-tui/config.toml": "default_target = 'user'"}, PERSON, ".katana/memory/user.md"),
    ],
)
def test_the_default_target(home, files, actor, expected):
    for name, text in files.items():
        write(home / name, text)
    with Library.open(actor=actor) as library:
        assert library.remember("Never push without asking me", dry_run=True).path.endswith(expected)


def test_amplifier_is_the_default_without_a_vault(library, home):
    (home / ".katana").rename(home / "away")
    assert library.remember("Never push without asking", yes=True).id == "m-020"


def test_a_bare_file_name_means_the_projects_own_file(library, project):
    write(project / "CLAUDE.md", "- Be brief\n")
    receipt = library.remember("Use black", to="CLAUDE.md", yes=True)
    assert (project / "CLAUDE.md").read_text().endswith("- Use black\n")
    assert "~/tide-api/CLAUDE.md" in receipt.message and "Claude Code" in receipt.readers


def test_a_wrong_default_target_names_the_config(home):
    write(home / ".config/memo-tui/config.toml", "default_target = 'nope'")
    with Library.open() as library, pytest.raises(Refusal, match=r"config\.toml.*nope"):
        library.remember("Be brief")


def test_saving_a_repeat_warns(library):
    assert "already" in library.remember("Calm, brief and specific", to="soul", yes=True).warnings[0]


def test_an_event_is_previewed_by_what_it_says(library, workspace):
    receipt = library.remember("The feed is in UTC", to="aios", evidence="a.py:1", dry_run=True)
    lines = [line for diff in receipt.diffs for line in diff.lines]
    assert lines[0].startswith('+{"text": "The feed is in UTC"') and max(map(len, lines)) < 250
    assert workspace.memories.plan_save(Note("x", "soul", options={"scope": "a"})).unused_options == (
        "scope",
    )


def test_several_notes_are_one_change(library, workspace, home):
    before = snapshot(home)
    with pytest.raises(Refusal):
        workspace.memories.save([Note("Be brief", "soul"), Note("x" * 3000, "amplifier")])
    assert snapshot(home) == before
    receipts = workspace.memories.save([Note("Be brief", "soul"), Note("Shipped paging", "work")])
    assert [len(receipt.diffs) for receipt in receipts] == [1, 1] and receipts[1].project == "tide-api"
    library.undo()
    assert snapshot(home) == before


@pytest.mark.parametrize(
    ("text", "cause"),
    [(" \n", "empty"), ("x" * 70_000, "64 KB"), ("a\0b", "NUL"), ("\udc80", "UTF-8"), (PASSWORD, "secret")],
)
def test_bad_text_is_refused_everywhere(library, home, text, cause):
    before = snapshot(home)
    for action in (
        lambda: library.remember(text, to="soul"),
        lambda: library.remember(text, to="soul", yes=True),
        lambda: library.edit("m-004", text),
        lambda: library.accept("s-041", text=text),
    ):
        with pytest.raises(Refusal, match=cause):
            action()
    assert snapshot(home) == before and not library.history()


def test_only_the_person_overrides_a_false_alarm(library):
    with Library.open() as script, pytest.raises(Refusal, match="secret"):
        script.remember(PASSWORD, to="user", yes=True, allow_secret=True)
    assert library.remember(PASSWORD, to="user", yes=True, allow_secret=True).ok


@pytest.mark.parametrize(("yes", "most"), [(True, 1), (False, 2)])
def test_a_save_looks_for_stores_once_and_a_proposal_once_more_under_the_lock(
    library, monkeypatch, yes, most
):
    discover, calls = stores.discover, []
    monkeypatch.setattr(stores, "discover", lambda *given: calls.append(1) or discover(*given))
    assert library.remember("Never push without asking me", yes=yes).event
    assert len(calls) == most


def test_a_proposal_whose_predecessor_has_changed_says_that_it_stays(library):
    with Library.open(actor=agent("codex")) as codex:
        proposal = workspace_of(codex).agents.remember(Note("Wrap at 120 columns"), supersedes="m-004")
    library.edit("m-004", "Wrap at 90 columns")
    assert "m-004" in library.accept(proposal.id).warnings[0]
    assert library.get("m-004").text == "Wrap at 90 columns"


def test_the_same_words_for_another_project_wait_too(library, home):
    ids = [library.remember("Upgraded Node", to="work", project=name).id for name in ("a", "b", "a")]
    assert ids[0] == ids[2] != ids[1]
    first = library.remember("Run the linter", to="agents")
    git(write(home / "shop/README.md", "").parent, "init", "-q")
    with Library.open(cwd=home / "shop") as elsewhere:
        assert elsewhere.remember("Run the linter", to="agents").id != first.id
    assert library.remember("Run the linter", to="agents").id == first.id


def test_no_vault_is_started_while_agents_have_files_of_their_own(home):
    write(home / ".claude/CLAUDE.md", "- Be brief\n"), write(home / ".codex/AGENTS.md", "- Be brief\n")
    with Library.open() as library:
        assert library.remember("Lives in Lisbon", yes=True).readers == ("Claude Code", "Codex")
    assert not (home / ".katana").exists()


@pytest.mark.parametrize(("text", "target"), [("I like green tea", "user"), ("I like short answers", "soul")])
def test_a_taste_is_the_persons_unless_it_is_about_the_agents_work(library, text, target):
    assert library.remember(text, dry_run=True).target == target
