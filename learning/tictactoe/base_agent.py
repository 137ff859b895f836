"""A value function, and the run of training that it comes from."""

import copy
from collections.abc import Iterator, Sequence
from typing import Self, TypeVar

import numpy as np

from learning.draws import chosen_seed
from learning.errors import InputError, checked_count
from learning.tictactoe import td
from learning.tictactoe.patterns.pattern_values import PatternValues
from learning.tictactoe.players.fixed import Player, table_player
from learning.tictactoe.records import Backup, Game, Move
from learning.tictactoe.rules.board import SEATS, Board
from learning.tictactoe.rules.graph import Graph, graph_of
from learning.tictactoe.settings import PatternSettings, Settings
from learning.tictactoe.table_values import TableValues
from learning.tictactoe.value_function import Training, ValueFunction

Kind = TypeVar("Kind", bound="BaseAgent")

SELF = "self"


class BaseAgent:
    """All that is saved of an agent. `Agent` adds opponents by name, files and exact answers."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.V: ValueFunction = (PatternValues if self.has_patterns else TableValues)(settings)
        self.training_games = 0
        self.person_games = 0
        self.opponent = SELF
        self.seat = "both"
        self.reseed(chosen_seed(None))

    @property
    def board(self) -> Board:
        return self.settings.board

    @property
    def has_patterns(self) -> bool:
        """Whether its value is a sum of patterns, and not an entry in a table."""
        return isinstance(self.settings, PatternSettings)

    @property
    def table(self) -> td.Table:
        if not isinstance(self.V, TableValues):
            raise InputError("this needs an agent with a table, and that one learns patterns")
        return self.V.table

    @property
    def patterns(self) -> PatternValues:
        if not isinstance(self.V, PatternValues):
            raise InputError("this needs an agent with patterns, and that one has a table")
        return self.V

    @property
    def graph(self) -> Graph:
        return graph_of(self.board, self.settings.symmetry)

    @property
    def games(self) -> int:
        """All the games that it has learned from."""
        return self.training_games + self.person_games

    @property
    def epsilon(self) -> float:
        """The ε of its next game of training."""
        return td.rate(self.settings.epsilon, self.training_games)

    @property
    def seats(self) -> tuple[int, ...]:
        """The seats in which it trains: 0 for X and 1 for O."""
        return (SEATS.index(self.seat),) if self.seat in SEATS else (0, 1)

    @property
    def visited_share(self) -> float:
        """The share of the board's positions that it has ever moved to."""
        return int(np.count_nonzero(self.V.visits)) / (self.graph.size - 1)

    @property
    def games_per_slice(self) -> int:
        return self.V.games_per_slice

    def reseed(self, seed: int) -> None:
        self.seed, self.rng = seed, np.random.default_rng(seed)

    def training_opponent(self) -> Player | None:
        """None stands for self-play."""
        return None

    def compile_for(self, games: int) -> None:
        """Compile the loop ahead of so many games, if they will repay it."""
        self.V.play(self._count_off(0), games)

    def training(self, games: int) -> Iterator[int]:
        """Train in slices, giving the number of games played so far after each."""
        for done in range(0, games, self.games_per_slice):
            count = min(self.games_per_slice, games - done)
            self.V.play(self._count_off(count), games - done)
            yield done + count

    def train_and_watch(self, games: int = 1) -> Game:
        """Train for one slice of `games` games, and give the record of the last."""
        games = checked_count("games", games, 1, self.games_per_slice)
        self.V.play(self._count_off(games - 1), games)
        return self.V.play_and_watch(self._count_off(1))

    def learn_from(self, moves: Sequence[Move], settings: Settings) -> tuple[Backup, ...]:
        """The backups that are due after the last of `moves`, in a game against a person."""
        self.person_games += self.board.is_finished(moves[-1].position)
        return self.V.learn(moves, settings)

    def player(self, name: str = "an agent") -> Player:
        """Its greedy policy as it is now."""
        return table_player(name, self.graph, self.V.of_every_position())

    def copy(self) -> Self:
        """An independent agent that would continue the same run."""
        twin = copy.copy(self)
        twin.V, twin.rng = self.V.copy(), copy.deepcopy(self.rng)
        return twin

    def _count_off(self, games: int) -> Training:
        """Ctrl-C takes effect as a compiled loop returns, so its games are counted beforehand."""
        opponent, first = self.training_opponent(), self.training_games
        self.training_games += games
        return Training(self.settings, opponent, self.seat, first, games, self.rng)
