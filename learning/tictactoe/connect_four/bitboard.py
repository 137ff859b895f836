"""Connect Four positions as bits, so that a search sees all the threats in a few operations.

A set of cells is a whole number. Each column has seven bits, from the bottom up. The seventh stays
clear, so that a line cannot run off the top of one column into the next.

own      the discs of the player who is to move
taken    all the discs
"""

from learning.compiled import compilable
from learning.tictactoe.rules.connect_four import COLUMNS, ROWS

CELLS, COLUMN_BITS = ROWS * COLUMNS, ROWS + 1
FIRST_COLUMN = (1 << ROWS) - 1
BOTTOM_ROW = sum(1 << COLUMN_BITS * column for column in range(COLUMNS))
BOARD = BOTTOM_ROW * FIRST_COLUMN
CENTRE_FIRST = (3, 2, 4, 1, 5, 0, 6)


def bits_of(position: str) -> tuple[int, int]:
    """`own` and `taken`."""
    own = taken = 0
    for column in position:
        own, taken = own ^ taken, taken | in_column(playable(taken), int(column) - 1)
    return own, taken


@compilable
def in_column(cells: int, column: int) -> int:
    """Columns count from 0 here."""
    return cells & FIRST_COLUMN << COLUMN_BITS * column


@compilable
def playable(taken: int) -> int:
    return (taken + BOTTOM_ROW) & BOARD


@compilable
def threats(discs: int, taken: int) -> int:
    """The empty cells that would give `discs` four in a row."""
    cells = discs << 1 & discs << 2 & discs << 3
    cells |= _gaps(discs, COLUMN_BITS)
    cells |= _gaps(discs, COLUMN_BITS - 1) | _gaps(discs, COLUMN_BITS + 1)
    return cells & (BOARD ^ taken)


def winning_moves(discs: int, taken: int) -> int:
    """The threats of `discs` that can be played now."""
    return threats(discs, taken) & playable(taken)


@compilable
def safe_moves(own: int, taken: int) -> int:
    """The cells that can be played without letting the other player win with the next move."""
    danger, moves = threats(own ^ taken, taken), playable(taken)
    blocks = danger & moves
    if blocks:
        moves = 0 if has_several(blocks) else blocks
    return moves & ~(danger >> 1)


@compilable
def has_several(cells: int) -> bool:
    return cells & (cells - 1) != 0


@compilable
def count_of(cells: int) -> int:
    count = 0
    while cells:
        cells, count = cells & (cells - 1), count + 1
    return count


@compilable
def _gaps(discs: int, step: int) -> int:
    """The cells that complete a line in one direction, at an end of it or within it."""
    before, after = discs << step, discs >> step
    two_before, two_after = before & discs << 2 * step, after & discs >> 2 * step
    return two_before & (discs << 3 * step | after) | two_after & (discs >> 3 * step | before)
