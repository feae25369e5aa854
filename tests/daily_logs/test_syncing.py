import os
import random
import shutil
import subprocess
import threading

import pytest

from memo_tui import Library, Refusal
from memo_tui.analysis.secrets.scan import mask
from memo_tui.daily_logs.sync.contents import Contents
from memo_tui.daily_logs.sync.merge import reconcile
from memo_tui.daily_logs.sync.remote import Remote, find_remote
from tests.daily_logs.devices import BRANCH, LOG, Device, devices
from tests.support import git, snapshot, workspace_of, write

TOKEN = "ghp_" + "aB3dE5gH7jK9mN1pQ2sT4vW6yZ8cF0iL2oR4"
OLD, TASK = "2026-10-01.md", "handoffs/2026-12-20__task.md"


@pytest.fixture
def fresh(home):
    return devices(home, "laptop", "desk")


@pytest.fixture
def pair(fresh):
    """Two devices in sync, with a log, an expired log and a handoff."""
    a, b = fresh
    a.note("shared")
    a.write(OLD, "- [Rejected] [09:00] old\n")
    a.write(TASK, "# Task\n\none\n\ntwo\n")
    a.push()
    b.pull()
    return fresh


def settle(a, b):
    a.push(), b.push(), a.pull()
    assert a.files() == b.files()
    return a.text()


def before_the_next_push(monkeypatch, action):
    """Run something once, after the merge is made and before it is sent."""
    push, pending = Remote.push, [action]

    def late(remote, commit, tip):
        if pending:
            pending.pop()()
        push(remote, commit, tip)

    monkeypatch.setattr(Remote, "push", late)


def test_the_branch_and_tree_are_the_scripts(fresh):
    a, b = fresh
    a.write(LOG, "\ufeff- [Candidate] one\r\n")
    a.write(".handoff-migrated", "")
    a.write(".gitignore", "*\n")
    (a.folder / "handoffs").mkdir()
    before, said = a.files(), []
    assert "does not exist yet; 2 local files" in a.status().message
    a.push(report=said.append)
    assert [line.split()[0] for line in said] == ["Fetching", "Comparing", "Pushing", "Updating"]
    inside = [".gitignore", ".gitkeep", LOG, "handoffs/.gitkeep"]
    assert a.remote_names() == [".gitattributes", *(f".memories/{name}" for name in inside)]
    assert git(a.bare, "show", f"{BRANCH}:.gitattributes") == ".memories/** text eol=lf\n"
    assert git(a.bare, "rev-list", "--count", "--all") == "1\n"
    assert (a.files(), git(a.top, "branch")) == (before, "* main\n")
    assert a.status().message.startswith("In sync")
    b.status()
    assert not b.folder.exists()
    b.pull()
    assert b.files() == {LOG: b"- [Candidate] one\n", ".gitignore": b"*\n"}


def test_status_and_diff_name_each_difference(pair):
    a, b = pair
    a.note("new", "2026-12-25.md")
    a.push()
    b.note("mine")
    b.write("handoffs/2026-12-25__b.md", "b\n")
    status = b.status()
    assert status[4:7] == (("handoffs/2026-12-25__b.md",), ("2026-12-25.md",), (LOG,))
    assert "+- [Candidate] [10:00] mine" in status.diffs[0].lines


@pytest.mark.parametrize("direction", ["pull", "push"])
@pytest.mark.parametrize("own_notes", [True, False])
def test_a_first_sync_keeps_both_sides(fresh, direction, own_notes):
    a, b = fresh
    a.note("from a")
    a.write(TASK, "task\n")
    a.push()
    b.folder.mkdir()
    if own_notes:
        b.note("from b")
    b.sync(direction)
    assert "from a" in b.text() and TASK in b.files()
    assert ("from b" in settle(b, a)) == own_notes


@pytest.mark.parametrize("direction", ["pull", "push"])
@pytest.mark.parametrize("by_script", [True, False])
def test_a_compaction_elsewhere_keeps_what_is_new_and_honours_deletions(pair, direction, by_script):
    a, b = pair
    a.delete(OLD)
    a.write(TASK, "newer\n")
    a.note("from a")
    a.script("compact") if by_script else a.compact()
    assert git(a.bare, "rev-list", "--count", BRANCH) == "1\n"
    b.note("unpushed")
    b.sync(direction)
    assert OLD not in b.files() and b.files()[TASK] == b"newer\n"
    assert all(words in settle(b, a) for words in ("from a", "unpushed"))


