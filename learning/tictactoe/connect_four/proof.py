"""Proving that the player to move can reach a score, by a search to the end of the game.

score    0 for a draw. A win counts 1 with the winner's last disc, 2 with the one before, and so on.
         A loss is the winner's score with a minus sign.

A player reaches a score if, after some move, the other player cannot reach more than its negative.
The search keeps its own stack of positions in place of recursion, so that it can pause anywhere.
"""

from typing import NamedTuple

import numpy as np

from learning.compiled import compilable
from learning.tictactoe.connect_four.bitboard import (
    CELLS,
    CENTRE_FIRST,
    count_of,
    in_column,
    safe_moves,
    threats,
)
from learning.tictactoe.connect_four.book import BOOK_PLY, Book, score_in_book
from learning.tictactoe.rules.connect_four import COLUMNS
from learning.tictactoe.rules.graph import Integers

NO, YES, OPEN = range(3)
MEMORY_SIZE = 4_194_301  # a prime
_BIAS, _FIELD = 32, 63  # a bound is kept as 6 bits
_PROMISE_SHIFT = 52
_CELL_BITS = (1 << _PROMISE_SHIFT) - 1


class Proof(NamedTuple):
    """The line that is being searched, with an entry for each ply."""

    own: Integers
    taken: Integers
    goal: Integers
    untried: Integers  # [ply] are moves, each with its promise above it, the most promising last
    left: Integers  # how many of them there are


def new_proof(own: int, taken: int, goal: int) -> Proof:
    """The player to move must have no line to complete."""
    owns, takens, goals, left = np.zeros((4, CELLS + 1), np.int64)
    ply = taken.bit_count()
    owns[ply], takens[ply], goals[ply] = own, taken, goal
    return Proof(owns, takens, goals, np.zeros((CELLS + 1, COLUMNS), np.int64), left)


@compilable
def search(
    proof: Proof, book: Book, memory: Integers, root: int, ply: int, positions: int
) -> tuple[int, int]:
    """Go on from `ply` for so many positions. Gives the verdict, and the ply to go on from."""
    own, taken, goal, untried, left = proof
    for _ in range(positions):
        verdict = _open(proof, book, memory, ply)
        while verdict != OPEN:
            if ply == root:
                return verdict, ply
            ply -= 1
            verdict = YES if verdict == NO else OPEN if left[ply] else NO
            if verdict != OPEN:
                _remember(memory, int(own[ply] + taken[ply]), int(goal[ply]), verdict)
        left[ply] -= 1
        move = untried[ply, left[ply]] & _CELL_BITS
        own[ply + 1], taken[ply + 1] = own[ply] ^ taken[ply], taken[ply] | move
        goal[ply + 1] = 1 - goal[ply]
        ply += 1
    return OPEN, ply


@compilable
def _open(proof: Proof, book: Book, memory: Integers, ply: int) -> int:
    """The verdict on a new position, if it is plain or known. Otherwise lists its moves."""
    own, taken, goal = int(proof.own[ply]), int(proof.taken[ply]), proof.goal[ply]
    moves = safe_moves(own, taken)
    if not moves:
        return YES if goal <= -((CELLS - ply) // 2) else NO
    # Neither side can win with its next move.
    if goal <= -(max(CELLS - 2 - ply, 0) // 2):
        return YES
    if goal > (CELLS - 1 - ply) // 2:
        return NO
    if ply == BOOK_PLY:
        return YES if score_in_book(book, own, taken) >= goal else NO
    least, most = _recalled(memory, own + taken)
    if goal <= least or goal > most:
        return YES if goal <= least else NO
    _list_moves(proof, ply, moves)
    return OPEN


@compilable
def _list_moves(proof: Proof, ply: int, moves: int) -> None:
    """A move is the more promising the more threats it leaves, and the nearer the centre it is."""
    own, taken, untried, count = int(proof.own[ply]), int(proof.taken[ply]), proof.untried[ply], 0
    for rank in range(COLUMNS):
        move = in_column(moves, CENTRE_FIRST[rank])
        if move:
            promise = 8 * count_of(threats(own | move, taken | move)) + COLUMNS - rank
            entry, place = promise << _PROMISE_SHIFT | move, count
            while place and untried[place - 1] > entry:
                untried[place], place = untried[place - 1], place - 1
            untried[place], count = entry, count + 1
    proof.left[ply] = count


@compilable
def _recalled(memory: Integers, key: int) -> tuple[int, int]:
    """The bounds on a position's score. An entry is one number, so threads can share the memory."""
    entry = int(memory[key % MEMORY_SIZE])
    if entry >> 12 != key + 1:
        return -_BIAS, _FIELD - _BIAS
    return (entry >> 6 & _FIELD) - _BIAS, (entry & _FIELD) - _BIAS


@compilable
def _remember(memory: Integers, key: int, goal: int, verdict: int) -> None:
    least, most = _recalled(memory, key)
    least, most = (max(goal, least), most) if verdict == YES else (least, min(goal - 1, most))
    memory[key % MEMORY_SIZE] = (key + 1) << 12 | (least + _BIAS) << 6 | most + _BIAS
