"""From rows of cells to a rectangular table: titles set aside, ragged rows refused."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from learning.errors import InputError
from learning.markov.files.cells import EMPTY, Codes, Rows
from learning.markov.files.headings import folded, heads_a_list, role_of
from learning.markov.files.text import FORMS_READ, at_line
from learning.numerals import is_number, read_cell, shows_decimal_comma

TITLE_ROWS = 20

_ACTION_LABEL = re.compile(r"(?:\D* )?action[ :=#]*\d+:?", re.IGNORECASE)


@dataclass(frozen=True)
class Table:
    """`cells[row, column]` is an index into `texts`, and `lines[row]` a line of the file."""

    texts: list[str]
    cells: Codes
    lines: Codes
    titles: tuple[str, ...]
    notes: tuple[str, ...]

    @property
    def width(self) -> int:
        return int(self.cells.shape[1])

    def __len__(self) -> int:
        return len(self.lines)

    def words(self, codes: Codes) -> list[str]:
        return [self.texts[code] for code in codes.tolist()]

    @property
    def header(self) -> list[str]:
        return self.words(self.cells[0])

    @property
    def body(self) -> "Table":
        return self.rows(slice(1, None))

    def column(self, at: int, most: int | None = None) -> list[str]:
        return self.words(self.cells[:most, at])

    def rows(self, chosen: slice | Sequence[int] | np.ndarray) -> "Table":
        return replace(self, cells=self.cells[chosen], lines=self.lines[chosen])

    def columns(self, chosen: slice | Sequence[int]) -> "Table":
        return replace(self, cells=self.cells[:, chosen])

    def without_empty_columns(self) -> "Table":
        return self.columns(np.flatnonzero(self.cells.any(axis=0)).tolist())

    def holds_names(self, column: int) -> bool:
        """Whether most of the column's first cells are words, so that one typo decides nothing."""
        sample = [text for text in self.column(column, 50) if text]
        return 2 * sum(map(is_number, sample)) < len(sample)

    def numbers(self, columns: slice | Sequence[int]) -> NDArray[np.float64]:
        cells = self.cells[:, columns]
        used = np.flatnonzero(np.bincount(cells.ravel())).astype(np.intc)
        texts = self.words(used)
        decimal_comma = any(shows_decimal_comma(text) for text in texts if "," in text)
        read: list[float] = []
        try:
            read.extend(read_cell(text, decimal_comma) for text in texts)
        except InputError as error:
            row = np.argmax((cells == used[len(read)]).any(axis=1))
            raise at_line(self.lines[row], error) from error
        value_of = np.zeros(len(self.texts))
        value_of[used] = read
        return value_of[cells]


def tabulate(rows: Rows) -> Table:
    if not len(rows):
        raise InputError("it holds no table, only comments or empty cells")
    rows = _without_index_name(rows)
    width = _usual_width(rows)
    first = _first_row(rows, width)
    titles, skipped = _titles(rows, first), ", ".join(map(str, rows.lines[:first]))
    notes = (f"skipped as a title: line{'s' * (first > 1)} {skipped}",) if first else ()
    starts, widths, lines = rows.starts[first:], rows.widths[first:], rows.lines[first:]
    filled = np.flatnonzero(rows.codes)
    filled_widths = filled[np.searchsorted(filled, starts + widths) - 1] - starts + 1
    needed = min(width, int(filled_widths.max()))
    # R and pandas print no cell for the corner above the row names.
    one_short = filled_widths[0] == widths[0] - (width - needed) == needed - 1
    no_corner = one_short and (_is_header(rows[first]) or _names_the_rows(rows, first))
    ragged = (widths < needed) | (filled_widths > width)
    ragged[0] &= not no_corner
    if ragged.any():
        row = int(np.argmax(ragged))
        cells_here = "1 cell" if widths[row] == 1 else f"{widths[row]} cells"
        cause = f"this row has {cells_here}, and others have {width}"
        if ragged.sum() > max(1, len(ragged) / 4):
            cause += (
                f". So many rows differ that this may be a form that we don't read. {FORMS_READ}"
            )
        raise at_line(lines[row], cause)
    cells = rows.codes.take(starts[:, None] + np.arange(needed), mode="clip")
    if no_corner:
        cells[0] = [EMPTY, *cells[0, :-1]]
    # Empty cells that end every row may be a column of zeros.
    spare = max(0, min(width, int(widths.min())) - needed)
    return Table(rows.texts, np.pad(cells, ((0, 0), (0, spare))), lines, titles, notes)


