import pytest

from memo_tui import Library, Refusal
from tests.support import workspace_of, write

np = pytest.importorskip("numpy")
pytest.importorskip("onnxruntime")


def test_near_vectors_meet_although_most_pairs_never_do():
    from memo_tui.analysis.overlap.nearest import close_pairs

    chance = np.random.default_rng(1)
    vectors = chance.normal(size=(3000, 128)).astype(np.float32)
    vectors[-100:] = vectors[:100] + 0.4 * chance.normal(size=(100, 128))
    pairs = set(close_pairs(vectors / np.linalg.norm(vectors, axis=1, keepdims=True), 0.5))
    assert len(pairs) >= 95
    assert pairs <= {(at, 2900 + at) for at in range(100)}


def test_meaning_asks_about_paraphrases_and_changes_and_claims_nothing(home):
    write(home / ".claude/CLAUDE.md", "- 数据库迁移之前一定要先备份\n- 下个月要回成都看望父母\n")
    write(
        home / ".katana/memory/user.md",
        "## Identity\n- Lives in Berlin\n- Manager is Priya Raman\n- Plays in Leeds United\n"
        "- Is afraid of flying\n"
        "\n## Recent Context\n- 2026-08-19: Moved to Lisbon\n- 2026-09-01: Now reports to Marek Novak\n"
        "- Has a fear of air travel\n",
    )
    with Library.open() as library:
        assert library.doctor() == []
        try:
            workspace_of(library).catalog.rebuild_index(semantic=True)
        except Refusal as refusal:
            pytest.skip(refusal.message)
        assert {(finding.kind, *(side.text for side in finding.sides)) for finding in library.doctor()} == {
            ("overlap", "Lives in Berlin", "2026-08-19: Moved to Lisbon"),
            ("overlap", "Manager is Priya Raman", "2026-09-01: Now reports to Marek Novak"),
            ("overlap", "Is afraid of flying", "Has a fear of air travel"),
        }