def test_a_rejected_push_touches_nothing_and_its_retry_deletes_nothing(pair):
    a, b = pair
    a.note("from a", "2026-12-25.md")
    a.push()
    b.note("from b")
    hook = write(b.bare / "hooks/pre-receive", "#!/bin/sh\nexit 1\n")
    hook.chmod(0o755)
    before = b.files()
    with pytest.raises(Refusal, match=r"push to shared/.* failed.*declined.*untouched"):
        b.push()
    assert b.files() == before
    hook.unlink()
    text = settle(b, a)
    assert "from a" in text and "from b" in text


def test_a_push_that_loses_a_race_merges_and_tries_again(pair, monkeypatch):
    a, b = pair
    a.note("from a"), b.note("from b")
    before_the_next_push(monkeypatch, a.push)
    b.push()
    assert "from a" in b.text() and b.status().message.startswith("In sync")


def test_what_an_agent_writes_during_a_sync_stays(pair, monkeypatch):
    a, b = pair
    a.note("from a")
    a.delete(TASK)
    a.push()
    b.note("from b")
    inode = b.folder.stat().st_ino

    def agent():
        b.note("meanwhile"), b.note("new day", "2026-12-25.md"), b.write(TASK, "resumed\n")

    before_the_next_push(monkeypatch, agent)
    b.push()
    text = settle(b, a)
    assert all(text.count(words) == 1 for words in ("from a", "from b", "meanwhile", "new day", "resumed"))
    assert b.folder.stat().st_ino == inode


def test_an_agent_that_appends_all_through_several_syncs_loses_no_line(pair):
    a, b = pair
    stop, written = threading.Event(), []

    def agent():
        while not stop.wait(0.01):
            written.append(f"live-{len(written)}.")
            b.note(written[-1])

    thread = threading.Thread(target=agent)
    thread.start()
    try:
        for direction in ("pull", "push"):
            a.note(f"before the {direction}"), a.push()
            b.sync(direction)
    finally:
        stop.set()
        thread.join()
    text = settle(b, a)
    assert {text.count(words) for words in (*written, "before the pull", "before the push")} == {1}


def test_compacting_takes_in_what_others_pushed_and_stops_if_they_push_again(pair, monkeypatch):
    a, b = pair
    b.note("first"), b.push()
    a.compact()
    assert "first" in a.text()
    with a.open() as library:
        plan = workspace_of(library).daily_logs.plan_compact()
        b.note("second"), b.push()
        with pytest.raises(Refusal, match="moved"):
            workspace_of(library).daily_logs.apply(plan)
    b.note("third")
    before_the_next_push(monkeypatch, b.push)
    with pytest.raises(Refusal, match="failed"):
        a.compact()
    assert "third" in git(a.bare, "show", f"{BRANCH}:.memories/{LOG}")


def test_a_closed_handoff_stays_closed_unless_it_was_changed_elsewhere(pair):
    a, b = pair
    a.delete(TASK)
    b.note("other"), b.push()
    a.pull()
    assert TASK not in a.files()
    b.write(TASK, "still going\n"), b.push()
    assert "so it stays" in a.pull().warnings[0]
    a.delete(TASK)
    settle(a, b)
    assert TASK not in b.files()


def test_a_handoff_merges_by_lines_and_else_keeps_both_versions(pair):
    a, b = pair
    a.write(TASK, "# Task\n\nONE\n\ntwo\n"), b.write(TASK, "# Task\r\n\r\none\r\n\r\nTWO\r\n")
    a.push(), b.push(), a.pull()
    assert b.files()[TASK] == b"# Task\r\n\r\nONE\r\n\r\nTWO\r\n"
    a.write(TASK, "by a\n"), b.write(TASK, "by b\n")
    a.push()
    assert any(TASK in line and "here and elsewhere" in line for line in b.status().lines)
    assert "conflicted copy" in b.push().warnings[0]
    a.pull()
    assert "by a" in a.text() and "by b" in a.text()
    with a.open() as library:
        assert len(workspace_of(library).daily_logs.handoffs()) == 1
        workspace_of(library).daily_logs.apply(workspace_of(library).daily_logs.plan_clean())
    assert a.files()[TASK] == b"by b\n\nby a\n"


