"""A memory says the same wherever it is moved or saved."""

import pytest

from memo_tui.model import Refusal
from tests.support import git, snapshot, workspace_of, write

NOTE = "---\nname: Pool sizing\ndescription: From the March outage\n---\n\nKeep twenty connections.\n"


def amplifier(home, memory, inbox=""):
    root = write(home / ".amplifier-memory/MEMORY.md", memory).parent
    write(root / "inbox.md", inbox)
    git(root, "init", "-q")
    git(root, "add", "-A")
    git(root, "-c", "user.name=dev", "-c", "user.email=dev@example.org", "commit", "-qm", "start")


def claude_note(home, app, index="- [Database pool](pool.md) — read before scaling\n"):
    folder = home / ".claude/projects" / "".join(c if c.isalnum() else "-" for c in str(app)) / "memory"
    write(folder / "pool.md", NOTE)
    return write(folder / "MEMORY.md", index)


def find(memo, words):
    return next(entry for entry in memo.entries() if words in entry.text)


@pytest.mark.parametrize(
    ("text", "words", "moved"),
    [
        (
            "| Service | Dev | Prod |\n|---|---|---|\n| redis | 6380 | 6379 |\n",
            "6380",
            "Service: redis; Dev: 6380; Prod: 6379",
        ),
        ("Staging ports:\n\nName | Port\n---|---\na | 1\nb | 22\n", "22", "Staging ports: Name: b; Port: 22"),
        ("- [x] Rotate the signing key\n", "Rotate", "[x] Rotate the signing key"),
        ("Before a release:\n- Tag it\n- [ ] Bump it\n", "Bump", "[ ] Before a release: Bump it"),
        ("Formats to avoid:\n- XML\n", "XML", "Formats to avoid: XML"),
        ("## Never\n- Force-push\n", "Force", "Never: Force-push"),
        ("## On Windows\n- Use pwsh\n", "pwsh", "On Windows: Use pwsh"),
        ("## tide-api\n- Use uv\n", "uv", "tide-api: Use uv"),
        ("## 2026-03-04\n- Chose Postgres\n", "Chose", "2026-03-04: Chose Postgres"),
        ("## Frontend\n- Use tabs\n", "tabs", "Frontend: Use tabs"),
        ("## Mobile App\n### Code style\n- Use tabs\n", "tabs", "Mobile App: Use tabs"),
        ("## Frontend\n- The frontend uses tabs\n", "tabs", "The frontend uses tabs"),
        (
            "# Our guide to this big tool\n## Adding a new kind of sensor\n- List it\n",
            "List",
            "Adding a new kind of sensor: List it",
        ),
        ("## Testing\n- Run it twice\n", "twice", "Run it twice"),
    ],
)
def test_a_move_takes_along_what_the_place_said(home, app, memo, text, words, moved):
    write(app / "AGENTS.md", text)
    memo.move(find(memo, words), "global-agents")
    before, name, after = (home / ".agents/AGENTS.md").read_text().partition("In app: ")
    assert name and before + after == f"- {moved}\n"


def test_a_move_within_a_file_keeps_the_tick(app, memo):
    path = write(app / "AGENTS.md", "## Open\n- [x] Rotate it\n\n## Done\n- Other\n")
    memo.move(find(memo, "Rotate"), "agents", section="Done")
    assert path.read_text().endswith("- Other\n- [x] Rotate it\n")


def test_a_lead_in_does_not_leave_its_list(app, memo):
    write(app / "AGENTS.md", "It is frozen. Never do these:\n- Force-push\n")
    with pytest.raises(Refusal, match="introduces"):
        memo.move(find(memo, "these"), "global-agents")


def test_openclaws_date_and_remarks_come_along(home, app, memo):
    text = "<!-- observed: 2026-11-20 | status: active -->\n\n- No alerts at night. <!-- project: pager -->\n"
    write(home / ".openclaw/workspace/USER.md", text)
    assert (
        memo.move(find(memo, "alerts"), "global-agents").text
        == "2026-11-20: No alerts at night. (project: pager)"
    )


