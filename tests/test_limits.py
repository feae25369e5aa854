"""Past a limit the answer is a quick refusal, also with little memory, and the other files still read."""

import json
import os
import subprocess
import sys

import pytest

from memo_tui import Refusal
from memo_tui.model import MAX_FILE_BYTES, MAX_QUERY_CHARACTERS, MAX_TEXT_BYTES
from tests.fuzz.catalogue import STORE_FILES, prepare
from tests.fuzz.store_targets import sample
from tests.support import MEMO, snapshot, write

MEMORY_CAP = 512 * 1024 * 1024
CPU_SECONDS = 20
CONFIG = ".config/memo-tui/config.toml"
ALIAS_BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}]\n" for n in range(12))
needs_caps = pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces a cap on address space")


def capped(*arguments, stdin=subprocess.DEVNULL):
    """The command, killed if it takes more memory or processor time than a refusal should."""
    import resource

    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (MEMORY_CAP, MEMORY_CAP))
        resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS, CPU_SECONDS))

    command, env = [*MEMO, *map(str, arguments)], os.environ | {"MEMO_DEBUG": "1"}
    done = subprocess.run(
        command, stdin=stdin, capture_output=True, encoding="utf-8", preexec_fn=cap, env=env
    )
    assert done.returncode in (0, 1) and "Traceback" not in done.stderr, done.stderr[-2000:]
    return done


def problems():
    """By path, from the health check, which reads every file in every way."""
    findings = json.loads(capped("doctor", "--json").stdout)
    broken = [finding for finding in findings if finding["kind"] == "broken"]
    return {
        path: " ".join(finding["message"] for finding in broken if finding["path"] == path)
        for path in {finding["path"] for finding in broken}
    }


def swell(path, size):
    """A sparse file, which takes no room on the disk."""
    os.truncate(path if path.exists() else write(path, ""), size)
    return path


@needs_caps
def test_an_oversized_file_of_any_store_is_named_and_the_rest_reads(project):
    size = 4 * MEMORY_CAP
    prepare()
    capped("list")  # so that outside changes have something to compare with
    # Amplifier's usage log only adds statistics, so it is no fault of the store.
    patterns = [pattern for name, (_, pattern) in STORE_FILES.items() if name != "amplifier_usage"]
    paths = [swell(sample(pattern), size) for pattern in patterns]
    swell(sample(STORE_FILES["amplifier_usage"][1]), size)
    named = problems()
    assert [path for path in paths if "32 MB" not in named.get(str(path), "")] == []
    listed = {entry["source"] for entry in json.loads(capped("list", "--json").stdout)}
    assert listed >= {"katana", "amplifier", "copilot", "mem-auto", "claude", "openclaw", "hermes"}
    assert "removed" not in {entry["kind"] for entry in json.loads(capped("review", "--json").stdout)}
    for target in ("user", "amplifier", "aios", sample(".hermes/memories/MEMORY.md")):
        refused = capped("remember", "A fact", "--to", target, "--evidence", "a.py:1", "--yes")
        assert refused.returncode == 1 and "32 MB" in refused.stderr
    assert {path.stat().st_size for path in paths} == {size}


@needs_caps
def test_an_oversized_config_is_named_and_turns_no_store_on(project):
    path = swell(sample(CONFIG), 4 * MEMORY_CAP)
    assert "32 MB" in problems()[str(path)]
    assert json.loads(capped("list", "--json").stdout) == []


@needs_caps
def test_an_oversized_transcript_or_agent_setting_is_not_loaded(project, home):
    swell(sample(".claude/projects/*/*.jsonl"), MEMORY_CAP + 1)
    settings = swell(home / ".claude" / "settings.json", 4 * MEMORY_CAP)
    assert capped("suggest").returncode == 0
    assert "32 MB" in capped("setup", "claude", "--yes").stderr
    assert settings.stat().st_size == 4 * MEMORY_CAP


@needs_caps
@pytest.mark.parametrize(
    ("yaml", "cause"),
    [(ALIAS_BOMB, "alias"), ("a: " + "[" * 100_000 + "\n", "nest"), ("a: b\n" * 60_000, "256 KB")],
    ids=["aliases", "depth", "size"],
)
def test_yaml_that_would_explode_is_named_wherever_it_stands(project, yaml, cause):
    prepare()
    yaml += "enabled: [1]\nmemory: {memory_char_limit: 1}\n"
    paths = []
    for name in ("pending", "katana_user", "copilot", "claude_note", "openclaw", "instructions"):
        paths.append(write(sample(STORE_FILES[name][1]), f"---\n{yaml}---\n- A fact\n"))
    paths += [write(sample(STORE_FILES[name][1]), yaml) for name in ("amplifier_settings", "hermes_settings")]
    named = problems()
    assert [path for path in paths if cause not in named.get(str(path), "")] == []


