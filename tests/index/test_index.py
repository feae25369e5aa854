import os
import random
import shutil
import sqlite3
import subprocess
import sys
import threading
import time
from contextlib import closing

import pytest

from memo_tui.index import builder, stamps
from memo_tui.model import SectionCount
from tests.index.shelf import Shelved
from tests.support import TESTS


def test_only_a_changed_file_is_read_again(shelved):
    shelved.write("a", "one")
    shelved.write("b", "two")
    assert shelved.refresh()
    assert not shelved.refresh()
    assert shelved.reads == []
    shelved.write("b", "six")
    assert shelved.refresh()
    assert (shelved.reads, shelved.texts()) == (["b"], ["one", "six"])
    assert shelved.found("two") == []


def test_a_rewrite_of_equal_size_and_time_is_seen(shelved):
    file = shelved.write("a", "one")
    before = os.stat(file.path)
    time.sleep(0.06)
    shelved.refresh()
    shelved.write("a", "two")
    os.utime(file.path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert shelved.refresh()
    assert shelved.texts() == ["two"]


def test_a_rewrite_within_one_tick_of_a_coarse_clock_is_seen(shelved, monkeypatch):
    tick = b"%d 0 1 1" % (int(time.time()) * 10**9)
    monkeypatch.setattr(stamps, "of_path", lambda path: tick)
    shelved.hold("one")
    shelved.hold("two")
    assert shelved.texts() == ["two"]


def test_saving_the_same_bytes_is_no_change(shelved):
    shelved.hold("one")
    shelved.write("a", "one")
    assert not shelved.refresh()


def test_a_dependency_or_a_variant_has_the_file_read_again(shelved):
    usage = shelved.folder / "usage"
    shelved.write("a", "one", depends=(str(usage),))
    shelved.refresh()
    usage.write_text("cited")
    shelved.refresh(paths=[str(usage)])
    assert shelved.reads == ["a"]
    shelved.files = [shelved.files[0]._replace(variant="tomorrow")]
    shelved.refresh(paths=[])
    assert shelved.reads == ["a"]


def test_with_paths_only_those_and_new_files_are_looked_at(shelved):
    first = shelved.write("a", "one")
    shelved.write("b", "two")
    shelved.refresh()
    for name in "abc":
        shelved.write(name, "changed")
    shelved.refresh(paths=[first.path])
    assert shelved.reads == ["a", "c"]
    shelved.refresh(paths=[str(shelved.folder)])
    assert shelved.reads == ["b"]


def test_instances_share_the_work_and_keep_their_own_views(shelved):
    common = shelved.write("common", "deploy on monday")
    shelved.write("mine", "kubernetes is mine")
    shelved.refresh()
    other = Shelved(shelved.folder)
    other.files = [common]
    assert not other.refresh()
    other.write("theirs", "deploy on friday")
    other.refresh()
    assert other.reads == ["theirs"]
    assert shelved.found("deploy") == ["deploy on monday"]
    assert other.index.search("kuberntes") == other.index.search("zzqxv")
    assert other.index.find("mine-1") == []

    other.write("common", "deploy never")
    other.refresh()
    assert shelved.refresh()
    assert (shelved.reads, shelved.texts()[0]) == ([], "deploy never")


def test_files_that_are_gone_or_long_unused_are_dropped(shelved, monkeypatch):
    def indexed():
        with closing(sqlite3.connect(shelved.cache / "index.sqlite")) as database:
            return database.execute("SELECT count(*) FROM entries").fetchone()[0]

    gone, _, kept = (shelved.write(name, name) for name in ("gone", "unused", "kept"))
    shelved.refresh()
    os.unlink(gone.path)
    shelved.files = [kept]
    assert shelved.refresh()
    assert indexed() == 2
    later = time.time() + (builder.KEPT_DAYS + 2) * 86400
    monkeypatch.setattr(time, "time", lambda: later)
    shelved.refresh()
    assert indexed() == 1


def test_listing_filters_and_pages(shelved):
    shelved.write("a", "a1", {"text": "a2", "status": "waiting"}, {"text": "a3", "section": "Wins"})
    other = shelved.write(
        "b", {"text": "b1", "source": "aios"}, {"text": "b2", "flags": ["work"]}, project="Tide-É"
    )
    shelved.refresh()
    stored = ["a1", "a3", "b1", "b2"]
    for offset in range(6):
        assert shelved.texts(offset=offset, limit=2) == stored[offset : offset + 2]
    assert shelved.texts(status="all", offset=1, limit=1) == shelved.texts(status="waiting") == ["a2"]
    assert shelved.texts(project="DE-é") == shelved.texts(file=other.path) == ["b1", "b2"]
    assert shelved.texts(source="katana", offset=2) == shelved.texts(flag="work") == ["b2"]
    assert shelved.texts(section="Wins") == ["a3"]
    assert shelved.texts(limit=0) == shelved.texts(project="%") == []
    assert shelved.index.shelves()[1:3] == [
        SectionCount("katana", shelved.files[0].path, "Wins", 1),
        SectionCount("aios", other.path, None, 1),
    ]


@pytest.mark.parametrize("filler", [0, 5001])
def test_newest_first(shelved, filler):
    days = {"old": "2026-01-01", "first": "2026-03-01", "second": "2026-03-01", "undated": None}
    shelved.hold(
        *({"text": text, "date": day, "flags": ["work"]} for text, day in days.items()), *["x"] * filler
    )
    assert shelved.texts(flag="work", newest_first=True, limit=9) == ["second", "first", "old", "undated"]
    assert shelved.texts(flag="work", newest_first=True, offset=1, limit=1) == ["first"]


def test_find_takes_an_id_or_alias_in_any_case_and_status(shelved):
    shelved.hold({"text": "x", "id": "Event-1234", "aliases": ["e12"], "status": "superseded"})
    assert [entry.text for name in ("event-1234", "E12", "e1") for entry in shelved.index.find(name)] == [
        "x",
        "x",
    ]


def test_lone_surrogates_are_kept(shelved):
    odd = dict.fromkeys(("text", "id", "section", "project", "owner", "date", "path"), "odd \udcff \ud800")
    shelved.hold(odd)
    assert shelved.texts(section=odd["text"], project="\ud800") == [odd["text"]]
    assert shelved.found("odd \udcff") == shelved.found("\ud800") == [odd["text"]]


def another_version(path):
    with closing(sqlite3.connect(path)) as database, database:
        database.execute("UPDATE state SET format = 'older'")


@pytest.mark.parametrize(
    "spoil",
    [
        lambda path: shutil.rmtree(path.parent),
        lambda path: path.write_bytes(b"not a database" * 500),
        lambda path: path.write_bytes(path.read_bytes()[:9000]),
        lambda path: path.write_bytes(path.read_bytes().replace(b"memory", b"mumory")),
        another_version,
    ],
)
def test_a_spoilt_index_is_built_again_without_a_refresh(shelved, spoil):
    shelved.hold("deploy on monday")
    shelved.index.close()
    spoil(shelved.cache / "index.sqlite")
    (entry,) = shelved.index.search("deploy").entries
    assert (entry.text, entry.kind) == ("deploy on monday", "memory")
    next_process = Shelved(shelved.folder)
    next_process.files = shelved.files
    assert not next_process.refresh()


def test_any_page_may_be_overwritten(shelved):
    texts = [f"deploy number {number}" for number in range(60)]
    shelved.hold(*texts)
    shelved.index.close()
    path = shelved.cache / "index.sqlite"
    sound = path.read_bytes()
    for start in range(0, len(sound), 4096):
        path.write_bytes(sound[:start] + random.Random(start).randbytes(4096) + sound[start + 4096 :])
        assert shelved.found("deploy 17")[0] == texts[17]
        assert shelved.texts() == texts
        shelved.index.close()


def test_without_a_usable_cache_folder_it_works_in_memory(shelved):
    shelved.cache.write_text("a file in its place")
    shelved.hold("deploy on monday")
    assert shelved.found("deploy") == ["deploy on monday"]
    shelved.index.clear()
    assert shelved.texts() == ["deploy on monday"]


def test_the_cache_is_private(shelved):
    shelved.hold("one")
    assert shelved.cache.stat().st_mode & 0o777 == 0o700
    assert {path.stat().st_mode & 0o777 for path in shelved.cache.iterdir()} == {0o600}


@pytest.mark.parametrize("state", ["sound", "of another version"])
def test_clear_wipes_the_text_while_another_instance_is_open(shelved, state):
    shelved.hold("zanzibar", "kept")
    other = Shelved(shelved.folder)
    other.files = shelved.files
    other.refresh()
    shelved.hold("kept")
    assert b"zanzibar" in shelved.cached_bytes()
    if state != "sound":
        another_version(shelved.cache / "index.sqlite")
        shelved.index.close()
    shelved.index.clear()
    assert other.texts() == shelved.texts() == ["kept"]
    assert b"zanzibar" not in shelved.cached_bytes()


def test_a_wipe_by_another_process_during_a_build_loses_no_word(shelved, monkeypatch):
    def read(file):
        if file == second:
            Shelved(shelved.folder).index.clear()
        return shelved.read(file)

    monkeypatch.setattr(builder, "BATCH_SECONDS", -1)
    shelved.write("a", "kubernetes")
    second = shelved.write("b", "kubernetes again")
    shelved.index.refresh(shelved.files, read)
    shelved.files = [second]
    shelved.refresh()
    assert shelved.found("kuberntes") == ["kubernetes again"]


def test_reads_do_not_wait_for_a_build(shelved):
    shelved.hold("deploy on monday")
    shelved.write("slow", "deploy on friday")
    reading, go_on, told = threading.Event(), threading.Event(), []

    def read(file):
        reading.set()
        go_on.wait(30)
        return shelved.read(file)

    options = {"progress": lambda *counts: told.append(counts)}
    build = threading.Thread(target=shelved.index.refresh, args=(shelved.files, read), kwargs=options)
    build.start()
    reading.wait(30)
    assert shelved.found("deploy") == ["deploy on monday"]
    assert build.is_alive()
    go_on.set()
    build.join()
    assert (len(shelved.found("deploy")), told) == (2, [(0, 1), (1, 1)])


WORKER = """
import sys
from tests.index.shelf import Shelved
shelved, name = Shelved(sys.argv[1]), sys.argv[2]
for turn in range(30):
    shelved.write(name, f"turn {turn} of {name}", *["filler"] * 20)
    shelved.refresh()
    if name == "wiper" and turn % 6 == 0:
        shelved.index.clear()
    assert shelved.found("turn") == [f"turn {turn} of {name}"]
assert not shelved.index._database._memory, "gave up on the shared file"
"""


def test_processes_build_search_and_wipe_at_once(tmp_path):
    command = [sys.executable, "-c", WORKER, tmp_path]
    workers = [
        subprocess.Popen([*command, name], cwd=TESTS.parent, stderr=subprocess.PIPE, text=True)
        for name in ("first", "second", "third", "wiper")
    ]
    assert [(worker.communicate()[1], worker.returncode) for worker in workers] == [("", 0)] * 4


def test_a_wipe_between_a_rebuild_and_its_question_hides_nothing(shelved, monkeypatch):
    shelved.hold("deploy on monday")
    other, rebuild, wipes = Shelved(shelved.folder), builder.tidy, [1, 2]

    def wiped_after(*arguments):
        rebuild(*arguments)
        if wipes and wipes.pop():
            other.index.clear()

    other.index.clear()
    monkeypatch.setattr(builder, "tidy", wiped_after)
    assert (shelved.found("deploy"), wipes) == (["deploy on monday"], [])
    other.index.close()


def test_a_large_build_leaves_one_segment_and_a_small_change_rewrites_none(shelved, tmp_path, monkeypatch):
    def segments():
        with closing(sqlite3.connect(next(tmp_path.rglob("index.sqlite")))) as database:
            return len(database.execute("SELECT DISTINCT segid FROM terms_idx").fetchall())

    monkeypatch.setattr(builder, "BATCH_SECONDS", 0)
    for name in "abc":
        shelved.write(name, *(f"{name} number {number}" for number in range(400)))
    shelved.refresh()
    assert segments() == 1
    shelved.write("d", "walrus")
    shelved.refresh()
    assert (segments(), shelved.found("walrus")) == (2, ["walrus"])
