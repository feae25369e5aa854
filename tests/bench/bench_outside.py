"""Outside changes among 500 notes: asking when nothing changed, and accepting a hundred at once."""

import re
import statistics
import time

from memo_tui import Library
from memo_tui.model import PERSON
from tests.bench.harness import ratio_row, scratch_home, sentences
from tests.support import workspace_of, write

NOTES, CHANGES = 500, 100


def cpu_ms(work, runs=1):
    times = []
    for _ in range(runs):
        start = time.process_time()
        work()
        times.append((time.process_time() - start) * 1000)
    return statistics.median(times)


def run(options):
    with scratch_home() as home:
        texts = sentences(NOTES + 2 * CHANGES)
        folder = home / ".claude/projects" / re.sub(r"[^A-Za-z0-9]", "-", str(home)) / "memory"
        for number in range(NOTES):
            write(folder / f"{number}.md", f"---\nname: note {number}\ntype: project\n---\n{texts[number]}\n")
        write(folder / "MEMORY.md", "".join(f"- [Note]({number}.md) — a hook\n" for number in range(NOTES)))
        rules = write(home / ".claude/CLAUDE.md", "".join(f"- {text}\n" for text in texts[NOTES:-CHANGES]))
        time.sleep(0.1)  # younger stamps are not relied on
        with Library.open(actor=PERSON, live=True) as library:
            library.waiting()
            idle = cpu_ms(library.waiting, 15), cpu_ms(workspace_of(library).catalog.refresh, 15)
            yield ratio_row("What waits among 500 unchanged files, to a refresh", *idle, 1.5)

            stored = library.entries(file=str(rules))
            write(rules, rules.read_text() + "".join(f"- {text}\n" for text in texts[-CHANGES:]))
            workspace_of(library).catalog.refresh()
            waiting = library.waiting()
            accepting = cpu_ms(
                lambda: workspace_of(library).memories.batch("accept", waiting, library.accept)
            )
            assert len(waiting) == CHANGES and library.waiting() == []
            citing = cpu_ms(
                lambda: workspace_of(library).memories.batch(
                    "cite", stored, workspace_of(library).memories.cite
                )
            )
            yield ratio_row("Accepting 100 outside changes, to 100 citations", accepting, citing, 3)
