"""The exact answer for Connect Four: what perfect play gets. The agent never learns from it.

Each question is a generator that yields between slices of work, and returns its answer.
"""

from collections.abc import Generator, Iterator
from functools import cache

import numpy as np

from learning.compiled import fast
from learning.slices import meanwhile
from learning.tictactoe.analysis.search import DRAW, LOSS, RESULT_NAMES, WIN
from learning.tictactoe.connect_four.bitboard import CELLS, CENTRE_FIRST, bits_of, winning_moves
from learning.tictactoe.connect_four.book import opening_book
from learning.tictactoe.connect_four.proof import MEMORY_SIZE, OPEN, YES, new_proof, search
from learning.tictactoe.rules.connect_four import CONNECT_FOUR
from learning.tictactoe.rules.graph import Integers

_POSITIONS_A_SLICE = 100_000
_WORK_OF_A_POSITION = 50


def reaches(position: str, goal: int) -> Generator[None, None, bool]:
    """Whether the player to move can force a score, as `proof.py` counts it, of at least `goal`."""
    root = ply = len(position)
    if CONNECT_FOUR.winner(position):
        return goal <= -winning_score(ply)
    if ply == CELLS:
        return goal <= 0
    own, taken = bits_of(position)
    if winning_moves(own, taken):
        return goal <= winning_score(ply + 1)
    proof = new_proof(own, taken, goal)
    go_on = fast(search, _POSITIONS_A_SLICE * _WORK_OF_A_POSITION, same_types=True)
    while True:
        verdict, ply = go_on(proof, opening_book(), _memory(), root, ply, _POSITIONS_A_SLICE)
        yield
        if verdict != OPEN:
            return verdict == YES


def winning_score(last_ply: int) -> int:
    """The score of a game that is won with its `last_ply`-th disc."""
    return (CELLS + 2 - last_ply) // 2


def score(position: str, guess: int = 0) -> Generator[None, None, int]:
    """For the player to move. It is found in steps from `guess`, so a good guess saves time."""
    if (yield from reaches(position, guess)):
        while (yield from reaches(position, guess + 1)):
            guess += 1
        return guess
    while not (yield from reaches(position, guess - 1)):
        guess -= 1
    return guess - 1


def result(position: str) -> Generator[None, None, int]:
    """LOSS, DRAW or WIN, for the player who has just moved."""
    if (yield from reaches(position, 1)):
        return LOSS
    return DRAW if (yield from reaches(position, 0)) else WIN


def solving_moves(position: str) -> Iterator[dict[int, str]]:
    """Between slices, "win", "draw" or "loss" for each column that is known by then."""
    following, known = CONNECT_FOUR.moves(position), dict[int, str]()
    for column in (index + 1 for index in CENTRE_FIRST if index + 1 in following):
        outcome = yield from meanwhile(known, result(following[column]))
        known = dict(sorted({**known, column: RESULT_NAMES[outcome]}.items()))
    yield known


@cache
def _memory() -> Integers:
    return np.zeros(MEMORY_SIZE, np.int64)
