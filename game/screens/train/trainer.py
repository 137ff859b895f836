"""One run of training. While a job iterates one of its generators, that job owns the agent."""

import copy
from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

from game.screens.train.measurements import Measurements
from game.screens.train.setup import Setup
from learning.tictactoe.agent import Agent
from learning.tictactoe.analysis.pattern_view import PatternSnapshot, pattern_snapshot
from learning.tictactoe.analysis.table_view import NO_GAME, TableSnapshot, table_snapshot
from learning.tictactoe.curves import next_checkpoint
from learning.tictactoe.records import Game
from learning.tictactoe.settings import default_games

_SLICES_A_SAMPLE = 6  # a sample's Python costs far more than a game
_SLICES_A_BOOKMARK = 50
_GAMES_BEHIND = 200  # going back once leaves a bookmark this far behind, for the next time


class Sample(NamedTuple):
    """A game, and the values just after it."""

    number: int
    epsilon: float  # for the next game
    game: Game
    snapshot: TableSnapshot | PatternSnapshot
    before: PatternSnapshot | None = None  # a table's backups can be taken back, but not these


class Trainer:
    def __init__(self, setup: Setup) -> None:
        self.setup = setup
        self.origin = setup.new_agent()
        self.agent = self.origin.copy()
        if self.agent.has_patterns:  # in plain Python, even one game takes longer than a frame
            self.agent.compile_for(default_games(setup.settings))
        self._bookmark = self.origin  # an earlier copy, from which going back replays the run
        self.measurements = Measurements(self.origin)
        self.measurements.submit(self.agent, regular=True)
        self.sample = _sample_after(self.agent, 0)

    def play_one(self) -> None:
        for _ in self.playing(1):
            pass

    def playing(self, games: int) -> Iterator[Sample]:
        """Train in slices, with the newest sample after each. The last game is always one."""
        agent, end = self.agent, self.agent.games + games
        for slices in count(1):
            if agent.games - self._bookmark.games > _SLICES_A_BOOKMARK * agent.games_per_slice:
                self._bookmark = agent.copy()
            checkpoint = next_checkpoint(agent.board, agent.games)
            stop = min(end, checkpoint, agent.games + agent.games_per_slice)
            if stop == end or slices % _SLICES_A_SAMPLE == 0:
                self.sample = _sample_after(agent, stop - agent.games)
            else:
                next(agent.training(stop - agent.games))
            if stop == checkpoint:
                self.measurements.submit(agent, regular=True)
            yield self.sample
            if stop == end:
                return

    def going_back(self) -> "Iterator[Trainer | None]":
        """Replays the run in slices, the last of which is this trainer as it was a game ago."""
        wanted = self.agent.games - 1
        bookmark = self._bookmark if self._bookmark.games < wanted else self.origin
        agent = bookmark.copy()
        if (far := wanted - _GAMES_BEHIND - agent.games) > 0:
            yield from (None for _ in agent.training(far))
            bookmark = agent.copy()
        earlier = copy.copy(self)
        earlier.agent, earlier._bookmark = agent, bookmark
        earlier.sample = _sample_after(agent, wanted - agent.games)
        yield earlier


def _sample_after(agent: Agent, games: int) -> Sample:
    """Trains for a few games, and watches the last."""
    for _ in agent.training(games - 1):
        pass
    before = pattern_snapshot(agent) if agent.has_patterns else None
    game = agent.train_and_watch() if games else NO_GAME
    after = pattern_snapshot(agent) if before else table_snapshot(agent, game, game)
    return Sample(agent.games, agent.epsilon, game, after, before)
