"""The agent as people use it: trained against anyone, asked about positions, judged and saved."""

import os
import zlib
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from numbers import Integral
from pathlib import Path
from typing import Any

from learning.draws import chosen_seed
from learning.errors import InputError, checked_count
from learning.figures.tables import html_block
from learning.notation import counted
from learning.tictactoe.analysis import evaluation
from learning.tictactoe.analysis.evaluation import Badge, Evaluation
from learning.tictactoe.analysis.exact import ExactValues
from learning.tictactoe.base_agent import SELF, BaseAgent
from learning.tictactoe.connect_four.evaluation import (
    GAMES_LOOKING_AHEAD,
    SampledEvaluation,
    sampling,
)
from learning.tictactoe.connect_four.look_ahead import Outlook, looking_ahead
from learning.tictactoe.connect_four.strength import GAMES
from learning.tictactoe.patterns.why import Why, why
from learning.tictactoe.perfect_play import perfect_play
from learning.tictactoe.players.choosers import PERFECT, greedy_opponent
from learning.tictactoe.players.fixed import Player
from learning.tictactoe.players.opponents import PlayerLike, as_connect_four_opponent, as_player
from learning.tictactoe.players.policy import ROUNDING
from learning.tictactoe.position import Position
from learning.tictactoe.records import Option
from learning.tictactoe.rules.board import SEATS, Board, checked_seat
from learning.tictactoe.rules.connect_four import CONNECT_FOUR, board_named
from learning.tictactoe.settings import PatternSettings, Settings, default_settings
from learning.tictactoe.storage.agent_file import read_agent, write_agent
from learning.tictactoe.table_values import graph_against

MAX_GAMES, MAX_SAMPLE = 10**15, 100_000


