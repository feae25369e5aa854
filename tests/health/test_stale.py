"""Stale paths, commands and times, in a real repository."""

import json
import os
import time

import pytest

from memo_tui import Library, Refusal
from memo_tui.health.findings import finding_id
from memo_tui.health.project import history
from memo_tui.model import PERSON
from tests.credentials import github_token
from tests.stores.test_claude import folder_for
from tests.support import git, memo, memo_json, snapshot, workspace_of, write


class Kiln:
    """A project, with Claude Code's notes on it."""

    def __init__(self, home):
        self.top = home / "kiln"
        self.notes = folder_for(home, self.top)
        write(self.top / "src/app.py", "app")
        git(self.top, "init", "-q")
        git(self.top, "config", "user.name", "Test")
        git(self.top, "config", "user.email", "test@example.com")
        self.commit()

    def commit(self, *names, message="Save", day=None):
        for name in names:
            write(self.top / name, f"the text of {name}\n" * 5)
        git(self.top, "add", "-A")
        git(
            self.top,
            "commit",
            "-q",
            "--allow-empty",
            "-m",
            message,
            *(["--date", f"{day}T12:00"] if day else []),
        )

    def had(self, *names):
        self.commit(*names)
        git(self.top, "rm", "-q", *names)
        self.commit()

    def moved(self, old, new):
        self.commit(old)
        (self.top / new).parent.mkdir(parents=True, exist_ok=True)
        git(self.top, "mv", old, new)
        git(self.top, "clean", "-qfd")
        self.commit()

    def rules(self, text):
        return write(self.top / "CLAUDE.md", text)

    def note(self, text):
        write(self.notes / "MEMORY.md", "- [Pitfalls](pitfalls.md) — notes\n")
        return write(self.notes / "pitfalls.md", f"---\ndescription: Pitfalls\n---\n{text}")

    def stale(self):
        return [finding for finding in self.health.findings() if finding.kind == "stale"]

    def claims(self):
        return [finding.message.partition(": “")[0].partition(" (commit")[0] for finding in self.stale()]

    def fix(self, *findings):
        receipts = self.health.fix_all([(finding, finding.fixes[0]) for finding in findings])
        assert all(receipt.ok for receipt in receipts), receipts


@pytest.fixture
def kiln(home, monkeypatch):
    made = Kiln(home)
    monkeypatch.chdir(made.top)
    monkeypatch.setenv("MEMO_TODAY", "2026-06-10")
    with Library.open(actor=PERSON) as made.library:
        made.health = workspace_of(made.library).health
        yield made


@pytest.mark.parametrize(
    ("old", "new", "before", "after"),
    [
        (
            "src/fan.py",
            "lib/blower.py",
            "Fans: `src/fan.py:12`, ./src/fan.py",
            "Fans: `lib/blower.py:12`, ./lib/blower.py",
        ),
        (
            "data/Firing log.csv",
            "data/2025/Firing log.csv",
            "See `data/Firing log.csv`",
            "See `data/2025/Firing log.csv`",
        ),
        ("serve.py", "web/serve.py", "Run `PORT=9 python3 serve.py`", "Run `PORT=9 python3 web/serve.py`"),
        ("bin/fire", "tools/fire", "Run `bin/fire --help`", "Run `tools/fire --help`"),
        (
            "worker.py",
            "jobs/worker.py",
            "`worker.py`: queue\n- `src/app.py`: all",
            "`jobs/worker.py`: queue\n- `src/app.py`: all",
        ),
        ("src/Gauge.cs", "ui/Gauge.cs", "See `Gauge.cs` in `src/`", "See `Gauge.cs` in `ui/`"),
        ("docs/a.md", "manual/a.md", "Guides are in `docs/`", "Guides are in `manual/`"),
    ],
)
def test_the_fix_of_a_moved_file_writes_its_new_name(kiln, old, new, before, after):
    kiln.moved(old, new)
    rules = kiln.rules(f"# Kiln\n\n- {before}\n".replace("\n", "\r\n"))
    (finding,) = kiln.stale()
    kiln.fix(finding)
    assert rules.read_bytes() == f"# Kiln\n\n- {after}\n".replace("\n", "\r\n").encode()
    assert not kiln.stale()


