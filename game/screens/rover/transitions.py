"""A model's transitions as they are drawn, and which of them the user is pointing at."""

from collections.abc import Callable
from functools import cache, partial
from typing import NamedTuple

from game.screens.rover.derived import remembered, remembered_across_gamma
from game.screens.rover.figures import WriteNumber
from game.screens.rover.words import action_names
from game.ui.interface import Ui
from learning.markov import rows
from learning.markov.dynamics import Indices
from learning.markov.model import Model
from learning.markov.rows import END, Transition

leading_actions = remembered(rows.leading_actions)


class Transitions(NamedTuple):
    """Those of one action in each state. Their arrows and matrix cells light each other."""

    model: Model
    action: int = 0
    click: Callable[[int, int], object] | None = None  # takes a state and a next state
    secret: int = -1  # the state whose probabilities the user is to predict
    taken: Indices | None = None  # each state's own action, in place of `action`

    def action_in(self, state: int) -> int:
        return self.action if self.taken is None else int(self.taken[state])

    @property
    def whose(self) -> str:
        if self.taken is None:
            return action_names(self.model)[self.action]
        return "the policy's actions"

    def out_of(self, state: int) -> list[Transition]:
        return [] if state == self.secret else _rows(self.model)(state, self.action_in(state))

    def tip(self, transition: Transition, number: WriteNumber) -> str:
        state, next_state, probability, reward = transition
        model = self.model
        given = model.states[state]
        if model.has_actions:
            given += f", {action_names(model)[self.action_in(state)]}"
        to = "end" if next_state == END else model.states[next_state]
        pays = f", and it pays {number(reward)}" if reward else ""
        return f"P({to} | {given}) = {number(probability)}{pays}"


def pointed_transition(ui: Ui) -> tuple[int, int] | None:
    """The state and next state of the arrow or matrix cell under the pointer or the focus."""
    match ui.controls.attended.split("."):
        case [*_, "arrow" | "cell", state, to] if state.isdigit() and to.lstrip("-").isdigit():
            return int(state), int(to)
    return None


@remembered_across_gamma
def _rows(model: Model) -> Callable[[int, int], list[Transition]]:
    return cache(partial(rows.row_of, model))
