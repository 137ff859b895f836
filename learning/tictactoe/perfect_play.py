"""The exact answer on any board: what each move leads to, and where a game was lost."""

from collections.abc import Generator, Iterator, Sequence
from typing import NamedTuple

from learning.slices import last_of
from learning.tictactoe.analysis.search import RESULT_NAMES, perfect_results
from learning.tictactoe.connect_four import solver
from learning.tictactoe.records import Move
from learning.tictactoe.rules.board import Board
from learning.tictactoe.rules.graph import graph_of


class Mistake(NamedTuple):
    """A move that turned a win into a draw or a loss, or a draw into a loss."""

    number: int  # in the game, from 1
    move: Move
    had: str  # "win" or "draw"
    left: str  # "draw" or "loss"
    better: tuple[int, ...]  # the moves that would have kept what it had


def perfect_play(board: Board, position: str) -> dict[int, str]:
    """For each move "win", "draw" or "loss", for the player who makes it."""
    *_, results = solving_moves(board, board.checked(position))
    return results


def solving_moves(board: Board, position: str) -> Iterator[dict[int, str]]:
    """`perfect_play` in slices, each of which gives the moves that are known by then."""
    if board.is_enumerable:
        following, graph = board.moves(position), graph_of(board, True)
        results = perfect_results(graph)[graph.nodes(following.values())]
        yield {move: RESULT_NAMES[result] for move, result in zip(following, results, strict=True)}
    else:
        yield from solver.solving_moves(position)


def finding_last_mistake(board: Board, moves: Sequence[Move]) -> Iterator[Mistake | None]:
    """The last slice gives the move that settled the result, or None if both played perfectly."""
    positions = [board.empty, *(move.position for move in moves)]
    left = yield from _result(board, positions[-1])
    for ply in reversed(range(len(moves))):
        had = -(yield from _result(board, positions[ply]))
        if left < had:
            results = yield from last_of(solving_moves(board, positions[ply]))
            better = tuple(move for move in results if results[move] == RESULT_NAMES[had])
            yield Mistake(ply + 1, moves[ply], RESULT_NAMES[had], RESULT_NAMES[left], better)
            return
        left = -had
    yield None


def _result(board: Board, position: str) -> Generator[None, None, int]:
    if not board.is_enumerable:
        return (yield from solver.result(position))
    graph = graph_of(board, True)
    return int(perfect_results(graph)[graph.node(position)])