def test_a_path_counts_when_git_had_it_or_has_its_folder(kiln):
    kiln.had("old/timer.py", "Gauge.cs")
    kiln.rules(
        "".join(f"- See `{name}`\n" for name in ("old/timer.py", "old/x1.py", "Gauge.cs", "src/tax.py"))
    )
    assert kiln.claims() == [
        "old/timer.py is gone from kiln",
        "old/x1.py is missing from kiln",
        "Gauge.cs is gone from kiln",
        "src/tax.py is missing from kiln",
    ]


def test_paths_without_evidence_are_left_alone(kiln):
    kiln.had("src/old.py", "src/made.py")
    kiln.moved("fan.py", "src/fan.py")
    write(kiln.top / ".gitignore", "made.py\n")
    kiln.rules(
        "- The simulator defines it in `glazesim/core/melt.py`\n"
        "- Each data drop holds `daily/temps.npy` and `src/cache.json`\n"
        "- Convert a photo: `python src/app.py src/vase.py`\n"
        "- Layout of a batch (raw/fired/glazed/meta.json)\n"
        "- Query it when src/index.py exists\n"
        "- Confirmed in `G:/My Drive/src/old.py`\n"
        "- `src/old.py` 已删除\n"
        "- Antes había una copia en `src/old.py`\n"
        "- ~~Timers live in `src/old.py`~~\n"
        "- The client is `src/made.py`\n"
        "- The speed is set in `fan.py`\n"
        "- In the infra repo, edit `src/old.py`\n"
        "- 2026-01-05: tuned `src/old.py`\n\n"
        "## Changelog\n- Tuned `src/old.py`\n\n"
        "## Server\n```\n/opt/glaze/\n├── old.py\n```\n\n```python\nopen('src/old.py')\n```\n"
    )
    assert kiln.claims() == []


def test_commands_are_checked_against_the_files_that_define_them(kiln):
    write(kiln.top / "package.json", json.dumps({"scripts": {"test": "true"}}))
    write(kiln.top / "web/package.json", json.dumps({"scripts": {"dev": "true"}}))
    write(kiln.top / "Makefile", ".PHONY: lint ship\nlint:\n\techo ship\n")
    write(kiln.top / "justfile", "fire heat='9':\n  echo\n")
    write(kiln.top / "pyproject.toml", '[project]\nname = "kiln"\n[project.scripts]\nglaze = "kiln:main"\n')
    kiln.commit()
    write(kiln.top / "pyproject.toml", '[project]\nname = "kiln"\n[project.scripts]\nkiln = "kiln:main"\n')
    kiln.commit()
    dead = ["npm run docs:index", "make ship", "just cool", "uv run glaze", "uv run kiln-admin"]
    live = ["npm test", "pnpm dev", "make lint", "just fire", "uv run kiln", "uv run lint-imports", "task go"]
    kiln.rules("".join(f"- Run `{command}`\n" for command in (*dead, *live, "cd ../site && make html")))
    assert [claim.split("`")[1] for claim in kiln.claims()] == dead


def test_only_the_dead_lines_of_a_fence_are_forgotten(kiln):
    write(kiln.top / "Makefile", "lint:\n")
    rules = kiln.rules("# Commands\n\n```sh\nmake lint\nmake ship \\\n  FAST=1  # deploy\nmake lint\n```\n")
    (finding,) = kiln.stale()
    assert finding.line == 5
    kiln.fix(finding)
    assert rules.read_text() == "# Commands\n\n```sh\nmake lint\nmake lint\n```\n"


