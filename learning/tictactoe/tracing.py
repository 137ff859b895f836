"""Turning the training loop's trace of a game into records."""

import numpy as np
from numpy.typing import NDArray

from learning.tictactoe.board import SEATS
from learning.tictactoe.graph import Floats, Graph
from learning.tictactoe.records import Backup, Game, Move, MoveKind
from learning.tictactoe.td import Terms


def traced_game(trace: NDArray[np.void], walked: Graph, table_graph: Graph, values: Floats) -> Game:
    """The game just played on `walked`. `values` are the table's, after it.

    A symmetric graph turns the board at will between moves, and this undoes the turns.
    """
    board, moves, node = walked.board, list[Move](), 0
    position = board.empty
    while following := board.moves(position):
        ply, nodes = len(moves), walked.nodes(following.values())
        row, children = trace[ply], walked.children(node, ply)
        node = int(children[row["move"]])
        index = np.flatnonzero(nodes == node)[np.count_nonzero(children[: row["move"]] == node)]
        cell, position = list(following.items())[index]

        entries = nodes if walked.symmetric == table_graph.symmetric else walked.twins[nodes]
        before = values[entries]
        if row["backed_up"]:
            before[entries == entries[index]] = row["old_value"]
        options = dict(zip(following, before.tolist(), strict=True))
        backups = _backups(trace, moves, position, board.is_finished(position))
        moves.append(Move(SEATS[ply % 2], cell, position, _kind(row), options, backups))
    return Game(tuple(moves), board.winner(position), board.winning_cells(position))


def _backups(
    trace: NDArray[np.void], earlier: list[Move], position: str, finished: bool
) -> tuple[Backup, ...]:
    """A move is the target of its player's previous one, and a last move of the other's too."""
    plies = range(max(len(earlier) - 2, 0), len(earlier) - (not finished))
    return tuple(
        Backup(earlier[ply].position, position, *trace[ply][list(Terms._fields)].item())
        for ply in plies
        if trace[ply]["backed_up"]
    )


def _kind(row: np.void) -> MoveKind:
    if not row["by_agent"]:
        return "opponent"
    return "exploratory" if row["exploratory"] else "greedy"
