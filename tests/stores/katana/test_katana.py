import shutil
from collections import Counter

import pytest

from memo_tui import Library, Refusal, clock
from memo_tui.model import Flag
from tests.support import TESTS, snapshot, workspace_of, write


@pytest.fixture
def vault(home):
    return home / ".katana" / "memory"


@pytest.fixture
def bare(home):
    """A library on a home that holds only what the test puts there."""
    with Library.open() as library:
        yield library


@pytest.fixture
def core(home, bare):
    shutil.copytree(TESTS / "fixtures" / "katana-core", home / ".katana")
    return bare


def found(library, words):
    return next(entry for entry in library.entries(source="katana") if words in entry.text)


def test_the_flat_sample(library, vault):
    soul, user, work = (library.entries(file=str(vault / f"{name}.md")) for name in ("soul", "user", "work"))
    assert len(library.entries(source="katana")) == 30
    assert list(Counter(entry.section for entry in soul).values()) == [2, 2, 1, 3]
    assert list(Counter(entry.section for entry in user).values()) == [2, 3, 2, 2, 1]
    assert Counter(entry.project for entry in work) == {"tide-api": 7, "lantern-web": 4, "general": 1}
    assert found(library, "# drops every table first").date == "2026-12-18"
    assert work[-1].text == "Split the ingest worker from the web process."
    assert all(Flag.PREFERENCE in entry.flags for entry in soul)
    assert [entry.section for entry in user if Flag.PREFERENCE in entry.flags] == ["Preferences"] * 3
    assert all({Flag.WORK, Flag.LOG} <= set(entry.flags) for entry in work)


def test_the_core_sample(core):
    entries = core.entries()
    names = Counter(entry.path.replace("\\", "/").rpartition("/")[2] for entry in entries)
    assert names == {"soul.md": 1, "user.md": 2, "routines.md": 1, "work.md": 2, "sessions.md": 1}
    assert (entries[-1].project, entries[-1].summary) == ("lantern-web", "Project initialized")
    assert [file.role for file in workspace_of(core).catalog.existing_stores()[0].files if file.reviewed] == [
        "soul",
        "user",
        "routines",
    ]


def test_both_layouts_are_listed_and_core_gets_new_entries(core, vault):
    flat = write(vault / "SOUL.md", "- flat rule\n")
    write(vault / "skills" / "_index.md", "- not a memory\n")
    write(vault / "sessions" / "2026-12-05-paging.md", "# Paging\nWe chose cursors.\n")
    write(vault / "projects" / "my app" / "Sessions.md", "## 2026-12-06 – Start\nBegan.\n")
    assert len(core.entries()) == 10
    assert (found(core, "cursors").date, found(core, "Began").project) == ("2026-12-05", "my app")
    core.remember("Be brief", to="soul", yes=True)
    assert (vault / "core" / "soul.md").read_text().endswith("changes. -->\n- NEW: Be brief\n")
    assert flat.read_text() == "- flat rule\n"


def test_each_target_has_its_own_form(library, vault):
    today = clock.today()
    receipt = library.remember("Shipped paging.", to="work", yes=True)
    assert receipt.message == f"Saved to work.md (tide-api, {today})"
    assert f"-->\n\n## {today} — tide-api\nShipped paging.\n\n## 2026-12-22" in (vault / "work.md").read_text(
        "utf-8"
    )
    assert library.get(receipt.id).text == "Shipped paging."
    receipt = library.remember("Slept badly", to="user", yes=True)
    assert (receipt.section, receipt.text) == ("Recent Context", f"{today}: Slept badly")
    assert library.remember("Be kind", to="soul", section="vibe", yes=True).text == "Be kind"


STEPS = "Release like this:\n```sh\n" + "".join(f"step{n}\n" for n in range(1, 7)) + "```"
LEVELS = "Log levels we use:\nDEBUG: local work only\nINFO: one line for each request\nERROR: pages whoever"


@pytest.mark.parametrize("to", ["work", "soul", "user", "routines"])
@pytest.mark.parametrize("text", [STEPS, LEVELS, "One. Two more. A third. A fourth. A fifth."])
def test_a_save_cuts_nothing(bare, text, to):
    assert bare.get(bare.remember(text, to=to, yes=True).id).text.endswith(text)


def test_a_move_cuts_no_code(library, project):
    write(project / "AGENTS.md", "- " + STEPS.replace("\n", "\n  ") + "\n")
    moved = library.move(library.entries(file=str(project / "AGENTS.md"))[0], "routines")
    assert STEPS in library.get(moved.id).text