LONG = (
    "## Fan\nIt rattles below ten degrees.\n\n"
    "## Timer\nIt ticks.\n\nThe timer lives in `src/old.py`.\n\n"
    "## Door\n- The hinge sticks\n- The repair is due 2026-03-01\n- The sensor is `src/door.py`\n"
)
TIDY = (
    "## Fan\nIt rattles below ten degrees.\n\n## Timer\nIt ticks.\n\n"
    "## Door\n- The hinge sticks\n- The sensor is `hw/door.py`\n"
)


@pytest.fixture
def long_note(kiln):
    kiln.had("src/old.py")
    kiln.moved("src/door.py", "hw/door.py")
    return kiln.note(LONG)


def test_fixes_in_a_long_note_touch_only_their_passages_and_are_undone_together(kiln, long_note, home):
    before, findings = snapshot(home), kiln.stale()
    assert sorted(finding.line for finding in findings) == [10, 14, 15]
    kiln.fix(*findings)
    assert long_note.read_text().endswith("---\n" + TIDY)
    kiln.library.undo()
    assert snapshot(home) == before


def test_a_fix_holds_after_other_passages_change_and_keeps_a_secret(kiln, long_note):
    findings, more = kiln.stale(), f"## CI\nIt uses {github_token()}\n\n"
    kiln.note(more + LONG)
    with Library.open() as script:
        for finding in findings:
            assert all(receipt.ok for receipt in workspace_of(script).health.fix(finding, finding.fixes[0]))
    assert long_note.read_text().endswith(more + TIDY)


@pytest.mark.parametrize("now", ["due 2026-03-01, ask Ana\n", "due 2026-03-01\n  - ask Ana\n"])
def test_a_passage_that_has_changed_is_not_forgotten(kiln, long_note, now):
    (finding,) = [one for one in kiln.stale() if "has passed" in one.message]
    changed = kiln.note(LONG.replace("due 2026-03-01\n", now)).read_text()
    with pytest.raises(Refusal, match="has changed"):
        kiln.fix(finding)
    assert long_note.read_text() == changed


def test_a_bullet_with_others_under_it_is_never_forgotten_alone(kiln):
    rules = kiln.rules("- The audit is due 2026-03-01\n  - Bring the log\n  - The form is due 2026-02-01\n")
    parent, child = kiln.stale()
    assert [fix.action for fix in parent.fixes] == ["edit"]
    kiln.fix(child)
    assert rules.read_text() == "- The audit is due 2026-03-01\n  - Bring the log\n"


def test_a_dismissal_of_the_whole_note_holds_for_its_passages(kiln, long_note, home):
    released = finding_id("stale", "path", f"{long_note}\0{LONG.strip()}")
    write(home / ".local/share/memo-tui/dismissed.txt", f"{released}\n")
    assert kiln.claims() == ["2026-03-01 has passed"]


def test_a_dismissal_outlasts_changes_to_other_passages(kiln, long_note):
    kiln.health.dismiss_all([finding.id for finding in kiln.stale()])
    kiln.note(LONG.replace("ten", "nine"))
    assert not kiln.stale()
    kiln.library.undo()
    assert len(kiln.stale()) == 3


WAITING = "- The dentist is next week\n- Skip the slow tests for now\n"


@pytest.mark.parametrize(("day", "count"), [("2026-06-01", 0), ("2026-05-01", 1), ("2026-01-01", 2)])
@pytest.mark.parametrize("known_by", ["git", "file", "date"])
def test_a_relative_time_runs_out_with_age(kiln, day, count, known_by):
    rules = kiln.rules(WAITING.replace("- ", f"- {day}: ") if known_by == "date" else WAITING)
    if known_by == "git":
        kiln.commit(day=day)
    if known_by == "file":
        os.utime(rules, (stamp := time.mktime(time.strptime(day, "%Y-%m-%d")), stamp))
    assert len(kiln.stale()) == count


def test_text_written_since_the_last_commit_is_not_old(kiln):
    kiln.rules("- Sign tags\n")
    kiln.commit(day="2026-01-01")
    stamp = time.mktime((2026, 6, 9, 12, 0, 0, 0, 0, -1))
    os.utime(kiln.rules(WAITING), (stamp, stamp))
    assert not kiln.stale()


