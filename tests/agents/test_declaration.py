import pytest

from memo_tui.agents.declaration import find_declaration

BLOCK = "<!--memory: verified=yes, useful=m-001,3f9a1c20, conclusion=Set a=1, useful=no, then b-->"


@pytest.mark.parametrize(
    "reply",
    [
        BLOCK,
        f"Done.\r\n\r\n{BLOCK}\r\n",
        f"```\n<!--memory: verified=no-->\n```\nDone. {BLOCK}",
        "<!-- Memory: Verified = YES,\n useful = m-001, 3f9a1c20, m-001,\n"
        " conclusion = Set a=1, useful=no,\n then b -->",
    ],
)
def test_reads_the_block_at_the_end(reply):
    assert find_declaration(reply) == (True, ("m-001", "3f9a1c20"), "Set a=1, useful=no, then b")


@pytest.mark.parametrize(
    "reply",
    [
        "",
        f"{BLOCK}\nMore.",
        f"```\n{BLOCK}\n```",
        f"~~~\n{BLOCK}",
        f"````\n```\n{BLOCK}",
        f"> {BLOCK}",
        f"`{BLOCK}`",
        f"{BLOCK} and <!-- another -->",
    ],
)
def test_any_other_block_does_not_count(reply):
    assert find_declaration(reply) is None


def test_a_missing_part_is_not_guessed():
    assert find_declaration("<!--memory: useful=none, conclusion=It works-->") == (False, (), "It works")
    assert find_declaration("<!--memory: verified=yes, conclusion= -->") == (True, (), None)
