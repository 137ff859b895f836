"""What the commands' declarations share."""

import argparse
from pathlib import Path
from typing import TypeAlias

Commands: TypeAlias = "argparse._SubParsersAction[argparse.ArgumentParser]"


def add_command(
    commands: Commands, name: str, summary: str, handler: str
) -> argparse.ArgumentParser:
    """Declare a command. `handler` is "module:function", imported only if the command runs."""
    parser = commands.add_parser(name, help=summary, description=summary)
    parser.set_defaults(handler=handler)
    return parser


def add_formats(
    parser: argparse.ArgumentParser, *, table: str | None = None, curve: str | None = None
) -> None:
    """Add --json, with --csv if there is a `table` and --plot if there is a `curve`."""
    formats = parser.add_mutually_exclusive_group()
    formats.add_argument("--json", action="store_true", help="print one JSON object")
    if table:
        formats.add_argument("--csv", action="store_true", help=f"print {table} as CSV")
    if curve:
        parser.add_argument(
            "--plot", type=Path, metavar="FILE", help=f"draw {curve} in a PNG, SVG or PDF file"
        )


def add_seed(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--seed", type=int, metavar="S", help="repeats a run (default: drawn, and reported)"
    )


def count(text: str) -> int:
    """A whole number as people type it: 100000, 100,000, 100_000 or 1e5."""
    number = float(text.replace(",", "_"))
    if not number.is_integer():
        raise ValueError(text)
    return int(number)
