"""Connect Four: four in a row on an upright board, where a disc falls as far as it can.

A move is a column, from 1 to 7. A position is the columns played so far, as `4453`.
"""

import re
from dataclasses import dataclass
from functools import cached_property, lru_cache
from operator import itemgetter

from learning.errors import InputError
from learning.tictactoe.rules.board import Board, to_move

NAME = "connect-four"
ROWS, COLUMNS = 6, 7


@dataclass(frozen=True)
class ConnectFour(Board):
    rows: int = ROWS
    columns: int = COLUMNS
    line: int = 4

    is_enumerable = False
    move_noun = "column"

    def __post_init__(self) -> None:
        if (self.rows, self.columns, self.line) != (ROWS, COLUMNS, 4):
            raise InputError(f"Connect Four has {ROWS} rows, {COLUMNS} columns and a line of 4")

    def __str__(self) -> str:
        return "Connect Four"

    @property
    def size(self) -> str:
        return NAME

    @property
    def empty(self) -> str:
        return ""

    @cached_property
    def stacks(self) -> tuple[tuple[int, ...], ...]:
        return tuple(tuple(range(first, self.cells + 1, COLUMNS))[::-1] for first in _EVERY_COLUMN)

    def marks(self, position: str) -> str:
        return _marks(position)

    def winning_cells(self, position: str) -> tuple[int, ...]:
        return _line_of_last_disc(position)

    def cell_of(self, position: str, move: int) -> int:
        return (ROWS - 1 - position.count(str(move))) * COLUMNS + move

    def moves(self, position: str) -> dict[int, str]:
        if self.is_finished(position):
            return {}
        return {c: f"{position}{c}" for c in _EVERY_COLUMN if position.count(str(c)) < ROWS}

    def refusal(self, move: object) -> str:
        if move in _EVERY_COLUMN:
            return f"column {move} is full"
        return f"there is no column {move!r}: they are numbered from 1 to {COLUMNS}"

    def checked(self, text: object) -> str:
        """Spaces and commas between the columns don't matter."""
        if not isinstance(text, str):
            raise InputError(f'a position is the columns played, as the text "4453", not {text!r}')
        position = re.sub(r"[\s,]", "", text)
        if fault := self._fault(position):
            raise InputError(f"{text!r} is not a Connect Four position: {fault}")
        return position

    def _fault(self, position: str) -> str | None:
        for ply, column in enumerate(position):
            if column not in "1234567":
                return f"write the columns played, from 1 to {COLUMNS}, as 4453, not {column!r}"
            if position.count(column, 0, ply) == ROWS:
                return f"move {ply + 1} is in column {column}, which is full"
            if winner := self.winner(position[:ply]):
                return f"play went on after {winner} had won, on move {ply}"
        return None


_EVERY_COLUMN = range(1, COLUMNS + 1)
CONNECT_FOUR = ConnectFour()
_LINES_THROUGH = {
    cell: [
        (line, itemgetter(*(other - 1 for other in line)))
        for line in CONNECT_FOUR.lines
        if cell in line
    ]
    for cell in range(1, CONNECT_FOUR.cells + 1)
}


def board_named(name: object, line: int | None = None) -> Board:
    """`connect-four`, however it is spaced, or a size such as `3x4`."""
    if re.fullmatch(r"\s*connect[\s_-]*(four|4)\s*", str(name), re.IGNORECASE):
        return CONNECT_FOUR if line is None else ConnectFour(line=line)
    return Board.parse(str(name), line)


@lru_cache(maxsize=4096)
def _marks(position: str) -> str:
    if not position:
        return "." * CONNECT_FOUR.cells
    before, cell = _marks(position[:-1]), _last_cell(position)
    return before[: cell - 1] + to_move(position[:-1]) + before[cell:]


@lru_cache(maxsize=4096)
def _line_of_last_disc(position: str) -> tuple[int, ...]:
    """A game ends with its first line, so no other disc need be looked at."""
    if not position:
        return ()
    marks, four = _marks(position), (to_move(position[:-1]),) * 4
    lines = _LINES_THROUGH[_last_cell(position)]
    return next((line for line, marks_on in lines if marks_on(marks) == four), ())


def _last_cell(position: str) -> int:
    return CONNECT_FOUR.cell_of(position[:-1], int(position[-1]))
