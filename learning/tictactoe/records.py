"""Records of what happened in a game, for drawing and checking by hand, and how they are made."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal, get_args

import numpy as np

from learning.tictactoe.rules.board import SEATS, Board
from learning.tictactoe.rules.graph import Floats, Graph
from learning.tictactoe.rules.play import Plies
from learning.tictactoe.td import Table
from learning.watching import WatchedTable, Write

MoveKind = Literal["greedy", "exploratory", "opponent"]
KINDS: tuple[MoveKind, ...] = get_args(MoveKind)  # in the order of `rules.play`'s numbers


@dataclass(frozen=True)
class Backup:
    """V(position) ← old_value + alpha × (target − old_value) = new_value."""

    position: str
    target_position: str
    old_value: float
    target: float
    alpha: float
    new_value: float


@dataclass(frozen=True)
class PatternBackup(Backup):
    """target = 1 − [(1 − lam) × next_value + lam × next_return], and the weights move towards it.

    `alpha` is each weight's first step size. `new_value` is the value after all the game's backups.
    """

    lam: float
    next_value: float
    next_return: float | None  # None if the reply explored: then `next_value` is the best reply's


@dataclass(frozen=True)
class Move:
    seat: str
    cell: int  # or the column, in Connect Four
    position: str  # after the move
    kind: MoveKind  # "opponent" is any move that is not the agent's, a person's included
    options: Mapping[int, float]  # the agent's value for each move on offer, just before the move
    backups: tuple[Backup, ...]  # those that the move set off; a game's last move may have more

    @property
    def value(self) -> float:
        """The value of `position` for `seat` when the move was made."""
        return self.options[self.cell]


@dataclass(frozen=True)
class Game:
    moves: tuple[Move, ...]
    winner: str | None
    winning_cells: tuple[int, ...]

    @property
    def backups(self) -> tuple[Backup, ...]:
        return tuple(backup for move in self.moves for backup in move.backups)

    def cell_filled(self, board: Board, number: int) -> int:
        """By the move with this number, from 1."""
        before = self.moves[number - 2].position if number > 1 else board.empty
        return board.cell_of(before, self.moves[number - 1].cell)


@dataclass(frozen=True)
class Option:
    """A free cell, or a column. Values and results are for the player who would move there."""

    cell: int
    position: str  # after the move
    value: float
    visits: int | None  # 0: the agent has never moved there. Connect Four's are not counted
    finished: bool  # the move ends the game, so its value is fixed rather than learned
    perfect_play: str  # "win", "draw" or "loss". Empty for Connect Four, where solving takes time


def watched(table: Table, writes: list[Write]) -> Table:
    """The same table, whose backups are noted in `writes`."""
    values: Any = WatchedTable(table.values, writes)
    return table._replace(values=values)


def backup_of(write: Write, position: str, target_position: str) -> Backup:
    target, alpha = (float(write.variables[name]) for name in ("target", "alpha"))
    return Backup(position, target_position, write.old, target, alpha, write.new)


def recorded_game(
    plies: Plies, writes: list[Write], walked: Graph, table_graph: Graph, values: Floats
) -> Game:
    """The game just played on `walked`. `values` are the table's, after it.

    A symmetric graph turns the board at will between moves, and this undoes the turns.
    """
    board, moves, node = walked.board, list[Move](), 0
    position, write_to = board.empty, {write.entry: write for write in writes}
    while following := board.moves(position):
        ply, nodes = len(moves), walked.nodes(following.values())
        move, children = plies.moves[ply], walked.children(node, ply)
        node = int(children[move])
        index = np.flatnonzero(nodes == node)[np.count_nonzero(children[:move] == node)]
        cell, position = list(following.items())[index]

        entries = nodes if walked.symmetric == table_graph.symmetric else walked.twins[nodes]
        before = [write_to[at].old if at in write_to else float(values[at]) for at in entries]
        # A move is the target of its player's previous one, and a last move of the other's too.
        backups = tuple(
            backup_of(write_to[plies.afterstates[earlier]], moves[earlier].position, position)
            for earlier in range(max(ply - 2, 0), ply - (not board.is_finished(position)))
            if plies.afterstates[earlier] in write_to
        )
        options, kind = dict(zip(following, before, strict=True)), KINDS[plies.kinds[ply]]
        moves.append(Move(SEATS[ply % 2], cell, position, kind, options, backups))
    return Game(tuple(moves), board.winner(position), board.winning_cells(position))
