"""This package is the command line."""

import os
import sys


def main(arguments: list[str] | None = None) -> int:
    arguments = sys.argv[1:] if arguments is None else arguments
    if arguments[:1] == ["ingest"]:
        from memo_tui.cli.hook import exits_early

        if exits_early(arguments):
            return 0
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # numpy's idle threads spin, and our sums are small
    if arguments[:1] == ["recall"] == sys.argv[1:2]:
        _look_up(arguments)
    if arguments == ["mcp"] == sys.argv[1:]:
        import gc

        gc.disable()  # until the server is built: collecting would slow the SDK's import, and finds nothing
    from memo_tui.cli.dispatch import dispatch

    return dispatch(arguments)


def _look_up(arguments: list[str]) -> None:
    """Run a look-up as the whole process. It is mostly imports, which need neither collecting nor undoing."""
    import gc
    from contextlib import suppress

    gc.set_threshold(100_000)
    from memo_tui.cli.dispatch import dispatch

    code = dispatch(arguments)
    for stream in filter(None, (sys.stdout, sys.stderr)):
        with suppress(OSError):
            stream.flush()
    os._exit(code)
