"""Looking ahead: alpha-beta search, with the agent's learned values at the leaves.

Of the game it knows only the rules, and that a move which lets the other side win at once is bad.
It compares sums of weights, before σ squashes them, so that it can rank moves that all look won.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from learning.compiled import compilable, fast
from learning.tictactoe.connect_four.bitboard import (
    CELLS,
    bits_of,
    count_of,
    has_several,
    in_column,
    safe_moves,
    winning_moves,
)
from learning.tictactoe.patterns.layout import Indexes, Layout, contents_of
from learning.tictactoe.patterns.network import activate, sigmoid, sum_of
from learning.tictactoe.patterns.pattern_values import PatternValues
from learning.tictactoe.rules.connect_four import COLUMNS, CONNECT_FOUR
from learning.tictactoe.rules.graph import Floats, Integers

POSITIONS = 2_000_000  # that one move's search may value
WON = 1_000.0  # less the ply of the winning move, so that a quicker win is a better one
FAR_WORSE = 1.0  # a move whose sum is this far below the best one's is searched less deep
_WORK_OF_A_POSITION = 300


class Outlook(NamedTuple):
    """What a search has found."""

    totals: dict[int, float]  # for each column, the sum at the end of the best line of play
    plies: int  # how far ahead it has looked
    positions: int  # how many it has valued

    @property
    def values(self) -> dict[int, float]:
        """On the scale from 0 to 1. A forced win or loss that it has seen is exactly 1 or 0."""
        return {c: sigmoid(total) if total > -WON / 2 else 0.0 for c, total in self.totals.items()}


class Search(NamedTuple):
    layout: Layout
    weights: Floats
    contents: Integers  # of each column, on the line that is being searched
    active: Indexes  # [ply] are the weights of that line's position with so many discs
    totals: Floats  # [ply, column] is the sum after that move, and −∞ once it has been searched
    budget: Integers  # one number: the positions that may still be valued


@compilable
def negamax(
    search: Search, own: int, taken: int, ply: int, depth: int, alpha: float, beta: float
) -> float:
    """What the player to move, who has no line to complete, can expect `depth` plies on."""
    moves = safe_moves(own, taken)
    if not moves and ply < CELLS - 1:
        return ply + 2 - WON
    if ply >= CELLS - 2:
        return 0.0
    totals, best = search.totals[ply], -np.inf
    _value_the_moves(search, ply, moves)
    top = totals[_most_promising(totals)]
    if has_several(moves):  # a forced move costs no depth
        depth -= 1
        if depth <= 0 or search.budget[0] < 0:
            return float(top)
    for _ in range(count_of(moves)):
        column = _most_promising(totals)
        deeper = depth - 1 if totals[column] < top - FAR_WORSE else depth
        totals[column], content = -np.inf, search.contents[column]
        _drop(search, ply, column)
        after = taken | in_column(moves, column)
        reply = negamax(search, own ^ taken, after, ply + 1, deeper, -beta, -max(alpha, best))
        search.contents[column], best = content, max(best, -reply)
        if best >= beta:  # the other player has a better line than this, and will not come here
            break
    return best


def looking_ahead(V: PatternValues, position: str, positions: int = POSITIONS) -> Iterator[Outlook]:
    """Searches a ply deeper each time, until it has valued so many positions. The last is best."""
    following, budget = CONNECT_FOUR.moves(position), np.array([positions])
    outlook = Outlook({}, 0, 0)
    for depth in range(1, CELLS - len(position) + 1):
        totals = {}
        for column, after in following.items():
            totals[column] = _total_after(V, after, depth, budget)
            if budget[0] < 0 and depth > 1:
                return
            if outlook.totals:
                yield outlook
        outlook = Outlook(totals, depth + 1, positions - int(budget[0]))
        yield outlook
        undecided = [total for total in totals.values() if total > -WON / 2]
        if len(undecided) <= 1 or max(undecided) > WON / 2:
            return


def _total_after(V: PatternValues, position: str, depth: int, budget: Integers) -> float:
    """For the player who has just moved."""
    ply, (own, taken) = len(position), bits_of(position)
    if CONNECT_FOUR.winner(position):
        return WON - ply
    if winning_moves(own, taken):
        return ply + 1 - WON
    contents = contents_of(CONNECT_FOUR, [CONNECT_FOUR.marks(position)])[0].astype(np.int64)
    active = np.repeat(V.active([position]), CELLS + 1, axis=0)
    search = Search(V.layout, V.learned, contents, active, np.zeros((CELLS, COLUMNS)), budget)
    run = fast(negamax, POSITIONS * _WORK_OF_A_POSITION, same_types=True)
    return -run(search, own, taken, ply, depth, -np.inf, np.inf)


@compilable
def _value_the_moves(search: Search, ply: int, moves: int) -> None:
    for column in range(COLUMNS):
        search.totals[ply, column] = -np.inf
        if in_column(moves, column):
            content = search.contents[column]
            _drop(search, ply, column)
            search.totals[ply, column] = sum_of(search.weights, search.active[ply + 1])
            search.contents[column] = content
            search.budget[0] -= 1


@compilable
def _drop(search: Search, ply: int, column: int) -> None:
    old, active = search.contents[column], search.active
    search.contents[column] = new = 2 * old + ply % 2
    activate(search.layout, active[ply], column, old, new, active[ply + 1])


@compilable
def _most_promising(totals: Floats) -> int:
    best = 0
    for column in range(1, COLUMNS):
        best = column if totals[column] > totals[best] else best
    return best
