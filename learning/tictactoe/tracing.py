"""Turning the training loop's trace of a game into records."""

import numpy as np
from numpy.typing import NDArray

from learning.tictactoe.board import SEATS
from learning.tictactoe.graph import Floats, Graph
from learning.tictactoe.records import Backup, Game, Move, MoveKind


def traced_game(trace: NDArray[np.void], walked: Graph, table_graph: Graph, values: Floats) -> Game:
    """The game just played on `walked`. `values` are the table's, after it."""
    cells, positions = _replay(trace, walked)
    backups = _backups(trace, positions)
    moves = []
    for ply, (cell, position) in enumerate(zip(cells, positions[1:], strict=True)):
        following = walked.board.moves(positions[ply])
        entries = table_graph.nodes(following.values())
        before = values[entries]
        if trace[ply]["backed_up"]:
            before[entries == table_graph.node(position)] = trace[ply]["old_value"]
        options = dict(zip(following, before.tolist(), strict=True))
        set_off = tuple(backup for backup in backups if backup.target_position == position)
        moves.append(Move(SEATS[ply % 2], cell, position, _kind(trace[ply]), options, set_off))
    final = positions[-1]
    return Game(tuple(moves), walked.board.winner(final), walked.board.winning_cells(final))


def _replay(trace: NDArray[np.void], graph: Graph) -> tuple[list[int], list[str]]:
    """The cells played, and the positions from the empty board on.

    A symmetric graph turns the board at will between moves, and this undoes the turns.
    """
    cells: list[int] = []
    positions, node = [graph.board.empty], 0
    while following := graph.board.moves(positions[-1]):
        children, move = graph.children(node, len(cells)), trace[len(cells)]["move"]
        node = int(children[move])
        twins = np.array(list(following))[graph.nodes(following.values()) == node]
        cells.append(int(twins[np.count_nonzero(children[:move] == node)]))
        positions.append(following[cells[-1]])
    return cells, positions


def _backups(trace: NDArray[np.void], positions: list[str]) -> list[Backup]:
    return [
        Backup(
            positions[ply + 1],
            positions[min(ply + 3, len(positions) - 1)],
            *(float(row[term]) for term in ("old_value", "target", "alpha", "new_value")),
        )
        for ply, row in enumerate(trace)
        if row["backed_up"]
    ]


def _kind(row: np.void) -> MoveKind:
    if not row["by_agent"]:
        return "opponent"
    return "exploratory" if row["exploratory"] else "greedy"
