"""Where each pattern's weights are kept, and how to find those that a position makes active.

stack     the cells that one move can fill, from the bottom: a column, or one tic-tac-toe cell
content   a stack as a binary number: a 1, then a 0 for each X and a 1 for each O, bottom first
active    for each pattern, the index of its weight for what now stands in its cells

An active index is a sum with one part for each stack, so a move changes only one part of it. Only
fillings that can occur get a weight: Connect Four's discs do not float, which saves nine in ten.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from learning.tictactoe.patterns.shapes import Pattern, patterns_of, twins_of
from learning.tictactoe.rules.board import Board
from learning.tictactoe.rules.graph import Integers

Indexes = NDArray[np.int32]

EMPTY_STACK = 1
_NO_LINE = -1  # has every bit set, so that no player's marks cover it


class Layout(NamedTuple):
    """The board and its patterns, as compiled loops see them. Cells count from 0 here."""

    at_start: Indexes  # the active weights on the empty board
    parts: Indexes  # [stack, content] is what that content adds to them
    top_cell: Integers  # [stack, content] is the cell that was filled last
    lines: Integers  # [cell] are the lines through it, each as a bit for each of its cells
    full: int  # a stack is full if its content is at least this
    weights: int  # how many there are


@lru_cache(maxsize=6)
def groups_of(board: Board, symmetric: bool) -> list[list[Pattern]]:
    """The patterns in the order of `active`, in groups that share their weights."""
    patterns = patterns_of(board)
    return list(twins_of(board, patterns)) if symmetric else [[pattern] for pattern in patterns]


@lru_cache(maxsize=6)
def layout_of(board: Board, symmetric: bool) -> Layout:
    stacks = np.array(board.stacks) - 1
    states = _cell_states(stacks.shape[1])
    starts, parts, weights = list[int](), list[Integers](), 0
    for group in groups_of(board, symmetric):
        numbered = [_number_fillings(pattern, stacks, states) for pattern in group]
        starts += [weights] * len(group)
        parts += [part for part, _ in numbered]
        weights += numbered[0][1]
    # X's afterstates have the first half of the weights, and O's the second.
    halves = weights * ((states == 1).sum(axis=1) - (states == 0).sum(axis=1))
    heights = (states < 2).sum(axis=1)
    return Layout(
        at_start=np.array(starts, np.int32) + weights,
        parts=(np.stack(parts, axis=-1) + halves[:, None]).astype(np.int32),
        top_cell=np.ascontiguousarray(stacks[:, heights - 1]),
        lines=_lines_through_cells(board),
        full=1 << stacks.shape[1],
        weights=2 * weights,
    )


def contents_of(board: Board, marks: list[str]) -> NDArray[np.uint8]:
    """The content of each stack, on each of some boards that are written row by row."""
    letters = np.frombuffer("".join(marks).encode(), np.uint8).reshape(-1, board.cells)
    stacks = letters[:, np.array(board.stacks) - 1]
    heights = (stacks != ord(".")).sum(axis=2)
    noughts = (stacks == ord("O")) @ (1 << np.arange(stacks.shape[2])[::-1])
    return np.asarray((1 << heights) + (noughts >> stacks.shape[2] - heights), np.uint8)


def _cell_states(height: int) -> Integers:
    """[content, level] is 0 for X, 1 for O, 2 if it can be played now, and 3 if only later."""
    written = (f"{max(content, EMPTY_STACK):b}"[1:] + "2" for content in range(2 << height))
    return np.array([list(states.ljust(height, "3")[:height]) for states in written], np.int64)


def _number_fillings(pattern: Pattern, stacks: Integers, states: Integers) -> tuple[Integers, int]:
    """Each stack's part in the pattern's number for a filling, and how many fillings there are."""
    places = [np.argwhere(stacks == cell - 1)[0] for cell in pattern]
    parts, fillings = np.zeros((len(stacks), len(states)), np.int64), 1
    for stack in dict.fromkeys(stack for stack, _ in places):
        seen = states[:, [level for other, level in places if other == stack]]
        kinds, kind_of = np.unique(seen @ 4 ** np.arange(seen.shape[1]), return_inverse=True)
        parts[stack] = fillings * ((kind_of - kind_of[EMPTY_STACK]) % len(kinds))
        fillings *= len(kinds)
    return parts, fillings


def _lines_through_cells(board: Board) -> Integers:
    through = [
        [sum(1 << (other - 1) for other in line) for line in board.lines if cell in line]
        for cell in range(1, board.cells + 1)
    ]
    most = max(map(len, through))
    return np.array([lines + [_NO_LINE] * (most - len(lines)) for lines in through], np.int64)
