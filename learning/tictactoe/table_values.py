"""Values in a table, with an entry for each position. `td.py` fills it."""

import copy
from collections.abc import Callable, Iterable, Sequence
from typing import Self

import numpy as np

from learning.compiled import fast
from learning.tictactoe import td
from learning.tictactoe.analysis.exact import initial_values
from learning.tictactoe.players.fixed import Player
from learning.tictactoe.records import KINDS, Backup, Game, Move, backup_of, recorded_game, watched
from learning.tictactoe.rules.board import SEATS
from learning.tictactoe.rules.graph import Floats, Graph, Integers, graph_of
from learning.tictactoe.rules.play import ALTERNATE, SELF_PLAY, Setup, no_plies
from learning.tictactoe.settings import Settings
from learning.tictactoe.value_function import Training, restorer
from learning.watching import Write

_WORK_OF_A_GAME = 70
_NO_OPPONENT = np.zeros((0, 0)), np.zeros(0, np.uint32)


class TableValues:
    def __init__(self, settings: Settings) -> None:
        self._board = settings.board
        self._graph = graph_of(settings.board, settings.symmetry)
        self.table = td.new_table(initial_values(self._graph, settings.draw_value))

    @property
    def games_per_slice(self) -> int:
        """A large table is slower, as it does not fit in the cache."""
        return 150_000 if self._board.cells <= 9 else 80_000 if self._board.cells <= 12 else 10_000

    @property
    def learned(self) -> Floats:
        return self.table.values

    @property
    def visits(self) -> Integers:
        return self.table.visits

    def of(self, positions: Iterable[str]) -> Floats:
        return self.table.values[self._graph.nodes(positions)]

    def of_every_position(self) -> Floats:
        return self.table.values.copy()

    def play(self, training: Training, games_in_all: int) -> None:
        play = fast(td.play_games, _WORK_OF_A_GAME * games_in_all, same_types=True)
        arguments = self._setup(training), self.table, training.settings.rule
        play(*arguments, no_plies(self._board.cells), training.first, training.games, training.rng)

    def play_and_watch(self, training: Training) -> Game:
        writes: list[Write] = []
        plies, table = no_plies(self._board.cells), watched(self.table, writes)
        setup, rule = self._setup(training), training.settings.rule
        td.play_games(setup, table, rule, plies, training.first, 1, training.rng)
        walked = graph_against(self._graph, training.opponent)
        return recorded_game(plies, writes, walked, self._graph, self.table.values)

    def learn(self, moves: Sequence[Move], settings: Settings) -> tuple[Backup, ...]:
        positions = [move.position for move in moves]
        finished, entries = self._board.is_finished(positions[-1]), self._graph.nodes(positions)
        kinds = np.array([KINDS.index(move.kind) for move in moves])
        plies = no_plies(0)._replace(afterstates=entries, kinds=kinds)
        writes: list[Write] = []
        table = watched(self.table, writes)
        td.learn_from_move(table, settings.rule, plies, len(moves) - 1, finished)
        position_of = dict(zip(entries, positions, strict=True))
        return tuple(backup_of(each, position_of[each.entry], positions[-1]) for each in writes)

    def undoing(self, positions: Sequence[str]) -> Callable[[], None]:
        return restorer(self.table, self._graph.nodes(positions))

    def copy(self) -> Self:
        twin = copy.copy(self)
        twin.table = td.new_table(self.table.values.copy())
        twin.table.visits[:], twin.table.updates[:] = self.table.visits, self.table.updates
        return twin

    def _setup(self, training: Training) -> Setup:
        graph, opponent = self._graph, training.opponent
        if opponent is None:
            return Setup(graph.moves, graph.moves.children, SELF_PLAY, *_NO_OPPONENT)
        walked = graph_against(graph, opponent)
        shares_twins = walked.symmetric != graph.symmetric
        afterstates = walked.twins_of_children if shares_twins else walked.moves.children
        seat = SEATS.index(training.seat) if training.seat in SEATS else ALTERNATE
        return Setup(walked.moves, afterstates, seat, *opponent.policy(walked))


def graph_against(graph: Graph, opponent: Player | None) -> Graph:
    """The graph that a table's games walk, which tells twins apart if either side does."""
    return graph if opponent is None or opponent.symmetric else graph_of(graph.board, False)
