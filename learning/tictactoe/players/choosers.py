"""Opponents for Connect Four, which choose one move at a time since no policy can be listed."""

from collections.abc import Callable
from numbers import Integral
from typing import NamedTuple

from numpy.random import Generator

from learning.errors import InputError
from learning.tictactoe.base_agent import BaseAgent
from learning.tictactoe.connect_four.bitboard import bits_of, in_column, winning_moves
from learning.tictactoe.rules.connect_four import CONNECT_FOUR

PERFECT = "perfect"


class Opponent(NamedTuple):
    name: str
    choose: Callable[[str, Generator], int] | None  # None for perfect play
    varies: bool  # whether it can be relied on to vary its games


def any_column(position: str, rng: Generator) -> int:
    return int(rng.choice(list(CONNECT_FOUR.moves(position))))


def casual_column(position: str, rng: Generator) -> int:
    """Win if possible, else block, else anything."""
    own, taken = bits_of(position)
    for discs in (own, own ^ taken):
        urgent = winning_moves(discs, taken)
        if columns := [c for c in CONNECT_FOUR.moves(position) if in_column(urgent, c - 1)]:
            return int(rng.choice(columns))
    return any_column(position, rng)


def greedy_opponent(name: str, agent: BaseAgent) -> Opponent:
    def choose(position: str, rng: Generator) -> int:
        following = CONNECT_FOUR.moves(position)
        values = agent.V.of(following.values())
        best = [c for c, value in zip(following, values, strict=True) if value == values.max()]
        return int(rng.choice(best))

    return Opponent(name, choose, varies=False)


def function_opponent(function: Callable[[str], object]) -> Opponent:
    """`function` gives a column for a position."""
    name = f"function {getattr(function, '__name__', type(function).__name__)}"

    def choose(position: str, _: Generator) -> int:
        column = function(position)
        if not isinstance(column, Integral) or int(column) not in CONNECT_FOUR.moves(position):
            raise InputError(f"{name}, in position {position}: {CONNECT_FOUR.refusal(column)}")
        return int(column)

    return Opponent(name, choose, varies=False)


NAMED = {
    PERFECT: Opponent(PERFECT, None, varies=True),
    "minimax": Opponent(PERFECT, None, varies=True),
    "random": Opponent("random", any_column, varies=True),
    "casual": Opponent("casual", casual_column, varies=True),
}
