"""Training with learning curves for Connect Four: sampled strength, at log-spaced checkpoints."""

from collections.abc import Generator
from dataclasses import dataclass
from functools import partial
from itertools import takewhile

import numpy as np

from learning.slices import answer_of, last_of
from learning.tictactoe.agent import Agent
from learning.tictactoe.connect_four.strength import GAMES, Tally, against, against_perfect_play
from learning.tictactoe.curves import MeasuredRun
from learning.tictactoe.players.choosers import any_column

STRONG = 0.8  # the success against perfect play from which an agent is called strong


@dataclass(frozen=True)
class SampledCheckpoint:
    games: int
    perfect: Tally  # as X: its score is the success
    random: Tally  # as X in half of the games, and as O in the others
    used_share: float  # of the weights

    @property
    def strong(self) -> bool:
        return self.perfect.score >= STRONG


@dataclass(frozen=True)
class SampledCurves:
    checkpoints: tuple[SampledCheckpoint, ...] = ()

    goal = "strong"

    @property
    def strong_since(self) -> int | None:
        """The checkpoint from which it has been strong at every one."""
        streak = list(takewhile(lambda point: point.strong, reversed(self.checkpoints)))
        return streak[-1].games if streak else None


class SampledRun(MeasuredRun):
    """Measures by `sample` games against each opponent."""

    def __init__(self, agent: Agent, sample: int = GAMES) -> None:
        self._sample, self.curves = sample, SampledCurves()
        super().__init__(agent)

    def _add_checkpoint(self) -> None:
        point = answer_of(measuring(self._agent, self._sample))
        self.curves = SampledCurves((*self.curves.checkpoints, point))


def measuring(agent: Agent, sample: int = GAMES) -> Generator[None, None, SampledCheckpoint]:
    """In slices, between which `agent` must not train: give it a copy of one that does."""
    at_random = partial(any_column, rng=np.random.default_rng([agent.seed, agent.games]))
    x = yield from last_of(against(agent.best_move, at_random, "X", sample - sample // 2))
    o = yield from last_of(against(agent.best_move, at_random, "O", sample // 2))
    random = Tally(x.wins + o.wins, x.draws + o.draws, x.losses + o.losses)
    perfect = yield from last_of(against_perfect_play(agent.best_move, sample, agent.seed))
    return SampledCheckpoint(agent.games, perfect, random, agent.patterns.used_share)