def test_logs_and_timelines_never_run_out(kiln):
    kiln.rules(f"## 2026-01-05\n{WAITING}\n## Timeline\n- The reply is due 2026-02-01\n")
    kiln.note("The lease.\n\n- 2026-01-05: may object (deadline 2026-01-26)\n- 2026-02-01: sign today\n")
    kiln.commit(day="2026-01-05")
    assert not kiln.stale()


def test_an_old_section_that_calls_itself_recent_is_one_finding(kiln):
    kiln.rules(
        "## Recent changes (2026-01-09)\n- A fan\n- A door\n\n## Current focus (2026-06-01)\n- Glaze\n"
    )
    (finding,) = kiln.stale()
    assert (len(finding.ids), finding.fixes[0].action) == (2, "edit")


def test_finished_to_dos(kiln):
    kiln.commit(
        "src/scheduler.py", "docs/exporter.md", message="Add a cache\n\nCloses #7. Closes #8 (partly)"
    )
    kiln.rules(
        "## Next steps\n- [x] Order clay\n- Write the scheduler\n- Write the exporter\n- Speed it up (#7)\n"
        "- Add retries to `src/app.py` (#8)\n\n## Features\n- [x] Dark mode\n"
    )
    assert [finding.line for finding in kiln.stale()] == [2, 3, 5]


def test_a_shallow_clone_still_has_its_folders(kiln, home, monkeypatch):
    kiln.had("src/old.py")
    kiln.rules("- Timers are in `src/old.py`\n- Clocks are in `sdk/clock.h`\n")
    kiln.commit()
    git(home, "clone", "-q", "--depth=1", kiln.top.as_uri(), "shallow")
    with Library.open(cwd=home / "shallow") as library:
        assert [one.message.partition(":")[0] for one in library.doctor()] == [
            "src/old.py is missing from shallow"
        ]


def test_history_is_read_once_until_head_moves(kiln, monkeypatch):
    kiln.had(*(f"src/part{number}.py" for number in range(30)))
    kiln.rules("".join(f"- See `src/part{number}.py`\n" for number in range(30)))
    calls, run_git = [], history.run_git
    monkeypatch.setattr(
        history, "run_git", lambda *given, **more: calls.append(given) or run_git(*given, **more)
    )
    assert len(kiln.stale()) == len(kiln.stale()) == 30
    assert len(calls) == 1
    kiln.commit()
    kiln.stale()
    assert len(calls) == 2


def test_a_clean_up_ends_with_what_it_saved(kiln, home):
    text = "- Sign tags\n- The report is due 2026-06-01\n- The poster is due 2026-06-02\n"
    rules = write(home / ".claude/CLAUDE.md", text)
    ids = [finding["id"] for finding in memo_json("doctor", code=1)]
    done = memo("doctor", "--fix", *ids, "--yes")
    assert done.stdout.splitlines()[-1] == "2 lines and about 39 tokens less at each start of Claude Code"
    assert rules.read_text() == "- Sign tags\n"
    memo_json("undo")
    assert rules.read_text() == text


def test_one_fix_that_needs_the_person_stops_them_all(kiln):
    rules = kiln.rules(text := "- The report is due 2026-06-01\n- Owner: TBD\n")
    ids = [finding.id for finding in kiln.stale()]
    assert [receipt["code"] for receipt in memo_json("doctor", "--fix", *ids, "--yes", code=1)] == ["by-hand"]
    assert rules.read_text() == text


def test_files_that_a_sparse_checkout_leaves_out_are_not_gone(kiln):
    kiln.commit("web/src/cart.ts")
    git(kiln.top, "sparse-checkout", "set", "src")
    kiln.rules("- See `web/src/cart.ts`, `cart.ts` and `web/`\n- See `src/tax.py`\n")
    assert kiln.claims() == ["src/tax.py is missing from kiln"]


