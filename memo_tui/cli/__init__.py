"""This package is the command line."""

import sys


def main(arguments: list[str] | None = None) -> int:
    arguments = sys.argv[1:] if arguments is None else arguments
    if arguments[:1] == ["ingest"]:
        from memo_tui.cli.hook import exits_early

        if exits_early(arguments):
            return 0
    if arguments[:1] == ["recall"] == sys.argv[1:2]:
        import atexit
        import gc

        # A look-up is mostly imports, which leave no garbage to search for, then or at exit.
        gc.set_threshold(100_000)
        atexit.register(gc.freeze)
    if arguments == ["mcp"] == sys.argv[1:]:
        import gc

        gc.disable()  # until the server is built: collecting would slow the SDK's import, and finds nothing
    from memo_tui.cli.dispatch import dispatch

    return dispatch(arguments)
