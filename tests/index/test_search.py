import random
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memo_tui import Refusal
from memo_tui.index import ranking, scope
from memo_tui.index.ranking import Ranking
from tests.support import labelled

FACTS = [
    "Deploys go through Kubernetes",
    "部署前先备份数据库",
    "重启nginx服务",
    "배포는 화요일 오전에만 한다",
    "障害が起きたらまずログを確認する",
    "Café meetings with Zoë in Tromsø",
    "parse_invoice_date lives in src/billing/dates.py",
    "PaymentDeclinedException carries a reason code",
    "The solver is C++ and the kiosk is C#",
    "The driver is plain C",
    "see [/var/log] -> NOT the journal",
    "Bought a standing desk",
    "The rate limiter uses a websocket",
    "Show the tests that are open",
    "Shipped it 🚀",
    "बैठक सोमवार को है",
]


@pytest.mark.parametrize(
    ("query", "place"),
    [
        ("deployed", 0),
        ("kube", 0),
        ("ku", 0),
        ("k8s", 0),
        ("kuberntes", 0),
        ("ukbernetes", 0),
        ("cubernetes", 0),
        ("kubrenetis", 0),
        ("how do deploys wh", 0),
        ("备份", 1),
        ("库", 1),
        ("什么时候备份", 1),
        ("nginx", 2),
        ("ＮＧＩＮＸ", 2),
        ("배포를", 3),
        ("ログ", 4),
        ("cafe zoe", 5),
        ("TROMSO", 5),
        ("invoice", 6),
        ("billing/dates.py", 6),
        ("parseInvoiceDate", 6),
        ("declined", 7),
        ("DeclinedException", 7),
        ("paymentdeclinedexception", 7),
        ("c++", 8),
        ("C#", 8),
        ("C", 9),
        ("[/var/log]", 10),
        ("->", 10),
        ("NOT", 10),
        ("what did I buy?", 11),
        ("ratelimiter", 12),
        ("web socket", 12),
        ("tetss", 13),
        ("🚀", 14),
        ("सोमवार", 15),
    ],
)
def test_the_right_fact_comes_first(shelved, query, place):
    shelved.hold(*FACTS)
    assert shelved.found(query)[:1] == [FACTS[place]]


@pytest.mark.parametrize(
    "query",
    [
        "zzqxv",
        "shoe",
        "chess openings",
        "what is the blood type?",
        "desk lamp bulb wattage",
        "area code",
        "what is my cat called",
        "量子",
        "%",
        " ",
    ],
)
def test_nothing_relevant_gives_nothing(shelved, query):
    shelved.hold(*FACTS)
    assert shelved.found(query) == []


def test_a_repair_says_what_was_searched_for(shelved):
    shelved.hold(*FACTS)
    results = shelved.index.search("Deploys on kuberntes?")
    assert results.corrected == "Deploys on kubernetes?"
    assert set(results.highlights) >= {"deploys", "kubernetes"}
    assert shelved.index.search("kube").corrected is None


def test_highlights_are_the_forms_in_the_entries(shelved):
    shelved.hold(*FACTS)
    assert "bought" in shelved.index.search("buying").highlights
    assert "café" in shelved.index.search("cafe").highlights


def test_a_quoted_phrase_is_required(shelved):
    shelved.hold("the freeze of a deploy", "a deploy freeze on Fridays", "to be or not")
    assert (
        shelved.found('"deploy freeze"') == shelved.found("“deploy freeze”") == ["a deploy freeze on Fridays"]
    )
    assert shelved.found('"freeze deploy"') == []
    assert shelved.found('"to be or"') == ["to be or not"]
    assert shelved.found('"deploy freeze') == ["a deploy freeze on Fridays", "the freeze of a deploy"]


