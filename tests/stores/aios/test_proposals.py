from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memo_tui import Refusal
from memo_tui.stores.aios.proposals import checked_evidence
from memo_tui.text.relative_dates import find_relative_date

FRIDAY = date(2026, 12, 25)


@pytest.mark.parametrize(
    ("text", "words", "meaning"),
    [
        ("Yesterday the build broke.", "Yesterday", "2026-12-24"),
        ("Yesterday's deploy was rolled back", "Yesterday", "2026-12-24"),
        ("It broke the day before yesterday.", "day before yesterday", "2026-12-23"),
        ("Fixed last\nweek", "last week", "2026-12-18"),
        ("Fixed last Friday", "last Friday", "2026-12-18"),
        ("Ships next Monday.", "next Monday", "2026-12-28"),
        ("Ships next month", "next month", "2027-01-25"),
        ("Added 3 days ago", "3 days ago", "2026-12-22"),
        ("Added a couple of weeks ago", "a couple of weeks ago", "2026-12-11"),
        ("昨天部署失败", "昨天", "2026-12-24"),
        ("我们刚才改了配置", "刚才", "2026-12-25"),
        ("大前天升级了", "大前天", "2026-12-22"),
        ("上周三发布了1.8", "上周三", "2026-12-16"),
        ("上个月15号迁移了数据库", "上个月", "2026-11-25"),
        ("十二天前换了证书", "十二天前", "2026-12-13"),
        ("3个月前弃用", "3个月前", "2026-09-25"),
        ("去年改用uv", "去年", "2025-12-25"),
    ],
)
def test_a_relative_date_is_named_with_its_meaning(text, words, meaning):
    assert find_relative_date(text, FRIDAY) == (words, date.fromisoformat(meaning))


@pytest.mark.parametrize(
    "text",
    [
        "Every Monday the cache is rebuilt.",
        "Tokens expire in 3 days.",
        "Billing runs on the last Friday of each month.",
        "Use date.today() only through clock.today, never last_week or GET /tides/today.",
        'The button reads "Today" and calls `today`.',
        "Every night the job loads yesterday's readings.",
        "每周一重建缓存",
        "目前天气接口不需要密钥",
        "版本周期是两周，说明日志在 docs",
        "线上周报在2026年前由脚本生成，预算须在3月前提交",
    ],
)
def test_what_holds_on_any_day_is_no_date(text):
    assert find_relative_date(text, FRIDAY) is None


@given(st.lists(st.sampled_from([*"上下这前今个周月年天日十两9", "9999", " years ago", "laſt ", "week"])))
def test_whatever_is_found_is_in_the_text(pieces):
    found = find_relative_date(text := "".join(pieces), FRIDAY)
    assert found is None or found.words in " ".join(text.split())


@pytest.mark.parametrize(
    "evidence",
    [
        "src/a.py:12",
        "docs/Design notes, part 2.md",
        "uv run pytest tests/a.py tests/b.py (exit 0)",
        "cd web; pnpm test && pnpm lint (exit 0)",
        "ruff check --select E,F a.py,b.py (exit 0)",
        "docs/部署和回滚.md",
    ],
)
def test_one_piece_of_evidence(evidence):
    assert checked_evidence(evidence) == evidence


@pytest.mark.parametrize(
    "evidence",
    [
        "a.py:1, b.py:2",
        "a.py:1 b.py:2",
        "docs/a.md and docs/b.md",
        "a.py:1、b.py:2",
        "a.py:1和b.py:2",
        '["first", "second"]',
        "make test (exit 0); make lint (exit 0)",
        "make test (exit 0), src/a.py:3",
        "src/a.py:3；make test（退出码 0）",
    ],
)
def test_several_pieces_of_evidence_are_refused(evidence):
    with pytest.raises(Refusal, match="exactly one"):
        checked_evidence(evidence)
