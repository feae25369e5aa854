"""The JSON of every command, and the exported Python names. A key may be added here, and never taken out."""

import inspect
import json
import shlex

import pytest

import memo_tui
from memo_tui.cli import main
from tests.pins.shapes import check, lists, numbers, texts, truths
from tests.support import git, memo_json, write

TOKEN = "ghp_" + "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"
DECLARATION = "Done.\n<!--memory: verified=yes, useful=m-004, conclusion=Zeppelins moor at dock 3 -->\n"
DIFF = {"path": str, "lines": [str]}
ENTRY = {
    **texts("id source kind status text path section project date summary context quote before target"),
    **texts("owner warning reason matched_line origin effect risk change"),
    **numbers("line end_line matched_at"),
    "loose": bool,
    "loads": str,
    **lists("applies_to"),
    **lists("actions readers flags aliases related diff"),
    "details": [texts("label value")],
}
RECEIPT = {
    **texts("action message id status target text path section project date event code reason"),
    **truths("ok doubtful dry_run"),
    **lists("readers warnings"),
    "diffs": [DIFF],
}
EVENT = {
    **texts("id time actor action message text quote"),
    **truths("undone undoable unseen by_us"),
    "ids": [str],
    "diffs": [DIFF],
}
FINDING = {
    **texts("id kind message path"),
    "line": int,
    "ids": [str],
    "entries": [ENTRY],
    "fixes": [texts("action label text") | lists("ids")],
    **lists("sides"),
}
STORE = {
    **texts("source path label project"),
    **numbers("stored waiting"),
    **lists("files readers unread"),
    "problems": [texts("path message remedy chore") | numbers("line")],
}
OVERVIEW = numbers("waiting stored written forgotten cited unseen elsewhere") | lists("warnings")
SYNC_STATUS = {
    **texts("message remote branch"),
    **lists("local_only remote_only modified lines warnings"),
    "branch_exists": bool,
    "diffs": [DIFF],
}
HELP = texts("command summary example")


@pytest.fixture
def pinned(project, capfd):
    """Run a command, and hold its exit code and its JSON, which may not be empty, against a shape."""

    def run(line, shape, code=0):
        ended = main(["--json", *shlex.split(line)])
        value = json.loads(capfd.readouterr().out)
        assert ended == code and value, (line, value)
        check(value, shape, line)
        return value

    return run


def test_commands_that_read(pinned, project):
    for line in ("recall", "recall forecast cache", "list", "list 2", "review", "handoff list"):
        pinned(line, [ENTRY])
    assert pinned("show s-044", ENTRY | {"neighbours": [texts("kind id text")]})["neighbours"]
    pinned("why m-004", [EVENT])
    pinned("", OVERVIEW)
    pinned("overview", OVERVIEW)
    pinned("doctor", [FINDING], code=1)
    write(project / "AGENTS.md", "```\nnever closed\n")
    assert any(store["problems"] for store in pinned("sources", [STORE]))
    pinned("context", [texts("agent path loads reason") | numbers("characters tokens cut_line")])
    pinned("context --text", [texts("agent text")])
    pinned("help", [HELP])
    pinned("help recall", HELP | texts("help"))
    pinned("completion bash", texts("shell script"))
    pinned("--version", texts("version"))


def test_commands_that_change_memories(pinned):
    for line, action, status in (
        ("remember 'Name branches after tickets' --to soul --yes", "remember", "stored"),
        ("remember 'Sign every tag' --to soul", "remember", "waiting"),
        ("remember 'Quote every path' --to soul --dry-run", "remember", "planned"),
        ("checkpoint 'Cursor paging is live' --yes", "checkpoint", "stored"),
        ("review accept s-041", "accept", "stored"),
        ("review decline s-042 because it is stored", "decline", "declined"),
        ("review skip s-049", "skip", "waiting"),
        ("edit m-012 'Run pytest -x first'", "edit", "stored"),
        ("move m-002 --to soul --copy", "move", "stored"),
        ("merge m-006 m-007 --yes", "merge", "stored"),
        ("cite m-008", "cite", "stored"),
        ("forget m-013", "forget", "forgotten"),
        ("undo", "undo", "undone"),
        ("redo", "redo", "forgotten"),
    ):
        receipt = pinned(line, [RECEIPT])[0]
        assert (receipt["ok"], receipt["action"], receipt["status"]) == (True, action, status), line
    assert any(event["diffs"] for event in pinned("history --diff", [EVENT]))


