import json
import os
import shutil
import sqlite3
import subprocess
import sys
import threading
from contextlib import closing

import pytest

from memo_tui import Library, Refusal
from memo_tui.index import download, index
from memo_tui.index.encoder import Encoder
from tests.index.shelf import Shelved
from tests.support import labelled, memo_json, workspace_of, write

FACTS = ["Afraid of flying", "Has two cats", "Deploys go through Kubernetes", "部署前先备份数据库"]


@pytest.fixture
def meaningful(shelved, model_folder):
    shelved.hold(*FACTS)
    shelved.index.use_semantic(True)
    shelved.index.embed_backlog()
    return shelved


@pytest.fixture
def fetches(monkeypatch):
    """The names that were asked for, on a machine without a network."""
    asked = []

    def offline(model, counts):
        asked.append(model)
        raise OSError("no route")

    monkeypatch.delenv("MEMO_FETCH")
    monkeypatch.setattr(download, "_fetch", offline)
    return asked


def stored(shelved):
    with closing(sqlite3.connect(shelved.cache / "index.sqlite")) as database:
        return [database.execute(f"SELECT count(*) FROM {t}").fetchone()[0] for t in ("vectors", "tokens")]


def forbid_loading(monkeypatch):
    monkeypatch.setattr(Encoder, "__init__", lambda *_: pytest.fail("the model was loaded"))


def test_meaning_finds_what_words_do_not_and_nothing_else(meaningful):
    (entry,) = meaningful.index.search("scared of planes").entries
    assert (entry.text, entry.reason) == (FACTS[0], "meaning")
    assert meaningful.index.search("kuberntes").entries[0].reason == "content"
    assert [meaningful.found(query) for query in ("zzqxv", "tax law", "量子计算")] == [[], [], []]
    meaningful.index.use_semantic(False)
    assert (meaningful.found("scared of planes"), meaningful.index.embedder()) == ([], None)


def test_meaning_finds_a_passage_of_a_long_note(meaningful):
    chores = "".join(f"- Water plant {number} weekly\n" for number in range(80))
    meaningful.hold({"text": f"{chores}\n## Travel\nAfraid of flying", "line": 5, "end_line": 87})
    meaningful.index.embed_backlog()
    (entry,) = meaningful.index.search("scared of planes").entries
    assert (entry.passage, entry.passage_under, entry.matched_at) == (FACTS[0], "Travel", 87)


def test_the_model_is_loaded_only_when_words_do_not_answer(meaningful, monkeypatch):
    forbid_loading(monkeypatch)
    other = Shelved(meaningful.folder)
    other.hold(*FACTS)
    assert other.found("two cats") == [FACTS[1]]
    assert other.found("什么时候备份日志") == [FACTS[3]]  # which the model cannot read
    other.index.embed_backlog()
    assert other.index.search("scared of planes", words_only=True).tentative
    assert not other.index.search("two cats", words_only=True).tentative


def test_meaning_obeys_the_filters(meaningful):
    meaningful.hold({"text": FACTS[0], "status": "waiting"}, {"text": "Fears air travel", "owner": "codex"})
    assert meaningful.found("scared of planes", agent="claude") == []
    assert meaningful.found("scared of planes", source="aios") == []
    assert meaningful.found("scared of planes", status="waiting") == [FACTS[0]]


def test_only_new_texts_and_the_query_are_embedded(meaningful, monkeypatch):
    encoded, states = [], Encoder.states
    monkeypatch.setattr(Encoder, "states", lambda self, ids: encoded.append(ids) or states(self, ids))
    meaningful.hold("Grows tomatoes", *FACTS)
    assert (meaningful.found("gardening"), len(encoded)) == (["Grows tomatoes"], 2)


def test_a_search_does_not_wait_for_a_backlog(meaningful, monkeypatch):
    monkeypatch.setattr(index, "_PATIENCE_SECONDS", -1)
    meaningful.hold(*FACTS, "Grows tomatoes")
    assert meaningful.found("scared of planes") == [FACTS[0]]
    assert meaningful.found("who grows tomatoes indoors")[0] == "Grows tomatoes"
    assert meaningful.found("gardening") == []
    counts = []
    meaningful.index.embed_backlog(lambda *count: counts.append(count))
    assert (meaningful.found("gardening"), counts) == (["Grows tomatoes"], [(0, 1)])


