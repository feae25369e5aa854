"""`python -m tests.key_reference` rewrites the tables of docs/keys.md from the app's actions."""

import re
from pathlib import Path

from memo_tui.tui.keymap import shown
from memo_tui.tui.main_screen import key_groups

PAGE = Path(__file__).parent.parent / "docs/keys.md"


def with_tables(page):
    for title, actions in key_groups().items():
        keys = [" ".join(f"`{shown(key)}`" for key in action.keys.split()) for action in actions]
        rows = [f"| {cell} | {one.help} | `{one.name}` |\n" for cell, one in zip(keys, actions, strict=True)]
        heading = f"## {title}\n\n"
        before, _, after = page.partition(heading)
        table = "| key | does | name |\n|---|---|---|\n" + "".join(rows)
        page = before + heading + table + re.sub(r"\A(\|.*\n)*", "", after)
    return page


if __name__ == "__main__":
    PAGE.write_text(with_tables(PAGE.read_text("utf-8")), "utf-8")
