"""The rules, on positions written as text.

A position is written row by row in X, O and `.`, as `X...O....`. X moves first. Cells are
numbered from 1 in reading order. A seat is "X" or "O".
"""

import math
import re
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import ClassVar

import numpy as np

from learning.errors import InputError, checked_count

SEATS = ("X", "O")
MAX_CELLS = 16


@dataclass(frozen=True)
class Board:
    rows: int = 3
    columns: int = 3
    line: int = 3

    is_enumerable: ClassVar[bool] = True  # whether all its positions can be listed
    move_noun: ClassVar[str] = "cell"

    def __post_init__(self) -> None:
        for name in ("rows", "columns"):
            object.__setattr__(self, name, checked_count(name, getattr(self, name), 2))
        if self.cells > MAX_CELLS:
            raise InputError(
                f"a {self.size} board has {self.cells:,} cells and up to "
                f"{_most_positions(self.cells)} positions, too many for a table; "
                f"the limit is {MAX_CELLS} cells, or {_most_positions(MAX_CELLS)} positions. "
                "For Connect Four, the board is connect-four"
            )
        longest = max(self.rows, self.columns)
        line = checked_count(f"the line on a {self.size} board", self.line, 2, longest)
        object.__setattr__(self, "line", line)

    @classmethod
    def parse(cls, size: str, line: int | None = None) -> "Board":
        """The board of a size such as `3x4`. A line is by default as long as its shorter side."""
        found = re.fullmatch(r"\s*(\d{1,6})\s*[xX×]\s*(\d{1,6})\s*", str(size))
        if not found:
            raise InputError(
                f"a board is connect-four, or rows x columns such as 3x4, not {size!r}"
            )
        rows, columns = map(int, found.groups())
        return cls(rows, columns, min(rows, columns) if line is None else line)

    def __str__(self) -> str:
        return f"{self.size}, {self.line} in a row"

    @property
    def size(self) -> str:
        return f"{self.rows}x{self.columns}"

    @property
    def cells(self) -> int:
        return self.rows * self.columns

    @property
    def empty(self) -> str:
        return "." * self.cells

    @cached_property
    def lines(self) -> tuple[tuple[int, ...], ...]:
        """The cells of every way to win."""
        directions = ((0, 1), (1, 0), (1, 1), (1, -1))
        runs = (
            [(row + step * down, column + step * across) for step in range(self.line)]
            for row, column in product(range(self.rows), range(self.columns))
            for down, across in directions
        )
        return tuple(
            tuple(row * self.columns + column + 1 for row, column in run)
            for run in runs
            if run[-1][0] < self.rows and 0 <= run[-1][1] < self.columns
        )

    @cached_property
    def stacks(self) -> tuple[tuple[int, ...], ...]:
        """For each move, the cells that it can fill, in the order in which they fill."""
        return tuple((cell,) for cell in range(1, self.cells + 1))

    @cached_property
    def symmetries(self) -> tuple[tuple[int, ...], ...]:
        """Each way to turn or mirror the board, as the image of each cell. Identity is first."""
        grid = np.arange(1, self.cells + 1).reshape(self.rows, self.columns)
        grids = [grid, grid[::-1], grid[:, ::-1], grid[::-1, ::-1]]
        if self.rows == self.columns:
            grids += [mirrored.T for mirrored in grids]
        images, stacks = (tuple(each.ravel().tolist()) for each in grids), self.stacks
        # Connect Four cannot be turned upside down.
        return tuple(i for i in images if tuple(i[cell - 1] for cell in stacks[0]) in stacks)

    def marks(self, position: str) -> str:
        """What stands in each cell, row by row."""
        return position

    def cell_of(self, position: str, move: int) -> int:
        """The cell that a move would fill."""
        return move

    def refusal(self, move: object) -> str:
        """Why a move that is not among `moves` cannot be made."""
        return f"cell {move} is not free"

    def winning_cells(self, position: str) -> tuple[int, ...]:
        """The cells of a completed line, in order along it, or () if there is none."""
        return next(iter(self._completed(position)), ())

    def winner(self, position: str) -> str | None:
        cells = self.winning_cells(position)
        return self.marks(position)[cells[0] - 1] if cells else None

    def is_finished(self, position: str) -> bool:
        return moves_in(position) == self.cells or self.winner(position) is not None

    def moves(self, position: str) -> dict[int, str]:
        """Each cell that may be played, with the position that follows."""
        if self.is_finished(position):
            return {}
        mark = to_move(position)
        return {
            index + 1: position[:index] + mark + position[index + 1 :]
            for index, content in enumerate(position)
            if content == "."
        }

    def checked(self, text: object) -> str:
        """`text` as a position that a game can reach. Case, spaces and slashes don't matter."""
        if not isinstance(text, str):
            raise InputError(f"a position is text, such as X...O...., not {text!r}")
        position = re.sub(r"[\s/]", "", text).upper()
        if fault := self._fault(position):
            raise InputError(f"{text!r} is not a position on the {self.size} board: {fault}")
        return position

    def _fault(self, position: str) -> str | None:
        if unknown := sorted(set(position) - set("XO.")):
            return f"it may hold only X, O and ., not {unknown[0]!r}"
        if len(position) != self.cells:
            return f"it has {len(position)} cells instead of {self.cells}"
        crosses, noughts = position.count("X"), position.count("O")
        if crosses - noughts not in (0, 1):
            return f"X moves first and turns alternate, but it has {crosses} X and {noughts} O"
        completed = self._completed(position)
        owners = {position[line[0] - 1] for line in completed}
        if len(owners) == 2:
            return "both players have a line"
        last_move_won = completed and set.intersection(*map(set, completed))
        if owners and (to_move(position) in owners or not last_move_won):
            return f"play went on after {owners.pop()} had won"
        return None

    def _completed(self, position: str) -> list[tuple[int, ...]]:
        full = ("X" * self.line, "O" * self.line)
        return [line for line in self.lines if "".join(position[c - 1] for c in line) in full]


CLASSIC = Board()


def moves_in(position: str) -> int:
    return len(position) - position.count(".")


def to_move(position: str) -> str:
    return SEATS[moves_in(position) % 2]


def other_seat(seat: str) -> str:
    return SEATS[1 - SEATS.index(seat)]


def checked_seat(seat: object, allowed: tuple[str, ...] = SEATS) -> str:
    for name in allowed:
        if str(seat).lower() == name.lower():
            return name
    raise InputError(f"the seat must be {' or '.join(allowed)}, not {seat!r}")


def _most_positions(cells: int) -> str:
    """How many ways there are to fill some of the cells by turns."""
    if cells > 36:
        return f"3^{cells}"
    ways = (math.comb(cells, marks) * math.comb(marks, marks // 2) for marks in range(cells + 1))
    return f"{sum(ways):,}"