def test_an_id_then_a_summary_then_content(shelved):
    shelved.hold(
        "redis redis",
        {"text": "body", "summary": "Forecasts are cached in Redis for ten long minutes"},
        {"text": "named", "id": "redis"},
    )
    found = shelved.index.search("Redis").entries
    assert [(entry.text, entry.reason) for entry in found] == [
        ("named", "id"),
        ("body", "summary"),
        ("redis redis", "content"),
    ]


def test_the_matching_line_of_a_long_entry(shelved):
    shelved.hold(
        "First line\n\n  A stampede of requests\nLast line", "word " * 9000 + "needle " + "word " * 9000
    )
    assert shelved.index.search("stampedes").entries[0].matched_line == "A stampede of requests"
    line = shelved.index.search("needle").entries[0].matched_line
    assert "needle" in line
    assert len(line) < 300


@pytest.mark.parametrize("lifted", [{"flags": ["pinned"]}, {"flags": ["cited"]}, {"project": "org/Tide-API"}])
@pytest.mark.parametrize("others", [3, 400])
def test_lifts(shelved, lifted, others):
    shelved.hold("deploy early", {"text": "deploy late", **lifted}, *["deploy early"] * others)
    assert shelved.found("deploy", current_project="tide-api")[0] == "deploy late"


def test_filters(shelved):
    shelved.hold(
        "plain rule",
        {"text": "old rule", "status": "superseded"},
        {"text": "proposed rule", "status": "waiting"},
        {"text": "logged rule", "status": "waiting", "flags": ["searched"]},
        {"text": "private rule", "owner": "codex", "source": "aios", "project": "Tide-API"},
    )
    assert set(shelved.found("rule")) == {"plain rule", "logged rule", "private rule"}
    assert shelved.found("rule", status="superseded") == ["old rule"]
    assert len(shelved.found("rule", status="all")) == 5
    assert shelved.found("rule", source="aios") == shelved.found("rule", project="tide") == ["private rule"]
    assert shelved.found("rule", project="nowhere") == shelved.found("a-3") == []
    assert shelved.found("private", agent="codex") == ["private rule"]
    assert shelved.found("private", agent="claude") == shelved.found("a-5", agent="claude") == []


def test_sections_contexts_and_projects_are_searched(shelved):
    shelved.hold(
        {"text": "a", "section": "Wins"},
        {"text": "b", "context": "Before merging:"},
        {"text": "c", "project": "lantern-web"},
    )
    assert [shelved.found(query) for query in ("wins", "merge", "lant")] == [["a"], ["b"], ["c"]]


DAYS = ["2026-12-16", "2026-12-15", "2026-12-13", "2026-12-07", "2026-11-30", "2025-11-03"]


@pytest.mark.parametrize(
    ("query", "places"),
    [
        ("today", [0]),
        ("what did I work on yesterday?", [1]),
        ("this week", [0, 1]),
        ("what happened last week", [0, 1, 2]),
        ("last weekend", [2]),
        ("last Monday", []),
        ("on Sunday", [2]),
        ("3 days ago", [2]),
        ("the past two weeks", [0, 1, 2, 3]),
        ("in November", [4, 5]),
        ("last month", [4]),
        ("Nov 2025", [5]),
        ("last year", [5]),
        ("2026-12-07", [3]),
        ("2026-11", [4]),
        ("7th of December", [3]),
        ("Dec 7, 2026", [3]),
        ("13/12/2026", [2]),
        ("since 13 December", [0, 1, 2]),
        ("since November", [0, 1, 2, 3, 4]),
        ("2026-02-31", []),
        ("before December", [4, 5]),
        ("before 2026-12-13", [3, 4, 5]),
        ("until 2026-12-13", [2, 3, 4, 5]),
        ("until November", [4, 5]),
        ("before 2026", [5]),
        ("before yesterday", [2, 3, 4, 5]),
        ("before last week", [3, 4, 5]),
        ("after November", [0, 1, 2, 3]),
        ("after 13 December", [0, 1]),
        ("after 2025", [0, 1, 2, 3, 4]),
        ("after today", []),
    ],
)
def test_a_period_alone_lists_its_entries_newest_first(shelved, monkeypatch, query, places):
    monkeypatch.setenv("MEMO_TODAY", DAYS[0])
    shelved.hold(
        *({"text": f"entry{'x' * place}", "date": day} for place, day in reversed(list(enumerate(DAYS))))
    )
    assert [entry.date for entry in shelved.index.search(query).entries] == [DAYS[place] for place in places]