def _names_the_rows(rows: Rows, header: int) -> bool:
    names = [rows.texts[code] for code in rows.codes[rows.starts[header + 1 :]].tolist()]
    return len(set(names)) == len(names) > 1 and rows[header][: len(names)] == names


def _usual_width(rows: Rows) -> int:
    """The commonest width among the rows that hold a number; the widest, in a tie."""
    top = range(min(len(rows), TITLE_ROWS))
    wordy = [row for row in top if _is_header(rows[row]) or is_action_label(rows[row])]
    if len(wordy) == len(rows):
        raise at_line(
            rows.lines[top[-1]],
            "there are no probabilities here, or on any line above: this may be a log of "
            f"observations, for `valuelab fit`, or a form that we don't read. {FORMS_READ}",
        )
    counts = np.bincount(np.delete(rows.widths, wordy))
    return int(np.flatnonzero(counts == counts.max())[-1])


def _first_row(rows: Rows, width: int) -> int:
    """The last header above the numbers, or else the first row that holds any."""
    header = first_numbers = None
    for row in range(min(len(rows), TITLE_ROWS)):
        cells = rows[row]
        filled = [cell for cell in cells if cell]
        if _is_header(cells):
            if heads_a_list(cells):
                return row
            if len(filled) > 1 and _could_head(rows, row, width):
                header, first_numbers = row, None
        elif not is_action_label(cells):
            first_numbers = row if first_numbers is None else first_numbers
            is_named_above = header is not None and filled[0] in rows[header][1:]
            if is_number(filled[0]) or is_named_above or (len(filled) > 2 and len(cells) == width):
                break
    return (first_numbers or 0) if header is None else header


def _could_head(rows: Rows, row: int, width: int) -> bool:
    """Spaces part a title's words as they do cells, so there a header must fit the table."""
    cells = rows[row]
    if rows.separator != " ":
        return len(cells) >= width - 2
    if cells[-1].endswith((":", "=")) or (
        len(cells) == 2 and cells[0].lower().rstrip(":") == "action"
    ):
        return False
    names_the_next_row = row + 1 < len(rows) and folded(rows[row + 1][0]) in map(folded, cells)
    return len(cells) == width or (names_the_next_row and len(cells) <= width + 1)


def _is_header(cells: list[str]) -> bool:
    return not any(map(is_number, cells))


def is_action_label(cells: list[str]) -> bool:
    """Parted by spaces, `Action 2` would look like a row with a name and a number."""
    return len(cells) < 6 and bool(_ACTION_LABEL.fullmatch(" ".join(cells).strip()))


def _titles(rows: Rows, first: int) -> tuple[str, ...]:
    titles = tuple(" ".join(filter(None, rows[row])) for row in range(first))
    rows_of_numbers = []
    for title, line in zip(titles, rows.lines, strict=False):
        name, *rest = re.findall(r"[^\s:=,;()\[\]]+", title) or [""]
        if role_of(name) in ("reward", "cost") and rest and all(map(is_number, rest)):
            raise at_line(line, "rewards go in a column headed reward, or in --rewards")
        if len(rest) > 1 and all(map(is_number, rest)):
            rows_of_numbers.append(line)
    if len(rows_of_numbers) > 1:
        cause = f"these rows of numbers don't fit the table that begins on line {rows.lines[first]}"
        raise at_line(rows_of_numbers[0], f"{cause}: keep one of the two, or write them alike")
    return titles


def _without_index_name(rows: Rows) -> Rows:
    """pandas prints the name of its index on a line of its own, under the header."""
    for row in range(1, min(len(rows) - 2, TITLE_ROWS) if rows.separator == " " else 0):
        header, below = rows[row - 1], rows[row + 1]
        is_between = {below[0], rows[row + 2][0]} <= set(header) and rows[row][0] not in header
        if is_between and len(rows[row]) < len(below) and _is_header(rows[row]):
            return rows.taken(np.arange(len(rows)) != row)
    return rows
