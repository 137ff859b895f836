"""Printing results: tables for people, JSON and CSV for programs, progress on a terminal."""

import csv
import json
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import islice
from typing import Any

TABLE_ROWS = 200
_FORMULA = re.compile(r"(?![+-]\d*\.?\d+$)'*[=+\-@\t\r]")


def print_json(result: Mapping[str, object]) -> None:
    """numpy arrays and scalars may stand anywhere in `result`; NaN and infinity may not."""

    def plain(value: Any) -> object:
        return value.tolist()

    print(json.dumps(result, default=plain, allow_nan=False))


def print_csv(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    writer = csv.writer(sys.stdout, lineterminator="\n")
    writer.writerow(map(_kept_as_text, header))
    writer.writerows(map(_kept_as_text, row) for row in rows)


def _kept_as_text(cell: object) -> object:
    """A spreadsheet would run `=1+1`; behind an apostrophe it is text."""
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell


def print_table(header: Sequence[str], rows: Iterable[Sequence[str]], align: str = "l") -> None:
    """`align` has l or r for each column; columns past its end are aligned right."""
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    shown = list(islice(rows, TABLE_ROWS + 1))
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for title, side in zip(header, align.ljust(len(header), "r"), strict=False):
        table.add_column(Text(title), justify="left" if side == "l" else "right", overflow="fold")
    for row in shown[:TABLE_ROWS]:
        table.add_row(*map(Text, row))
    # Piped output has no width to fit, so no number is folded there.
    Console(width=None if sys.stdout.isatty() else 100_000).print(table)
    if len(shown) > TABLE_ROWS:
        print(f"These are the first {TABLE_ROWS} rows; --csv or --json gives them all.")


def print_note(note: str) -> None:
    """Tell the user something without disturbing JSON or CSV on stdout."""
    print(f"note: {note}", file=sys.stderr)


@contextmanager
def progress(label: str, total: int) -> Iterator[Callable[[int], None]]:
    """Gives a function to call with the amount done so far."""
    if not sys.stderr.isatty():
        yield lambda done: None
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(label, total=total)
        yield lambda done: bar.update(task, completed=done)