@needs_caps
@pytest.mark.parametrize(
    "toml",
    ["a = " + "[" * 100_000, "a." * 100_000 + "a = 1", "[" + "a." * 100_000 + "a]", "a = " + "9" * 100_000],
    ids=["arrays", "key", "table", "number"],
)
def test_toml_that_would_explode_is_named(project, toml):
    for pattern in (STORE_FILES["katana_settings"][1], CONFIG):
        path = write(sample(pattern), toml)
        assert "TOML" in problems()[str(path)]


@needs_caps
def test_json_of_any_depth_is_named(project):
    prepare()
    names = ("aios_events", "aios_receipts", "hermes_pending", "openclaw_settings")
    paths = [write(sample(STORE_FILES[name][1]), '{"agents":{"workspace":' * 100_000) for name in names]
    assert problems().keys() >= set(map(str, paths))


@needs_caps
@pytest.mark.parametrize(
    "command",
    [("remember", "-", "--yes"), ("edit", "m-004", "-"), ("handoff", "write", "a", "-"), ("ingest",)],
)
def test_endless_input_is_refused(project, home, command):
    before = snapshot(home)
    with open("/dev/zero", "rb") as endless:
        done = capped(*command, stdin=endless)
    assert "over the limit" in done.stderr and snapshot(home) == before


def test_every_way_in_refuses_a_text_past_the_limit(library, workspace, home):
    text = "潮" * (MAX_TEXT_BYTES // 3 + 1)  # the limit counts bytes
    before = snapshot(home)
    attempts = [
        *(
            lambda to=target.name: library.remember(text, to=to, yes=True)
            for target in workspace.memories.targets()
        ),
        *(lambda entry=entry: library.edit(entry, text) for entry in _one_a_file(library.entries(), "edit")),
        *(lambda e=entry: library.accept(e, text=text) for entry in _one_a_file(library.waiting(), "accept")),
        lambda: library.remember(text),
        lambda: workspace.memories.checkpoint(text),
        lambda: library.decline("s-042", text),
        lambda: workspace.daily_logs.write_handoff("a-task", text),
    ]
    for attempt in attempts:
        with pytest.raises(Refusal, match="64 KB"):
            attempt()
    assert snapshot(home) == before


def _one_a_file(entries, action):
    return {entry.file: entry for entry in entries if action in entry.actions}.values()


def test_what_stands_beside_a_text_has_a_limit_too(library, home):
    long, before = "word " * MAX_TEXT_BYTES, snapshot(home)
    candidate = next(entry for entry in library.waiting(source="aios") if "evidence" in (entry.warning or ""))
    for attempt in (
        lambda: library.remember("A fact", to="user", section=long, yes=True),
        lambda: library.move("m-008", "user", section=long),
        lambda: library.move("m-008", "aios", evidence=long),
        lambda: library.accept("s-041", to="user", section=long),
        lambda: library.accept("s-041", to="work", project=long),
        lambda: library.accept(candidate, evidence=long),
    ):
        with pytest.raises(Refusal, match="over the limit"):
            attempt()
    assert snapshot(home) == before


def test_a_text_and_a_query_at_the_limit_work(library):
    text = ("tide " * MAX_TEXT_BYTES)[: MAX_TEXT_BYTES - 1] + "x"
    assert library.get(library.remember(text, to="soul", yes=True).id).text == f"NEW: {text}"
    assert library.recall(text[:MAX_QUERY_CHARACTERS])
    with pytest.raises(Refusal, match="1,000"):
        library.recall(text[: MAX_QUERY_CHARACTERS + 1])


def test_one_byte_past_the_limit_is_refused(workspace, project):
    path = swell(project / "AGENTS.md", MAX_FILE_BYTES + 1)
    assert any(
        problem.path == str(path) and "32 MB" in problem.message for problem in workspace.catalog.problems()
    )


def test_a_save_may_not_take_a_file_past_the_limit(library, project, monkeypatch):
    monkeypatch.setattr("memo_tui.files.draft.MAX_FILE_BYTES", (project / "AGENTS.md").stat().st_size + 5)
    with pytest.raises(Refusal, match="would pass the limit"):
        library.remember("One fact too many", to="agents", yes=True)
