"""What just happened, in one line; a refusal may take a few."""

from textual.content import Content
from textual.widget import Widget

from memo_tui.tui.outcomes import Tone
from memo_tui.tui.views import ink
from memo_tui.tui.views.blocks import Paragraph, lay_out

_TONES = {
    "done": ("✓", ink.GOOD),
    "info": ("•", ink.SECONDARY),
    "warning": ("▲", ink.WARN),
    "refused": ("✗", ink.BAD),
    "working": ("◌", ink.SECONDARY),
}
MOST_LINES = 3


class StatusLine(Widget):
    tone: Tone = "info"
    _message = Paragraph(Content())
    _lines = 1

    def say(self, text: str, tone: Tone = "info", hint: str = "") -> None:
        self.tone = tone
        glyph, style = _TONES[tone]
        body = ink.line(text, style if tone == "refused" else "", 600)
        if hint:
            key, _, rest = hint.partition(" ")
            if tone == "done":  # the way back matters more than the end of the message
                body = body.truncate(max(self.size.width - len(hint) - 5, 10), ellipsis=True)
            body = Content.assemble(body, (" · ", ink.MUTED), (key, ink.KEY), (f" {rest}", ink.MUTED))
        lead = Content.styled(f"{glyph} " if text else "", f"bold {style}")
        self._message = Paragraph(body, lead, lines=MOST_LINES if tone in ("refused", "warning") else 1)
        self.on_resize()

    def on_resize(self) -> None:
        lines = len(self._laid_out()) if self.size.width else 1
        if lines != self._lines:
            self.styles.height = self._lines = lines
        self.refresh()

    def render(self) -> Content:
        return Content("\n").join(self._laid_out())

    def _laid_out(self) -> list[Content]:
        return lay_out([self._message], max(self.size.width, 20))
