"""A password that only the layout of its file gives away, through every way out."""

import re

import pytest

from memo_tui import Library
from memo_tui.model import PERSON, Note, Refusal
from tests.support import action_of, git, memo, workspace_of, write

VALUES = ("Tr9vK2mXw4Lp", "Gq7bN3xZt8Vd", "Hs5cM8wQy2Rf")
FILLER = "".join(f"- Note {number}\n" for number in range(5))
TEXT = (
    f"| Service | User | Password |\n|---|---|---|\n| staging db | app | {VALUES[0]} |\n\n"
    f"## Passwords\n\n{FILLER}- grafana: {VALUES[1]}\n\n## Home\n\n- Password:\n  - {VALUES[2]}\n"
)


@pytest.fixture
def notes(home, monkeypatch):
    path = write(home / "app/AGENTS.md", TEXT)
    git(path.parent, "init", "-q")
    monkeypatch.chdir(path.parent)
    return path


@pytest.fixture
def opened(notes):
    with Library.open(actor=PERSON) as library:
        yield library


def leaked(*shown):
    return [value for value in VALUES if value.lower() in repr(shown).lower()]


def grafana(library):
    return next(entry for entry in library.entries() if "grafana" in entry.text)


def test_lists_searches_and_the_index_hold_none(opened, home):
    assert opened.recall("grafana")
    assert not leaked(opened.entries(), opened.recall("grafana staging"), opened.doctor())
    assert not leaked([path.read_bytes() for path in (home / ".cache").rglob("*") if path.is_file()])


@pytest.mark.parametrize("decide", ["accept", "decline"])
def test_those_that_an_agent_adds_or_changes_are_masked_in_review(opened, notes, decide):
    opened.waiting()
    notes.write_text(TEXT.replace("- Note 4", "- nas: Zx4nB7qLw9Kd").replace(VALUES[1], "Gq7bN3xZt8Ve"))
    with Library.open(actor=PERSON) as library:
        waiting = library.waiting()
        shown = repr((waiting, [action_of(library, decide)(item) for item in waiting], library.history()))
    assert "nas" in shown and "Zx4nB7" not in shown and "Gq7bN3" not in shown


def test_receipts_and_history_hold_none_when_the_file_has_moved_on(opened, notes):
    receipts = [opened.remember("Rotate them in May", to="AGENTS.md", section="Passwords", yes=True)]
    receipts.append(opened.forget(grafana(opened), dry_run=True))
    notes.write_text("- Nothing\n")
    history = opened.history()
    assert "grafana" in repr(receipts[0]) and "grafana" in repr(history)
    assert not leaked(receipts, history)


def test_doctor_redacts_each(opened, notes):
    findings = [finding for finding in opened.doctor() if finding.kind == "secret"]
    assert len(findings) == len(VALUES)
    for finding in findings:
        assert memo("doctor", "--fix", finding.id, "--yes").returncode == 0
    assert not leaked(notes.read_text()) and notes.read_text().count("[redacted]") == len(VALUES)


@pytest.mark.parametrize("yes", [True, False])
def test_a_save_under_the_heading_is_refused(opened, notes, yes):
    with pytest.raises(Refusal, match="secret"):
        opened.remember("nas: Zx4nB7qLw9Kd", to="AGENTS.md", section="Passwords", yes=yes)
    assert notes.read_text() == TEXT


def test_an_edit_is_refused_unless_overridden(opened):
    with pytest.raises(Refusal, match="secret"):
        opened.edit(grafana(opened), "grafana: Zx4nB7qLw9Kd")
    with pytest.raises(Refusal, match="masked"):
        opened.edit(grafana(opened), grafana(opened).text + " now")
    assert "Zx4nB7" not in repr(opened.edit(grafana(opened), "grafana: Zx4nB7qLw9Kd", allow_secret=True))


@pytest.mark.parametrize(
    "where", [{"to": "user"}, {"to": "user", "copy": True}, {"to": "AGENTS.md", "section": "Other"}]
)
def test_a_move_does_not_take_one_from_under_its_label(opened, notes, where):
    with pytest.raises(Refusal, match="secret"):
        opened.move(grafana(opened), **where)
    assert notes.read_text() == TEXT


def test_a_plain_word_in_a_password_column_is_one_there_only(notes):
    rows = "".join(
        f"| nas | bob | {word} |\n" for word in ("sunshine", "`Dragon`", "none", "rotated", "see vault")
    )
    compared = "| Trait | Password |\n|---|---|\n| Strength | weak |\n"
    notes.write_text(f"| Host | User | Password |\n|---|---|---|\n{rows}\n{compared}\n- I like sunshine\n")
    with Library.open(actor=PERSON) as library:
        entries = library.entries()
        assert ["•" in entry.text for entry in entries] == [True, True, False, False, False, False, False]
        with pytest.raises(Refusal, match="secret"):
            library.move(entries[0], "user")
        assert library.move(entries[-1], "user").text.endswith("I like sunshine")


@pytest.mark.parametrize("change", [Library.forget, lambda library, entry: library.edit(entry, "Staging:")])
def test_a_label_does_not_go_while_its_value_stays(notes, change):
    notes.write_text(text := f"It moved. Staging password:\n\n{VALUES[0]}\n")
    with Library.open(actor=PERSON) as library:
        label, value = library.entries()
        with pytest.raises(Refusal, match="unmask the password on line 3"):
            change(library, label)
        assert notes.read_text() == text
        assert library.forget(value).ok and change(library, label).ok


def test_a_bare_label_is_the_context_of_its_masked_value(notes):
    notes.write_text(f"Staging password:\n\n{VALUES[0]}\n")
    with Library.open(actor=PERSON) as library:
        (value,) = library.entries()
        assert value.context == "Staging password:" and "•" in value.text and VALUES[0] not in value.text


def test_a_refusal_that_quotes_an_entry_holds_none(opened):
    with pytest.raises(Refusal, match="would read") as refused:
        opened.move(grafana(opened), "AGENTS.md", section="Never")
    assert not leaked(str(refused.value))


@pytest.mark.parametrize("words", ["grafana", "staging db"])
def test_a_record_without_marks_shows_none(opened, home, words):
    opened.forget(next(entry for entry in opened.entries() if words in entry.text))
    journal = home / ".local/share/memo-tui/journal.jsonl"
    unmarked, count = re.subn(r'"masks": ?\[[\d, ]+\]', '"masks":[]', journal.read_text())
    journal.write_text(unmarked.replace("••••••••", VALUES[words == "grafana"]))
    with Library.open(actor=PERSON) as library:
        history = library.history()
    assert words in repr(history) and not leaked(history) and count


def test_the_receipts_of_a_save_of_several_notes_hold_none(opened):
    notes = [Note(text, "AGENTS.md", "Passwords") for text in ("nas: Zx4nB7qLw9Kd", "Rotate them")]
    receipts = workspace_of(opened).memories.save(notes, allow_secret=True)
    assert "nas" in repr(receipts) and "Zx4nB7" not in repr(receipts)