def test_the_day_from_which_an_aios_fact_holds_comes_along(library):
    fact = library.remember(
        "The queue is RabbitMQ", to="aios", evidence="a.py:1", date="2026-03-04", yes=True
    )
    assert library.move(fact.id, "global-agents").text == (
        "2026-03-04: In tide-api: The queue is RabbitMQ (evidence: a.py:1)"
    )


@pytest.mark.parametrize(("text", "is_dated"), [("The freeze starts next week", True), ("Tag it", False)])
def test_words_that_count_from_the_day_of_writing_take_that_day_along(library, text, is_dated):
    saved = library.remember(text, to="copilot", yes=True)
    day = library.get(saved.id).date
    assert library.move(saved.id, "agents").text == f"{day}: " * is_dated + text


@pytest.mark.parametrize(
    ("kept", "other", "remark"),
    [
        ("api", "web", " (also under “web”)"),
        ("On Windows", "Notes", " (not only under “On Windows”)"),
        ("Notes", "On Windows", ""),
    ],
)
def test_a_merge_does_not_narrow_a_rule_to_the_survivors_heading(app, memo, kept, other, remark):
    path = write(app / "AGENTS.md", f"## {kept}\n- Pin each version\n\n## {other}\n- Pin every version\n")
    workspace_of(memo).memories.merge(find(memo, "each"), [find(memo, "every")])
    assert f"- Pin each version{remark}\n" in path.read_text() and "every" not in path.read_text()


def test_a_notes_name_description_and_hook_come_along(home, app, memo):
    claude_note(home, app)
    moved = memo.move(find(memo, "twenty"), "global-agents").text
    assert all(
        part in moved for part in ("Pool sizing", "March outage", "Database pool", "before scaling", "twenty")
    )


def test_a_merge_keeps_what_only_the_hook_said(home, app, memo):
    claude_note(home, app)
    path = write(app / "AGENTS.md", "- Keep 20 connections\n")
    workspace_of(memo).memories.merge(find(memo, "20"), [find(memo, "twenty")])
    assert "read before scaling" in path.read_text()


def test_forgetting_a_note_leaves_the_other_pointers_of_its_line(home, app, memo):
    index = claude_note(home, app, "- [Pool](pool.md) — size; [Keys](keys.md) — rotation\n")
    memo.forget(find(memo, "twenty"))
    assert index.read_text() == "- [Keys](keys.md) — rotation\n"


@pytest.mark.parametrize(
    ("text", "project", "section"),
    [
        ("In api, log with structured fields", None, "api"),
        ("Log with structured fields", "api", "api"),
        ("Log with structured fields", "cli", "cli"),
        ("In cli, log with structured fields", None, None),
        ("Search the web first", None, None),
    ],
)
@pytest.mark.parametrize("action", ["accept", "remember"])
def test_an_amplifier_line_stays_out_of_other_projects(home, app, memo, action, text, project, section):
    inbox = f'- [s-001] {text}\n  quote: "do it that way"  session: 4d8b25c9  2026-12-20\n'
    amplifier(home, "## api\n- [m-001] In api, use uv\n\n## web\n- [m-002] In web, use pnpm\n", inbox)
    if action == "accept":
        saved = memo.accept("s-001", project=project)
    else:
        saved = memo.remember(text, to="amplifier", project=project, yes=True)
    assert (saved.text, saved.section) == (text, section)


@pytest.mark.parametrize(
    ("text", "section", "after"),
    [
        ("## Frontend\n- Use pnpm\n", None, "## Frontend\n- Use pnpm\n\n## Notes\n- Be brief\n"),
        (
            "## General\n- Ask\n\n## web\n- Use pnpm\n",
            None,
            "## General\n- Ask\n- Be brief\n\n## web\n- Use pnpm\n",
        ),
        ("# Web\n- A\n# Api\n- B\n", None, "# Web\n- A\n# Api\n- B\n\n# Notes\n- Be brief\n"),
        ("## Git\nBefore a push:\n- Test\n", "Git", "## Git\n- Be brief\n\nBefore a push:\n- Test\n"),
        (
            "## Git\n- A\n\n<!-- BEGIN:x -->\n\n## X\n- B\n<!-- END:x -->\n",
            "Git",
            "## Git\n- A\n- Be brief\n\n<!-- BEGIN:x -->\n\n## X\n- B\n<!-- END:x -->\n",
        ),
    ],
)
def test_a_save_stays_out_of_what_would_narrow_it(app, memo, text, section, after):
    path = write(app / "AGENTS.md", text)
    memo.remember("Be brief", to="agents", section=section, yes=True)
    assert path.read_text() == after