def test_looking_creates_nothing_and_a_save_creates_one_file(bare, home, vault):
    assert (bare.entries(), workspace_of(bare).catalog.existing_stores()) == ([], [])
    assert {"soul", "user", "work", "routines"} <= {
        target.name for target in workspace_of(bare).memories.targets()
    }
    assert not vault.parent.exists()
    bare.remember("Fixed it", to="work", yes=True)
    assert [(entry.text, entry.project) for entry in bare.entries()] == [("Fixed it", "general")]
    assert [path.name for path in vault.iterdir()] == ["work.md"]
    bare.undo()
    assert snapshot(home) == {}


def test_undoing_the_first_save_keeps_the_headings_of_later_ones(bare):
    first = bare.remember("First", to="soul", yes=True)
    bare.remember("Second", to="soul", section="Vibe", yes=True)
    bare.undo(first.event)
    assert [(entry.text, entry.section) for entry in bare.entries()] == [("Second", "Vibe")]


def test_the_old_location_is_used_while_the_new_one_is_empty(bare, home, vault):
    old = write(home / "katana-agent/agent/memory/soul.md", "## Learned Behaviours\n- old\n")
    bare.remember("More", to="soul", yes=True)
    assert old.read_text() == "## Learned Behaviours\n- old\n- NEW: More\n"
    assert not vault.exists()
    write(vault / "soul.md", "- new\n")
    assert [entry.text for entry in bare.entries()] == ["new"]


def test_auto_mode_saves_at_once_but_asks_for_core_files(core, vault):
    assert core.remember("Did a thing", to="work").status == "waiting"
    write(vault.parent / "katana.toml", b'\xef\xbb\xbf[Memory]\r\nmode = "Auto"\r\n')
    assert core.remember("Did another", to="work").status == "stored"
    assert core.remember("Be brief", to="soul").status == "waiting"


def test_the_limit_archives_the_oldest_and_says_so_beforehand(library, home, vault):
    write(vault.parent / "katana.toml", "[memory]\nmax_entries = 12\n")
    before = snapshot(home)
    preview = library.remember("New", to="work", dry_run=True)
    assert "work-archive.md, and still searched: the oldest 1, up to 2026-11-03" in preview.warnings[0]
    assert "-Split the ingest worker from the web process." in [
        line for d in preview.diffs for line in d.lines
    ]
    library.remember("New", to="work", yes=True)
    assert (vault / "work.md").read_text("utf-8").endswith("[retry-after] hint.\n")
    old = library.recall("split the ingest worker")[0]
    assert (old.path, old.date, old.project) == (str(vault / "work-archive.md"), "2026-11-03", "tide-api")
    assert Flag.LOG in old.flags
    library.undo()
    assert snapshot(home) == before


def test_only_adding_archives_and_a_long_log_loses_nothing(bare, vault):
    write(vault / "work.md", "".join(f"## 2026-01-01 — a\nentry {n}\n\n" for n in range(1000)))
    bare.edit(bare.entries()[0], "changed")
    before = {entry.text for entry in bare.entries()}
    assert not (vault / "work-archive.md").exists()
    bare.remember("New", to="work", yes=True)
    assert {entry.text for entry in bare.entries()} == before | {"New"}
    assert len(bare.entries(file=str(vault / "work.md"))) == 200


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
@pytest.mark.parametrize("order", ["123456", "654321", "315264"])
def test_the_archive_takes_the_oldest_in_any_order_and_undo_is_exact(bare, vault, order, ending):
    text = "# Log\n\n" + "\n".join(f"## 2026-01-0{day} — a\nday {day}\n" for day in order)
    write(vault / "work.md", text.rstrip().replace("\n", ending).encode())
    write(vault.parent / "katana.toml", "[memory]\nmax_entries = 4\n")
    states = []
    for new in ("New", "Newer"):
        states.append(snapshot(vault))
        bare.remember(new, to="work", yes=True)
    archived = bare.entries(file=str(vault / "work-archive.md"))
    assert sorted(entry.text for entry in archived) == ["day 1", "day 2", "day 3", "day 4"]
    assert len(bare.entries()) == 8
    for state in reversed(states):
        bare.undo()
        assert snapshot(vault) == state


