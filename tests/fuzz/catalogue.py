"""Every fuzz target with its samples. It needs the sample home, as `prepare` leaves it."""

from collections.abc import Callable
from typing import NamedTuple

from tests.fuzz import store_targets as stores
from tests.fuzz import text_targets as texts
from tests.fuzz.store_targets import sample
from tests.fuzz.text_targets import PARTS
from tests.markdown.strategies import LINES
from tests.support import labelled, write

PENDING = ".local/share/memo-tui/inbox/20261222T100000-p-abc123.md"
JOURNAL = ".local/share/memo-tui/journal.jsonl"
# By target: the source, and the file that the target's bytes replace.
STORE_FILES = {
    "pending": ("pending", PENDING),
    "katana_log": ("katana", ".katana/memory/work.md"),
    "katana_user": ("katana", ".katana/memory/user.md"),
    "katana_settings": ("katana", ".katana/katana.toml"),
    "amplifier_memories": ("amplifier", ".amplifier-memory/MEMORY.md"),
    "amplifier_inbox": ("amplifier", ".amplifier-memory/inbox.md"),
    "amplifier_usage": ("amplifier", ".amplifier-memory/usage.jsonl"),
    "amplifier_settings": ("amplifier", ".amplifier-memory/config.yaml"),
    "copilot": ("copilot", ".copilot/memo/*-k3v9x2ab-*"),
    "aios_events": ("aios", "tide-api/.aios/memo/file/events.jsonl"),
    "aios_receipts": ("aios", "tide-api/.aios/context-db/governance/memory-candidates.jsonl"),
    "aios_pinned": ("aios", "tide-api/.aios/memo/file/pinned/default.md"),
    "mem_auto_log": ("mem-auto", "tide-api/.memories/2026-12-10.md"),
    "mem_auto_handoff": ("mem-auto", "tide-api/.memories/handoffs/*cursor-paging.md"),
    "claude_index": ("claude", ".claude/projects/*/memory/MEMORY.md"),
    "claude_note": ("claude", ".claude/projects/*/memory/feedback_real_database.md"),
    "openclaw": ("openclaw", ".openclaw/workspace/MEMORY.md"),
    "openclaw_settings": ("openclaw", ".openclaw/openclaw.json"),
    "hermes_memories": ("hermes", ".hermes/memories/MEMORY.md"),
    "hermes_pending": ("hermes", ".hermes/pending/memory/7b9f30ad.json"),
    "hermes_settings": ("hermes", ".hermes/config.yaml"),
    "instructions": ("instructions", ".claude/CLAUDE.md"),
}
_MORE_SAMPLES = {
    PENDING: '---\ncreated: "2026-12-22"\nto: "work"\nreaders: [Katana]\noptions: {a: b}\n---\nA fact\n',
    ".hermes/config.yaml": "memory:\n  memory_char_limit: 2200\n  user_char_limit: 1375\n",
    ".openclaw/openclaw.json": "{agents: {defaults: {bootstrapMaxChars: 900}, // one\n"
    "list: [{id: 'b', workspace: \"b\"},]}}",
}


class Target(NamedTuple):
    check: Callable[[bytes], None]
    samples: Callable[[], list[bytes]]
    quick_runs: int = 300


def prepare():
    """Add the files that the samples lack."""
    for pattern, text in _MORE_SAMPLES.items():
        write(sample(pattern), text)


def _files(*patterns, then=b""):
    return lambda: [sample(pattern).read_bytes() + then for pattern in patterns]


def _given(*samples):
    return lambda: [text.encode() for text in samples]


def _labelled(*names):
    return lambda: [item["text"].encode() for name in names for item in labelled(name)[::3]]


def _messy(parts):
    pieces = ["\n".join(LINES[start::7]).encode() + b"\n" for start in range(7)]
    return lambda: [PARTS.join((pieces * 2)[start : start + parts]) for start in range(7)]


