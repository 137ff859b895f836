"""How well an agent plays Connect Four. There are too many games to weigh, so they are sampled.

success    the mean score as X against perfect play, with a draw as half a win (Thill, 2015)

X wins by force, so 1 is possible, and one mistake is enough to lose it. The perfect player varies
its games: while it is losing, it picks at random in the first 12 plies among the moves that put off
defeat by at least 12 more, and later among those that put it off the longest.
"""

import math
from collections import Counter
from collections.abc import Callable, Generator, Iterator
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from learning.slices import meanwhile
from learning.tictactoe.connect_four.bitboard import CELLS
from learning.tictactoe.connect_four.solver import reaches, score, winning_score
from learning.tictactoe.rules.board import to_move
from learning.tictactoe.rules.connect_four import CONNECT_FOUR

Chooser = Callable[[str], int]
"""Gives the column to play in a position."""

GAMES = 200
VARIED_PLIES = 12


@dataclass(frozen=True)
class Tally:
    wins: int = 0
    draws: int = 0
    losses: int = 0

    @property
    def games(self) -> int:
        return self.wins + self.draws + self.losses

    @property
    def score(self) -> float:
        return (self.wins + self.draws / 2) / max(self.games, 1)

    @property
    def interval(self) -> tuple[float, float]:
        """Where the true score lies, with 95% confidence (Wilson's, which holds near 0 and 1)."""
        games, z_squared = self.games, 1.96**2
        spread = math.sqrt(z_squared * (games * self.score * (1 - self.score) + z_squared / 4))
        middle = games * self.score + z_squared / 2
        low, high = ((middle + side * spread) / (games + z_squared) for side in (-1, 1))
        return max(low, 0.0), min(high, 1.0)


def against_perfect_play(choose: Chooser, games: int, seed: int) -> Iterator[Tally]:
    """As X. Gives the tally so far between slices."""
    choose, results = lru_cache(maxsize=None)(choose), Counter[float]()
    for rng in np.random.default_rng(seed).spawn(games):
        results[(yield from meanwhile(_tally(results), _game_against_perfect(choose, rng)))] += 1
    yield _tally(results)


def against(choose: Chooser, opponent: Chooser, seat: str, games: int) -> Iterator[Tally]:
    """Gives the tally so far after each game."""
    results = Counter[float]()
    for _ in range(games):
        position = ""
        while not CONNECT_FOUR.is_finished(position):
            position += str((choose if to_move(position) == seat else opponent)(position))
        winner = CONNECT_FOUR.winner(position)
        results[0.5 if winner is None else float(winner == seat)] += 1
        yield _tally(results)


def _game_against_perfect(
    choose: Chooser, rng: np.random.Generator
) -> Generator[None, None, float]:
    """It ends as soon as X is lost, since the perfect player will not let that go."""
    position, best = "", -1
    while not CONNECT_FOUR.winner(position := position + str(choose(position))):
        if (yield from reaches(position, 1)):
            return 0.0
        is_losing = not (yield from reaches(position, 0))
        varied = -winning_score(len(position) + VARIED_PLIES)
        if is_losing and len(position) < VARIED_PLIES and (yield from reaches(position, varied)):
            goal = varied
        else:
            goal = best = (yield from score(position, min(best, -1))) if is_losing else 0
        for after in rng.permutation([*CONNECT_FOUR.moves(position).values()]).tolist():
            if not (yield from reaches(after, 1 - goal)):
                position = after
                break
        if len(position) == CELLS:
            return 0.5
    return 1.0


def _tally(results: Counter[float]) -> Tally:
    return Tally(results[1.0], results[0.5], results[0.0])
