"""A Gymnasium environment that records the steps really taken in it."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from learning.draws import random_index
from learning.markov.code_check.calling import MisuseError
from learning.markov.files.gym_environment import Info, ModelEnv
from learning.markov.model import Model

MOST_STEPS = 200_000


class Taken(NamedTuple):
    state: int
    action: int
    reward: float
    next_state: int
    terminated: bool
    truncated: bool


class RecordingEnv(ModelEnv):
    """Its chance is its own, whatever seed the user's code passes."""

    def __init__(self, model: Model, limit: int = MOST_STEPS, seed: int = 0) -> None:
        super().__init__(model)
        self.nS, self.nA = len(model.states), len(model.actions)
        self.action_space.seed(seed)
        self.episodes: list[list[Taken]] = []
        self.before_step: Callable[[], object] = lambda: None
        """Called before each step and reset, when the last step has been learned from."""
        self._limit, self._rng, self.steps = limit, np.random.default_rng(seed), 0
        self._is_new = False

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[int, Info]:
        self.before_step()
        self._state, self._is_new = random_index(self._rng, self.model.start), True
        return self._state, {"action_mask": np.ones(self.nA, np.int8)}

    def step(self, action: Any) -> tuple[int, float, bool, bool, Info]:
        self.before_step()
        if self._state is None:
            raise MisuseError(
                "It steps with no episode under way: stop once an episode has terminated, and call "
                "env.reset() at the start of each."
            )
        if np.size(action) != 1 or action not in range(self.nA):
            raise MisuseError(
                f"The action {action} is not one of 0 to {self.nA - 1}. If it is a value, then max "
                "is used where argmax is wanted."
            )
        if self.steps == MOST_STEPS:
            raise MisuseError(
                f"It was still going after {MOST_STEPS:,} steps: it should run `episodes` episodes."
            )
        if self._is_new:
            self.episodes.append([])
            self._is_new = False
        ways = self.P[self._state][action := int(np.ravel(action)[0])]
        _, next_state, reward, terminated = ways[random_index(self._rng, np.array(ways)[:, 0])]
        truncated = not terminated and len(self.episodes[-1]) + 1 >= self._limit
        self.episodes[-1].append(
            Taken(self._state, action, reward, next_state, terminated, truncated)
        )
        self._state = None if terminated else next_state
        self.steps += 1
        return next_state, reward, terminated, truncated, {"action_mask": np.ones(self.nA, np.int8)}