class Agent(BaseAgent):
    """A TD learner. Keywords change single settings: `Agent(board="4x4", epsilon=0.1)`.

    Its values stand in a table. With `patterns=True`, or on Connect Four, they sum patterns.
    """

    def __init__(self, settings: Settings | None = None, **changes: Any) -> None:
        super().__init__(_changed(settings, changes))
        self._player: Player | None = None
        self._exact: tuple[object, ExactValues] | None = None

    def __repr__(self) -> str:
        kind = ", patterns" if self.has_patterns else ""
        return f"<Agent: {self.board}{kind}, {self.games:,} games, against {self.opponent}>"

    def _repr_html_(self) -> str:
        games, empty = counted(self.games, "game"), self.board.empty
        opening = Position(self.board, empty, self.options(empty))
        heading = f"An agent for {self.board}, after {games} against {self.opponent}"
        return html_block(heading, "<p>The value of each first move:</p>", opening.board_html())

    def train(
        self,
        games: int,
        opponent: PlayerLike | None = None,
        seat: str | None = None,
        seed: int | None = None,
    ) -> "Agent":
        """Play and learn from `games` more games. Whatever is not given stays as it was."""
        games = checked_count("games", games, high=MAX_GAMES)
        self.prepare(opponent, seat, seed)
        for _ in self.training(games):
            pass
        return self

    def prepare(
        self, opponent: PlayerLike | None = None, seat: str | None = None, seed: int | None = None
    ) -> None:
        """Set whom it trains against, in which seat, and from which seed. Self-play takes both."""
        seat = checked_seat(self.seat if seat is None else seat, (*SEATS, "both"))
        seed = None if seed is None else chosen_seed(seed)
        if self.has_patterns and not (opponent is None or _is_self(opponent)):
            raise InputError("an agent with patterns trains by self-play only: name no opponent")
        player = self.training_opponent() if opponent is None else _opponent(opponent)
        if player is not None:
            player.policy(graph_against(self.graph, player))
        self._player = player
        self.opponent, self.seat = (player.name, seat) if player else (SELF, "both")
        if seed is not None:
            self.reseed(seed)

    def change(self, **changes: Any) -> None:
        """Change α, ε or the backing up of exploratory moves for the training to come."""
        self.settings = self.settings.continued_as(_changed(self.settings, changes))

    def training_opponent(self) -> Player | None:
        if self._player is None and self.opponent != SELF:
            try:
                self._player = as_player(self.opponent)
            except InputError as error:
                raise InputError(
                    f"this agent trained against {self.opponent}, which is not at hand: "
                    "name an opponent"
                ) from error
        return self._player

    def value(self, position: str) -> float:
        """V(position), for the player who has just moved."""
        return float(self.V.of([self.board.checked(position)])[0])

    def move_values(self, position: str) -> dict[int, float]:
        """The value of each free cell or column, for the player who is to move."""
        checked = self.board.checked if self.board.is_enumerable else self._unfinished
        following = self.board.moves(checked(position))
        return dict(zip(following, self.V.of(following.values()).tolist(), strict=True))

    def best_move(self, position: str, look_ahead: bool = False) -> int:
        """Its favourite cell or column. Among equals the choice is arbitrary, but repeats."""
        position = self._unfinished(position)
        if look_ahead:
            *_, outlook = self.looking_ahead(position)
        values = outlook.totals if look_ahead else self.move_values(position)
        best = [move for move, value in values.items() if value >= max(values.values()) - ROUNDING]
        return best[zlib.crc32(position.encode()) % len(best)]

    def looking_ahead(self, position: str) -> Iterator[Outlook]:
        """A search with its values at the leaves, in slices. The last has looked furthest."""
        if self.board != CONNECT_FOUR:
            raise InputError(f"an agent looks ahead only in Connect Four, not on {self.board}")
        return looking_ahead(self.patterns, self._unfinished(position))

    def why(self, position: str, move: int, patterns: int = 4) -> Why:
        """The patterns that do most to give a move its value."""
        following = self.board.moves(self._unfinished(position))
        if not isinstance(move, Integral) or move not in following:
            raise InputError(self.board.refusal(move))
        return why(self.patterns, following[move], checked_count("patterns", patterns))

    def options(self, position: str) -> dict[int, Option]:
        """For each free cell, its learned value and visits, and its result under perfect play."""
        following = self.board.moves(self.board.checked(position))
        visits, results = [None] * len(following), {}
        if self.board.is_enumerable:
            visits = self.V.visits[self.graph.nodes(following.values())].tolist()
            results = perfect_play(self.board, position)
        values, is_finished = self.V.of(following.values()).tolist(), self.board.is_finished
        return {
            cell: Option(cell, after, value, count, is_finished(after), results.get(cell, ""))
            for (cell, after), value, count in zip(following.items(), values, visits, strict=True)
        }

    def perfect_play(self, position: str) -> dict[int, str]:
        """What each move leads to under perfect play. The agent itself never uses this."""
        return perfect_play(self.board, position)

    def position(self, text: str) -> Position:
        """The position with the agent's value for each move, which a notebook shows as a board."""
        results = self.perfect_play(text)
        options = {m: replace(o, perfect_play=results[m]) for m, o in self.options(text).items()}
        return Position(self.board, self.board.checked(text), options)

    def exact_move_values(self, position: str) -> dict[int, float]:
        """What `move_values` converges to. Empty for patterns, or if its opponent is gone."""
        following = self.board.moves(self.board.checked(position))
        try:
            values = self.exact().values[self.graph.nodes(following.values())]
        except InputError:
            return {}
        return dict(zip(following, values.tolist(), strict=True))

    def exact(self) -> ExactValues:
        """The values that this training converges to, kept until it trains again."""
        opponent, table = self.training_opponent(), self.table
        key = (self.settings, opponent, self.training_games)
        if self._exact is None or self._exact[0] != key:
            self._exact = key, ExactValues(self.settings, self.epsilon, opponent, table.values)
        return self._exact[1]

    def evaluate(
        self,
        opponent: PlayerLike | None = None,
        games: int | None = None,
        seed: int | None = None,
        look_ahead: bool = False,
    ) -> Evaluation | SampledEvaluation:
        """The exact chances of its greedy policy in each seat, by default against random.

        Connect Four is sampled instead, by default against perfect play: see `sampling`.
        """
        if self.board.is_enumerable and (games, seed, look_ahead) == (None, None, False):
            return self.exact_evaluation("random" if opponent is None else opponent)
        *_, sample = self.sampling(opponent, games, seed, look_ahead)
        return sample

    def exact_evaluation(self, opponent: PlayerLike) -> Evaluation:
        player = self.player(SELF)
        return evaluation.evaluate(self.board, player, _opponent(opponent) or player)

    def sampling(
        self,
        opponent: PlayerLike | None = None,
        games: int | None = None,
        seed: int | None = None,
        look_ahead: bool = False,
    ) -> Iterator[SampledEvaluation]:
        """Games of Connect Four in each seat, or as X against perfect play, in slices."""
        if self.board != CONNECT_FOUR:
            raise InputError(
                f"an agent for {self.board} is evaluated exactly: games, a seed and looking ahead "
                "are for Connect Four"
            )
        usual = GAMES_LOOKING_AHEAD if look_ahead else GAMES
        games = checked_count("games", usual if games is None else games, 1, MAX_SAMPLE)
        if opponent is not None and _is_self(opponent):
            other = greedy_opponent(SELF, self)
        else:
            other = as_connect_four_opponent(PERFECT if opponent is None else opponent)
        choose = partial(self.best_move, look_ahead=look_ahead)
        return sampling(choose, other, games, chosen_seed(seed), look_ahead)

    def badge(self, seat: str) -> Badge:
        """Whether its greedy policy always gets what perfect play gets in `seat`."""
        return evaluation.badge(self.board, self.player(), seat)

    def cells_that_beat(self, position: str) -> tuple[int, ...]:
        """Where whoever is to move can play and still beat its greedy policy, likeliest first."""
        return evaluation.cells_that_beat(self.board, self.player(), self.board.checked(position))

    def save(self, path: str | os.PathLike[str]) -> None:
        write_agent(self, Path(path))

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> "Agent":
        return read_agent(Path(path), cls)

    def _unfinished(self, text: str) -> str:
        position = self.board.checked(text)
        if self.board.is_finished(position):
            winner = self.board.winner(position)
            ending = f"{winner} has won" if winner else "it is a draw"
            raise InputError(f"there is no move to make in {position}: {ending}")
        return position


