"""A game in progress, on any board: the moves on offer, their values, and making one."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from learning.compiled import compilable
from learning.tictactoe.patterns.layout import EMPTY_STACK, Indexes, Layout
from learning.tictactoe.patterns.network import activate, value_of
from learning.tictactoe.rules.graph import Floats, Integers, Nodes

WIN, DRAW = 1.0, 0.5
NO_MOVE = -1


class Plies(NamedTuple):
    """A game so far. A move is the number of a stack, from 0."""

    contents: Integers  # of each stack
    marks: Integers  # for each seat, a bit for each of its cells
    # The next six have an entry for each ply.
    moves: Integers
    kinds: Integers
    options: Floats  # the value of each move that was on offer, and −∞ for the others
    active: Indexes  # the weights of the afterstate
    values: Floats  # of the afterstate, when it was backed up
    returns: Floats  # the target of that backup
    # Room to work in, as compiled loops make no arrays.
    free: Nodes
    preferences: Floats
    spare: Integers


def no_plies(layout: Layout) -> Plies:
    stacks, cells, patterns = len(layout.parts), len(layout.lines), len(layout.at_start)
    return Plies(
        contents=np.zeros(stacks, np.int64),
        marks=np.zeros(2, np.int64),
        moves=np.zeros(cells, np.int64),
        kinds=np.zeros(cells, np.int64),
        options=np.zeros((cells, stacks)),
        active=np.zeros((cells, patterns), np.int32),
        values=np.zeros(cells),
        returns=np.zeros(cells),
        free=np.zeros(stacks, np.uint32),
        preferences=np.zeros(stacks),
        spare=np.zeros(stacks, np.int64),
    )


@compilable
def empty_the_board(plies: Plies) -> None:
    plies.marks[0] = plies.marks[1] = 0
    for stack in range(len(plies.contents)):
        plies.contents[stack] = EMPTY_STACK


@compilable
def value_the_moves(layout: Layout, weights: Floats, plies: Plies, ply: int) -> int:
    """Fills `plies.options[ply]`, lists the moves in `plies.free`, and gives how many there are."""
    options, count = plies.options[ply], 0
    for move in range(len(options)):
        if plies.contents[move] >= layout.full:
            options[move] = -np.inf
            continue
        plies.free[count], count = move, count + 1
        if _wins(layout, plies, ply, move):
            options[move] = WIN
        elif ply == len(plies.moves) - 1:
            options[move] = DRAW
        else:
            _activate_afterstate(layout, plies, ply, move)
            options[move] = value_of(weights, plies.active[ply])
    return count


@compilable
def make_move(layout: Layout, plies: Plies, ply: int, move: int, kind: int) -> bool:
    """Notes the move in `plies`. Gives whether the game is finished."""
    finished = _wins(layout, plies, ply, move) or ply == len(plies.moves) - 1
    _activate_afterstate(layout, plies, ply, move)
    plies.moves[ply], plies.kinds[ply] = move, kind
    plies.contents[move] = 2 * plies.contents[move] + ply % 2
    plies.marks[ply % 2] |= 1 << layout.top_cell[move, plies.contents[move]]
    return finished


@compilable
def note_moves(plies: Plies, length: int, moves: NDArray[np.int8]) -> None:
    for ply in range(len(moves)):
        moves[ply] = plies.moves[ply] if ply < length else NO_MOVE


@compilable
def _activate_afterstate(layout: Layout, plies: Plies, ply: int, move: int) -> None:
    before, content = plies.active[ply - 1] if ply else layout.at_start, plies.contents[move]
    activate(layout, before, move, content, 2 * content + ply % 2, plies.active[ply])


@compilable
def _wins(layout: Layout, plies: Plies, ply: int, move: int) -> bool:
    cell = layout.top_cell[move, 2 * plies.contents[move]]
    marks, wins = plies.marks[ply % 2] | 1 << cell, False
    for index in range(layout.lines.shape[1]):
        wins |= marks & layout.lines[cell, index] == layout.lines[cell, index]
    return wins
