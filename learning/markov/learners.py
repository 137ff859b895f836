"""A learner: one method, fed a seeded stream of sampled steps, and measured as it goes."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count

import numpy as np

from learning.errors import InputError, checked_count, checked_number
from learning.markov.backup import action_names
from learning.markov.methods import Change, Method, MonteCarlo, QLearning, TemporalDifference
from learning.markov.model import Flags, Floats, Model
from learning.markov.model_based import ModelBased
from learning.markov.policies import Policy, PolicyLike, make_policy
from learning.markov.sampling import experience
from learning.markov.solving import solve
from learning.markov.steps import UNKNOWN, Experience, Step, Steps
from learning.seeds import chosen_seed

METHODS = {
    "first-visit": "First-visit Monte Carlo",
    "every-visit": "Every-visit Monte Carlo",
    "td": "TD(0)",
    "q-learning": "Q-learning",
    "model-based": "Model-based learning",
}
MAX_STEPS = 10_000_000_000
MAX_TRACED_STEPS = 10_000
_LARGE_MODEL = 20_000
"""In outcomes. Past this, measuring the error would cost more than learning, so it is rarer."""


@dataclass(frozen=True)
class Lesson:
    """One step, and what the learner made of it."""

    step: Step
    age: int
    """The step's place in its episode, from 0."""
    cut_short: bool
    changes: list[Change]
    """Monte Carlo makes none until the episode is over, and then all of them."""


class Learner:
    """Follows `policy`, from `start` or else from any state. Advance it in one call or many.

    `exact` holds what it should reach: the policy's values, or for Q-learning and the model-based
    agent the best ones. They are only for measuring `error`: the method never sees them.
    """

    def __init__(
        self,
        model: Model,
        method: str,
        *,
        policy: PolicyLike | None = None,
        alpha: float | None = None,
        start: str | int | None = None,
        seed: int | None = None,
    ) -> None:
        self.model, self.method, self.alpha = model, method, checked_alpha(alpha)
        self.behaviour, self.seed = make_policy(model, policy), chosen_seed(seed)
        starts = range(len(model.states)) if start is None else [model.states.index_of(start)]
        self._starts = np.array(starts, np.int32)
        self.seeks_best = _new_method(model, method, alpha).seeks_best
        self.exact = solve(model, policy=None if self.seeks_best else self.behaviour)
        self.reset()

    def reset(self) -> None:
        """Forget everything. The same steps will come again."""
        self._method = _new_method(self.model, self.method, self.alpha)
        self.cut_off = self._method.cut_off
        self._blocks = experience(self.model, self.behaviour, self._starts, self.cut_off, self.seed)
        self._ahead = next(self._blocks)
        self.steps = self.episodes = 0
        self.errors = [(0, self.error)]
        """(steps, error) at fixed marks, evenly spaced on a log axis."""

    def advance(
        self,
        steps: int,
        trace: bool = False,
        on_progress: Callable[[int], None] = lambda done: None,
    ) -> list[Lesson]:
        """Take more steps, giving their lessons if `trace`. `on_progress` may raise to stop."""
        goal = self.steps + checked_count(
            "the number of steps", steps, 0, MAX_TRACED_STEPS if trace else MAX_STEPS
        )
        lessons = []
        while self.steps < goal:
            mark = self._next_mark()
            taken = self._take(min(goal, mark) - self.steps)
            changes = self._method.learn(taken, trace)
            self.steps += len(taken.age)
            self.episodes += int(np.count_nonzero(taken.is_last))
            if self.steps == mark:
                self.errors.append((mark, self.error))
            if trace:
                lessons += _lessons(taken, changes)
            on_progress(self.steps)
        return lessons

    def go_to(self, steps: int) -> None:
        """Be as after so many steps. Going back replays the run from its start."""
        if checked_count("the number of steps", steps) < self.steps:
            self.reset()
        self.advance(steps - self.steps)

    @property
    def values(self) -> Floats:
        return self._method.values

    @property
    def steps_to_episode_end(self) -> int:
        """Until this episode ends or is cut short; fewer, if that is too far ahead to sample."""
        ahead = self._ahead.is_last
        return int(ahead.argmax()) + 1 if ahead.any() else max(1, len(ahead))

    @property
    def error(self) -> float:
        """The largest distance of any value from the exact one."""
        return float(abs(self.values - self.exact.values).max())

    @property
    def q(self) -> Floats | None:
        """Q as a (states, actions) array, NaN where not offered. None if the method has no Q."""
        if (Q := self._method.q_values) is None:
            return None
        offered = Policy(np.ones(len(Q))).table(self.model) > 0
        return np.where(offered, Policy(Q).table(self.model), np.nan)

    @property
    def best(self) -> Flags | None:
        """For each choice, whether the learner rates it best. None if it decides nothing."""
        return self._method.best if self.model.has_actions else None

    @property
    def policy(self) -> list[list[str]] | None:
        """For each state, the names of the actions that it rates best."""
        return None if (best := self.best) is None else action_names(self.model, best)

    def policy_values(self) -> Floats:
        """What acting on `best`, with ties split evenly, is really worth."""
        if (best := self.best) is None:
            return self.exact.values
        ties = np.add.reduceat(best.astype(np.float64), self.model.dynamics.first_choice[:-1])
        return solve(self.model, policy=Policy(best / ties[self.model.state_of_choices()])).values

    @property
    def estimate(self) -> Model | None:
        """The model-based agent's model of the world."""
        return self._method.estimate if isinstance(self._method, ModelBased) else None

    @property
    def notes(self) -> list[str]:
        """Why some values may still be far off."""
        return self._method.notes

    def _take(self, most: int) -> Experience:
        if not len(self._ahead.age):
            self._ahead = next(self._blocks)
        taken, self._ahead = self._ahead.part(0, most), self._ahead.part(most)
        return taken

    def _next_mark(self) -> int:
        per_decade = 20 if len(self.model.dynamics.next_state) <= _LARGE_MODEL else 1
        index = math.floor(per_decade * math.log10(max(self.steps, 1)))
        marks: Iterator[int] = (round(10 ** (later / per_decade)) for later in count(index))
        return next(mark for mark in marks if mark > self.steps)