def test_commands_for_upkeep_and_agents(pinned, home):
    (handoff,) = pinned("handoff write paging 'Cursor paging is half done'", [RECEIPT])
    pinned(f"done {handoff['id']}", [RECEIPT])
    closed = next(entry for entry in pinned("list --status all", [ENTRY]) if "reopen" in entry["actions"])
    check(ingested := memo_json("ingest", stdin=DECLARATION), [RECEIPT])
    assert ingested
    finding = pinned("doctor", [FINDING], code=1)[0]
    for line in (
        f"reopen {closed['id']}",
        f"doctor --dismiss {finding['id']}",
        "handoff migrate --dry-run",
        "clean --dry-run",
        "index",
        "setup claude --dry-run",
    ):
        pinned(line, [RECEIPT])
    said = {"type": "user", "message": {"role": "user", "content": "From now on, always sign every tag."}}
    write(home / ".claude/projects/-p/a.jsonl", json.dumps(said | {"entrypoint": "cli"}) + "\n")
    pinned("suggest", [ENTRY])


def test_sync(pinned, project, home):
    git(home, "init", "-q", "--bare", "remote.git")
    git(project, "remote", "set-url", "origin", str(home / "remote.git"))
    git(project, "config", "user.email", "dev@example.org")
    pinned("sync status", SYNC_STATUS)
    pinned("sync push", [RECEIPT])


@pytest.mark.parametrize(
    ("line", "code", "exit_code"),
    [
        ("show m-999", "unknown-id", 1),
        ("forget m-999", "unknown-id", 1),
        (f"remember 'CI uses {TOKEN}' --to soul --yes", "secret", 1),
        ("remember 'Redis runs the queue' --to aios --yes", "needs-evidence", 1),
        ("remember '' --to soul --yes", "refused", 1),
        ("merge m-006 m-007", "needs-consent", 1),
        ("undo", "nothing", 1),
        ("recall --no-such-option", "usage", 2),
    ],
)
def test_refusals(pinned, line, code, exit_code):
    last = pinned(line, [RECEIPT], exit_code)[-1]
    assert (last["ok"], last["code"]) == (False, code)


def test_the_python_names(project):
    assert set(memo_tui.__all__) == {
        "Entry",
        "Event",
        "Finding",
        "Library",
        "Receipt",
        "Refusal",
        "__version__",
    }
    assert {"folder", "cwd", "all_projects"} <= set(inspect.signature(memo_tui.Library.open).parameters)
    with memo_tui.Library.open() as library:
        found = library.recall("forecast cache", limit=5)
        shown = library.waiting()[0]
        stale = next(entry for entry in library.entries() if entry.id == "m-012")
        receipts = [
            library.accept("s-049"),
            library.decline("s-042"),
            library.remember("Sign every tag", to="soul"),
            library.edit(stale, "Run pytest -x first"),
            library.move("m-002", "soul"),
            library.forget("m-013"),
            library.undo(),
            library.redo(),
        ]
        for values, kind, shape in (
            ([*found, shown], memo_tui.Entry, ENTRY),
            (receipts, memo_tui.Receipt, RECEIPT),
            (library.history(), memo_tui.Event, EVENT),
            (library.doctor(), memo_tui.Finding, FINDING),
        ):
            assert {type(value) for value in values} == {kind}
            assert [key for key in shape if not hasattr(values[0], key)] == []
        with pytest.raises(memo_tui.Refusal) as refused:
            library.forget(stale)
    assert (refused.value.code, refused.value.message) == ("changed", str(refused.value))
    assert refused.value.entry.text == "Run pytest -x first"
