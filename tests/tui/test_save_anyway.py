from tests.support import write
from tests.tui.driving import running


async def test_an_edit_that_hermes_would_withhold_can_be_saved_anyway(home):
    file = write(home / ".hermes/memories/MEMORY.md", "Check in")
    async with running() as app:
        await app.press("2", "e", "space", *"to", "space", "x", "enter")
        assert file.read_text() == "Check in"
        assert "Hermes withholds" in app.screen  # the editor stays open
        await app.press("ctrl+g")
        assert file.read_text() == "Check in to x"
