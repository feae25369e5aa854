"""A program in a pseudo-terminal, timed from outside by what it prints."""

import os
import re
import select
import struct
import subprocess
import time
from contextlib import contextmanager

COLUMNS, LINES = 120, 36
_ESCAPES = re.compile(rb"\x1b\[[0-9;?<>$]*[a-zA-Z]")


class Terminal:
    def __init__(self, command):
        import fcntl
        import termios

        self._ours, theirs = os.openpty()
        fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("HHHH", LINES, COLUMNS, 0, 0))
        variables = {**os.environ, "TERM": "xterm-256color", "COLORTERM": "truecolor"}
        variables |= {"COLUMNS": str(COLUMNS), "LINES": str(LINES)}
        variables.pop("PYTHONDONTWRITEBYTECODE", None)  # or only our side would compile at each start
        self.started = time.perf_counter()
        self.process = subprocess.Popen(
            command, stdin=theirs, stdout=theirs, stderr=theirs, env=variables, start_new_session=True
        )
        os.close(theirs)

    def send(self, keys):
        """Returns when that was."""
        moment = time.perf_counter()
        os.write(self._ours, keys.encode())
        return moment

    def wait_for(self, text, since, seconds=300):
        """Milliseconds from `since` until the text is printed."""
        printed = b""
        while text.encode() not in _ESCAPES.sub(b"", printed):
            if not select.select([self._ours], [], [], seconds)[0]:
                raise TimeoutError(f"{text!r} did not appear")
            printed = printed[-4096:] + os.read(self._ours, 1 << 16)
        return (time.perf_counter() - since) * 1000

    def rest(self, seconds):
        """Read until nothing has been printed for that long."""
        while select.select([self._ours], [], [], seconds)[0]:
            os.read(self._ours, 1 << 16)

    def idle(self, seconds):
        """Read for that long."""
        end = time.monotonic() + seconds
        while (left := end - time.monotonic()) > 0:
            if select.select([self._ours], [], [], left)[0]:
                os.read(self._ours, 1 << 16)

    def megabytes(self):
        command = ["ps", "-o", "rss=", "-p", str(self.process.pid)]
        return int(subprocess.run(command, capture_output=True, check=True).stdout) / 1024

    def children_megabytes(self):
        listed = subprocess.run(["ps", "-A", "-o", "ppid=,rss="], capture_output=True, check=True).stdout
        rows = (map(int, line.split()) for line in listed.splitlines())
        return sum(size for parent, size in rows if parent == self.process.pid) / 1024

    def cpu_seconds(self):
        """Linux only, since `ps` counts whole seconds."""
        with open(f"/proc/{self.process.pid}/stat") as file:
            ticks = file.read().rpartition(")")[2].split()[11:15]
        return sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK")

    def close(self):
        self.process.kill()
        self.process.wait()
        os.close(self._ours)


@contextmanager
def terminal(*command):
    opened = Terminal(command)
    try:
        yield opened
    finally:
        opened.close()
