"""The ways to learn from experience. None of them samples, and none reads the true probabilities.

A method knows the states, the actions that each offers, and γ. The rest it must see.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from learning.markov import updates
from learning.markov.model import Flags, Floats, Model
from learning.markov.steps import Experience, Step, Steps
from learning.markov.updates import Estimates, Update, new_trace, updates_in
from learning.markov.worked_episodes import monte_carlo_update, q_update, td_update
from learning.notation import Working

CUT_OFF = 20
"""Short episodes from random starts keep every state in view, whatever the policy drifts to."""
LONGEST_EPISODE = 100_000
UNSEEN_DISCOUNT = 1e-3
"""Monte Carlo uses a visit only if what lies past the cut-off is discounted to less than this."""
PATIENCE = 10


class Change(NamedTuple):
    """One estimate that moved."""

    after: int
    """The step that set it off, counted from 0 in the experience given."""
    step: Step
    """The step that it learned from: for Monte Carlo, an earlier one."""
    working: Working
    update: Update | None = None


class Method(ABC):
    seeks_best = False
    """Whether it learns the best policy's values, rather than those of the policy followed."""
    cut_off = CUT_OFF

    @abstractmethod
    def learn(self, experience: Experience, trace: bool = False) -> list[Change]:
        """Learn from the next steps; with `trace`, say what changed."""

    @property
    @abstractmethod
    def values(self) -> Floats: ...

    @property
    def q_values(self) -> Floats | None:
        """Q for each choice, if the method keeps it."""
        return None

    @property
    def best(self) -> Flags | None:
        """For each choice, whether it is rated best, if the method seeks the best."""
        return None

    @property
    def notes(self) -> list[str]:
        return []


class MonteCarlo(Method):
    def __init__(self, model: Model, first_visit: bool, alpha: float | None = None) -> None:
        self._model, self._first_visit = model, first_visit
        self._V = Estimates.zeros(len(model.states), alpha, patience=1)
        self._unfinished: list[Experience] = []
        self._dropped = 0
        tail = _steps_that_matter(model.gamma)
        self._needs_ending = 2 * tail > LONGEST_EPISODE
        self._usable = LONGEST_EPISODE if self._needs_ending else max(CUT_OFF, int(tail))
        self.cut_off = LONGEST_EPISODE if self._needs_ending else self._usable + int(tail)

    def learn(self, experience: Experience, trace: bool = False) -> list[Change]:
        if not len(lasts := np.flatnonzero(experience.is_last)):
            self._unfinished.append(experience)
            return []
        whole = Experience.joined([*self._unfinished, experience.part(0, lasts[-1] + 1)])
        self._unfinished = [experience.part(lasts[-1] + 1)]
        episode = whole.is_last.cumsum() - whole.is_last
        # Late visits are dropped even if the episode ended: keeping those would favour quick ends.
        counts = whole.age < self._usable
        if self._needs_ending:
            ended = whole.steps.ended[whole.is_last]
            counts, self._dropped = ended[episode], self._dropped + int((~ended).sum())
        changes = self.learn_returns(whole.steps, whole.is_last, counts, trace)
        return [change._replace(after=int(lasts[episode[change.after]])) for change in changes]

    def learn_returns(
        self, steps: Steps, is_last: Flags, counts: Flags, trace: bool
    ) -> list[Change]:
        """Move each visit that `counts` towards the return up to its episode's last step."""
        rows, gamma = new_trace(len(is_last) * trace), self._model.gamma
        made = updates.monte_carlo(self._V, steps, is_last, counts, self._first_visit, gamma, rows)
        return _changes(self._model, steps, rows[:made], monte_carlo_update)

    @property
    def values(self) -> Floats:
        return self._V.value.copy()

    @property
    def notes(self) -> list[str]:
        notes = []
        if self._dropped:
            notes.append(
                f"at this γ Monte Carlo needs episodes that end, and it dropped {self._dropped:,} "
                f"that had not after {LONGEST_EPISODE:,} steps; TD does not need them to"
            )
        return notes + _unlearned(self._model, self._V.updates == 0, "has seen no return from")


class TemporalDifference(Method):
    def __init__(self, model: Model, alpha: float | None = None) -> None:
        self._model = model
        self._V = Estimates.zeros(len(model.states), alpha, patience_for(model.gamma))

    def learn(self, experience: Experience, trace: bool = False) -> list[Change]:
        return self.learn_steps(experience.steps, trace)

    def learn_steps(self, steps: Steps, trace: bool) -> list[Change]:
        rows = new_trace(len(steps.state) * trace)
        updates.temporal_difference(self._V, steps, self._model.gamma, rows)
        return _changes(self._model, steps, rows, td_update)

    @property
    def values(self) -> Floats:
        return self._V.value.copy()

    @property
    def notes(self) -> list[str]:
        return _unlearned(self._model, self._V.updates == 0, "has not visited")


class QLearning(Method):
    seeks_best = True

    def __init__(self, model: Model, alpha: float | None = None) -> None:
        self._model = model
        self._Q = Estimates.zeros(len(model.dynamics.action), alpha, patience_for(model.gamma))

    def learn(self, experience: Experience, trace: bool = False) -> list[Change]:
        return self.learn_steps(experience.steps, trace)

    def learn_steps(self, steps: Steps, trace: bool) -> list[Change]:
        model, rows = self._model, new_trace(len(steps.state) * trace)
        offered = model.dynamics.first_choice, model.dynamics.action
        updates.q_learning(self._Q, *offered, steps, model.gamma, rows)
        return _changes(model, steps, rows, q_update)

    @property
    def values(self) -> Floats:
        return np.maximum.reduceat(self._Q.value, self._model.dynamics.first_choice[:-1])

    @property
    def q_values(self) -> Floats:
        return self._Q.value.copy()

    @property
    def best(self) -> Flags:
        largest = self.values[self._model.state_of_choices()]
        return np.isclose(self._Q.value, largest, rtol=1e-9, atol=0)

    @property
    def notes(self) -> list[str]:
        return untried(self._model, self._Q.updates)


def patience_for(gamma: float) -> float:
    """The further ahead values look, the slower α must fall for early targets to fade."""
    return PATIENCE if gamma == 1 else max(PATIENCE, round(1 / (1 - gamma)))


def untried(model: Model, tries: NDArray[np.int64]) -> list[str]:
    fewest = np.minimum.reduceat(tries, model.dynamics.first_choice[:-1])
    lack = "has not tried every action in" if model.has_actions else "has not visited"
    return _unlearned(model, fewest == 0, lack)


def _unlearned(model: Model, states: Flags, lack: str) -> list[str]:
    names = model.states.listed(np.flatnonzero(states))
    return [f"the learner {lack} {names}"] if states.any() else []


def _steps_that_matter(gamma: float) -> float:
    """How many steps it takes γᵗ to fall to `UNSEEN_DISCOUNT`."""
    if gamma in (0, 1):
        return math.inf if gamma else 0
    return math.ceil(math.log(UNSEEN_DISCOUNT) / math.log(gamma))


def _changes(
    model: Model, steps: Steps, trace: Floats, write: Callable[[Model, Step, Update], Working]
) -> list[Change]:
    listed = steps.listed() if len(trace) else []
    return [
        Change(update.step, listed[update.step], write(model, listed[update.step], update), update)
        for update in updates_in(trace)
    ]
