from hashlib import md5

from memo_tui import Library
from tests.support import git, workspace_of, write


def test_two_projects_of_one_name_are_kept_apart(home):
    slugs = {}
    for owner in ("work", "play"):
        top = write(home / owner / "api" / "README", "").parent
        git(top, "init", "-q")
        slugs[owner] = f"api-{md5(bytes(top)).hexdigest()[:6]}"
        write(home / ".agents/memories/projects" / slugs[owner] / "2026-12-20-note.md", f"For {owner}\n")
    (home / "link").symlink_to(home / "work")
    with Library.open(cwd=home / "link" / "api") as library:
        assert [(e.text, e.project) for e in library.entries()] == [("For work", "api")]
        workspace_of(library).catalog.show_all_projects(True)
        found = {e.text: e.project for e in library.entries()}
        assert found == {"For work": "api", "For play": slugs["play"]}
