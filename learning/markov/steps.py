"""Steps, which are all that an agent sees of a model: one at a time, or many as arrays."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from learning.errors import InputError
from learning.markov.model import NO_ACTION, Flags, Floats, Indices, Model

UNKNOWN = -2
"""The action or next state of a typed step that does not say."""


class Step(NamedTuple):
    state: int
    action: int
    reward: float
    """The state's reward plus that of the outcome."""
    next_state: int
    ended: bool
    """The episode is over, and `next_state` is not visited. Being cut short is not ending."""


class Steps(NamedTuple):
    """The fields of `Step`, with an entry for each step."""

    state: Indices
    action: Indices
    reward: Floats
    next_state: Indices
    ended: Flags

    @staticmethod
    def of(steps: Sequence[Step]) -> "Steps":
        types = (np.int32, np.int32, np.float64, np.int32, np.bool_)
        return Steps._make(map(np.array, zip(*steps, strict=True), types))

    def listed(self) -> list[Step]:
        return list(map(Step._make, zip(*(column.tolist() for column in self), strict=True)))


class Experience(NamedTuple):
    """Steps in the order taken, over any number of episodes."""

    steps: Steps
    age: Indices
    """Each step's place in its episode, from 0."""
    is_last: Flags
    """The episode ends here, or is cut short."""
    kind: Indices
    """Equal for steps that are equal, so that they can be counted: the index of the outcome."""

    def part(self, begin: int, end: int | None = None) -> "Experience":
        steps = Steps._make(column[begin:end] for column in self.steps)
        return Experience(steps, self.age[begin:end], self.is_last[begin:end], self.kind[begin:end])

    @staticmethod
    def joined(parts: "Sequence[Experience]") -> "Experience":
        steps, *others = zip(*parts, strict=True)
        columns = zip(*steps, strict=True)
        return Experience(Steps._make(map(np.concatenate, columns)), *map(np.concatenate, others))


def steps_of(model: Model, outcomes: Indices | None = None) -> Steps:
    """The steps in which these outcomes, by default all of the model's, came up."""
    dynamics = model.dynamics
    if outcomes is None:
        outcomes = np.arange(len(dynamics.reward), dtype=np.int32)
    choice = dynamics.first_outcome.searchsorted(outcomes, side="right") - 1
    state = dynamics.first_choice.searchsorted(choice.astype(np.int32), side="right") - 1
    return Steps(
        state.astype(np.int32),
        dynamics.action[choice],
        dynamics.state_reward[state] + dynamics.reward[outcomes],
        dynamics.next_state[outcomes],
        dynamics.ends[outcomes],
    )


def starting_from(model: Model, start: str | int | None) -> Floats:
    """The probability of starting in each state: as `start` says, or else as the model does."""
    if start is None:
        return model.start
    chances = np.zeros(len(model.states))
    chances[model.states.index_of(start)] = 1
    return chances


def offered_choice(model: Model, state: int, action: str | int | None) -> int:
    """The choice of `action` in `state`. None will do where there is nothing to decide."""
    choices = model.choices_of(state)
    actions = model.dynamics.action[choices]
    if actions[0] == NO_ACTION or (action is None and len(choices) == 1):
        return choices[0]
    index = None if action is None else model.actions.index_of(action)
    if index is None or (choice := model.choice(state, index)) is None:
        fault = "so choose one" if index is None else f"not {model.actions[index]}"
        name, offered = model.states[state], model.actions.listed(actions)
        raise InputError(f"state {name} offers {offered}, {fault}")
    return choice


def take_step(
    model: Model, state: str | int, action: str | int | None, rng: np.random.Generator
) -> Step:
    """One step with a chosen action. A terminal state pays and ends, whatever the action."""
    outcomes = model.outcomes_of(offered_choice(model, model.states.index_of(state), action))
    chances = model.dynamics.probability[outcomes.start : outcomes.stop]
    drawn = outcomes.start + chances[:-1].cumsum().searchsorted(rng.random(1), side="right")
    return steps_of(model, drawn.astype(np.int32)).listed()[0]