def test_a_partial_clone_is_read_without_fetching(kiln, home):
    kiln.moved("src/fan.py", "lib/fan.py")
    kiln.commit("src/door.py")
    git(kiln.top, "rm", "-q", "src/door.py")
    kiln.commit("lib/hinge.py")
    git(kiln.top, "config", "uploadpack.allowFilter", "true")
    git(home, "clone", "-q", "--filter=blob:none", kiln.top.as_uri(), "partial")
    write(home / "partial/CLAUDE.md", "- See `src/fan.py`\n- See `src/door.py`\n")
    packs = sorted((home / "partial/.git/objects/pack").iterdir())
    with Library.open(cwd=home / "partial") as library:
        claims = [finding.message.partition(" (")[0] for finding in library.doctor()]
    assert claims == ["src/fan.py is now lib/fan.py", "src/door.py is gone from partial"]
    assert sorted((home / "partial/.git/objects/pack").iterdir()) == packs


def test_a_nested_file_gives_paths_from_its_own_folder(kiln):
    kiln.moved("api/src/retry.py", "api/jobs/retry.py")
    kiln.commit("api/src/pay.py")
    rules = write(kiln.top / "api/AGENTS.md", "- See `src/retry.py`, `src/pay.py` and `src/app.py`\n")
    with Library.open(cwd=rules.parent, actor=PERSON) as library:
        (finding,) = library.doctor()
        workspace_of(library).health.fix(finding, finding.fixes[0])
    assert rules.read_text() == "- See `jobs/retry.py`, `src/pay.py` and `src/app.py`\n"


def test_a_constant_is_compared_with_its_one_definition(kiln):
    write(kiln.top / "src/fan.h", "#define FAN_SPEED 70\n#define FAN_PINS 4\n#define FAN_WAIT 5000\n")
    write(kiln.top / "src/web.py", 'WEB_PORT = 80\nport = os.getenv("WEB_PORT")\n')
    kiln.commit()
    kiln.rules("- It runs at FAN_SPEED=90\n- `FAN_PINS = 4`\n- FAN_WAIT=5 s\n- Locally, `WEB_PORT=8080`\n")
    assert kiln.claims() == ["FAN_SPEED is 70 in src/fan.h:1"]


def test_a_file_on_another_branch_is_not_missing(kiln):
    git(kiln.top, "switch", "-qc", "glaze")
    kiln.commit("src/glaze.py")
    git(kiln.top, "switch", "-q", "-")
    kiln.note("The mixer is `src/glaze.py`.\n\nThe tax is `src/tax.py`.\n")
    assert kiln.claims() == ["src/tax.py is missing from kiln"]


def test_a_note_about_another_project_has_only_what_git_saw_leave(kiln):
    kiln.had("src/old.py")
    theirs = "".join(f"- Theirs: `src/{name}.py`\n" for name in ("poster", "tracker", "press", "sweep"))
    kiln.note(f"The shop owns these.\n\n{theirs}- Ours: `src/old.py`\n")
    with Library.open() as library:
        assert [finding.message.split()[0] for finding in library.doctor()] == ["src/old.py"]


def test_a_finished_to_do_that_introduces_a_list_is_found_at_its_own_line(kiln):
    kiln.commit("src/scheduler.py")
    kiln.rules("# Next steps\n\nWrite `src/scheduler.py` with these parts:\n- a clock\n- a queue\n")
    with Library.open() as library:
        (finding,) = library.doctor()
    assert (finding.line, finding.fixes[0].action) == (3, "edit")


def test_a_fact_about_something_else_is_not_forgotten_by_default(kiln):
    kiln.had("ci/deploy.yml")
    kiln.rules("- `API_BASE` (set in `ci/deploy.yml`) is the worker\n- See `ci/deploy.yml`\n")
    assert [finding.fixes[0].action for finding in kiln.stale()] == ["edit", "forget"]