@pytest.mark.parametrize("setting", ["max_entries = 0", 'max_entries = "5"', "max_entries = true", "oops"])
def test_an_invalid_limit_warns_and_archives_nothing(bare, vault, setting):
    write(vault / "work.md", "## 2026-01-01 — a\nx\n" * 200)
    write(vault.parent / "katana.toml", f"[memory]\n{setting}\n")
    assert "katana.toml" in bare.remember("New", to="work", yes=True).warnings[0]
    assert len(bare.entries()) == 201
    assert "nothing is archived" in workspace_of(bare).reports.sources()[-1].problems[0].message


def test_nothing_is_archived_behind_an_open_fence(bare, vault):
    write(vault / "work.md", "## 2026-01-02 — a\n```\n## 2026-01-01 — a\nhidden\n")
    write(vault.parent / "katana.toml", "[memory]\nmax_entries = 1\n")
    assert "line 5" in bare.remember("New", to="work", yes=True).warnings[0]
    assert "hidden" in (vault / "work.md").read_text("utf-8")


def test_a_move_keeps_the_date_and_doubles_no_prefix(library):
    moved = library.move(found(library, "Lost an afternoon"), "work")
    assert (moved.date, moved.text[:7]) == ("2026-12-09", "Lost an")
    assert library.move(moved.id, "user").text.startswith("2026-12-09: Lost an")
    moved = library.move(found(library, "[skip ci]"), "user")
    assert moved.text.startswith(f"{clock.today()}: Write")
    assert library.remember("NEW: Ask first", to="soul", yes=True).text == "NEW: Ask first"
    with pytest.raises(Refusal, match="already in"):
        library.move(found(library, "Japanese locale"), "work")


def test_a_project_log_is_a_target_by_its_path(core, vault):
    path = vault / "projects" / "lantern-web" / "sessions.md"
    core.move(found(core, "Loaded the map"), str(path))
    assert "-->\n\n## 2026-12-07 — Note\nLoaded the map" in path.read_text("utf-8")


@pytest.mark.parametrize("folder", [".katana", ".katana/memory"])
def test_dir_opens_the_vault(project, home, folder):
    with Library.open(home / folder) as library:
        assert Counter(entry.source for entry in library.entries()) == {"katana": 30}


def test_dir_opens_any_folder_with_katana_files_but_no_other_agents(project, home):
    write(home / "copy" / "User.md", "- a\n")
    write(home / "copy" / "ideas.md", "- b\n")
    with Library.open(home / "copy") as library:
        assert [(entry.source, entry.text) for entry in library.entries()] == [
            ("katana", "a"),
            ("katana", "b"),
        ]
    for other in (".openclaw/workspace", ".hermes/memories"):
        with Library.open(home / other) as library:
            assert "katana" not in {store.source for store in workspace_of(library).catalog.existing_stores()}


@pytest.mark.parametrize(
    ("target", "text"),
    [
        ("soul", "NEW: 2026-12-01: Tile cache: Halved the load time (maps)"),
        ("routines", "2026-12-01: Tile cache: Halved the load time (maps)"),
        ("user", "2026-12-01: Tile cache: Halved the load time (maps)"),
        ("global-agents", "2026-12-01: Tile cache: Halved the load time (maps)"),
        ("work", "Tile cache: Halved the load time"),
    ],
)
def test_a_moved_log_entry_keeps_all_that_its_heading_said(bare, vault, target, text):
    write(vault / "projects/maps/sessions.md", "## 2026-12-01 — Tile cache\nHalved the load time\n")
    moved = bare.move(found(bare, "Halved"), target)
    assert (moved.text, moved.date) == (text, "2026-12-01")


def test_a_move_between_logs_says_nothing_twice(bare, vault):
    write(vault / "projects/maps/sessions.md", "## 2026-12-01 — Cache\n```\nmake tiles\n```\n")
    other = write(vault / "projects/web/sessions.md", "")
    bare.move(found(bare, "make tiles"), str(other))
    assert other.read_text("utf-8") == "## 2026-12-01 — Cache\n```\nmake tiles\n```\n(maps)\n"


def test_an_open_library_follows_a_project_log_that_is_renamed_or_deleted(bare, vault):
    log = write(vault / "projects/maps/sessions.md", "## 2026-12-01 — Cache\nHalved the load time\n")
    assert len(bare.recall("halved")) == 1
    renamed = log.rename(log.with_name("Sessions.md"))
    assert len(bare.recall("halved")) == 1
    renamed.unlink()
    assert (bare.recall("halved"), workspace_of(bare).catalog.existing_stores()[0].files) == ([], ())
