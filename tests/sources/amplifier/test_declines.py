import pytest

from memo_tui import Library
from memo_tui.sources.amplifier.inbox import read_decline
from tests.support import snapshot


@pytest.mark.parametrize(
    ("line", "read"),
    [
        ("- 2026-11-06 Add emoji", ("Add emoji", "2026-11-06", None)),
        ('- 2026-11-06 Say "hi"  quote: "say "hi""', ('Say "hi"', "2026-11-06", None)),
        ('- 2026-11-06 Skip it  quote: ""  reason: "one\\u2014off"', ("Skip it", "2026-11-06", "one—off")),
        ('- 2026-11-06 Skip it  quote: "x"  reason: [1]', ("Skip it", "2026-11-06", None)),
        ('- 2026-11-06 Skip it  quote: "x"  reason: "torn', ("Skip it", "2026-11-06", None)),
        ("* Written by hand", ("Written by hand", None, None)),
    ],
)
def test_each_form_of_a_declined_line_is_read(line, read):
    assert read_decline(line) == read


def test_what_amplifier_declined_or_queued_is_answered_at_once(project, home):
    before = snapshot(home / ".amplifier-memory")
    with Library.open(actor="agent:claude") as library:
        waiting = library.waiting()
        declined = library.remember("skip the end-to-end tests.")
        assert (declined.ok, declined.status) == (False, "declined")
        assert "2026-11-19" in declined.message and declined.reason.startswith("that was a one-off")
        assert library.remember(library.show("s-041").text, to="amplifier").id == "s-041"
        assert library.waiting() == waiting
    assert snapshot(home / ".amplifier-memory") == before


def test_deleting_its_line_reverses_a_decline(library, home):
    (home / ".amplifier-memory/declined.md").write_text("")
    assert library.remember("Add emoji to commit subjects").status == "waiting"
