"""Values that are sums of patterns. `td_lambda.py` learns their weights."""

import copy
from collections.abc import Callable, Generator, Iterable, Sequence
from dataclasses import replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

from learning.compiled import fast
from learning.slices import answer_of
from learning.tictactoe.patterns import td_lambda
from learning.tictactoe.patterns.layout import EMPTY_STACK, Indexes, contents_of, layout_of
from learning.tictactoe.patterns.network import Network, activate_boards, value_boards
from learning.tictactoe.patterns.play import DRAW, NO_MOVE, WIN, Plies, no_plies
from learning.tictactoe.records import KINDS, Backup, Game, Move, PatternBackup
from learning.tictactoe.rules import codes
from learning.tictactoe.rules.board import SEATS
from learning.tictactoe.rules.graph import Floats, Integers, graph_of
from learning.tictactoe.rules.play import EXPLORATORY
from learning.tictactoe.settings import PatternSettings, Settings
from learning.tictactoe.value_function import Training, restorer

_WORK_OF_A_GAME = 50_000


class PatternValues:
    def __init__(self, settings: Settings) -> None:
        self.board, self.symmetric = settings.board, settings.symmetry
        self.layout = layout_of(self.board, self.symmetric)
        self.network = Network(np.zeros(self.layout.weights), np.zeros(self.layout.weights))
        # Learning does not use these. They show which positions it values without having met them.
        nodes = graph_of(self.board, self.symmetric).size if self.board.is_enumerable else 0
        self.visits: Integers = np.zeros(nodes, np.int64)

    @property
    def games_per_slice(self) -> int:
        return max(2_500_000 // (self.board.cells * len(self.layout.at_start)), 1)

    @property
    def learned(self) -> Floats:
        return self.network.weights

    @property
    def used_share(self) -> float:
        """The share of its weights that have ever been updated."""
        return int(np.count_nonzero(self.network.squared_errors)) / self.layout.weights

    def active(self, positions: Iterable[str]) -> Indexes:
        """For each position a row, with the index of each pattern's weight."""
        return self._active(contents_of(self.board, [self.board.marks(each) for each in positions]))

    def of(self, positions: Iterable[str]) -> Floats:
        board, positions = self.board, list(positions)
        values = self._of_unfinished(self.active(positions))
        for index, position in enumerate(positions):
            if board.is_finished(position):
                values[index] = WIN if board.winner(position) else DRAW
        return values

    def of_every_position(self) -> Floats:
        return answer_of(self.valuing_every_position())

    def valuing_every_position(self) -> Generator[None, None, Floats]:
        graph = graph_of(self.board, self.symmetric)
        values, cells = np.where(graph.won, WIN, DRAW), np.arange(self.board.cells, dtype=np.uint32)
        for block in graph.backwards():
            marks = graph.codes[block.nodes, None] >> cells
            contents = EMPTY_STACK + (marks & 1) + 2 * (marks >> codes.SHIFT_OF_O & 1)
            values[block.nodes] = self._of_unfinished(self._active(contents.astype(np.uint8)))
            yield
        return values

    def play(self, training: Training, games_in_all: int) -> None:
        self._play(training, games_in_all)

    def play_and_watch(self, training: Training) -> Game:
        plies, board = self._play(training, 1), self.board
        moves, position = list[Move](), board.empty
        while following := board.moves(position):
            ply = len(moves)
            cell, kind = int(plies.moves[ply]) + 1, KINDS[plies.kinds[ply]]
            options = {other: float(plies.options[ply, other - 1]) for other in following}
            position = following[cell]
            moves.append(Move(SEATS[ply % 2], cell, position, kind, options, ()))
        moves[-1] = replace(
            moves[-1], backups=self._backups(moves, plies, _rule(training.settings))
        )
        return Game(tuple(moves), board.winner(position), board.winning_cells(position))

    def learn(self, moves: Sequence[Move], settings: Settings) -> tuple[Backup, ...]:
        """Nothing is due until the game is over. Then the moves of both sides are backed up."""
        positions, length = [move.position for move in moves], len(moves)
        if not self.board.is_finished(positions[-1]):
            return ()
        plies, rule = no_plies(self.layout), _rule(settings)
        plies.active[:length], plies.options[:] = self.active(positions), -np.inf
        for ply, move in enumerate(moves):
            plies.moves[ply], plies.kinds[ply] = move.cell - 1, KINDS.index(move.kind)
            plies.options[ply, [cell - 1 for cell in move.options]] = list(move.options.values())
        fast(td_lambda.learn_from_game, plies.active.size)(self.network, rule, plies, length)
        self._count_visits(plies.moves[None, :length].astype(np.int8))
        return self._backups(moves, plies, rule)

    def undoing(self, positions: Sequence[str]) -> Callable[[], None]:
        if not self.board.is_finished(positions[-1]):
            return lambda: None
        steps = [restorer(self.network, self.active(positions))]
        if self.board.is_enumerable:
            nodes = graph_of(self.board, self.symmetric).nodes(positions)
            steps.append(restorer([self.visits], nodes))

        def undo() -> None:
            for step in steps:
                step()

        return undo

    def copy(self) -> Self:
        twin = copy.copy(self)
        twin.network, twin.visits = Network(*map(np.copy, self.network)), self.visits.copy()
        return twin

    def _active(self, contents: NDArray[np.uint8]) -> Indexes:
        active = np.empty((len(contents), len(self.layout.at_start)), np.int32)
        fast(activate_boards, active.size * contents.shape[1])(self.layout, contents, active)
        return active

    def _of_unfinished(self, active: Indexes) -> Floats:
        values = np.empty(len(active))
        fast(value_boards, active.size)(self.network.weights, active, values)
        return values

    def _play(self, training: Training, games_in_all: int) -> Plies:
        """Gives the plies of the last game."""
        history = np.empty((training.games, self.board.cells), np.int8)
        setup = td_lambda.Setup(self.layout, no_plies(self.layout), history)
        play = fast(td_lambda.play_games, _WORK_OF_A_GAME * games_in_all, same_types=True)
        rule = _rule(training.settings)
        play(setup, self.network, rule, training.first, training.games, training.rng)
        self._count_visits(history)
        return setup.plies

    def _count_visits(self, history: NDArray[np.int8]) -> None:
        if self.board.is_enumerable:
            made, seats = history != NO_MOVE, np.arange(history.shape[1]) % 2
            marks = np.where(made, 1 << (history * made + seats * codes.SHIFT_OF_O), 0)
            reached = marks.cumsum(axis=1)[made].astype(np.uint32)
            np.add.at(self.visits, graph_of(self.board, self.symmetric).find(reached), 1)

    def _backups(
        self, moves: Sequence[Move], plies: Plies, rule: td_lambda.Rule
    ) -> tuple[Backup, ...]:
        """As they were made: from the end of the game to its start."""
        V, G = plies.values.tolist(), plies.returns.tolist()
        after = self._of_unfinished(plies.active[: len(moves) - 1]).tolist()
        backups = []
        for t in reversed(range(len(moves) - 1)):
            reply = moves[t + 1]
            is_cut = KINDS.index(reply.kind) == EXPLORATORY and not rule.back_up_exploratory
            later = (max(reply.options.values()), None) if is_cut else (V[t + 1], G[t + 1])
            update = moves[t].position, reply.position, V[t], G[t], rule.alpha, after[t]
            backups.append(PatternBackup(*update, rule.lam, *later))
        return tuple(backups)


def _rule(settings: Settings) -> td_lambda.Rule:
    assert isinstance(settings, PatternSettings)
    return settings.pattern_rule
