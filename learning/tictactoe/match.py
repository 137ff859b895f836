"""One game between a person and the agent, which learns by the same update as in training."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from learning.errors import InputError, checked_number
from learning.tictactoe import td
from learning.tictactoe.agent import Agent
from learning.tictactoe.players.levels import PLAY_EPSILON
from learning.tictactoe.records import KINDS, Backup, Game, Move, MoveKind
from learning.tictactoe.rules.board import checked_seat, to_move
from learning.tictactoe.rules.play import no_plies
from learning.tictactoe.settings import Settings, checked_schedule


class _Before(NamedTuple):
    """What a move changed in the agent, as it was before."""

    agent: Agent
    training_games: int
    person_games: int
    unlearn: Callable[[], None]
    settings: Settings | None  # with which it learned from the move, if it did


class Match:
    """`epsilon`, `alpha` and `learning` may be changed between moves.

    An `alpha` of None continues the agent's own schedule; a number is a constant in its place.
    """

    def __init__(
        self,
        agent: Agent,
        person: str = "X",
        epsilon: float = PLAY_EPSILON,
        alpha: float | None = None,
        learning: bool = True,
        rng: np.random.Generator | None = None,
    ) -> None:
        self.agent = agent
        self.person = checked_seat(person)
        self.epsilon = epsilon
        self.alpha = alpha
        self.learning = learning
        self.moves: tuple[Move, ...] = ()
        self._rng = np.random.default_rng(rng)
        self._history: list[_Before] = []

    @property
    def position(self) -> str:
        return self.moves[-1].position if self.moves else self.agent.board.empty

    @property
    def is_finished(self) -> bool:
        return self.agent.board.is_finished(self.position)

    @property
    def is_persons_turn(self) -> bool:
        return not self.is_finished and to_move(self.position) == self.person

    @property
    def is_agents_turn(self) -> bool:
        return not self.is_finished and to_move(self.position) != self.person

    @property
    def winner(self) -> str | None:
        return self.agent.board.winner(self.position)

    @property
    def winning_cells(self) -> tuple[int, ...]:
        return self.agent.board.winning_cells(self.position)

    @property
    def game(self) -> Game:
        """The game so far, in the form that training gives too."""
        return Game(self.moves, self.winner, self.winning_cells)

    def person_moves(self, cell: int) -> Move:
        if not self.is_persons_turn:
            raise InputError("the game is over" if self.is_finished else "it is the agent's turn")
        if cell not in self.agent.board.moves(self.position):
            raise InputError(self.agent.board.refusal(cell))
        return self._play(int(cell), "opponent")

    def agent_moves(self, preferences: Mapping[int, float] | None = None) -> Move:
        """It goes by its values, or by `preferences` for the moves, such as a search has found."""
        if not self.is_agents_turn:
            raise InputError("the game is over" if self.is_finished else "it is your turn")
        epsilon = checked_number("epsilon", self.epsilon, 0, 1)
        options = preferences or self.agent.move_values(self.position)
        values, moves = np.array([*options.values()]), np.arange(len(options), dtype=np.uint32)
        move, kind = td.epsilon_greedy(
            values, moves, epsilon, self._rng, no_plies(len(moves)).spare
        )
        return self._play(list(options)[move], KINDS[kind])

    def undo(self) -> Move:
        """Take back the last move, and what the agent learned from it unless it trained since."""
        if not self.moves:
            raise InputError("there is no move to undo")
        before, agent = self._history.pop(), self.agent
        if before.agent is agent and before.training_games == agent.training_games:
            agent.person_games = before.person_games
            before.unlearn()
        move, self.moves = self.moves[-1], self.moves[:-1]
        return move

    def hand_over(self, agent: Agent, known: int = 0) -> None:
        """Go on with another agent, which learns from the moves after the first `known` ones."""
        self.agent = agent
        later, self._history = self._history[known:], self._history[:known]
        for count, before in enumerate(later, start=known + 1):
            self._learn(self.moves[:count], before.settings)

    def _play(self, cell: int, kind: MoveKind) -> Move:
        agent, settings = self.agent, self.agent.settings
        if self.alpha is not None:
            settings = replace(settings, alpha=checked_schedule("alpha", self.alpha))
        position, options = agent.board.moves(self.position)[cell], agent.move_values(self.position)
        moves = (*self.moves, Move(to_move(self.position), cell, position, kind, options, ()))
        backups = self._learn(moves, settings if self.learning else None)
        self.moves += (replace(moves[-1], backups=backups),)
        return self.moves[-1]

    def _learn(self, moves: tuple[Move, ...], settings: Settings | None) -> tuple[Backup, ...]:
        agent = self.agent
        unlearn = agent.V.undoing([move.position for move in moves])
        counts = agent.training_games, agent.person_games
        self._history.append(_Before(agent, *counts, unlearn, settings))
        return agent.learn_from(moves, settings) if settings else ()
