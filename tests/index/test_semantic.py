import os
import shutil
import sqlite3
import sys
from contextlib import closing

import pytest

from memo_tui import Library, Refusal
from tests.index.shelf import Shelved
from tests.support import labelled, workspace_of

models = pytest.importorskip("memo_tui.index.models", reason="the semantic extra is not installed")

FACTS = ["Afraid of flying", "Has two cats", "Deploys go through Kubernetes", "部署前先备份数据库"]


@pytest.fixture(scope="module")
def model_folder():
    try:
        return models.locate(models.DEFAULT_MODEL)
    except Refusal as refusal:
        pytest.skip(refusal.message)


@pytest.fixture
def meaningful(shelved, model_folder):
    shelved.hold(*FACTS)
    assert models.DEFAULT_MODEL in shelved.index.use_semantic(True)
    return shelved


def vectors(shelved):
    with closing(sqlite3.connect(shelved.cache / "index.sqlite")) as database:
        return database.execute("SELECT count(*) FROM vectors").fetchone()[0]


def test_meaning_finds_what_words_do_not_and_nothing_else(meaningful):
    (entry,) = meaningful.index.search("scared of planes").entries
    assert (entry.text, entry.reason) == (FACTS[0], "meaning")
    assert meaningful.index.search("kuberntes").entries[0].reason == "content"
    assert [meaningful.found(query) for query in ("zzqxv", "tax law", "量子计算")] == [[], [], []]
    assert meaningful.index.use_semantic(False) == "Semantic search is off."
    assert (meaningful.found("scared of planes"), meaningful.index.embedder()) == ([], None)


def test_meaning_obeys_the_filters(meaningful):
    meaningful.hold({"text": FACTS[0], "status": "waiting"}, {"text": "Fears air travel", "owner": "codex"})
    assert meaningful.found("scared of planes", agent="claude") == []
    assert meaningful.found("scared of planes", source="aios") == []
    assert meaningful.found("scared of planes", status="waiting") == [FACTS[0]]


def test_only_new_texts_are_embedded(meaningful, monkeypatch):
    other = Shelved(meaningful.folder)
    other.index.embedder()
    embedded, encode = [], models.Encoder.encode
    monkeypatch.setattr(
        models.Encoder, "encode", lambda self, text: embedded.append(text) or encode(self, text)
    )
    other.hold("Grows tomatoes", *FACTS)
    assert other.found("gardening") == embedded == ["Grows tomatoes"]


def test_a_leading_date_is_not_embedded(meaningful):
    meaningful.hold({"text": f"2026-03-01: {FACTS[0]}", "date": "2026-03-01"})
    assert meaningful.found("scared of planes") == [f"2026-03-01: {FACTS[0]}"]
    assert vectors(meaningful) == len(FACTS)


def test_clear_wipes_the_embeddings_and_keeps_the_setting(meaningful):
    assert vectors(meaningful) == len(FACTS)
    meaningful.index.clear()
    meaningful.refresh()
    assert vectors(meaningful) == 0
    assert meaningful.found("scared of planes") == [FACTS[0]]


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
    assert str(copy) in shelved.index.use_semantic(True, model=str(copy))
    shutil.rmtree(copy)
    other = Shelved(shelved.folder)
    other.hold(*FACTS)
    assert (other.found("cats"), other.found("scared of planes")) == ([FACTS[1]], [])
    assert other.index.use_semantic(None).hint == "fetch-model"


def test_a_folder_without_a_working_model_is_refused(shelved, tmp_path):
    with pytest.raises(Refusal, match="is not a folder"):
        shelved.index.use_semantic(True, model=str(tmp_path / "nowhere"))
    with pytest.raises(Refusal, match="holds no model"):
        shelved.index.use_semantic(True, model=str(tmp_path))
    for name in ("tokenizer.json", "model.onnx"):
        (tmp_path / name).write_text("damaged")
    with pytest.raises(Refusal, match="does not run"):
        shelved.index.use_semantic(True, model=str(tmp_path))
    assert shelved.index.use_semantic(None) == "Semantic search is off."


def test_without_the_extra_only_turning_it_on_says_so(meaningful, monkeypatch):
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    other = Shelved(meaningful.folder)
    other.hold(*FACTS)
    assert other.found("cats") == [FACTS[1]]
    with pytest.raises(Refusal, match=r"\[semantic\]"):
        other.index.use_semantic(True)


def test_the_labelled_queries(meaningful):
    meaningful.hold(*({"text": memory["text"], "kind": memory["key"]} for memory in labelled("memories")))
    meaningful.index.use_semantic(None)
    right = 0
    for item in labelled("queries"):
        keys = {entry.kind for entry in meaningful.index.search(item["query"], limit=3).entries}
        right += bool(keys & set(item["keys"])) if item["keys"] else not keys
    assert right >= 55


def test_a_save_with_a_target_does_not_load_the_model(model_folder, monkeypatch):
    with Library.open() as library:
        workspace_of(library).catalog.rebuild_index(semantic=True)
    monkeypatch.setattr(models.Encoder, "__init__", lambda *_: pytest.fail("the model was loaded"))
    with Library.open() as library:
        library.remember(FACTS[0], to="soul", yes=True)
        library.remember(FACTS[1], to="soul")
        assert workspace_of(library).reports.counts() == (1, 1)
