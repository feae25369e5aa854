"""The command line."""

import sys


def main(arguments: list[str] | None = None) -> int:
    arguments = sys.argv[1:] if arguments is None else arguments
    if arguments[:1] == ["ingest"]:
        from memo_tui.cli.hook import exits_early

        if exits_early(arguments):
            return 0
    from memo_tui.cli.dispatch import dispatch

    return dispatch(arguments)
