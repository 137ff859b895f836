"""Positions as integers, so that whole arrays of them can be turned, mirrored and checked.

A mask has bit c − 1 set for each cell c of one player. A code is X's mask plus 65,536 times O's.
"""

from collections.abc import Iterable
from functools import cache

import numpy as np
from numpy.typing import NDArray

from learning.tictactoe.rules.board import MAX_CELLS, Board

Codes = NDArray[np.uint32]

SHIFT_OF_O = MAX_CELLS
MASK = (1 << MAX_CELLS) - 1
_BITS_OF_X, _BITS_OF_O = str.maketrans("XO.", "100"), str.maketrans("XO.", "010")


def encode(positions: Iterable[str]) -> Codes:
    padded = (position.ljust(MAX_CELLS, ".") for position in positions)
    digits = (text.translate(_BITS_OF_X) + text.translate(_BITS_OF_O) for text in padded)
    return np.array([int(bits[::-1], 2) for bits in digits], np.uint32)


def decode(board: Board, codes: Codes) -> list[str]:
    bits = codes[:, None] >> np.arange(board.cells, dtype=np.uint32)
    marks = np.frombuffer(b".XO", np.uint8)[(bits & 1) + 2 * (bits >> SHIFT_OF_O & 1)]
    positions: list[str] = marks.view(f"S{board.cells}").ravel().astype(str).tolist()
    return positions


def is_free(board: Board, codes: Codes) -> NDArray[np.bool_]:
    """A row for each code and a column for each cell."""
    taken = (codes | codes >> SHIFT_OF_O).astype("<u2").view(np.uint8).reshape(-1, 2)
    return np.unpackbits(~taken, axis=1, count=board.cells, bitorder="little").view(np.bool_)


def has_line(board: Board, masks: NDArray[np.integer]) -> NDArray[np.bool_]:
    return _has_line(board).take(masks & MASK)


def is_won(board: Board, codes: Codes) -> NDArray[np.bool_]:
    return has_line(board, codes) | has_line(board, codes >> SHIFT_OF_O)


def images(codes: NDArray[np.integer], turns: Codes) -> Codes:
    """A row of the positions, turned or mirrored, for each of some `symmetries`."""
    x, o = turns.take(codes & MASK, axis=1), turns.take(codes >> SHIFT_OF_O, axis=1)
    return np.asarray(x | o << SHIFT_OF_O)


@cache
def symmetries(board: Board) -> Codes:
    """Each way to turn or mirror the board, as the image of every mask. The identity is first."""
    bits = _every_mask(board)[:, None] >> np.arange(board.cells, dtype=np.uint32) & 1
    return np.array([bits @ (1 << np.array(image) - 1) for image in board.symmetries], np.uint32)


@cache
def _has_line(board: Board) -> NDArray[np.bool_]:
    lines = np.array([sum(1 << (cell - 1) for cell in line) for line in board.lines], np.uint32)
    return np.asarray((_every_mask(board)[:, None] & lines == lines).any(axis=1))


def _every_mask(board: Board) -> Codes:
    return np.arange(1 << board.cells, dtype=np.uint32)