def _three_versions():
    log = sample(STORE_FILES["mem_auto_log"][1]).read_bytes()
    return [PARTS.join((log, log + b"- [Candidate] [10:00] Ours\n", log + b"- Theirs\n  and more\n"))]


def _journal():
    library = stores.library()
    library.edit("m-004", "Wrap lines at 110 columns")
    library.undo()
    library.remember("Keep stack traces out of replies", to="soul", yes=True)
    return _files(JOURNAL)()


_WHOLE = [pattern for name, (_, pattern) in STORE_FILES.items() if name != "amplifier_memories"]
_NEW = PARTS + b"A new text\nof two lines"
_TRANSCRIPTS = (".claude/projects/*/*.jsonl", ".codex/sessions/*/*/*/*.jsonl")
_NOTES = (STORE_FILES["copilot"][1], STORE_FILES["claude_note"][1])
_REPLY = "Done.\n<!--memory: verified=yes, useful=m-004,m-008, conclusion=The seed needs Redis-->"

TARGETS = {
    "encoding": Target(
        texts.encoding, lambda: ["- café\r\n".encode(e) for e in ("utf-8-sig", "utf-16", "cp1252")]
    ),
    "markdown": Target(texts.markdown, _messy(1)),
    "markdown_splices": Target(texts.markdown_splices, _messy(2), 150),
    "frontmatter": Target(texts.frontmatter_values, _files(*_NOTES, then=_NEW)),
    "yaml": Target(texts.yaml, _given("a: 2026-01-01\nb: [1, 0x1f, 1:30]\nc: {d: !!bool no, e: !!int 1}\n")),
    "json_config": Target(
        texts.json_config, _given('{\n  "a": [1, {"b": "//"}] // c\n}\n', '{/* d */"e":{}}', "{ }")
    ),
    "toml_config": Target(
        texts.toml_config, _given('a = """\n[b]\n""" # c\n\n[d.e]\nf = [\n 1,\n]\n[[g]]\n', "")
    ),
    "declaration": Target(texts.declaration, _given(_REPLY)),
    "hook_input": Target(
        texts.hook_input, _given('{"cwd": "/a", "turn_id": 1, "last_assistant_message": "b"}')
    ),
    "judge_answer": Target(texts.judge_answer, _given('So:\n```\n[{"quote": "a"}]\n```', '{"result": "[]"}')),
    "transcripts": Target(texts.transcripts, _files(*_TRANSCRIPTS), 150),
    "prose": Target(texts.prose, _labelled("turns", "routing-hard"), 200),
    "dates": Target(
        texts.dates,
        _given("2026-12-09: until 3 March", "Dec 9th, 2026 — by Q3 2026", "since last May, 12 days ago"),
    ),
    "secrets": Target(
        texts.secrets, _given("password: hunter2-Blue!", "token=ghp_" + "a1B2" * 9, "4111 1111 1111 1111")
    ),
    "shown": Target(texts.shown, _given("a\u200db 👩\u200d🔬 \u202ec\x9b\U000e0041")),
    "patches": Target(texts.patches, _messy(3)),
    "log_merge": Target(texts.log_merge, _three_versions, 60),
    "query": Target(
        stores.query, _given('"forecast cache" NEAR(a b)', "what changed last week", "tide_api 潮位"), 100
    ),
    "own_config": Target(
        stores.own_config,
        _given('folders = ["~/a"]\ndisabled = ["aios"]\ntheme = "nord"\njudge_command = "a -b"\n'),
        100,
    ),
    "journal": Target(stores.journal, _journal, 40),
    **{
        name: Target(stores.reader(source, pattern), _files(pattern, then=_NEW), 50)
        for name, (source, pattern) in STORE_FILES.items()
    },
    "whole": Target(
        stores.whole(_WHOLE),
        lambda: [bytes([at + len(_WHOLE), 10]) + data for at, data in enumerate(_files(*_WHOLE)())],
        20,
    ),
}
