"""One game between a person and the agent, which learns by the same update as in training."""

from dataclasses import dataclass, field

import numpy as np

from learning.errors import InputError, checked_number
from learning.tictactoe import td
from learning.tictactoe.agent import Agent
from learning.tictactoe.board import checked_seat, other_seat, to_move
from learning.tictactoe.levels import PLAY_EPSILON
from learning.tictactoe.records import Backup, Game, Move, MoveKind
from learning.tictactoe.settings import checked_schedule


@dataclass
class _Before:
    """What a move changed in the agent, as it was before."""

    training_games: int
    person_games: int
    rows: list[tuple[int, float, int, int]] = field(default_factory=list)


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
    def agent_seat(self) -> str:
        return other_seat(self.person)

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
            raise InputError(f"cell {cell} is not free")
        return self._play(int(cell), "opponent")

    def agent_moves(self) -> Move:
        if not self.is_agents_turn:
            raise InputError("the game is over" if self.is_finished else "it is your turn")
        epsilon = checked_number("epsilon", self.epsilon, 0, 1)
        following = self.agent.board.moves(self.position)
        entries = self.agent.graph.nodes(following.values())
        values, dice = self.agent.table.values, int(self._rng.integers(td.FACES**3))
        move, exploratory = td.choose_move(values, entries, 0, len(entries), epsilon, dice)
        return self._play(list(following)[move], "exploratory" if exploratory else "greedy")

    def undo(self) -> Move:
        """Take back the last move, and what the agent learned from it unless it trained since."""
        if not self.moves:
            raise InputError("there is no move to undo")
        before, table = self._history.pop(), self.agent.table
        if before.training_games == self.agent.training_games:
            self.agent.person_games = before.person_games
            for entry, *row in reversed(before.rows):
                table.values[entry], table.visits[entry], table.updates[entry] = row
        move, self.moves = self.moves[-1], self.moves[:-1]
        return move

    def _play(self, cell: int, kind: MoveKind) -> Move:
        agent = self.agent
        alpha = checked_schedule(
            "alpha", agent.settings.alpha if self.alpha is None else self.alpha
        )
        options = agent.move_values(self.position)
        position = agent.board.moves(self.position)[cell]
        self._history.append(_Before(agent.training_games, agent.person_games))
        backups = self._learn(position, options[cell], kind, alpha) if self.learning else ()
        self.moves += (Move(to_move(self.position), cell, position, kind, options, backups),)
        return self.moves[-1]

    def _learn(
        self, position: str, value: float, kind: MoveKind, alpha: td.Schedule
    ) -> tuple[Backup, ...]:
        finished = self.agent.board.is_finished(position)
        self.agent.person_games += finished
        if kind == "opponent":
            target, is_backed_up = td.value_for_other(value), finished
        else:
            self.agent.table.visits[self._remembered(position)] += 1
            target = value
            is_backed_up = kind == "greedy" or self.agent.settings.back_up_exploratory
        afterstates = [move.position for move in self.moves if move.seat == self.agent_seat]
        if not (is_backed_up and afterstates):
            return ()
        terms = td.back_up(self.agent.table, self._remembered(afterstates[-1]), target, alpha)
        return (Backup(afterstates[-1], position, *terms),)

    def _remembered(self, position: str) -> int:
        """The entry of `position`, noted for undo because it is about to change."""
        entry = self.agent.graph.node(position)
        values, visits, updates = self.agent.table
        self._history[-1].rows.append((entry, values[entry], visits[entry], updates[entry]))
        return entry
