"""Every fuzz target with its samples. It needs the sample home, as `prepare` leaves it."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from tests.faults.places import FACTS_COPY, PINS_COPY, second_copies
from tests.fuzz import loader_targets as loaders
from tests.fuzz import store_targets as stores
from tests.fuzz import text_targets as texts
from tests.fuzz.store_targets import sample
from tests.fuzz.text_targets import PARTS
from tests.markdown.strategies import LINES
from tests.review.outside.test_every_byte import HANDBOOK
from tests.support import labelled, write

PENDING = ".local/share/memo-tui/inbox/20261222T100000-p-abc123.md"
PATCH = ".gemini/tmp/*/memory/.inbox/private/extraction.patch"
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
    "katana_archive": ("katana", ".katana/memory/work-archive.md"),
    "aios_user": ("aios", ".aios/USER.md"),
    "aios_facts_copy": ("aios", FACTS_COPY),
    "aios_pins_copy": ("aios", PINS_COPY),
    "hermes_soul": ("hermes", ".hermes/SOUL.md"),
    "codex_summary": ("codex-memory", ".codex/memories/memory_summary.md"),
    "codex_handbook": ("codex-memory", ".codex/memories/MEMORY.md"),
    "gemini_notes": ("gemini-memory", ".gemini/tmp/*/memory/MEMORY.md"),
    "gemini_inbox": ("gemini-memory", PATCH),
    "vscode": ("vscode", ".vscode-server/data/User/globalStorage/*/memory-tool/memories/editor.md"),
}
# By target: the agents whose loaders read the file, and the file.
LOADED_FILES = {
    "imports": ("claude gemini copilot codex", "tide-api/CLAUDE.md"),
    "claude_rule": ("claude copilot vscode", "tide-api/.claude/rules/api.md"),
    "claude_settings": ("claude", ".claude/settings.json"),
    "claude_state": ("claude", ".claude.json"),
    "codex_settings": ("codex", ".codex/config.toml"),
    "gemini_settings": ("gemini", ".gemini/settings.json"),
    "gemini_projects": ("gemini", ".gemini/projects.json"),
    "copilot_rule": ("copilot vscode", "tide-api/.github/instructions/api.instructions.md"),
    "cursor_rule": ("cursor", "tide-api/.cursor/rules/api.mdc"),
    "opencode_settings": ("opencode", "tide-api/opencode.json"),
    "vscode_settings": ("vscode", "tide-api/.vscode/settings.json"),
    "openclaw_settings": ("openclaw", ".openclaw/openclaw.json"),
    "hermes_settings": ("hermes", ".hermes/config.yaml"),
}
_MORE_SAMPLES = {
    PENDING: '---\ncreated: "2026-12-22"\nto: "work"\nreaders: [Katana]\noptions: {a: b}\n---\nA fact\n',
    ".hermes/config.yaml": "memory:\n  memory_char_limit: 2200\n  user_char_limit: 1375\n",
    ".openclaw/openclaw.json": "{agents: {defaults: {bootstrapMaxChars: 900}, // one\n"
    "list: [{id: 'b', workspace: \"b\"},]}}",
    ".katana/memory/work-archive.md": "# Work Log Archive\n\n### 2026-01-05 [tide]\nShipped the importer\n",
}
# Only the loaders' targets have these, since they change who loads what.
_LOADED_SAMPLES = {
    "imports": "# Rules\n\n@AGENTS.md\n- See @GEMINI.md, `@no.md` and @~/.agents/AGENTS.md\n<!-- a -->\n",
    "claude_rule": '---\npaths:\n  - "src/**/*.{ts,py}"\n  - docs/[a-c]*/\n---\n- Be brief\n',
    "claude_settings": '{"autoMemoryDirectory": "~/notes", "autoMemoryEnabled": true, "env": {"A": "1"},\n'
    '"claudeMdExcludes": ["**/{a,b}/CLAUDE.md"], "permissions": {"additionalDirectories": ["../b"]}}',
    "claude_state": '{"projects": {"$HOME/tide-api": {"hasClaudeMdExternalIncludesApproved": true}}}',
    "codex_settings": 'project_doc_max_bytes = 200\nproject_doc_fallback_filenames = ["TEAM.md"]\n'
    'project_root_markers = [".git"]\n[features]\nmemories = true\n[memories]\nversion = "v1"\n'
    '[projects."$HOME/tide-api"]\ntrust_level = "trusted"\n',
    "gemini_settings": '{"context": {"fileName": ["AGENTS.md", "GEMINI.md"]}} // one',
    "copilot_rule": '---\napplyTo: "**/*.py,docs/{a,b}/**"\nexcludeAgent: code-review\n---\n- Be brief\n',
    "cursor_rule": "---\ndescription: Routes\nglobs: *.py,src/**\nalwaysApply: false\n---\n- Be brief\n",
    "opencode_settings": '{"instructions": ["AGENTS.md", ".memories/**/*.{md,txt}", "~/.agents/*.md"],}',
    "vscode_settings": '{"chat.instructionsFilesLocations": {".memories": true, "~/.agents": false}} // one',
}


class Target(NamedTuple):
    check: Callable[[bytes], None]
    samples: Callable[[], list[bytes]]
    quick_runs: int = 300


def prepare():
    """Add the files that the samples lack."""
    for pattern, text in _MORE_SAMPLES.items():
        write(sample(pattern), text)
    second_copies(Path.home())


def _files(*patterns, then=b""):
    return lambda: [sample(pattern).read_bytes() + then for pattern in patterns]


def _given(*samples):
    return lambda: [text.encode() for text in samples]


def _labelled(*names):
    return lambda: [item["text"].encode() for name in names for item in labelled(name)[::3]]


def _messy(parts):
    pieces = ["\n".join(LINES[start::7]).encode() + b"\n" for start in range(7)]
    return lambda: [PARTS.join((pieces * 2)[start : start + parts]) for start in range(7)]


def _loaded(name, pattern):
    if name not in _LOADED_SAMPLES:
        return _files(pattern)
    return lambda: [_LOADED_SAMPLES[name].replace("$HOME", Path.home().as_posix()).encode()]


def _three_versions():
    log = sample(STORE_FILES["mem_auto_log"][1]).read_bytes()
    return [PARTS.join((log, log + b"- [Candidate] [10:00] Ours\n", log + b"- Theirs\n  and more\n"))]


def _two_versions():
    changed = HANDBOOK.replace("- Edit CI.\n", "").replace("Deploy.", "Deploy it.\n\n## More\n- One")
    return [HANDBOOK.encode() + PARTS + changed.encode()]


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
_LABELLED = (
    "@a.md\n\n<rules>\n\n**Stack**\n\nNever:\n- push\n  - or pull\n\n</rules>\n\nName: Sam\nRole: lead\n"
)
_REPLY = "Done.\n<!--memory: verified=yes, useful=m-004,m-008, conclusion=The seed needs Redis-->"

TARGETS = {
    "encoding": Target(
        texts.encoding, lambda: ["- café\r\n".encode(e) for e in ("utf-8-sig", "utf-16", "cp1252")]
    ),
    "markdown": Target(texts.markdown, _messy(1)),
    "markdown_splices": Target(texts.markdown_splices, _messy(2), 150),
    "entries": Target(texts.entries, lambda: _messy(1)() + _given(_LABELLED, HANDBOOK)(), 150),
    "passages": Target(texts.passages, lambda: _messy(1)() + _given(_LABELLED, HANDBOOK)()),
    "pieces": Target(texts.pieces, lambda: _messy(2)() + _two_versions(), 100),
    "masked_file": Target(texts.masked_file, _given(HANDBOOK + "password: hunter2-Blue!\r\n"), 100),
    "gemini_patch": Target(texts.gemini_patch, lambda: _files(PATCH)() + _two_versions()),
    "keys": Target(
        stores.keys,
        _given('[keys]\naccept = ["v", "ctrl+g"]\ndecline = "shift+f2"\nundo = ["^z", ","]\n'),
        60,
    ),
    "filters": Target(stores.filters, _given('cache is:stored agent:Codex project:"tide api" "is:x"'), 100),
    "tidy_answer": Target(stores.tidy_answer, stores.tidy_answers, 20),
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
    **{
        f"loaded_{name}": Target(loaders.loader(agents.split(), pattern), _loaded(name, pattern), 30)
        for name, (agents, pattern) in LOADED_FILES.items()
    },
    "whole": Target(
        stores.whole(_WHOLE),
        lambda: [bytes([at + len(_WHOLE), 10]) + data for at, data in enumerate(_files(*_WHOLE)())],
        20,
    ),
}
