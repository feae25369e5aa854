"""Parsers that take a text. A check gets bytes, and fails by raising anything."""

import io
import json
import tomllib
import unicodedata
from contextlib import suppress
from datetime import date
from itertools import pairwise

from memo_tui.agents import judge
from memo_tui.agents.declaration import find_declaration
from memo_tui.agents.masked_file import MaskedFile
from memo_tui.agents.setup.json_text import JsonText
from memo_tui.agents.setup.toml_text import TomlText
from memo_tui.agents.transcripts import read_turns
from memo_tui.analysis import hidden_text
from memo_tui.analysis.classify import classifier
from memo_tui.analysis.classify.preferences import find_preferences
from memo_tui.analysis.secrets.scan import find_secrets, mask
from memo_tui.analysis.stale.deadlines import passed_deadline
from memo_tui.analysis.summary import condense
from memo_tui.cli import hook
from memo_tui.files import patches as patching
from memo_tui.files.encoding import decode, encode, split_lines
from memo_tui.files.settings import load_yaml
from memo_tui.index.periods import find_period
from memo_tui.index.words import fold
from memo_tui.markdown import cutting, frontmatter, splices
from memo_tui.markdown.dates import split_date
from memo_tui.markdown.document import HEADING, PARAGRAPH
from memo_tui.markdown.parser import parse
from memo_tui.markdown.passages import passages as passages_of
from memo_tui.model import Entry, Judge, Refusal, Splice
from memo_tui.review.outside.diff import Comparison
from memo_tui.review.outside.pieces import cut
from memo_tui.stores.gemini import patch
from memo_tui.stores.mem_auto.log import Log
from memo_tui.stores.mem_auto.merge import merge_entries
from memo_tui.text.display import one_line, visible

PARTS = b"\n%%\n"  # between the texts of a check that takes several


def text_of(data):
    return data.decode(errors="replace").replace("\0", "")


def texts_of(data, count):
    return [*map(text_of, data.split(PARTS, count - 1)), *[""] * count][:count]


def spliced(text, changes):
    for splice in sorted(changes, reverse=True):
        text = splices.applied(text, splice)
    return text


def encoding(data):
    with suppress(Refusal):
        assert encode(*decode(data, "it"), "it") == data


def markdown(data):
    """Blocks, headings and comments are whole lines, never overlap, and leave out no word."""
    document = parse(text := text_of(data))
    spans = {(part.start, part.end) for part in (*document.blocks, *document.headings)}
    spans = sorted({*spans, *document.comments, document.frontmatter or (0, 0), (len(text), len(text))})
    lines = split_lines(text)
    for (_, end), (start, _) in pairwise([(0, 0), *spans]):
        assert end <= start
        for line in split_lines(text[end:start]):  # rules, table headers, empty items and conflict markers
            assert (
                "|" in line
                or line[0] in "<>"
                or not any(map(str.isalpha, line.replace("[x]", "").replace("[X]", "")))
            )
    for block in document.blocks:
        assert block.text == block.text.strip() != ""
        assert "".join(lines[block.line - 1 : block.end_line]) == text[block.start : block.end]


def markdown_splices(data):
    """Whatever a new text holds, it makes one entry and leaves the others as they were."""
    text, new = texts_of(data, 2)
    document = parse(text)

    def blocks_of(text):
        return [block.text for block in parse(text).blocks if block.kind != HEADING]

    blocks = [block for block in document.blocks if block.kind != HEADING]
    before = [block.text for block in blocks]
    with suppress(Refusal):
        after = blocks_of(splices.applied(text, splices.add(document, new, new[-12:])))
        assert any(after[:at] + after[at + 1 :] == before for at in range(len(after)))
    if blocks:
        at = len(data) % len(blocks)
        others = before[:at] + before[at + 1 :]
        with suppress(Refusal):
            assert blocks_of(splices.applied(text, splices.remove(document, blocks[at]))) == others
        with suppress(Refusal):
            splice = splices.replace(document, blocks[at], new)
            after = blocks_of(splices.applied(text, splice))
            assert after[:at] + after[at + 1 :] == others
            if letters(after[at]) != letters(new) and "[x]" not in new.lower():
                # A comment on a line of its own is written, but belongs to no entry.
                assert "<!--" in new and letters(after[at]) in letters(new) == letters(splice.text)