def test_a_period_and_a_project_choose_among_matches(shelved, monkeypatch):
    monkeypatch.setenv("MEMO_TODAY", DAYS[0])
    shelved.hold(
        {"text": "Fixed the cache yesterday", "date": DAYS[4], "project": "tide-api"},
        {"text": "Fixed the menu", "date": DAYS[1], "project": "lantern-web"},
        {"text": "Fixed the tests", "date": DAYS[1], "project": "tide-api"},
        {"text": "The audit is in March", "date": DAYS[1]},
    )
    assert shelved.found("what did I fix in tide yesterday")[0] == "Fixed the tests"
    assert shelved.found("fixed in November")[0] == "Fixed the cache yesterday"
    assert shelved.found("in March") == ["The audit is in March"]


def test_a_period_gives_only_its_matches_or_says_that_it_has_none(shelved, monkeypatch):
    monkeypatch.setenv("MEMO_TODAY", DAYS[0])
    shelved.hold(
        {"text": "Fixed the cache", "date": DAYS[4]},
        {"text": "Fixed the menu", "date": DAYS[1]},
        {"text": "Lunch with Ana", "date": DAYS[1]},
        "Paging works until March",
    )
    assert shelved.found("what did I fix yesterday") == ["Fixed the menu"]
    assert shelved.found("fixed before December") == ["Fixed the cache"]
    assert shelved.found("paging until March") == ["Paging works until March"]
    assert shelved.index.search("what did I fix yesterday").notice is None
    elsewhere = shelved.index.search("what did I fix in October")
    assert len(elsewhere.entries) == 2
    assert elsewhere.notice == "No match for “october”; these are from other dates"


def test_one_shared_word_does_not_trail_a_full_match(shelved):
    shelved.hold("Wrap Python lines at 100 columns", "Python projects use uv", "Wrap the call", "Name it")
    assert shelved.found("wrap python columns") == ["Wrap Python lines at 100 columns"]
    assert shelved.found("what is my cat called") == []


def test_a_lasting_copy_stands_for_its_promoted_line(library):
    found = library.recall("downgrade step")
    assert found[0].is_stored and "promoted" not in [entry.status for entry in found]
    assert library.recall("downgrade step", status="promoted")


def test_the_matching_line_is_no_heading(shelved):
    text = "# Cursor paging\n\n## Goal\nReplace offsets.\n\n## Paging notes\nPaging needs a sort key."
    shelved.hold({"text": text, "summary": "Cursor paging"})
    lines = [shelved.index.search(query).entries[0].matched_line for query in ("paging", "cursor", "goal")]
    assert lines == ["Paging needs a sort key.", "Replace offsets.", "Replace offsets."]


def test_an_old_entry_with_all_the_common_words_is_found(shelved):
    many = scope.MOST_ROWS + 100
    shelved.hold("beta and then alpha", *["alpha"] * many, *["beta"] * many)
    assert shelved.found("alpha beta")[0] == "beta and then alpha"


def test_of_many_equal_matches_the_newest_come_first(shelved):
    days = [f"2026-{month:02}-{day:02}" for month in range(12, 0, -1) for day in range(28, 0, -1)]
    shelved.hold(*({"text": "deployed", "date": day} for day in days))
    for query in ("deploy", "in 2026"):
        assert [entry.date for entry in shelved.index.search(query).entries] == days[:10]