def _is_self(opponent: PlayerLike) -> bool:
    return isinstance(opponent, str) and opponent.strip().lower() == SELF


def _opponent(opponent: PlayerLike) -> Player | None:
    return None if _is_self(opponent) else as_player(opponent)


def _changed(settings: Settings | None, changes: dict[str, Any]) -> Settings:
    """Without `settings`, the changes are to the defaults for their board and kind of agent."""
    if not isinstance(settings, Settings | None):
        raise InputError(f"expected Settings or keywords such as board='4x4', not {settings!r}")
    board, line = changes.pop("board", (settings or Settings).board), changes.pop("line", None)
    if line is not None or not isinstance(board, Board):
        board = board_named(board.size if isinstance(board, Board) else board, line)
    patterns = changes.pop("patterns", None)
    if not isinstance(patterns, bool | None):
        raise InputError(f"patterns must be True or False, not {patterns!r}")
    settings = settings or default_settings(board, bool(patterns))
    if patterns not in (None, isinstance(settings, PatternSettings)):
        kind = "a table" if patterns else "patterns"
        raise InputError(f"patterns={patterns} does not suit this agent for {board}: it has {kind}")
    if unknown := changes.keys() - vars(settings).keys():
        raise InputError(f"there is no setting {min(unknown)!r}: use {', '.join(vars(settings))}")
    return replace(settings, board=board, **changes)