def test_a_leading_date_is_not_embedded(meaningful):
    meaningful.hold({"text": f"2026-03-01: {FACTS[0]}", "date": "2026-03-01"})
    assert meaningful.found("scared of planes") == [f"2026-03-01: {FACTS[0]}"]
    assert stored(meaningful) == [len(FACTS)] * 2


def test_clear_wipes_the_embeddings_and_keeps_the_model(meaningful):
    with closing(sqlite3.connect(meaningful.cache / "index.sqlite")) as database:
        traces = database.execute("SELECT vector, ids, sketch FROM vectors NATURAL JOIN tokens").fetchone()
    meaningful.index.clear()
    assert not any(trace in meaningful.cached_bytes() for trace in traces)
    meaningful.refresh()
    assert stored(meaningful) == [0, 0]
    assert meaningful.found("scared of planes") == [FACTS[0]]


def test_a_text_that_is_wiped_while_it_is_embedded_leaves_no_vector(meaningful, monkeypatch):
    meaningful.hold("The safe is behind the clock")
    states = Encoder.states
    monkeypatch.setattr(Encoder, "states", lambda *given: meaningful.index.clear() or states(*given))
    meaningful.index.embed_backlog()
    assert stored(meaningful) == [0, 0]


def test_the_embedder_gives_unit_vectors_whatever_the_batch(meaningful):
    embed = meaningful.index.embedder()
    batch = embed(["dog", "puppy", "tax \ud800", "", "word " * 5000])
    assert (batch * batch).sum(axis=1) == pytest.approx(1, abs=1e-3)
    assert batch[0] @ batch[1] > batch[0] @ batch[2]
    meaningful.index.clear()
    assert (embed(["dog"])[0] == batch[0]).all()
    assert len(embed([])) == 0


def test_a_model_folder_that_goes_missing_leaves_search_by_words(shelved, model_folder, tmp_path):
    copy = shutil.copytree(model_folder, tmp_path / "model", copy_function=os.symlink)
    shelved.hold(*FACTS)
    shelved.index.use_semantic(True, model=str(copy))
    assert str(copy) in shelved.index.describe_model()
    shutil.rmtree(copy)
    other = Shelved(shelved.folder)
    other.hold(*FACTS)
    assert (other.found("cats"), other.found("scared of planes")) == ([FACTS[1]], [])
    assert "by words only" in other.index.describe_model()


def test_a_folder_without_a_working_model_is_refused(shelved, tmp_path):
    with pytest.raises(Refusal, match="is not a folder"):
        shelved.index.use_semantic(True, model=str(tmp_path / "nowhere"))
    with pytest.raises(Refusal, match="holds no model"):
        shelved.index.use_semantic(True, model=str(tmp_path))
    for name in ("tokenizer.json", "model.onnx"):
        (tmp_path / name).write_text("damaged")
    with pytest.raises(Refusal, match="does not run"):
        shelved.index.use_semantic(True, model=str(tmp_path))
    assert not shelved.index.has_model()


def test_a_failed_fetch_gives_one_notice_and_no_look_up_fetches(shelved, fetches):
    shelved.hold(*FACTS)
    assert (shelved.found("cats"), shelved.found("scared of planes"), fetches) == ([FACTS[1]], [], [])
    assert "by words only" in shelved.index.fetch_model()
    assert Shelved(shelved.folder).index.fetch_model() is None
    assert fetches == [download.DEFAULT_MODEL] * 2


def test_the_models_quick_copy_is_made_again_when_damaged_and_is_not_needed(model_folder, tmp_path):
    from memo_tui.index.encoder import Encoder
    from memo_tui.index.model_files import start_tokenizer

    def vector(cache):
        encoder = Encoder(model_folder, start_tokenizer(model_folder), str(cache))
        return encoder.states(encoder.tokens("two cats")).mean(axis=0).tolist()

    older = write(tmp_path / "cache/model-0.ort", "of another model")
    first = vector(older.parent)
    (copy,) = older.parent.iterdir()
    copy.write_bytes(b"damaged")
    assert copy != older and vector(older.parent) == first and copy.stat().st_size > 10**7
    assert vector(tmp_path / "missing") == pytest.approx(first, abs=1e-5)


