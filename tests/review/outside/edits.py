"""Random edits to a file's lines, and the checks that Review owes each result."""

import re
from collections import Counter

FRESH = ("quartz", "meadow", "lantern", "violet", "harbour", "pepper", "42", "saddle", "東京")


def _sentence(chance):
    return " ".join(chance.choices(FRESH, k=5)).capitalize() + "."


def _filled(chance, lines):
    return chance.choice([at for at, line in enumerate(lines) if line.strip()])


def _insert(chance, lines):
    shapes = ("- {}", "{}", "\n{}\n", "## {}", "<!-- {} -->", "  - {}", "1. {}", "- [ ] {}", "key: {}")
    at = chance.randint(0, len(lines))
    lines[at:at] = chance.choice(shapes).format(_sentence(chance)).split("\n")


def _add_section(chance, lines):
    lines += ["", f"## {_sentence(chance)}", "", *(f"- {_sentence(chance)}" for _ in range(2))]


def _delete(chance, lines):
    at = _filled(chance, lines)
    del lines[at : at + chance.choice((1, 1, 1, 4))]


def _reword(chance, lines):
    at = _filled(chance, lines)
    word = chance.choice(list(re.finditer(r"\S+", lines[at])))
    lines[at] = lines[at][: word.start()] + chance.choice(FRESH) + lines[at][word.end() :]


def _mistype(chance, lines):
    at = _filled(chance, lines)
    column = chance.randrange(len(lines[at]))
    lines[at] = lines[at][:column] + chance.choice("x7#") + lines[at][column + 1 :]


def _move(chance, lines):
    line = lines.pop(_filled(chance, lines))
    lines.insert(chance.randint(0, len(lines)), line)


def _repeat(chance, lines):
    lines.insert(chance.randint(0, len(lines)), lines[_filled(chance, lines)])


EDITS = (_insert, _add_section, _delete, _reword, _mistype, _move, _repeat)


def edited(chance, content, count):
    """Return a file after that many edits, which have changed more than its white space."""
    text = content.decode("utf-8-sig")
    ending, bom = "\r\n" if "\r\n" in text else "\n", content[: len(content) - len(text.encode())]
    while True:
        lines = text.removesuffix(ending).split(ending)
        for edit in chance.choices(EDITS, k=count):
            if "".join(lines).strip():
                edit(chance, lines)
        result = bom + (ending.join(lines) + ending * text.endswith(ending)).encode()
        if words(result) and words(result) != words(content):
            return result


def words(content):
    return content.decode("utf-8-sig").split()


def check_declining(library, path, before, after):
    """Something waits, declining it restores the bytes, and an undo brings back both file and items."""
    waiting = _waiting(library)
    assert waiting, "nothing waits"
    assert all(any(line[0] in "+-" for line in item.diff) for item in waiting), "an item shows no change"
    receipts = library._workspace.review.decide([("decline", item) for item in waiting])
    assert all(receipt.ok for receipt in receipts), receipts[-1].message
    assert (path.read_bytes(), _waiting(library)) == (before, [])
    library.undo()
    assert (path.read_bytes(), _shown(library)) == (after, _diffs(waiting))


def check_any_order(chance, library, path, before, after):
    """Each decision settles something, the result is made of the two versions, and each can be undone."""
    states, verbs = [], set()
    while waiting := _waiting(library):
        assert len(states) < 40, "decisions do not settle it"
        states.append((path.read_bytes(), _diffs(waiting)))
        verbs.add(verb := chance.choice(("accept", "decline")))
        getattr(library, verb)(chance.choice(waiting))
        assert verb == "decline" or path.read_bytes() == states[-1][0], "accepting wrote to the file"
    result = path.read_bytes()
    if len(verbs) == 1:
        assert result == (after if "accept" in verbs else before)
    old, new, now = (_lines(content) for content in (before, after, result))
    assert set(now) <= {*old, *new}, "a line was made up"
    assert set(old & new) <= set(now), "a line that both versions have was lost"
    assert b"\r\n" not in before or b"\n" not in result.replace(b"\r\n", b""), "line ends are mixed"
    assert result.startswith(b"\xef\xbb\xbf") == before.startswith(b"\xef\xbb\xbf")
    for state in reversed(states):
        library.undo()
        assert (path.read_bytes(), _shown(library)) == state


def _lines(content):
    return Counter(filter(None, map(str.strip, content.decode("utf-8-sig").splitlines())))


def _waiting(library):
    return [item for item in library.waiting() if item.origin == "outside"]


def _shown(library):
    return _diffs(_waiting(library))


def _diffs(items):
    return sorted(item.diff for item in items)