def test_a_query_past_the_limit_is_refused(shelved):
    with pytest.raises(Refusal, match="1,000 characters"):
        shelved.index.search("a" * 1001)


PIECES = [
    "AND",
    "NEAR(",
    '"',
    "*",
    "^",
    ":",
    "-",
    " ",
    "last ",
    "since ",
    "may ",
    "31",
    "9999",
    "deploy",
    "§",
    "\0",
]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=4), max_size=8).map("".join))
def test_any_query_is_only_text(shelved, query):
    if not shelved.files:
        shelved.hold(*FACTS)
    shelved.reads.clear()
    assert set(shelved.found(query)) <= set(FACTS)
    assert shelved.reads == []  # an error in the query's SQL would have had the index rebuilt


def test_the_labelled_queries(shelved):
    shelved.hold(*({"text": memory["text"], "kind": memory["key"]} for memory in labelled("memories")))
    right = 0
    for item in labelled("queries"):
        keys = {entry.kind for entry in shelved.index.search(item["query"], limit=3).entries}
        right += bool(keys & set(item["keys"])) if item["keys"] else not keys
    assert right >= 47


@pytest.mark.parametrize(
    ("query", "name", "reason"),
    [
        ("K3V9X2AB", "forecast-cache", "id"),
        ("redis", "forecast-cache", "summary"),
        ("stampede", "forecast-cache", "content"),
        ("utc-storage", "utc-storage", "summary"),
    ],
)
def test_copilot_memos(library, query, name, reason):
    first = library.recall(query, source="copilot")[0]
    assert (first.path.endswith(f"{name}.md"), first.reason) == (True, reason)
    assert library.recall("locale", source="copilot") == []


def test_a_word_written_apart_is_found_beside_one_that_no_entry_has(shelved):
    shelved.hold("Rolled back release 4.12", "The pager is loud")
    assert shelved.found("last rollback") == ["Rolled back release 4.12"]


def test_the_question_words_of_chinese_do_not_outweigh_its_subject(shelved):
    filler = [f"每天晚上同步工作区{number}" for number in range(200)]
    shelved.hold(
        *(f"删除Kotlin版本的模块{number}" for number in range(13)),
        *filler,
        "记下为什么这样做",
        "回复不用表情",
    )
    assert "Kotlin" in shelved.found("为什么不用kotlin了")[0]
    assert shelved.found("为什么") == ["记下为什么这样做"]


def test_a_warm_look_up_imports_nothing_heavy(workspace):
    workspace.catalog.refresh()
    script = "import sys, memo_tui; memo_tui.Library.open().recall('migartions?')[0]; print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    ).stdout.split()
    assert not {"numpy", "onnxruntime", "rapidfuzz", "memo_tui.markdown.parser"} & set(loaded)


@given(
    st.lists(st.sampled_from([*PIECES, *FACTS]) | st.text(max_size=6), min_size=1, max_size=6).map("".join)
)
def test_an_entry_is_found_by_its_own_text(shelved, text):
    shelved.hold(*FACTS, text)
    assert text in shelved.found(text, limit=20) or not text.strip()


@pytest.mark.parametrize("pool", [8, 150])
def test_leaving_strays_unscored_changes_no_result(shelved, monkeypatch, pool):
    monkeypatch.setattr(ranking, "SMALLEST_POOL", pool)
    chance = random.Random(5)
    words = ["gauge", "harbour", "ledger", "mooring", "pilot", "quay", "rudder", "sluice", "tide", "winch"]
    words += [f"{word}{letter}" for word in words for letter in "bcdfgk"]
    for number in range(30):
        days = [f"2026-11-{chance.randint(10, 13)}" for _ in range(8)]
        shelved.write(
            f"f{number}", *({"text": " ".join(chance.sample(words, 4)), "date": day} for day in days)
        )
    shelved.refresh()
    queries = [" ".join(chance.sample(words[10:], chance.randint(2, 3))) for _ in range(150)]
    scored = []
    real = Ranking.matches
    monkeypatch.setattr(Ranking, "matches", lambda self, rows: scored.extend(rows) or real(self, rows))

    quick, few = [shelved.found(query) for query in queries], len(scored)
    monkeypatch.setattr(Ranking, "without_lone_words", lambda self, rows: rows)
    assert [shelved.found(query) for query in queries] == quick
    assert few < len(scored) - few


