"""The solved positions of twelve discs, from Markus Thill's `bitbully-databases` (MIT licence).

Only the solver reads this book. The agent never does.
"""

from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from learning.compiled import compilable
from learning.tictactoe.connect_four.bitboard import CELLS, COLUMN_BITS
from learning.tictactoe.rules.connect_four import COLUMNS

BOOK_PLY = 12


class Book(NamedTuple):
    codes: NDArray[np.int32]  # in order, with one of each mirrored pair
    distances: NDArray[np.int8]  # ±(100 − the plies until X wins or loses), or 0 for a draw


@cache
def opening_book() -> Book:
    from bitbully_databases import BitBullyDatabases

    path = BitBullyDatabases.get_database_path("12-ply-dist")
    rows = np.fromfile(path, [("code", ">i4"), ("distance", "i1")])
    return Book(rows["code"].astype(np.int32), rows["distance"].copy())


@compilable
def score_in_book(book: Book, own: int, taken: int) -> int:
    """The solver's score for X, who is to move and has no line to complete."""
    code = _code(own, taken, False)
    row = _row_of(book, code)
    if book.codes[row] != code:
        row = _row_of(book, _code(own, taken, True))
    distance = int(book.distances[row])
    last_ply = BOOK_PLY + 100 - abs(distance)
    return ((distance > 0) - (distance < 0)) * ((CELLS + 2 - last_ply) // 2)


@compilable
def _code(own: int, taken: int, mirrored: bool) -> int:
    """Column by column from the bottom: 10 for X, 11 for O, and 0 at the end of each column."""
    code = 0
    for column in range(COLUMNS):
        cell = 1 << COLUMN_BITS * (COLUMNS - 1 - column if mirrored else column)
        while taken & cell:
            code, cell = code << 2 | (2 if own & cell else 3), cell << 1
        code <<= 1
    return 2 * code - (code >> 30 << 32)  # with one more 0, as a signed number of 32 bits


@compilable
def _row_of(book: Book, code: int) -> int:
    low, high = 0, len(book.codes) - 1
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if book.codes[middle] < code else (low, middle)
    return low
