import shutil
from datetime import timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memo_tui import Library, clock
from memo_tui.model import PERSON, Flag, agent
from memo_tui.stores import open_source
from memo_tui.stores.amplifier import inbox, lines
from tests.support import git, snapshot, workspace_of, write


def texts(library):
    return [(e.id, e.text, e.section, e.quote) for e in library.entries(source="amplifier", status="all")]


def test_the_sample_reads_as_described(library, workspace, store):
    before = snapshot(store)
    stored = library.entries(source="amplifier")
    assert [entry.kind for entry in stored].count("topic") == 3
    assert len(stored) == 17
    assert {entry.section for entry in stored[:14]} == {"General", "tide-api", "lantern-web"}
    waiting = sorted(library.waiting(source="amplifier"), key=lambda entry: entry.id)
    assert [entry.id for entry in waiting] == [f"s-0{n}" for n in (41, 42, 44, 45, 47, 48, 49)]
    assert ("Expires", "2027-01-14") in waiting[0].details
    assert waiting[5].quote == 'if you haven\'t run it, just say "not tested" instead of "should work"'
    assert {entry.id for entry in stored if Flag.CITED in entry.flags} >= {"m-003", "m-012"}
    assert library.get("3").quote == "stop calling pip here, this repo always goes through uv"
    assert library.get("m-003").date < library.get("m-004").date
    assert workspace.catalog.problems() == []
    assert snapshot(store) == before


def test_a_pointer_is_read_only_and_shows_its_topic(library, workspace, store):
    assert library.get("m-011").actions == ("cite",)
    assert "- [m-014] Build indexes on large tables concurrently" in workspace.reports.show("m-011").text
    (store / "topics" / "tide-api-migrations.md").unlink()
    assert library.get("m-011").actions == ("forget",)
    assert "topics/tide-api-migrations.md is missing" in workspace.catalog.problems()[0].message


@pytest.mark.parametrize(
    ("today", "warning"),
    [
        ("2027-01-06", None),
        ("2027-01-13", "Expires in 1 day "),
        ("2027-01-14", "Expires at Amplifier's next"),
    ],
)
def test_a_suggestion_warns_as_it_nears_expiry(library, monkeypatch, today, warning):
    assert library.get("s-041").warning is None
    monkeypatch.setenv("MEMO_TODAY", today)
    shown = library.get("s-041").warning
    assert shown.startswith(warning) if warning else shown is None


def test_why_tells_of_memories_and_suggestions_that_are_gone(library):
    assert [event.action for event in library.why("m-019")] == ["save", "forget"]
    assert [event.action for event in library.why("s-036")] == ["propose", "corrected-accept"]
    assert "88 columns" in library.why("m-004")[1].message


def test_why_tells_our_own_change_once_and_keeps_one_made_just_before(library, by_hand):
    by_hand("MEMORY.md", "- [m-020] Tag releases\n", "[m-020] Tag releases\n\nwriter: human\naction: save")
    moment = git(library.get("m-020").path.rpartition("/")[0], "log", "-1", "--format=%as").strip()
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("MEMO_TODAY", moment)
        library.edit("m-020", "Tag and sign releases")
    assert [event.action for event in library.why("m-020")] == ["save", "edit"]


def test_activity_leaves_undone_actions_out(library, workspace):
    store = next(store for store in workspace.catalog.existing_stores() if store.source == "amplifier")

    def activity():
        return open_source(store, workspace.catalog.environment).activity(clock.now() - timedelta(days=7))

    start = activity()
    assert start["cited"] == 3
    library.accept("s-041")
    library.accept("s-042", text="Only pnpm in lantern-web")
    library.forget("m-002")
    workspace.memories.cite("m-006")
    done = {key: count + 1 for key, count in start.items()}
    assert activity() == done
    for _ in range(4):
        library.undo()
    assert activity() == start
    for _ in range(4):
        library.redo()
    assert activity() == done


@pytest.mark.parametrize(
    "resave",
    [
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.replace("- [", "* [").encode(),
        lambda text: text.replace("- [", "  -[").rstrip().encode(),
        lambda text: text.encode() + b"# caf\xe9\n",
    ],
)
def test_files_read_the_same_however_they_were_saved(library, store, resave):
    clean = texts(library)
    for path in store.rglob("*.md"):
        path.write_bytes(resave(path.read_text("utf-8")))
    assert texts(library) == clean


def test_unparseable_inbox_lines_are_listed_and_survive_our_writes(library, store, by_hand):
    strays = "- [s-050] Lost its quote line\n\nloose words\n"
    by_hand("inbox.md", strays)
    unreadable = [entry for entry in library.waiting(source="amplifier") if entry.kind == "unreadable"]
    assert [entry.text for entry in unreadable] == ["- [s-050] Lost its quote line", "loose words"]
    assert unreadable[0].id == "s-050"
    library.accept("s-049")
    library.decline("s-048")
    assert (store / "inbox.md").read_text("utf-8").endswith(strays)


@pytest.mark.parametrize(
    ("config", "enabled"),
    [
        ("enabled: false\n", False),
        ("enabled: no\nllm:\n  judge:\n    role: fast\n", False),
        ("enabled: false\ntheme: dark\n", True),
        ("enabled: false\nllm: {judge: {model: 4}}\n", True),
        ('enabled: "false"\n', True),
        ("enabled: [false\n", True),
    ],
)
def test_any_fault_voids_the_whole_config(library, workspace, store, config, enabled):
    write(store / "config.yaml", config)
    assert ("edit" in library.get("m-002").actions) == enabled
    (report,) = [report for report in workspace.reports.sources() if report.source == "amplifier"]
    assert bool(report.problems) == enabled
    with Library.open(actor=agent("claude")) as agents_view:
        assert bool(agents_view.recall("force-push", source="amplifier")) == enabled


def test_the_store_is_found_where_amplifier_looks(store, home, monkeypatch):
    def root(**options):
        with Library.open(actor=PERSON, **options) as library:
            return [
                found.root
                for found in workspace_of(library).catalog.existing_stores()
                if found.source == "amplifier"
            ]

    former = home / ".amplifier" / "memory"
    former.parent.mkdir()
    store.rename(former)
    assert root() == [str(former)]
    shutil.copytree(former, home / "other")
    assert root(folder=home / "other") == [str(home / "other")]
    assert root(folder=home / ".openclaw" / "workspace") == []
    monkeypatch.setenv("AMPLIFIER_MEMORY_HOME", " ~/other ")
    assert root() == [str(home / "other")]


LINES = st.sampled_from(["## A", "# b", "", "- [m-001] one", "  -[m-002]two ", "prose", "- [s-001] x"])


@given(
    st.lists(LINES), st.sampled_from(["\n", "\r\n"]), st.booleans(), st.sampled_from([None, "a", "B", "C"])
)
def test_an_addition_lands_in_its_section_and_changes_no_other_line(old, ending, closed, section):
    text = ending.join(old) + ending * closed
    start, end, added = lines.addition(text, "- [m-009] new", section)
    after = lines.memories(text[:start] + added + text[end:])
    (new,) = [memory for memory in after if memory.id == "m-009"]
    assert section is None or new.section.lower() == section.lower()
    assert [memory[:3] for memory in after if memory is not new] == [m[:3] for m in lines.memories(text)]


@given(st.text(st.sampled_from('a" :session\\[]é'), max_size=30))
def test_a_quote_runs_to_the_last_quotation_mark(quote):
    text = f'- [s-001] text\n  quote: "{quote}"  session: 4d8b25c9  2026-12-15\n'
    assert [item.quote for item in inbox.suggestions(text)] == [quote]
