"""Training with learning curves: exact strength, measured at log-spaced checkpoints."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import count, pairwise, takewhile
from typing import NamedTuple

from learning.errors import checked_count
from learning.tictactoe.agent import MAX_GAMES, SELF, Agent, PlayerLike, as_player
from learning.tictactoe.board import SEATS, Board
from learning.tictactoe.evaluation import Chances, chances, matches_perfect_play
from learning.tictactoe.players import Player, meeting_graph
from learning.tictactoe.records import Game
from learning.tictactoe.search import best_values, payoffs, perfect_result
from learning.tictactoe.table_view import Tiles, mosaic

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

    def measured(self, yardstick: Player) -> Checkpoint:
        x, o = (chances(self.board, self.player, yardstick, seat) for seat in (0, 1))
        unbeatable = all(matches_perfect_play(self.board, self.player, s) for s in self.seats)
        return Checkpoint(self.games, x, o, unbeatable, self.visited_share)


@dataclass(frozen=True, eq=False)
class Progress:
    """A snapshot, which shares nothing with the agent."""

    games: int
    epsilon: float
    curves: Curves
    caption: str
    visited_share: float
    opening_values: Mapping[int, float]
    mosaic: tuple[Tiles, ...]
    game: Game | None  # the last game of the slice, if the slice played any


class Run:
    """Trains a prepared agent, and measures it against `yardstick`.

    That is by default its opponent, or `random` in self-play. Watching changes nothing that the
    agent learns.
    """

    def __init__(self, agent: Agent, yardstick: "PlayerLike | None" = None) -> None:
        self.agent = agent
        self._yardstick = as_player(yardstick) if yardstick else yardstick_of(agent)
        self.curves = blank_curves(agent.board, self._yardstick)
        self._due = agent.games

    def slices(self, games: int | None = None) -> Iterator[Progress]:
        """Train for `games` more games, or for ever. It may be dropped at any yield.

        `slices(1)` plays one game, for watching move by move.
        """
        agent = self.agent
        end = agent.games + checked_count("games", MAX_GAMES if games is None else games)
        while True:
            if agent.games >= self._due:
                yield from self.measuring()
            if agent.games >= end:
                return
            stop = min(end, self._due, agent.games + agent.games_per_slice)
            yield self.snapshot(agent.train_and_watch(stop - agent.games))

    def measuring(self) -> Iterator[Progress]:
        """Add a checkpoint for now, as at the end of a run, unless there is one."""
        agent, points = self.agent, self.curves.checkpoints
        if points and points[-1].games == agent.games:
            return
        point = Candidate.of(agent).measured(self._yardstick)
        self.curves = replace(self.curves, checkpoints=(*points, point))
        self._due = next_checkpoint(agent.board, agent.games)
        yield self.snapshot()

    def snapshot(self, game: Game | None = None) -> Progress:
        agent = self.agent
        table = (agent.visited_share, agent.move_values(agent.board.empty), mosaic(agent))
        return Progress(agent.games, agent.epsilon, self.curves, self._caption(), *table, game)

    def _caption(self) -> str:
        curves = self.curves
        if not curves.checkpoints:
            return "Nothing has been measured yet."
        last, since = curves.checkpoints[-1], curves.unbeatable_since
        results = [(last.x, curves.best_x), (last.o, curves.best_o)]
        scores = " and ".join(
            f"{results[seat][0].score:.3f} as {SEATS[seat]} (best {results[seat][1].score:.3f})"
            for seat in self.agent.seats
        )
        caption = f"After {last.games:,} games it scores {scores} against {curves.opponent}. "
        if since is None:
            return f"{caption}It is not {curves.goal}."
        caption += f"It has been {curves.goal} since game {since:,}."
        if self.agent.opponent == SELF and any(a.score < b.score - 1e-9 for a, b in results):
            caption += (
                f" Self-play learns to beat itself, not {curves.opponent}, so it falls short."
            )
        return caption


def yardstick_of(agent: Agent) -> Player:
    return as_player(agent.training_opponent() or "random")


def blank_curves(board: Board, yardstick: Player) -> Curves:
    x, o = (best_possible(board, yardstick, seat) for seat in (0, 1))
    goal = "unbeatable" if perfect_result(board, 0) == 0 else "as good as perfect play"
    return Curves(yardstick.name, x, o, goal)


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
