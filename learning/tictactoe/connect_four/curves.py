"""Training with learning curves for Connect Four: sampled strength, at log-spaced checkpoints."""

from collections.abc import Generator, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import takewhile

import numpy as np

from learning.slices import answer_of
from learning.tictactoe.agent import Agent
from learning.tictactoe.connect_four.strength import GAMES, Tally, against, against_perfect_play
from learning.tictactoe.curves import training_with_checkpoints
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


class SampledRun:
    """Trains a prepared agent, and has it play `sample` games against each opponent now and then.

    Measuring changes nothing that the agent learns.
    """

    def __init__(self, agent: Agent, sample: int = GAMES) -> None:
        self._agent, self._sample = agent, sample
        self.curves = SampledCurves()
        self.measure()

    def training(self, games: int) -> Iterator[int]:
        """As `Agent.training`, with a point at each checkpoint passed."""
        return training_with_checkpoints(self._agent, games, self.measure)

    def measure(self) -> None:
        """Add a point for now, as at the end of a run, unless there is one."""
        points = self.curves.checkpoints
        if not points or points[-1].games < self._agent.games:
            self.curves = SampledCurves((*points, answer_of(measuring(self._agent, self._sample))))


def measuring(agent: Agent, sample: int = GAMES) -> Generator[None, None, SampledCheckpoint]:
    """In slices, between which `agent` must not train: give it a copy of one that does."""
    at_random = partial(any_column, rng=np.random.default_rng([agent.seed, agent.games]))
    x = yield from _last(against(agent.best_move, at_random, "X", sample - sample // 2))
    o = yield from _last(against(agent.best_move, at_random, "O", sample // 2))
    random = Tally(x.wins + o.wins, x.draws + o.draws, x.losses + o.losses)
    perfect = yield from _last(against_perfect_play(agent.best_move, sample, agent.seed))
    return SampledCheckpoint(agent.games, perfect, random, agent.patterns.used_share)


def _last(tallies: Iterator[Tally]) -> Generator[None, None, Tally]:
    last = Tally()
    for tally in tallies:
        last = tally
        yield
    return last