def entries(data):
    """Entries are whole lines in order, and the cut leaves out no bullet, row or fence."""
    document = cutting.read(text := text_of(data))
    lines = split_lines(text)
    assert all(first.end <= second.start for first, second in pairwise(document.blocks))
    for block in document.blocks:
        assert "".join(lines[block.line - 1 : block.end_line]) == text[block.start : block.end]
    for part in document.parts:
        assert part.kind == PARAGRAPH or any(b.start <= part.start < b.end for b in document.blocks)


def passages(data):
    """Passages are whole lines in order, and each word is in one or among its headings."""
    if text := text_of(data).replace("\r", "\n").strip():
        found = passages_of(Entry("a", "claude", "memory", "stored", text, "a.md", line=1))
        assert found and all(first.end <= second.start for first, second in pairwise(found))
        assert all(one.start == 0 or text[one.start - 1] == "\n" for one in found)
        held = letters(" ".join(part for one in found for part in (one.text, *one.headings)))
        assert all(word in held for word in text.split() if word.isalpha())


def pieces(data):
    """Pieces hold every word, other words are a change, and deciding all changes gives one version's."""
    for separator in ("", "§"):
        old, new = (cut(text, separator) for text in texts_of(data, 2))
        assert letters("".join(piece.raw for piece in old.pieces)) == letters(old.text)
        comparison = Comparison(old, new)
        # White space alone is no change, even where it makes other pieces of the same words.
        is_respaced = any(step.exempt for step in comparison.steps) and _words(old) == _words(new)
        assert bool(comparison.changes) == (old.keys != new.keys and not is_respaced)
        assert _words(cut(comparison.without_declined(comparison.changes), separator)) == _words(old)
        assert _words(cut(comparison.with_accepted(comparison.changes), separator)) == _words(new)


def _words(version):
    return " ".join(version.keys).split()


def masked_file(data):
    """A file that is opened for trimming and saved untouched keeps its bytes."""
    with suppress(Refusal):
        file = MaskedFile("a.md", text := decode(data, "it")[0])
        assert file.restored(file.text) == text


def gemini_patch(data):
    """A patch is read or refused, and one that we write leads from one text to the other."""
    old, new = map(patch.lines_of, texts_of(data.replace(b"\r", b""), 2))
    with suppress(ValueError):
        for part in patch.parse(text_of(data)):
            patch.applied(part.hunks, old, loosely=True)
    if old != new:
        (part,) = patch.parse(patch.written("/a.md", old, new))
        assert patch.applied(part.hunks, old) == new


def letters(text):
    return "".join(filter(str.isalpha, text))


def frontmatter_values(data):
    text, value = texts_of(data, 2)
    before = frontmatter.read(text)
    with suppress(Refusal):
        changed = splices.applied(text, frontmatter.set_value(text, "summary", value))
        after = frontmatter.read(changed)
        assert changed[after.body_start :] == text[before.body_start :]
        if not before.fault:
            assert not after.fault and after.text("summary").split() == value.split()
            assert {**after.values, "summary": ""} == {**before.values, "summary": ""}


def yaml(data):
    for typed in (False, True):
        with suppress(Refusal):
            repr(load_yaml(text_of(data), typed=typed)).encode()


def json_config(data):
    with suppress(Refusal):
        config = JsonText(text := text_of(data))
        if "memo" not in config.data:
            added = JsonText(spliced(text, config.append((), "memo", {"args": ["mcp"]})))
            assert json.dumps(added.data) == json.dumps(config.data | {"memo": {"args": ["mcp"]}})
            assert spliced(added.text, added.remove(("memo",), config.blank_inside(()))) == text


def toml_config(data):
    with suppress(Refusal):
        config = TomlText(text := text_of(data))
        if "memo" not in config.data:
            added = spliced(text, config.append(("memo", "server"), {"args": ["mcp"]}))
            assert repr(tomllib.loads(added)) == repr(config.data | {"memo": {"server": {"args": ["mcp"]}}})
            assert spliced(added, TomlText(added).remove(("memo",))) == text


