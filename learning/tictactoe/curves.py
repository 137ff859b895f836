"""Training with learning curves: exact strength, measured at log-spaced checkpoints."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import count, pairwise, takewhile
from typing import NamedTuple

from learning.tictactoe.agent import Agent
from learning.tictactoe.analysis.evaluation import Chances, chances, matches_perfect_play
from learning.tictactoe.analysis.search import best_values, payoffs, perfect_result
from learning.tictactoe.players.fixed import Player, meeting_graph
from learning.tictactoe.players.opponents import as_player
from learning.tictactoe.rules.board import Board

_FINE_STEPS: tuple[int, ...] = (10, 12, 15, 20, 25, 30, 40, 50, 60, 80)
_COARSE_STEPS = (10, 20, 50)


@dataclass(frozen=True)
class Checkpoint:
    games: int
    x: Chances
    o: Chances
    # In every seat that it trains in, it always gets what perfect play gets.
    unbeatable: bool
    visited_share: float


@dataclass(frozen=True)
class Best:
    """What no policy can beat against an opponent. Different policies may reach the two."""

    score: float
    win: float


@dataclass(frozen=True)
class Curves:
    opponent: str  # whom the chances are against
    best_x: Best
    best_o: Best
    goal: str  # what `unbeatable` is called on this board
    checkpoints: tuple[Checkpoint, ...] = ()

    @property
    def unbeatable_since(self) -> int | None:
        """The checkpoint from which it has been unbeatable at every one."""
        streak = list(takewhile(lambda point: point.unbeatable, reversed(self.checkpoints)))
        return streak[-1].games if streak else None

    @property
    def relapses(self) -> int:
        return sum(a.unbeatable and not b.unbeatable for a, b in pairwise(self.checkpoints))


class Candidate(NamedTuple):
    """All that a checkpoint needs of an agent, so that it can be measured as the agent trains."""

    board: Board
    games: int
    player: Player
    seats: tuple[int, ...]
    visited_share: float

    @staticmethod
    def of(agent: Agent) -> "Candidate":
        return Candidate(agent.board, agent.games, agent.player(), agent.seats, agent.visited_share)

    def measured(self, benchmark: Player) -> Checkpoint:
        x, o = (chances(self.board, self.player, benchmark, seat) for seat in (0, 1))
        unbeatable = all(matches_perfect_play(self.board, self.player, s) for s in self.seats)
        return Checkpoint(self.games, x, o, unbeatable, self.visited_share)


class MeasuredRun(ABC):
    """Trains a prepared agent, and measures it now and then, which changes nothing it learns."""

    def __init__(self, agent: Agent) -> None:
        self._agent, self._measured_at = agent, agent.games
        self._add_checkpoint()

    def training(self, games: int) -> Iterator[int]:
        """As `Agent.training`, with a point at each checkpoint passed."""
        agent, start = self._agent, self._agent.games
        while (left := start + games - agent.games) > 0:
            due = next_checkpoint(agent.board, agent.games)
            for _ in agent.training(min(left, due - agent.games)):
                if agent.games == due:
                    self.measure()
                yield agent.games - start

    def measure(self) -> None:
        """Add a point for now, as at the end of a run, unless there is one."""
        if self._measured_at < self._agent.games:
            self._add_checkpoint()
            self._measured_at = self._agent.games

    @abstractmethod
    def _add_checkpoint(self) -> None: ...


class Run(MeasuredRun):
    """Measures exactly, against the agent's opponent, or against `random` in self-play."""

    def __init__(self, agent: Agent) -> None:
        self._benchmark = benchmark_of(agent)
        self.curves = blank_curves(agent.board, self._benchmark)
        super().__init__(agent)

    def _add_checkpoint(self) -> None:
        point = Candidate.of(self._agent).measured(self._benchmark)
        self.curves = replace(self.curves, checkpoints=(*self.curves.checkpoints, point))


def benchmark_of(agent: Agent) -> Player:
    return as_player(agent.training_opponent() or "random")


def blank_curves(board: Board, benchmark: Player) -> Curves:
    x, o = (best_possible(board, benchmark, seat) for seat in (0, 1))
    goal = "unbeatable" if perfect_result(board, 0) == 0 else "as good as perfect play"
    return Curves(benchmark.name, x, o, goal)


def best_possible(board: Board, opponent: Player, seat: int) -> Best:
    graph = meeting_graph(board, opponent)
    score, win = (
        best_values(graph, seat, opponent.policy(graph), payoffs(graph, seat, 1, draw, 0))[0]
        for draw in (0.5, 0)
    )
    return Best(float(score), float(win))


def next_checkpoint(board: Board, games: int) -> int:
    """Round numbers, evenly spaced on a log axis, and fewer where measuring costs more."""
    steps, first_power = (_FINE_STEPS, 0) if board.cells <= 12 else (_COARSE_STEPS, 2)
    if not board.is_enumerable:  # patterns have learned much by game 1,000
        first_power = 1
    if games >= 10**7:
        steps = _FINE_STEPS
    marks = (step * 10**power for power in count(first_power) for step in steps)
    return int(next(mark for mark in marks if mark > games))


def checkpoints(board: Board, games: int) -> list[int]:
    """The checkpoints of a run of `games` games, which end with that number."""
    marks = [0]
    while marks[-1] < games:
        marks.append(min(next_checkpoint(board, marks[-1]), games))
    return marks[1:]
