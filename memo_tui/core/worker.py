"""The worker is a second process, which runs the model for the app and ends when it has nothing to do.

The model's runtime is larger than the app, cannot be unloaded, and holds up every key while it loads.
"""

import itertools
import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from queue import SimpleQueue
from typing import IO, Any

IDLE_SECONDS = 15
_NICENESS = 5
# With our own search path, since the working directory may hold anybody's modules.
_START = "import sys; sys.path[:] = sys.argv[1:]; from memo_tui.core.worker import serve; serve()"
_SAID, _RETURNED, _FAILED = range(3)


class WorkerError(Exception):
    """The work raised an error, or the process could not start or has ended."""


class Worker:
    """It starts the process when there is work. Any thread may call it, and calls run side by side."""

    def __init__(self) -> None:
        self.is_closed = False
        self._process: subprocess.Popen[bytes] | None = None
        self._calls: dict[int, SimpleQueue[tuple[int, Any]]] = {}  # that the process has yet to answer
        self._numbers = itertools.count()
        self._timer: threading.Timer | None = None
        self._lock = threading.RLock()

    def call(self, work: Callable[..., Any], *arguments: object, say: Callable[[str], None] | None) -> Any:
        """Return what `work(*arguments, say)` does in the process. All but `say` must fit in a pickle."""
        number, answers = next(self._numbers), SimpleQueue[tuple[int, Any]]()
        with self._lock:
            if self.is_closed:
                raise WorkerError
            if self._timer:
                self._timer.cancel()
            try:
                process = self._process or self._start()
                self._calls[number] = answers
                _send(process.stdin, (number, work, arguments))
            except OSError as error:
                self._end()
                raise WorkerError from error
        while (answer := answers.get())[0] == _SAID:
            if say:
                say(answer[1])
        with self._lock:
            if self._calls.pop(number, None) and not self._calls:
                self._timer = threading.Timer(IDLE_SECONDS, self._end_if_idle)
                self._timer.daemon = True
                self._timer.start()
        if answer[0] == _FAILED:
            raise WorkerError
        return answer[1]

    def close(self) -> None:
        with self._lock:
            self.is_closed = True
            self._end()

    def _start(self) -> "subprocess.Popen[bytes]":
        self._process = process = subprocess.Popen(
            [sys.executable, "-P", "-c", _START, *sys.path],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            start_new_session=True,  # the terminal's signals are for the app
        )
        threading.Thread(target=self._listen, args=(process,), name="worker", daemon=True).start()
        return process

    def _listen(self, process: "subprocess.Popen[bytes]") -> None:
        assert process.stdout
        with suppress(Exception), process.stdout:  # what is cut short may raise anything
            while True:
                number, *answer = pickle.load(process.stdout)
                self._calls[number].put(tuple(answer))
        process.kill()  # first, since a call that is writing to it holds the lock
        with self._lock:
            if self._process is process:
                self._end()

    def _end_if_idle(self) -> None:
        with self._lock:
            if not self._calls:
                self._end()

    def _end(self) -> None:
        """It writes only to caches, and those in a way that outlasts a kill."""
        process, self._process = self._process, None
        if process and process.stdin:
            process.kill()
            process.wait()
            with suppress(OSError):
                process.stdin.close()
        while self._calls:
            self._calls.popitem()[1].put((_FAILED, None))


def serve() -> None:
    """Be the process: run each call on a thread of its own, until the app has gone."""
    if sys.platform != "win32":
        os.nice(_NICENESS)
    answers, sending = os.fdopen(os.dup(1), "wb"), threading.Lock()
    os.dup2(2, 1)  # a library may print

    def run(number: int, work: Callable[..., Any], arguments: tuple[object, ...]) -> None:
        def answer(kind: int, value: object) -> None:
            with sending:
                _send(answers, (number, kind, value))

        try:
            answer(_RETURNED, work(*arguments, lambda text: answer(_SAID, text)))
        except Exception:
            answer(_FAILED, None)

    try:
        while True:
            threading.Thread(target=run, args=pickle.load(sys.stdin.buffer), daemon=True).start()
    finally:
        os._exit(0)


def _send(stream: IO[bytes] | None, message: object) -> None:
    assert stream
    stream.write(pickle.dumps(message))
    stream.flush()
