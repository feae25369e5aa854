import pytest

from memo_tui import Library, Refusal
from tests.support import labelled, workspace_of, write

np = pytest.importorskip("numpy")
pytest.importorskip("onnxruntime")


def test_near_vectors_meet_although_most_pairs_never_do():
    from memo_tui.analysis.overlap.meaning import close_pairs

    chance = np.random.default_rng(1)
    vectors = chance.normal(size=(3000, 128)).astype(np.float32)
    vectors[-100:] = vectors[:100] + 0.4 * chance.normal(size=(100, 128))
    pairs = set(close_pairs(vectors / np.linalg.norm(vectors, axis=1, keepdims=True)))
    assert len(pairs) >= 95
    assert pairs <= {(at, 2900 + at) for at in range(100)}


def test_meaning_finds_paraphrases_and_leaves_look_alikes(home):
    chinese = ["数据库迁移之前一定要先备份", "下个月要回成都看望父母"]
    distinct = [pair for pair in labelled("pairs") if pair["label"] == "distinct"]
    paraphrases = ["Bikes to the office", "Commutes to work by bicycle"]
    texts = [*paraphrases, *chinese, *(pair[side] for pair in distinct for side in "ab")]
    write(home / ".claude/CLAUDE.md", "".join(f"- {text}\n" for text in texts))
    with Library.open() as library:
        assert library.doctor() == []
        try:
            workspace_of(library).catalog.rebuild_index(semantic=True)
        except Refusal as refusal:
            pytest.skip(refusal.message)
        assert [sorted(e.text for e in finding.entries) for finding in library.doctor()] == [paraphrases]
        assert [
            relation.entry.text for relation in workspace_of(library).health.related(library.entries()[0])
        ] == paraphrases[1:]
