"""What a view wants shown on the world, whatever shape the world has."""

import math
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from game.screens.rover.derived import remembered
from game.screens.rover.figures import WriteNumber, signed, steady
from game.screens.rover.transitions import Transitions
from game.screens.rover.words import action_names
from learning.markov.action_values import greedy_values
from learning.markov.dynamics import Flags, Floats
from learning.markov.model import Model
from learning.markov.steps import Step

MOST_LISTED = 10
LONGEST_TRAIL = 12


class Walker(NamedTuple):
    """The rover, or the token that stands for it. It makes its move whenever `move` changes."""

    state: int
    came_from: int | None = None  # the same state, if it slipped
    move: Hashable = None
    seconds: float = 0.7
    heading: int = 0  # −1 or 1, if it tried to go left or right

    @property
    def start(self) -> int:
        return self.state if self.came_from is None else self.came_from


class Flow(NamedTuple):
    """Values that flow back into `state`, by next state, whenever `backup` changes."""

    state: int
    values: Mapping[int, float]
    backup: Hashable
    seconds: float = 1.0


class TrailStep(NamedTuple):
    state: int
    next_state: int
    action: int
    exploratory: bool


def trail_of(steps: Sequence[Step]) -> list[TrailStep]:
    """For steps that no learner chose, so none of them explores."""
    moves = (step for step in steps[-LONGEST_TRAIL:] if min(step.action, step.next_state) >= 0)
    return [TrailStep(step.state, step.next_state, step.action, False) for step in moves]


class Invitation(NamedTuple):
    """What a view is about, and what to do first."""

    title: str
    text: str


@dataclass(frozen=True)
class Scene:
    """Arrays must be the same objects from frame to frame: large ones are drawn only once."""

    model: Model
    number: WriteNumber
    values: Floats | None = None
    caption: str = ""
    exact: Floats | None = None  # drawn as outlines
    exact_caption: str = ""
    limits: tuple[float, float] | None = None  # of the scale; by default those of the values
    hidden: int = -1  # the state whose value the user is to predict
    transitions: Transitions | None = None
    policy: Floats | Flags | None = None  # a weight for each pair
    lit: int = -1
    flow: Flow | None = None
    walker: Walker | None = None
    click: Callable[[int], object] | None = None
    click_tip: str = ""
    invitation: Invitation | None = None  # for the sky of a line, in place of the bars
    q: Floats | None = None  # by state and action, NaN where not offered; shown for `values`
    trail: Sequence[TrailStep] = ()  # the rover's latest steps, the newest last
    path: Sequence[int] = ()  # the states that the learner's best actions lead through
    best_path: Sequence[int] = ()
    exact_q: Floats | None = None  # a bandit's true means, laid out like `q`
    tries: Sequence[int] = ()  # how often each of a bandit's actions was taken
    click_action: Callable[[int], object] | None = None  # on a bandit's site
    key: str = "rover"  # begins the keys of its controls; two worlds in one frame need one each

    @cached_property
    def shown(self) -> Floats | None:
        """A number for each state: its value, or else the highest of its Q."""
        return _greedy_values(self.q) if self.values is None and self.q is not None else self.values

    @property
    def shown_or_exact(self) -> Floats | None:
        """What colours the states. None if the scene has no values at all."""
        return self.exact if self.shown is None else self.shown

    @cached_property
    def recent(self) -> list[TrailStep]:
        """The part of the trail that has not faded away."""
        return list(self.trail)[-LONGEST_TRAIL:]

    @property
    def last_action(self) -> int:
        return self.trail[-1].action if self.trail else -1

    @cached_property
    def span(self) -> tuple[float, float]:
        """The ends of the scale, with 0 between them."""
        low, high = self.limits or limits_of(self.shown, self.exact)
        return (low, high) if low < high else (0.0, 1.0)

    @property
    def largest(self) -> float:
        """The size of the values at the ends of the colour scale, whose middle is 0."""
        return max(-self.span[0], self.span[1])

    def written(self, values: Floats | None, state: int) -> str:
        if values is None:
            return ""
        return "?" if state == self.hidden else steady(self.number, float(values[state]))

    def reward_label(self, state: int) -> str:
        return signed(self.number, float(self.model.state_reward[state]))

    def actions_in(self, state: int) -> dict[int, float]:
        """The actions that the policy takes there, with their weights."""
        if self.policy is None or self.model.terminal[state] or state == self.hidden:
            return {}
        taken = [pair for pair in self.model.pairs_of(state) if self.policy[pair]]
        return {int(self.model.action_of_pair[c]): float(self.policy[c]) for c in taken}

    def actions_in_words(self, state: int) -> str:
        actions = self.actions_in(state)
        if 2 < len(actions) == len(self.model.pairs_of(state)):
            return "any"
        return action_names(self.model).listed(actions, most=4)

    def action_values(self, state: int) -> list[tuple[str, float]]:
        """The names of the actions on offer with their Q, the highest first."""
        row = [] if self.q is None or self.model.terminal[state] else self.q[state].tolist()
        named = [(action_names(self.model)[at], q) for at, q in enumerate(row) if not math.isnan(q)]
        return sorted(named, key=lambda each: -each[1])

    def tip(self, state: int) -> str:
        model = self.model
        reward = self.number(float(model.state_reward[state]))
        terminal = " (terminal)" if model.terminal[state] else ""
        lines = [f"{model.states[state]}{terminal} pays {reward}"]
        for caption, values in ((self.caption, self.values), (self.exact_caption, self.exact)):
            if values is not None and state != self.hidden:
                lines.append(f"{caption}: {self.number(float(values[state]), 4)}")
        if self.q is not None and state != self.hidden:
            for name, q in self.action_values(state)[:MOST_LISTED]:
                lines.append(f"Q for {name}: {self.number(q, 4)}")
        if group := next((each for each in model.alike if model.states[state] in each), None):
            lines.append(f"A learner cannot tell {', '.join(group[:MOST_LISTED])} apart.")
        if actions := self.actions_in_words(state):
            lines.append(f"Takes: {actions}")
        return "\n".join([*lines, self.click_tip]).strip()


_greedy_values = remembered(greedy_values)


@remembered
def limits_of(*arrays: Floats | None) -> tuple[float, float]:
    known = [np.zeros(1), *(array for array in arrays if array is not None)]
    return min(float(each.min()) for each in known), max(float(each.max()) for each in known)