def test_a_weak_full_match_outside_the_pool_hides_nothing(shelved):
    for word in ("kraken", "walrus"):
        shelved.write(word, *(f"{word} number {number}" for number in range(160)))
    shelved.write("both", "krakenesque walruslike")
    shelved.refresh()
    assert shelved.found("kraken walrus")


@pytest.mark.parametrize(
    ("query", "wanted"),
    [
        ("commit message rules", "Commit subjects are imperative"),
        ("which redis ttl", "Redis keys live for an hour"),
        ("postgress version", "We run postgres 16"),
        ("what is my name", "My name is Priya and I live by the sea in Goa"),
    ],
)
def test_an_ordinary_extra_word_does_not_hide_the_answer(shelved, query, wanted):
    others = ["Branch names are short", "Use named exports", "Name tests well", "The message queue is slow"]
    shelved.hold(*others, wanted)
    assert wanted in shelved.found(query)[: 1 + ("commit" in query)]


def test_a_lasting_memory_leads_a_log_unless_a_period_is_asked_for(shelved):
    rule = {"text": "Links are never posted in the team channel", "date": "2026-03-01"}
    log = {"text": "Links posted, channel quiet", "date": "2026-03-01", "flags": ["log"]}
    shelved.hold(log, rule)
    assert shelved.found("channel links") == [rule["text"], log["text"]]
    assert shelved.found("channel links 2026-03-01") == [log["text"], rule["text"]]


@pytest.mark.parametrize("query", ["which timezone is Noor in?", "公司的報稅截止日"])
def test_one_word_of_a_question_is_no_sure_answer(shelved, query):
    shelved.hold("Noor reviews the budget", "協助公司的客戶")
    assert all(entry.loose for entry in shelved.index.search(query).entries)


@pytest.mark.parametrize(
    ("text", "query"),
    [("备份放在机房", "为什么这个备份还没在机房"), ("備份放在機房", "為什麼這個備份還沒在機房")],
)
def test_both_ways_to_write_chinese_have_their_question_words(shelved, text, query):
    shelved.hold("為什麼這個還沒有", "为什么这个还没有", text)
    assert [(one.text, one.loose) for one in shelved.index.search(query).entries] == [(text, False)]


def test_a_framing_word_counts_as_half_of_a_compound(shelved):
    shelved.hold("The timeout is 5 seconds", "Tests run in parallel")
    assert "The timeout is 5 seconds" in shelved.found("tests time out")


@pytest.mark.parametrize("query", ["базу", "тестов", "откат миграции базы"])
def test_other_alphabets_match_across_endings(shelved, query):
    shelved.hold(text := "Миграция идёт до того, как тесты видят, что база готова", "Базовый образ закреплён")
    first = shelved.index.search(query).entries[0]
    assert (first.text, first.loose) == (text, False)


@pytest.mark.parametrize(
    "lead_in", ["The tests run at night. Each stage has a skill:", "测试在 tests 里。每个 stage 都有技能："]
)
def test_only_the_last_sentence_of_a_lead_in_speaks_for_its_list(shelved, lead_in):
    shelved.hold(lead_in, {"text": "Write the design", "context": lead_in})
    assert shelved.found("tests") == [lead_in]
    assert "Write the design" in shelved.found("stage")


def test_a_word_in_the_text_counts_for_more_than_one_in_a_heading(shelved):
    shelved.hold({"text": "Keep it short", "section": "Releases"}, "Releases are signed")
    assert shelved.found("releases") == ["Releases are signed", "Keep it short"]
