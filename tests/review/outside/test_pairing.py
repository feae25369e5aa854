import pytest

from memo_tui.review.outside.pairs import pair


@pytest.mark.parametrize(
    ("old", "new", "paired"),
    [
        ("Use pnpm.", "Use yarn.", True),
        ("Always ask before pushing.", "Never ask before pushing.", True),
        ("Deploy on Tuesdays.", "Deploy on Tuesdays. Tell the harbour team first, and tag the commit.", True),
        (
            "Deploy only on Tuesdays.",
            "Deploy only on Tuesdays, after telling the harbour team and tagging.",
            True,
        ),
        ("部署前先备份数据库", "部署后再备份数据库", True),
        ("Sign every commit.", "Lunch is at noon.", False),
        ("The tests need a running database.", "The staging host is behind the VPN.", False),
    ],
)
def test_a_rewording_is_paired_and_another_fact_is_not(old, new, paired):
    assert bool(pair([old], [new])) == paired


def test_among_many_alike_each_finds_its_own():
    old = [f"Server {number} listens on port {number * 37}." for number in range(400)]
    new = [text.replace("listens", "answers") for text in old]
    assert pair(old, new) == {number: number for number in range(400)}
