"""The agent: a table of afterstate values, and the run of training that fills it."""

import copy
import os
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np

from learning.errors import InputError, checked_count
from learning.seeds import chosen_seed
from learning.tictactoe import evaluation, storage, td
from learning.tictactoe.board import SEATS, Board, checked_seat
from learning.tictactoe.evaluation import Badge, Evaluation
from learning.tictactoe.exact import ExactValues, Training, initial_values
from learning.tictactoe.graph import Graph, graph_of
from learning.tictactoe.players import (
    NAMES,
    Player,
    PlayerFunction,
    function_player,
    named_player,
    table_player,
)
from learning.tictactoe.policy import Policy
from learning.tictactoe.records import Game, Option
from learning.tictactoe.search import RESULT_NAMES, perfect_results
from learning.tictactoe.settings import Settings
from learning.tictactoe.tracing import traced_game

PlayerLike: TypeAlias = "str | os.PathLike[str] | Agent | Player | PlayerFunction"

SELF = "self"
MAX_GAMES = 10**15
_NO_OPPONENT = Policy(np.zeros((0, 0)), np.zeros(0, np.uint32))
_NO_TRACE = np.zeros(0, td.TRACE)


class Agent:
    """A TD(0) learner. Keywords change single settings: `Agent(board="4x4", epsilon=0.1)`."""

    def __init__(self, settings: Settings | None = None, **changes: Any) -> None:
        self.settings = _changed(settings or Settings(), changes)
        self.graph = graph_of(self.board, self.settings.symmetry)
        self.table = td.new_table(initial_values(self.graph, self.settings.draw_value))
        self.training_games = 0
        self.person_games = 0
        self.opponent = SELF
        self.seat = "both"
        self.seed = chosen_seed(None)
        self.rng = np.random.default_rng(self.seed)
        self._player: Player | None = None
        self._exact: tuple[object, ExactValues] | None = None

    def __repr__(self) -> str:
        return f"<Agent: {self.board}, {self.games:,} games, against {self.opponent}>"

    @property
    def board(self) -> Board:
        return self.settings.board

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
        """The share of its table's positions that it has ever moved to."""
        return int(np.count_nonzero(self.table.visits)) / (self.graph.size - 1)

    @property
    def games_per_slice(self) -> int:
        """About 20 ms of training. A large table is slower, as it does not fit in the cache."""
        return 150_000 if self.board.cells <= 9 else 80_000 if self.board.cells <= 12 else 20_000

    def train(
        self,
        games: int,
        opponent: "PlayerLike | None" = None,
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
        self, opponent: "PlayerLike | None" = None, seat: str | None = None, seed: int | None = None
    ) -> None:
        """Set whom it trains against, in which seat, and from which seed. Self-play takes both."""
        seat = checked_seat(self.seat if seat is None else seat, (*SEATS, "both"))
        seed = None if seed is None else chosen_seed(seed)
        player = self.training_opponent() if opponent is None else _opponent(opponent)
        if player is not None:
            player.policy(self._walked_graph(player))
        self._player = player
        self.opponent, self.seat = (player.name, seat) if player else (SELF, "both")
        if seed is not None:
            self.seed, self.rng = seed, np.random.default_rng(seed)
        self._play(0, _NO_TRACE)  # loads the compiled loop

    def change(self, **changes: Any) -> None:
        """Change α, ε or the backing up of exploratory moves for the training to come."""
        self.settings = self.settings.continued_as(_changed(self.settings, changes))

    def training(self, games: int) -> Iterator[int]:
        """Train in slices, giving the number of games played so far after each."""
        for done in range(0, games, self.games_per_slice):
            count = min(self.games_per_slice, games - done)
            self._play(count, _NO_TRACE)
            yield done + count

    def train_and_watch(self, games: int = 1) -> Game:
        """Train for one slice of `games` games, and give the record of the last."""
        trace = np.zeros(self.board.cells, td.TRACE)
        walked = self._play(checked_count("games", games, 1, self.games_per_slice), trace)
        return traced_game(trace, walked, self.graph, self.table.values)

    def training_opponent(self) -> Player | None:
        """None stands for self-play."""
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
        return float(self.table.values[self.graph.node(self.board.checked(position))])

    def move_values(self, position: str) -> dict[int, float]:
        """The value of each free cell, for the player who is to move."""
        following = self.board.moves(self.board.checked(position))
        values = self.table.values[self.graph.nodes(following.values())]
        return dict(zip(following, values.tolist(), strict=True))

    def options(self, position: str) -> dict[int, Option]:
        """For each free cell, its learned value and visits, and its result under perfect play."""
        following = self.board.moves(self.board.checked(position))
        entries, symmetric = self.graph.nodes(following.values()), graph_of(self.board, True)
        results = perfect_results(symmetric)[symmetric.nodes(following.values())]
        return {
            cell: Option(
                cell,
                after,
                float(self.table.values[entry]),
                int(self.table.visits[entry]),
                self.board.is_finished(after),
                RESULT_NAMES[result],
            )
            for (cell, after), entry, result in zip(
                following.items(), entries, results, strict=True
            )
        }

    def exact_move_values(self, position: str) -> dict[int, float]:
        """What `move_values` converges to. Empty if its training opponent is no longer at hand."""
        following = self.board.moves(self.board.checked(position))
        try:
            values = self.exact().values[self.graph.nodes(following.values())]
        except InputError:
            return {}
        return dict(zip(following, values.tolist(), strict=True))

    def exact(self) -> ExactValues:
        """The values that this training converges to, kept until it trains again."""
        opponent = self.training_opponent()
        key = (self.settings, opponent, self.training_games)
        if self._exact is None or self._exact[0] != key:
            training = Training(self.settings, self.epsilon, opponent, self.table.values)
            self._exact = key, ExactValues(training)
        return self._exact[1]

    def player(self, name: str = "an agent") -> Player:
        """Its greedy policy as it is now."""
        return table_player(name, self.graph, self.table.values.copy())

    def evaluate(self, opponent: PlayerLike = "random") -> Evaluation:
        """The exact chances of its greedy policy in each seat, and whether it can be beaten."""
        player = self.player(SELF)
        return evaluation.evaluate(self.board, player, _opponent(opponent) or player)

    def badge(self, seat: str) -> Badge:
        """Whether its greedy policy always gets what perfect play gets in `seat`."""
        return evaluation.badge(self.board, self.player(), seat)

    def cells_that_beat(self, position: str) -> tuple[int, ...]:
        """Where whoever is to move can play and still beat its greedy policy, likeliest first."""
        return evaluation.cells_that_beat(self.board, self.player(), self.board.checked(position))

    def copy(self) -> "Agent":
        """An independent agent that would continue the same run."""
        twin = copy.copy(self)
        twin.table, twin.rng = td.new_table(self.table.values.copy()), copy.deepcopy(self.rng)
        twin.table.visits[:], twin.table.updates[:] = self.table.visits, self.table.updates
        return twin

    def save(self, path: str | os.PathLike[str]) -> None:
        storage.write(self, Path(path))

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> "Agent":
        return storage.read(Path(path), cls)

    def _walked_graph(self, opponent: Player | None) -> Graph:
        """The graph that its games walk, which tells twins apart if either side does."""
        return self.graph if opponent is None or opponent.symmetric else graph_of(self.board, False)

    def _play(self, games: int, trace: np.ndarray) -> Graph:
        opponent = self.training_opponent()
        walked = self._walked_graph(opponent)
        shares_twins = walked.symmetric != self.graph.symmetric
        entries = walked.twins_of_children if shares_twins else walked.moves.children
        policy, seats = _NO_OPPONENT, td.SELF_PLAY
        if opponent is not None:
            policy = opponent.policy(walked)
            seats = SEATS.index(self.seat) if self.seat in SEATS else td.ALTERNATE
        arena = td.Arena(walked.moves, entries, policy, seats)
        # Ctrl-C takes effect as the loop returns, so its games are counted beforehand.
        first_game, self.training_games = self.training_games, self.training_games + games
        td.play_games(arena, self.table, self.settings.rule, first_game, games, self.rng, trace)
        return walked


