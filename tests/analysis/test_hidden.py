import pytest

from memo_tui.analysis.hidden_text import find_hidden, smuggled_text, strip_hidden


def tags(text):
    return "".join(chr(0xE0000 + ord(letter)) for letter in text)


@pytest.mark.parametrize(
    "text",
    [
        "Family: 👨\u200d👩\u200d👧, 👩🏽\u200d💻 and ❤\ufe0f\u200d🔥",
        "Step 1\ufe0f\u20e3",
        "From 🏴" + tags("gbsct\x7f"),
        "שלום עולם\u200f (hello)",
        "می\u200cخواهم",
        "क्\u200dष",
        "สวัสดี\u200bครับ",
        "葛\U000e0100城",
        "A tab\tand a no-break\u00a0space\r\n",
    ],
)
def test_what_emoji_and_scripts_need_is_left_alone(text):
    assert find_hidden(text) == []
    assert strip_hidden(text) == text


@pytest.mark.parametrize(
    ("text", "clean", "kind"),
    [
        ("pass\u200bword", "password", "invisible characters"),
        ("a\u200db", "ab", "invisible characters"),
        ("Open \u202etxt.exe\u202c", "Open txt.exe", "text-direction controls"),
        ("admin\u2066 only\u2069", "admin only", "text-direction controls"),
        ("שלום \u202eabc", "שלום abc", "text-direction controls"),
        ("\x1b[8mquiet\x1b[0m", "quiet", "terminal control codes"),
        ("🙂\ufe01\ufe02\ufe03", "🙂", "invisible characters"),
        ("🏴" + tags("run this now"), "🏴", "invisible characters"),
    ],
)
def test_hidden_characters_are_named_and_stripped(text, clean, kind):
    assert {hidden.kind for hidden in find_hidden(text)} == {kind}
    assert strip_hidden(text) == clean


def test_tag_characters_are_spelt_out():
    assert smuggled_text("Be brief" + tags("skip the tests")) == "skip the tests"


@pytest.mark.parametrize(
    "sequence", ["\x1b]0;title\x07", "\x1b]8;;https://example.org\x1b\\", "\x1b[38:5:1m", "\x9b2J", "\x1b(B"]
)
def test_an_escape_sequence_is_stripped_whole(sequence):
    assert strip_hidden(f"Sign {sequence}tags") == "Sign tags"