def test_undoing_a_pull_never_turns_into_a_deletion(pair):
    a, b = pair
    a.note("from a"), a.note("new day", "2026-12-25.md"), a.push()
    before = b.files()
    b.pull(), b.push()
    with b.open() as library:
        library.undo()
    assert b.files() == before
    text = settle(b, a)
    assert "from a" in text and "new day" in text


def test_open_candidates_deleted_elsewhere_are_told_and_undo_brings_them_back(pair):
    a, b = pair
    a.delete(LOG), a.push()
    assert "1 open candidate" in b.pull().warnings[0]
    with b.open() as library:
        library.undo()
    assert "shared" in settle(b, a)


@pytest.mark.parametrize("loss", ["folder", "files", "branch", "state", "set back", "script"])
def test_an_accident_on_either_side_deletes_nothing(pair, home, loss):
    a, b = pair
    a.note("latest"), a.push()
    before = a.files()
    if loss in ("folder", "files"):
        shutil.rmtree(a.folder)
        a.folder.mkdir() if loss == "files" else None
    elif loss == "state":
        shutil.rmtree(home / ".local")
        a.delete(TASK)
    elif loss == "script":
        newcomer = Device(home / "newcomer", a.bare)
        newcomer.folder.mkdir()
        newcomer.script("push")
        assert len(a.remote_names()) == 2
    else:
        ref = f"refs/heads/{BRANCH}"
        git(a.bare, "update-ref", *(("-d", ref) if loss == "branch" else (ref, f"{ref}~")))
    settle(a, b)
    assert b.files() == before


def test_a_device_that_runs_the_script_takes_part(pair, home):
    a, _ = pair
    other = Device(home / "other", a.bare)
    assert other.script("pull") and other.files() == a.files()
    other.note("by script"), other.delete(TASK), other.write("2026-12-01.md", "### [Handoff] Old\n- x\n")
    assert other.script("push")
    a.note("by memo")
    assert a.push().warnings[0].hint == "migrate"
    assert other.script("pull") and other.files() == a.files()
    assert TASK not in a.files() and "by script" in a.text() and "by memo" in a.text()
    other.write("2026-12-01.md", "- a later note\n\n### [Handoff] Old\n- x\n")
    assert other.script("push") and a.push().warnings == ()


def test_a_stale_log_from_the_script_takes_no_candidate_or_decision_away(pair, home):
    a, b = pair
    other = Device(home / "other", a.bare)
    other.script("pull")
    a.write(LOG, a.files()[LOG].replace(b"Candidate", b"Promoted"))
    a.note("pushed since"), a.push()
    other.script("compact")
    text = settle(a, b)
    assert "[Promoted] [10:00] shared" in text and "pushed since" in text


@pytest.mark.parametrize(("words", "private"), [("Ask Robin about it", "Robin"), (TOKEN, TOKEN)])
def test_a_redaction_by_the_script_and_a_removal_by_us_are_honoured(pair, home, words, private):
    a, b = pair
    a.note(words), a.push(allow_secret=True)
    other = Device(home / "other", a.bare)
    other.script("pull")
    other.write(LOG, other.files()[LOG].replace(private.encode(), b"redacted"))
    other.script("push")
    assert private not in settle(a, b)
    a.write(LOG, "# 2026-12-24\n")
    assert "redacted" not in settle(a, b)


def test_the_script_in_the_same_clone_follows_but_never_leads(pair):
    a, b = pair
    b.script("pull")
    a.note("from a"), a.push()
    b.status()
    assert "from a" not in (b.worktree / ".memories" / LOG).read_text()
    b.compact()
    b.note("after compacting")
    assert b.script("pull") and "after compacting" in b.text()
    a.note("clash"), a.push()
    assert not b.script("push")
    with pytest.raises(Refusal, match="rebase"):
        b.pull()
    git(b.worktree, "rebase", "--abort")
    write(b.worktree / "stray", "x")
    with pytest.raises(Refusal, match="uncommitted"):
        b.push()
    (b.worktree / "stray").unlink()
    text = settle(b, a)
    assert "clash" in text and "after compacting" in text and b.script("push")