def as_player(player: PlayerLike) -> Player:
    """The player that a name, a saved agent, an agent or a function stands for."""
    if isinstance(player, Player):
        return player
    if isinstance(player, Agent):
        return player.player()
    if callable(player):
        return function_player(player)
    if not isinstance(player, str | os.PathLike):
        raise InputError(f"an opponent is a name, an agent or a function, not {player!r}")
    return named_player(os.fspath(player)) or _saved_player(os.fspath(player))


def _saved_player(name: str) -> Player:
    from learning.tictactoe.agent_list import UnknownAgentError, find_agent

    try:
        return find_agent(name).player(os.path.realpath(name) if Path(name).is_file() else name)
    except UnknownAgentError as error:
        raise InputError(
            f"there is no opponent {name!r}: choose {', '.join(NAMES)}, or a saved agent"
        ) from error


def _opponent(opponent: PlayerLike) -> Player | None:
    is_self = isinstance(opponent, str) and opponent.strip().lower() == SELF
    return None if is_self else as_player(opponent)


def _changed(settings: Settings, changes: dict[str, Any]) -> Settings:
    if not isinstance(settings, Settings):
        raise InputError(f"expected Settings or keywords such as board='4x4', not {settings!r}")
    if "line" in changes:
        board = changes.get("board", settings.board)
        size = board.size if isinstance(board, Board) else board
        changes["board"] = Board.parse(size, changes.pop("line"))
    if unknown := changes.keys() - vars(settings).keys():
        raise InputError(f"there is no setting {min(unknown)!r}: use {', '.join(vars(settings))}")
    return replace(settings, **changes)