def test_the_program_ends_cleanly_while_a_thread_runs_the_model(model_folder, tmp_path):
    script = f"""
import threading, time
from memo_tui.index.encoder import Encoder
from memo_tui.index.model_files import start_tokenizer
encoder = Encoder({model_folder!r}, start_tokenizer({model_folder!r}), {str(tmp_path)!r})
running = threading.Event()
def run():
    while True:
        encoder.states(encoder.tokens("word " * 100))
        running.set()
class Slow:
    def __del__(self, sleep=time.sleep):
        sleep(0.3)
time.ending = Slow()  # Python is still ending when the run returns
threading.Thread(target=run, daemon=True).start()
running.wait()
time.sleep(0.05)
"""
    ended = subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=60)
    assert (ended.returncode, ended.stderr) == (0, b"")


def test_closing_does_not_wait_for_a_download(shelved, fetches, monkeypatch):
    arrived = threading.Event()
    monkeypatch.setattr(download, "_fetch", lambda _, counts: counts.__setitem__(1, 9) or arrived.wait())
    assert shelved.index.fetch_model(lambda *_: shelved.index.close()) is None
    arrived.set()


def test_turning_it_off_outlasts_the_cache(home, fetches):
    with Library.open() as library:
        catalog = workspace_of(library).catalog
        catalog.rebuild_index(semantic=False)
        shutil.rmtree(catalog.environment.cache_dir)
        assert "is off" in catalog.rebuild_index().message
    assert fetches == []


@pytest.mark.parametrize("setting", ["semantic = false", 'semantic = "false"', "semantic = False"])
def test_the_setting_turns_it_off(home, fetches, setting):
    write(home / ".config/memo-tui/config.toml", setting + "\n")
    with Library.open() as library:
        assert "is off" in workspace_of(library).catalog.rebuild_index().message
        with pytest.raises(Refusal, match=r"config\.toml"):
            workspace_of(library).catalog.rebuild_index(semantic=True)
    assert fetches == []


def test_the_model_that_a_release_chose_stays_in_use(shelved, model_folder, fetches):
    write(shelved.cache / "semantic.json", json.dumps({"model": "my/own", "folder": model_folder}))
    shelved.hold(*FACTS)
    assert (shelved.index.fetch_model(), fetches) == (None, [])
    assert shelved.found("scared of planes") == [FACTS[0]]
    assert "my/own" in shelved.index.describe_model()


def test_memo_index_brings_in_the_model_by_default(home, model_folder, monkeypatch):
    monkeypatch.delenv("MEMO_FETCH")
    write(home / ".claude/CLAUDE.md", "".join(f"- {fact}\n" for fact in FACTS))
    assert "is on" in memo_json("index")[-1]["message"]
    assert [(one["text"], one["matched_at"]) for one in memo_json("recall", "scared of planes")] == [
        (FACTS[0], 1)
    ]
    script = "import sys, memo_tui; memo_tui.Library.open().recall('two cats')[0]; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert not {"numpy", "onnxruntime", "huggingface_hub"} & set(loaded.stdout.split())


def test_the_labelled_queries(meaningful):
    meaningful.hold(*({"text": memory["text"], "kind": memory["key"]} for memory in labelled("memories")))
    meaningful.index.embed_backlog()
    right = 0
    for item in labelled("queries"):
        keys = {entry.kind for entry in meaningful.index.search(item["query"], limit=3).entries}
        right += bool(keys & set(item["keys"])) if item["keys"] else not keys
    assert right >= 58


def test_a_save_with_a_target_does_not_load_the_model(model, monkeypatch):
    forbid_loading(monkeypatch)
    with Library.open() as library:
        library.remember(FACTS[0], to="soul", yes=True)
        library.remember(FACTS[1], to="soul")
        assert (len(library.entries()), len(library.waiting())) == (1, 1)


def test_meaning_keeps_what_words_found_when_it_finds_nothing_near(meaningful, monkeypatch):
    monkeypatch.setattr("memo_tui.index.fusion.NEAR", 1)
    text = "Redis fails over through Sentinel"
    meaningful.hold(*FACTS, text)
    meaningful.index.embed_backlog()
    query = "sentinel quorum"
    assert meaningful.found(query) == meaningful.found(query, words_only=True) == [text]
    assert meaningful.index.search(query).entries[0].loose
