"""Checking the names of a matrix's rows and columns, and matching the one to the other."""

import re
from collections import Counter
from collections.abc import Sequence
from difflib import get_close_matches

from learning.markov.files.cells import Codes
from learning.markov.files.headings import folded
from learning.markov.files.text import at_line, listed, quoted

MOST_COMPARED = 50
LONGEST_COMPARED = 60
LIKENESS_OF_A_TYPO = 0.75


def checked_names(kind: str, names: list[str], lines: Sequence[int] | Codes) -> list[str]:
    seen = set()
    for name, line in zip(names, lines, strict=True):
        if not name:
            raise at_line(line, f"a {kind} has no name")
        if name in seen:
            hint = "; for several actions, list from, action, to, probability" * (kind == "row")
            raise at_line(line, f"two {kind}s are named {quoted(name)}{hint}")
        seen.add(name)
    return names


def counts_up(names: list[str]) -> bool:
    """Whether the names are 0, 1, 2 … or 1, 2, 3 …."""
    return any(
        all(name == str(number) for number, name in enumerate(names, start)) for start in (0, 1)
    )


def matched(
    rows: list[str], columns: list[str], line: int
) -> tuple[list[str], list[str], list[str]]:
    """The names, with each column spelled as its row is, and a note if place had to decide."""
    columns = _spelled_as(rows, columns)
    if set(rows).intersection(columns):
        _check_unmatched(rows, columns, line)
        return rows, columns, []
    if len(rows) == len(columns) and (counts_up(rows) or counts_up(columns)):
        names = columns if counts_up(rows) else rows
        note = "rows and columns are matched by place, since one of the two is only numbered"
        return names, names, [note]
    raise at_line(
        line,
        f"no column ({listed(columns)}) has the name of a row ({listed(rows)}): name them alike",
    )


def _spelled_as(rows: list[str], columns: list[str]) -> list[str]:
    row_set, column_set = set(rows), set(columns)
    unmatched = [name for name in rows if name not in column_set]
    spelling = {_key(name): name for name in unmatched}
    spellings = Counter(map(_key, unmatched))
    return [
        spelling.pop(_key(name), name)
        if name not in row_set and spellings[_key(name)] == 1
        else name
        for name in columns
    ]


def _key(name: str) -> str:
    """R heads the column of `very wet` as `very.wet`, and people write `wet:` before a row."""
    return folded(re.sub(r"[._:]", " ", name))


def _check_unmatched(rows: list[str], columns: list[str], line: int) -> None:
    """A row without a column and a column without a row are two states, unless a slip is likely."""
    if rows != columns and len(rows) == len(columns) and counts_up(rows) and counts_up(columns):
        raise at_line(
            line,
            f"the rows are numbered from {rows[0]} and the columns from {columns[0]}: number them "
            "alike, or give every state both a row and a column",
        )
    lone_rows = _lone(rows, columns)
    for column in _lone(columns, rows):
        # `site1` and `site9` are alike, but neither is a slip for the other.
        others = [row for row in lone_rows if _letters(row) != _letters(column)]
        if close := get_close_matches(column, others, 1, LIKENESS_OF_A_TYPO):
            raise at_line(
                line,
                f"the column {quoted(column)} has no row, and the row {quoted(close[0])} has no "
                "column: spell them alike, or give one of them both",
            )


def _lone(names: list[str], others: list[str]) -> list[str]:
    """Comparing spellings is slow, so only a few short ones are given."""
    lone = sorted(set(names) - set(others))
    return [name for name in lone if len(name) <= LONGEST_COMPARED][:MOST_COMPARED]


def _letters(name: str) -> str:
    return re.sub(r"\d", "", name)
