"""Seeded random edits to every kind of reviewed file: each one waits, and can be taken back exactly."""

import os
import random
from pathlib import Path

import pytest

from tests.review.outside.edits import check_any_order, check_declining, edited
from tests.support import write

ROUNDS = 60 if os.environ.get("MEMO_SOAK") else 3
HANDBOOK = """\
---
paths:
  - "src/**"
---
# Working here

The service reads tide tables and
answers within a second.

## Ask first
- Delete remote branches.
  - Also those of forks.
- Edit CI.

<!-- keep this list short -->

## Release

1. Run the tests.
2. Tag it:
   ```sh
   git tag v1
   ```
3. Deploy.

| Command | Does |
|---|---|
| `make test` | the tests |
| `make lint` | the linters |

> Quote the ticket
> in each commit.

---

**Never:**
* push to main
* skip a review

<!-- BEGIN GENERATED: do not edit -->
- Use the index.
- Close what you open.
<!-- END GENERATED -->

## Todo
- [ ] Rotate the key.
- [x] Move the wiki.
"""
SHAPES = {
    "plain": HANDBOOK,
    "windows": "\ufeff" + HANDBOOK.replace("\n", "\r\n"),
    "unended": HANDBOOK.rstrip(),
}


def play(library, path, seed):
    before = path.read_bytes()
    library.waiting()
    for number in range(ROUNDS):
        chance = random.Random(f"{seed} {number}")
        after = edited(chance, before, chance.choice((1, 2, 3, 6)))
        write(path, after)
        check_declining(library, path, before, after)
        check_any_order(chance, library, path, before, after)
        write(path, before)


def test_each_kind_of_reviewed_file_in_the_samples(library, workspace):
    library.waiting()
    files = [file for _, file in workspace.catalog.files.values() if file.reviewed]
    kinds = {(file.source, file.role): file.path for file in files if not file.path.endswith(".jsonl")}
    assert len(kinds) >= 14
    for kind, path in kinds.items():
        play(library, Path(path), kind)


@pytest.mark.parametrize("shape", SHAPES)
def test_a_handbook_with_every_kind_of_block(home, memo, shape):
    path = write(home / ".claude/rules/handbook.md", SHAPES[shape])
    for seed in range(3):
        play(memo, path, f"{shape} {seed}")