@pytest.mark.parametrize(
    ("text", "source"),
    [
        (
            "<!-- Generated by Ruler -->\n\n<!-- Source: .ruler/AGENTS.md -->\n\n## Git\n- Rebase\n",
            ".ruler/AGENTS.md",
        ),
        ("# Rules\r\n<!-- DO NOT EDIT. Built from rules/ -->\r\n## Git\r\n- Rebase\r\n", "rules/"),
        ("# Rules\n\n> This file is auto-generated from `ai.yml`.\n\n## Git\n- Rebase\n", "ai.yml"),
        (
            "- Mine\n\n<!-- BEGIN:kit-rules -->\n## Git\n- Rebase\n## More\n- B\n<!-- END:kit-rules -->\n",
            "kit-rules",
        ),
        ("<!-- nx configuration start-->\n## Git\n- Rebase\n## More\n<!-- nx configuration end-->\n", "nx"),
        ("<laravel-boost-guidelines>\n\n## Git\n- Rebase\n## More\n</laravel-boost-guidelines>\n", "laravel"),
    ],
)
def test_generated_text_is_not_changed(home, app, memo, text, source):
    write(app / "AGENTS.md", text)
    entry, before = find(memo, "Rebase"), snapshot(home)
    for change in (
        lambda: memo.edit(entry, "Merge"),
        lambda: memo.forget(entry),
        lambda: memo.move(entry, "global-agents"),
        lambda: memo.remember("Sign", to="agents", section="Git", yes=True),
        lambda: memo.remember("Sign", to="agents", section="Git"),
    ):
        with pytest.raises(Refusal, match=f"generated.*{source}"):
            change()
    assert snapshot(home) == before
    assert memo.move(entry, "global-agents", copy=True).text == "In app: Rebase"


@pytest.mark.parametrize(
    "text",
    [
        "Generated files are in gen/. Do not edit them.\n\n- Rebase\n",
        "<!-- BEGIN:kit -->\n- A\n<!-- END:kit -->\n\n- Rebase\n",
        "<!-- Generated by kit -->\n- A\n<!-- MANUAL START -->\n- Rebase\n<!-- MANUAL END -->\n",
        "<!-- prettier-ignore-start -->\n- Rebase\n<!-- prettier-ignore-end -->\n",
        "<!-- Generated by kit. Feel free to change it. -->\n- Rebase\n",
    ],
)
def test_the_persons_own_text_beside_it_is_changed(app, memo, text):
    path = write(app / "AGENTS.md", text)
    memo.edit(find(memo, "Rebase"), "Merge")
    assert path.read_text() == text.replace("Rebase", "Merge")


@pytest.mark.parametrize(
    ("first", "merged"),
    [("Bump vite", "Bump vite (done; 2026-03-01)"), ("[x] 2026-04-02: Bump vite",) * 2],
)
def test_a_merge_keeps_the_twins_tick_and_date(app, memo, first, merged):
    path = write(app / "AGENTS.md", f"- {first}\n- [x] 2026-03-01: Bump vite\n")
    kept, twin = memo.entries()
    workspace_of(memo).memories.merge(kept, [twin])
    assert path.read_text() == f"- {merged}\n"


def test_a_survivor_does_not_give_way_to_other_words(home, app, memo):
    write(app / "CLAUDE.local.md", "- Use uv, never pip\n")
    write(home / ".claude/CLAUDE.md", "- Use uv\n")
    wider = next(entry for entry in memo.entries() if entry.text == "Use uv")
    with pytest.raises(Refusal, match=r"wording .* would be lost"):
        workspace_of(memo).memories.merge(find(memo, "pip"), [wider])
