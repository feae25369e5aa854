"""These options are shared by several commands."""

from argparse import ArgumentParser


def add_dry_run(parser: ArgumentParser) -> None:
    parser.add_argument("--dry-run", action="store_true", help="only show what would be written")


def add_secret_override(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--allow-secret", "--save-anyway", action="store_true", help="override a false alarm, on a terminal"
    )