def checked_alpha(alpha: float | None) -> float | None:
    if alpha is not None and checked_number("α", alpha, 0, 1) == 0:
        raise InputError("α must be more than 0, or nothing is learned")
    return None if alpha is None else float(alpha)


def learned_from(
    model: Model, steps: Sequence[Step], method: str, alpha: float | None = None
) -> tuple[list[Change], Floats]:
    """The updates that one episode causes, starting from 0, and the values after them.

    Monte Carlo takes the returns as listed, even if the episode was cut short. TD and Q-learning
    skip a step that does not say where it led, and Q-learning one that does not say its action.
    """
    learner = _new_method(model, method, checked_alpha(alpha))
    if isinstance(learner, MonteCarlo):
        is_last = np.arange(len(steps)) == len(steps) - 1
        changes = learner.learn_returns(Steps.of(steps), is_last, np.ones_like(is_last), True)
    elif isinstance(learner, TemporalDifference | QLearning):
        known = [step for step in steps if step.ended or step.next_state != UNKNOWN]
        known = [step for step in known if step.action != UNKNOWN or not learner.seeks_best]
        changes = learner.learn_steps(Steps.of(known), True) if known else []
    else:
        raise InputError(f"{method} has no updates to write out for one episode")
    return changes, learner.values


def _new_method(model: Model, name: str, alpha: float | None) -> Method:
    match name:
        case "first-visit" | "every-visit":
            return MonteCarlo(model, name == "first-visit", alpha)
        case "td":
            return TemporalDifference(model, alpha)
        case "q-learning":
            return QLearning(model, alpha)
        case "model-based" if alpha is None:
            return ModelBased(model)
        case "model-based":
            raise InputError("the model-based agent counts, so it has no step size α")
    raise InputError(f"there is no method '{name}': there are {', '.join(METHODS)}")


def _lessons(taken: Experience, changes: list[Change]) -> list[Lesson]:
    lessons = [
        Lesson(step, age, is_last and not step.ended, [])
        for step, age, is_last in zip(
            taken.steps.listed(), taken.age.tolist(), taken.is_last.tolist(), strict=True
        )
    ]
    for change in changes:
        lessons[change.after].changes.append(change)
    return lessons
