"""Connect Four: four in a row on an upright board, where a disc falls as far as it can.

A move is a column, from 1 to 7. A position is the columns played so far, as `4453`.
"""

import re
from dataclasses import dataclass
from functools import lru_cache

from learning.errors import InputError
from learning.tictactoe.rules.board import SEATS, Board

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

    @property
    def stacks(self) -> tuple[tuple[int, ...], ...]:
        return tuple(tuple(range(first, self.cells + 1, COLUMNS))[::-1] for first in _EVERY_COLUMN)

    def marks(self, position: str) -> str:
        return _marks(position)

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
        if position and self.winner(position[:-1]):
            ended = next(n for n in range(len(position)) if self.winner(position[:n]))
            return f"play went on after {self.winner(position[:ended])} had won, on move {ended}"
        return None


_EVERY_COLUMN = range(1, COLUMNS + 1)
CONNECT_FOUR = ConnectFour()


def board_named(name: object, line: int | None = None) -> Board:
    """`connect-four`, however it is spaced, or a size such as `3x4`."""
    if re.fullmatch(r"\s*connect[\s_-]*(four|4)\s*", str(name), re.IGNORECASE):
        return CONNECT_FOUR if line is None else ConnectFour(line=line)
    return Board.parse(str(name), line)


@lru_cache(maxsize=1024)
def _marks(position: str) -> str:
    marks = ["."] * CONNECT_FOUR.cells
    for ply, column in enumerate(position):
        marks[CONNECT_FOUR.cell_of(position[:ply], int(column)) - 1] = SEATS[ply % 2]
    return "".join(marks)
