"""A model's transitions as they are drawn, and which of them the user is pointing at."""

from collections.abc import Callable
from typing import NamedTuple

from game.screens.rover.derived import remembered
from game.ui.interface import Ui
from learning.markov.model import Model

END = -1
"""In place of a next state: the episode ends on the way."""


class Transition(NamedTuple):
    state: int
    next_state: int
    probability: float
    reward: float


class Transitions(NamedTuple):
    """Those of one action. Arrows and matrix cells that are drawn from these light each other."""

    model: Model
    action: int = 0
    click: Callable[[int, int], object] | None = None  # takes a state and a next state
    secret: int = -1  # the state whose probabilities the user is to predict

    def out_of(self, state: int) -> list[Transition]:
        return [] if state == self.secret else _rows(self.model, self.action)(state)

    def tip(self, transition: Transition, number: Callable[[float], str]) -> str:
        state, next_state, probability, reward = transition
        model = self.model
        given = model.states[state] + (f", {model.actions[self.action]}" * model.has_actions)
        to = "end" if next_state == END else model.states[next_state]
        pays = f", and it pays {number(reward)}" if reward else ""
        return f"P({to} | {given}) = {number(probability)}{pays}"


def pointed_transition(ui: Ui) -> tuple[int, int] | None:
    """The state and next state of the arrow or matrix cell under the pointer or the focus."""
    match ui.controls.attended.split("."):
        case [*_, "arrow" | "cell", state, to] if state.isdigit() and to.lstrip("-").isdigit():
            return int(state), int(to)
    return None


@remembered
def _rows(model: Model, action: int) -> Callable[[int], list[Transition]]:
    rows: dict[int, list[Transition]] = {}

    def row(state: int) -> list[Transition]:
        if state not in rows:
            rows[state] = _row(model, state, action)
        return rows[state]

    return row


def _row(model: Model, state: int, action: int) -> list[Transition]:
    """Outcomes that differ only in reward are one arrow, which names a reward if they share it."""
    dynamics, choice = model.dynamics, model.choice(state, action)
    merged: dict[int, Transition] = {}
    for outcome in () if choice is None else model.outcomes_of(choice):
        to = int(dynamics.next_state[outcome])
        to = END if dynamics.ends[outcome] and to == state else to
        chance, reward = float(dynamics.probability[outcome]), float(dynamics.reward[outcome])
        if earlier := merged.get(to):
            chance, reward = chance + earlier.probability, reward * (reward == earlier.reward)
        merged[to] = Transition(state, to, chance, reward)
    return list(merged.values())
