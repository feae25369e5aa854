"""A home for tests of what a search shows: a long note, two agents' rules and a changed fact."""

from tests.support import git, write

PASSAGE = "Open the damper before the glaze melts"
NOTE = (
    "---\nname: kiln_log\ndescription: What we learnt about firing\ntype: project\n---\n# Firing\n"
    + "".join(f"- Batch {number} came out as planned\n" for number in range(200))
    + f"## Never\n- {PASSAGE}\n## Later\n"
    + "".join(f"- Shelf {number} was washed\n" for number in range(50))
)
LINE = NOTE.split("\n").index(f"- {PASSAGE}") + 1


def lay_out(home, monkeypatch):
    app = home / "kiln"
    write(app / "CLAUDE.md", "- Deploy with the blue script\n- Deploy freeze until 2020-01-05\n")
    git(app, "init", "-q")
    write(home / ".codex/AGENTS.md", "- Deploy only from main\n")
    notes = home / ".claude/projects" / "".join(c if c.isalnum() else "-" for c in str(app)) / "memory"
    write(notes / "kiln_log.md", NOTE)
    write(notes / "MEMORY.md", "- [Kiln diary](kiln_log.md) — read first\n")
    facts = ["Afraid of flying", "Has two cats", "Builds paper planes", "Scared the crows away"]
    facts += ["2026-01-02: The staging database is MySQL", "2026-03-04: The staging database is Postgres"]
    write(home / ".katana/memory/user.md", "".join(f"- {fact}\n" for fact in facts))
    monkeypatch.chdir(app)


def nest(home):
    write(home / "kiln/apps/panel/AGENTS.md", "- Poll the pyrometer each second\n")
    git(home / "kiln", "add", ".")