def test_odd_names_and_links_on_the_remote_write_nothing_outside(pair, home):
    a, b = pair

    def plumb(*arguments, stdin):
        command = [
            "git",
            "-C",
            str(a.bare),
            "-c",
            "user.name=x",
            "-c",
            "user.email=x@example.org",
            *arguments,
        ]
        return subprocess.run(command, input=stdin, capture_output=True, text=True, check=True).stdout.strip()

    blob = plumb("hash-object", "-w", "--stdin", stdin="../AGENTS.md")
    inner = plumb("mktree", stdin=f"100644 blob {blob}\tAGENTS.md\n")
    rows = git(a.bare, "ls-tree", "-z", f"{BRANCH}:.memories").split("\0")[:-1]
    rows += [f"040000 tree {inner}\t{name}" for name in ("..", ".GIT", "linked", "plain")]
    rows += [
        f"120000 blob {blob}\t2026-12-25.md",
        f"100644 blob {blob}\t..\\x.md",
        f"100644 blob {blob}\tok.md",
    ]
    folder = plumb("mktree", "-z", stdin="\0".join(rows) + "\0")
    tree = plumb("mktree", stdin=f"040000 tree {folder}\t.memories\n100644 blob {blob}\tREADME.md\n")
    git(a.bare, "update-ref", f"refs/heads/{BRANCH}", plumb("commit-tree", tree, "-p", BRANCH, stdin="odd"))
    (b.folder / "linked").symlink_to(b.top)
    (b.folder / "private.md").symlink_to(write(home / "private", "mine\n"))
    b.write("plain", "a file\n")
    before = snapshot(home)
    b.note("still works")
    assert len(b.push().warnings) >= 6
    assert snapshot(home).keys() - before.keys() - {n for n in snapshot(home) if "shared.git" in n} == {
        "desk/.memories/ok.md"
    }
    assert ".memories/private.md" not in b.remote_names()
    (b.folder / "linked").unlink()
    b.push()
    assert "linked/AGENTS.md" in b.files()  # it was never here, so it was not deleted here


def test_a_folder_that_is_a_link_is_not_sent(fresh, home):
    a, _ = fresh
    a.folder.symlink_to(write(home / "private/notes.md", "mine\n").parent)
    with pytest.raises(Refusal, match="link"):
        a.push()


def test_other_files_travel_byte_for_byte(pair):
    a, b = pair
    picture = b"\x89PNG\r\n\x1a\n\0\xff"
    a.write('shots/été "1".png', picture)
    a.push(), b.pull()
    assert b.files()['shots/été "1".png'] == picture
    a.delete('shots/été "1".png')
    settle(a, b)


def test_a_secret_is_not_pushed_unless_the_person_says_so(pair):
    a, _ = pair
    a.note("Password for staging: Fake-7Qx9-Zk21")
    assert "Fake-7Qx9" not in str(a.status())
    with pytest.raises(Refusal, match=rf"{LOG}:4 seems to hold a secret"):
        a.push()
    a.push(allow_secret=True)
    a.note("later")
    assert a.push().status == "synced"


def test_who_may_not_write_does_not_push_either(fresh):
    a, _ = fresh
    a.note("x")
    with Library.open(cwd=a.top, actor="agent:codex") as library, pytest.raises(Refusal, match="Only the"):
        workspace_of(library).daily_logs.sync("push")
    assert git(a.bare, "for-each-ref") == ""


def test_the_remote_is_chosen_as_the_script_does(fresh):
    a, _ = fresh

    def chosen(**variables):
        return find_remote(str(a.top), variables).name

    assert chosen() == "shared"
    for name in ("origin", "fork", "mirror"):
        git(a.top, "remote", "add", name, str(a.bare))
    with pytest.raises(Refusal, match="fork, mirror, origin, shared"):
        chosen()
    for key, name in (
        ("branch.main.remote", "origin"),
        ("remote.pushDefault", "fork"),
        ("branch.main.pushRemote", "mirror"),
    ):
        git(a.top, "config", key, name)
        assert chosen() == name
    assert chosen(MEM_SYNC_REMOTE="shared") == "shared"


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        (("remote", "remove", "shared"), "no remote"),
        (("remote", "set-url", "shared", "../gone.git"), "Cannot reach the remote shared"),
        (("config", "remote.pushDefault", "typo"), "'typo'.*does not exist"),
        (("config", "user.email", "@example.org"), "user.email"),
    ],
)
def test_a_missing_remote_is_a_clear_error(fresh, command, cause):
    a, _ = fresh
    a.note("x")
    before = a.files()
    git(a.top, *command)
    for direction in ("pull", "push"):
        with pytest.raises(Refusal, match=cause):
            a.sync(direction)
    assert a.files() == before


