"""Connect Four as `bitbully` solves it. It shares no code with ours, and serves only as a check."""

import random
from functools import cache
from pathlib import Path

import pytest
from bitbully_databases import BitBullyDatabases

core = pytest.importorskip("bitbully.bitbully_core", reason="it has no wheel for Linux on Arm")

# The plies played, and those left under perfect play, as in Pascal Pons' benchmark.
KINDS = {
    "middle, 14 to 27 left": (range(15, 29), range(14, 28)),
    "opening, 14 to 27 left": (range(1, 15), range(14, 28)),
    "opening, 28 or more left": (range(1, 15), range(28, 43)),
}


@cache
def solver():
    return core.BitBullyCore(Path(BitBullyDatabases.get_database_path("default")))


def board_of(position):
    board = core.BoardCore()
    assert all(board.play(int(column) - 1) for column in position)
    return board


@cache
def scores(position):
    """For each column that is not full: above 0 for a win, and more for a quicker one."""
    found = solver().scoreMoves(board_of(position))
    return {column: score for column, score in enumerate(found, start=1) if score > -100}


def results(position):
    return {column: (score > 0) - (score < 0) for column, score in scores(position).items()}


def plies_left(position, score):
    return solver().scoreToMovesLeft(score, board_of(position))


def random_position(rng, plies):
    """After random moves, none of which lets the other side win at once. None if there are none."""
    position = ""
    for _ in range(plies):
        if not (moves := board_of(position).legalMoves(True, False)):
            return None
        position += str(rng.choice(moves) + 1)
    return position


def positions_of_kind(kind, count, seed):
    (played, left), rng, found = KINDS[kind], random.Random(seed), {}
    while len(found) < count:
        position = random_position(rng, rng.choice(played))
        if position and plies_left(position, solver().mtdf(board_of(position), 0)) in left:
            found[position] = None
    return list(found)


def mistakes(choose, positions):
    """The share in which the move gets less than the best. Where all are alike, it is not asked."""
    open_ones = (position for position in positions if len(set(results(position).values())) > 1)
    return sum(results(p)[choose(p)] < max(results(p).values()) for p in open_ones) / len(positions)


def success(choose, games, seed):
    """Thill's measure: the mean score as X against a perfect player that varies its games."""
    rng, choose = random.Random(seed), cache(choose)
    return sum(_score_of_game(choose, rng) for _ in range(games)) / games


def _score_of_game(choose, rng):
    position = ""
    while len(position) < 42:
        position += str(choose(position))
        if board_of(position).hasWin():
            return 1
        options = scores(position)
        if (best := max(options.values())) > 0:
            return 0
        columns = [column for column, score in options.items() if score == best]
        if best < 0 and len(position) < 12:
            columns = [c for c in options if plies_left(position, options[c]) >= 12] or columns
        position += str(rng.choice(columns))
    return 0.5
