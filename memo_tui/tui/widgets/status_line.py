"""The status line says what just happened. A refusal may take a few lines."""

from textual.content import Content
from textual.widget import Widget

from memo_tui.tui import keymap
from memo_tui.tui.outcomes import Tone
from memo_tui.tui.views import styled
from memo_tui.tui.views.blocks import Paragraph, lay_out

_TONES = {
    "done": ("✓", styled.GOOD),
    "info": ("•", styled.SECONDARY),
    "warning": ("▲", styled.WARN),
    "refused": ("✗", styled.BAD),
    "working": ("◌", styled.SECONDARY),
}
MOST_LINES = 3


class StatusLine(Widget):
    tone: Tone = "info"
    _text = _hint = ""
    _refused = 0
    _lines = 1

    def say(self, text: str, tone: Tone = "info", hint: str = "") -> None:
        if (text, tone, hint) != (self._text, self.tone, self._hint):
            self._text, self.tone, self._hint = text, tone, hint
            self.on_resize()

    def count_refused(self, count: int) -> None:
        """Show the number of refusals. It outlasts the messages, so that a later success hides none."""
        if count != self._refused:
            self._refused = count
            self.on_resize()

    def on_resize(self) -> None:
        lines = len(self._laid_out()) if self.size.width else 1
        if lines != self._lines:
            self.styles.height = self._lines = lines
        self.refresh()

    def render(self) -> Content:
        return Content("\n").join(self._laid_out())

    def _laid_out(self) -> list[Content]:
        width, tone = max(self.size.width, 20), self.tone
        note = Content.styled(f"✗ {self._refused:,} refused", f"bold {styled.BAD}")
        if not self._text:
            return [note + _hinted(f"{keymap.key('back')} dismisses") if self._refused else Content()]
        glyph, style = _TONES[tone]
        lead = Content.styled(f"{glyph} ", f"bold {style}")
        if self._refused > (tone == "refused"):
            lead = styled.dotted([note, lead])
        body, hint = styled.line(self._text, style if tone == "refused" else "", 600), _hinted(self._hint)
        if tone == "done":  # the way back matters more than the end of the message
            body = body.truncate(max(width - lead.cell_length - hint.cell_length, 10), ellipsis=True)
        lines = MOST_LINES if tone in ("refused", "warning") else 1
        return lay_out([Paragraph(body + hint, lead, lines=lines)], width)


def _hinted(hint: str) -> Content:
    key, _, rest = hint.partition(" ")
    return (
        Content.assemble((" · ", styled.MUTED), (key, styled.KEY), (f" {rest}", styled.MUTED))
        if hint
        else Content()
    )