@pytest.mark.parametrize("seed", range(25 if os.environ.get("MEMO_SOAK") else 1))
def test_random_work_on_three_devices_loses_and_revives_nothing(home, seed):
    chance = random.Random(seed)
    everyone = devices(home, "a", "b", "c")
    notes, resolved, handoffs, closed = set(), set(), set(), set()
    for step in range(70):
        device = chance.choice(everyone)
        move = chance.choice(["note"] * 3 + ["resolve", "start", "close", "pull", "push", "push", "compact"])
        files = device.files()
        if move == "note":
            notes.add(f"note-{step}.")
            device.note(f"note-{step}.", f"2026-12-2{chance.randrange(2)}.md")
        elif move == "start":
            handoffs.add(name := f"handoffs/2026-12-20__task-{step}.md")
            device.write(name, f"task {step}\n")
        elif move == "close" and (here := sorted(handoffs & files.keys())):
            closed.add(name := chance.choice(here))
            device.delete(name)
        elif move == "resolve" and (here := sorted(note for note in notes if note in device.text())):
            resolved.add(note := chance.choice(here))
            for name, data in files.items():
                device.write(
                    name, data.decode().replace(f"Candidate] [10:00] {note}", f"Promoted] [10:00] {note}")
                )
        elif move in ("pull", "push", "compact"):
            getattr(device, move)()
    for device in everyone:
        device.push()
    for device in everyone:
        device.pull()
        assert device.files() == everyone[0].files()
    lines = [line for line in everyone[0].text().splitlines() if "note-" in line]
    assert sorted(lines) == sorted(
        f"- [{'Promoted' if note in resolved else 'Candidate'}] [10:00] {note}" for note in notes
    )
    assert handoffs & everyone[0].files().keys() == handoffs - closed


@pytest.mark.parametrize("loss", ["deleted", "set back"])
def test_a_lost_branch_that_a_stale_device_pushes_to_first_deletes_nothing(pair, loss):
    a, b = pair
    a.note("latest"), a.write("handoffs/2026-12-24__new.md", "# New task\n"), a.push()
    ref = f"refs/heads/{BRANCH}"
    git(a.bare, "update-ref", *(("-d", ref) if loss == "deleted" else (ref, f"{ref}~")))
    b.note("meanwhile", "2026-12-23.md")
    text = settle(b, a)
    assert [text.count(words) for words in ("shared", "latest", "New task", "meanwhile")] == [1] * 4


def test_the_script_compacting_before_it_pulls_takes_no_open_candidate_away(pair, home):
    a, b = pair
    b.script("pull")
    a.note("pushed since", "2026-12-25.md"), a.push()
    b.script("compact")
    a.pull()
    assert "pushed since" in a.text()


@pytest.mark.parametrize("time", ["", "[10:00] "])
def test_another_candidate_of_the_same_time_is_no_rewording(pair, time):
    a, b = pair
    b.script("pull")
    for device, words in ((a, "Tides are stored in UTC"), (b, "Never deploy on Fridays")):
        device.write(LOG, device.files()[LOG].decode() + f"- [Candidate] {time}{words}\n")
    a.push(), b.script("compact"), a.pull()
    assert "Tides are stored in UTC" in a.text() and "Never deploy on Fridays" in a.text()


@pytest.mark.parametrize(("name", "encoding"), [("notes.md", "latin-1"), ("notes.env", "utf-16")])
def test_a_secret_is_not_pushed_in_another_encoding_either(fresh, name, encoding):
    fresh[0].write(name, f"Café {TOKEN}".encode(encoding))
    with pytest.raises(Refusal, match="secret"):
        fresh[0].push()


def test_a_notice_that_is_cut_short_shows_no_part_of_a_secret():
    base, ours, theirs = (
        {LOG: f"- [{tag}] [10:00] The deploys to staging all need the one at {TOKEN}\n"}
        for tag in ("Candidate", "Promoted", "Rejected")
    )
    [notice] = reconcile(base, Contents(ours), Contents(theirs)).notices
    assert "The deploys" in notice and TOKEN[6:14] not in mask(notice)
