import json

import pytest

from memo_tui import Library, Refusal
from memo_tui.model import PERSON
from tests.support import workspace_of, write

USER = ".vscode-server/data/User"
OWN = f"{USER}/globalStorage/github.copilot-chat/memory-tool/memories"


def test_a_repositorys_memory_shows_in_it_and_a_conversations_never(library, home):
    for name, folder in (("a1", home / "tide-api"), ("b2", home / "far away")):
        workspace = home / USER / "workspaceStorage" / name
        write(workspace / "workspace.json", json.dumps({"folder": folder.as_uri()}))
        write(workspace / "GitHub.copilot-chat/memory-tool/memories/repo/build.md", f"- Otter {name}\n")
        write(workspace / "GitHub.copilot-chat/memory-tool/memories/c0ffee/plan.md", "- Otter plan\n")
    for everywhere, projects in ((False, ["tide-api"]), (True, ["far away", "tide-api"])):
        with Library.open(actor=PERSON, all_projects=everywhere) as memo:
            assert sorted(e.project for e in memo.entries(source="vscode") if "Otter" in e.text) == projects


def test_the_files_share_200_lines_and_no_edit_pushes_one_out(library, workspace, home):
    write(home / OWN / "editor.md", "- First\n")
    later = write(home / OWN / "more.md", "".join(f"- Fact {number}\n" for number in range(200)))
    assert workspace_of(library).reports.budget(str(later))[1:] == (
        205,
        200,
        "lines",
        "Copilot in VS Code",
        (197, 200),
    )
    first = next(entry for entry in library.entries(source="vscode") if entry.text == "First")
    with pytest.raises(Refusal, match="206 lines"):
        library.edit(first, "First\nand second")
    assert library.edit(first, "Foremost").ok
