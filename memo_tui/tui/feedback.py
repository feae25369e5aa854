"""Feedback carries messages and results from any thread to the screen."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from textual.app import App

from memo_tui.model import Refusal
from memo_tui.tui import outcomes
from memo_tui.tui.hints import worded
from memo_tui.tui.jobs import throttled
from memo_tui.tui.outcomes import Said, Tone

PAINTING_TIME = 0.025


class Feedback:
    def __init__(self, app: App[None]) -> None:
        self.app = app
        self.said = Said()
        self.failures: list[Exception] = []
        self.on_say: Callable[[str, Tone, str], None] = lambda *_: None
        self._after_painting: dict[Callable[[], None], None] = {}

    @property
    def idle(self) -> bool:
        return not self._after_painting

    def say(self, text: str, tone: Tone = "info", hint: str = "") -> None:
        self.said = Said(text, tone)
        self.on_say(text, tone, hint)

    def fail(self, error: Exception) -> None:
        if isinstance(error, Refusal):
            self.say(worded(error.message), "refused")
        else:
            self.failures.append(error)
            self.say(outcomes.unexpected(error).message, "refused")

    def post(self, callback: Callable[[], object]) -> None:
        """Run a callback on the UI thread. Any thread may call this."""

        def guarded() -> None:
            try:
                if self.app.is_running:
                    callback()
            except Exception as error:
                self.fail(error)

        with suppress(RuntimeError):  # the event loop has closed
            self.app.call_later(guarded)

    def after_painting(self, callback: Callable[[], None]) -> None:
        """Run a callback once the screen is drawn, so that background work does not delay the frame."""
        if not self._after_painting:
            self.app.set_timer(PAINTING_TIME, self._painted)
        self._after_painting[callback] = None

    def _painted(self) -> None:
        callbacks, self._after_painting = self._after_painting, {}
        for callback in callbacks:
            try:
                callback()
            except Exception as error:  # in a timer it would end the app
                self.fail(error)

    def progress(self, doing: str) -> Callable[[int, int], None]:
        def report(done: int, total: int) -> None:
            self.post(partial(self.say, f"{doing}… {100 * done // max(total, 1)}%", "working"))

        return throttled(report)