def declaration(data):
    if found := find_declaration(text := text_of(data)):
        assert text.rstrip().endswith("-->") and all(name in text for name in found.useful)
        assert "\n" not in (found.conclusion or "")


def hook_input(data):
    if b"transcriptPath" not in data:  # which would wait for that file
        reply = hook._parse(data)
        assert isinstance(reply.text, str) and isinstance(reply.cwd, str | None)


def judge_answer(data):
    with suppress(Refusal):
        assert isinstance(judge.objects_in(text_of(data), "old", Judge("codex", "Codex", ())), list)


def transcripts(data):
    """Resuming at any reported offset gives exactly the turns that are left."""
    for agent in ("claude", "codex"):
        found = list(read_turns(io.BytesIO(data), agent, 0))
        assert all(turn.text.encode() for turn, _ in found if turn)
        at = len(data) % len(found)
        resumed = read_turns(io.BytesIO(data), agent, found[at][1])
        assert [turn for turn, _ in resumed if turn] == [turn for turn, _ in found[at + 1 :] if turn]


def prose(data):
    """What is drawn from a person's words is in those words."""
    text = text_of(data)
    assert all(preference.quote in text for preference in find_preferences(text))
    assert sorted(letters("".join(part for part, _ in classifier.split(text)))) == sorted(letters(text))
    condensed = condense(text)
    assert condensed.notices or condensed.text == text


def dates(data):
    day, rest = split_date(text := text_of(data))
    assert text.endswith(rest) and (day is None or date.fromisoformat(day))
    for written in (None, date.min, date(2026, 1, 31), date.max):
        assert (passed_deadline(text, date(2026, 12, 25), written) or date.min) <= date(2026, 12, 25)
    if period := find_period(query := fold(text[:1000])):
        assert 0 <= period.start < period.end <= len(query)


def secrets(data):
    found = find_secrets(text := text_of(data))
    assert all(0 <= secret.start < secret.end <= len(text) for secret in found)
    assert all(first.end <= second.start for first, second in pairwise(found))
    assert mask(masked := mask(text)) == masked


def shown(data):
    text = text_of(data)
    assert not {unicodedata.category(c) for c in visible(text).replace("\n", "")} & {"Cc", "Zl", "Zp"}
    assert len(one_line(text, 40).splitlines()) <= 1 and len(one_line(text, 40)) <= 40
    if not any(c == "\x1b" or "\x90" <= c <= "\x9f" for c in text):  # a sequence goes whole, spaces too
        assert hidden_text.strip_hidden(text).encode("ascii", "ignore").count(b" ") >= text.count(" ")
    assert all(0 <= run.start < run.end <= len(text) for run in hidden_text.find_hidden(text))


def patches(data):
    """A patch gives the new text, its inverse the old, and on a third text it touches only its own lines."""
    old, new, other = texts_of(data, 3)
    splice = Splice(*sorted((len(data) % (len(old) + 1), len(new) % (len(old) + 1))), other)
    for after, hunks in (
        (new, patching.hunks_between(old, new)),
        (splices.applied(old, splice), [patching.hunk_of(old, splice)]),
    ):
        inverse = [patching.inverted(hunk) for hunk in reversed(hunks)]
        assert patching.apply(old, hunks, "it", exact=True)[0] == after
        assert patching.apply(after, inverse, "it", exact=True)[0] == old
        with suppress(Refusal):
            result = patching.apply(other, inverse, "it", exact=False)[0]
            ours = {line.strip() for hunk in hunks for line in hunk.new}
            kept = {line.strip() for line in split_lines(result)}
            assert {line.strip() for line in split_lines(other)} - ours - {""} <= kept


def log_merge(data):
    """Every word that either side added is in the result, and every added candidate is still one."""
    base, ours, theirs = texts_of(data, 3)

    def words(text):
        log = Log(text)
        candidates = {("candidate", *record.text.split()) for record in log.of_kind("candidate")}
        return candidates | {word for word in text.casefold().split() if word.isalpha()}

    if merged := merge_entries(base, ours, theirs):
        assert (words(ours) | words(theirs)) - words(base) <= words(merged.text)
