"""A masked file shows no secret, and every line that is kept comes back byte for byte."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memo_tui.agents.masked_file import MaskedFile
from memo_tui.files.encoding import split_lines
from memo_tui.model import Refusal

FIRST, SECOND = "ghp_" + "a1B2c3D4e5F6" * 3, "ghp_" + "Z9y8X7w6V5u4" * 3
BODY = "MIIEowIBAAKCAQEA7bq9Zx1kP0sVn3Lw8Tt5Yc2Hd6Jf4Gm9Ru1Ae7Qi3Oo5Xz8"
KEY = "\n".join(["-----BEGIN RSA PRIVATE" + " KEY-----", BODY, BODY[::-1], "-----END RSA PRIVATE KEY-----"])
LINES = [
    "",
    "- Use uv",
    "# Title",
    f"token: {FIRST}",
    f"token: {SECOND}",
    "a\fb",
    "a\u2028b",
    "caf\udce9",
    KEY,
]
ENDED = st.tuples(st.sampled_from(LINES), st.sampled_from(["\n", "\r\n"])).map("".join)


@given(st.lists(ENDED, max_size=8), st.sampled_from(["", "last"]))
def test_an_untouched_text_gives_the_same_bytes_and_shows_no_secret(lines, last):
    source = "".join(lines) + last
    masked = MaskedFile("AGENTS.md", source)
    assert masked.restored(masked.text) == source
    assert not any(secret in masked.text for secret in (FIRST, SECOND, BODY))
    assert len((masked.text + "\n").splitlines()) == masked.text.count("\n") + 1


@given(st.lists(st.sampled_from(LINES[:-1]), min_size=1, unique=True), st.data())
def test_deleting_a_line_takes_only_its_bytes(texts, data):
    source = "".join(text + data.draw(st.sampled_from(["\n", "\r\n"])) for text in texts)
    masked, gone = MaskedFile("AGENTS.md", source), data.draw(st.integers(0, len(texts) - 1))
    shown, real = masked.text.split("\n"), split_lines(source)
    del shown[gone], real[gone]
    assert masked.restored("\n".join(shown)) == "".join(real)


def test_a_moved_secret_stays_itself_and_a_new_line_takes_the_files_ending():
    masked = MaskedFile("AGENTS.md", f"token: {FIRST}\r\ntoken: {SECOND}\r\n")
    first, second, _ = masked.text.split("\n")
    assert masked.restored(f"{second}\nnew\n{first}\n") == f"token: {SECOND}\r\nnew\r\ntoken: {FIRST}\r\n"


@pytest.mark.parametrize("line", [f"token: {FIRST}", "caf\udce9"])
def test_a_line_that_is_not_shown_as_it_stands_cannot_be_reworded(line):
    masked = MaskedFile("AGENTS.md", line + "\n")
    with pytest.raises(Refusal, match="kept or deleted"):
        masked.restored("my " + masked.text)


def test_a_secret_cannot_lose_the_heading_that_hides_it():
    masked = MaskedFile("AGENTS.md", "| host | password |\n|---|---|\n| nas | Tr0ub4dor9 |\n")
    assert "Tr0ub4dor9" not in masked.text
    masked.refuse_exposing(masked.restored("Hosts\n\n" + masked.text))
    with pytest.raises(Refusal, match="delete its line too"):
        masked.refuse_exposing(masked.restored(masked.text.replace("password", "note")))
