"""`solve`: the values of a model, by evaluation if it has one action and by control if several."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, get_args

import numpy as np

from learning.errors import InputError, checked_count, checked_number
from learning.markov.backup import action_names, greedy, q_table
from learning.markov.bounds import Answer
from learning.markov.endings import Arrows
from learning.markov.linear import is_narrow
from learning.markov.model import Flags, Floats, Indices, Model, check_is_model
from learning.markov.modified import modified_policy_iteration
from learning.markov.policies import PolicyLike, make_policy, reward_process
from learning.markov.policy_iteration import (
    Round,
    first_choices,
    improvement,
    policy_iteration,
    rounds,
)
from learning.markov.stopping import Stop
from learning.markov.undiscounted import Undiscounted
from learning.markov.value_iteration import MAX_SWEEPS, finite_horizon, value_iteration

Method = Literal["auto", "direct", "value-iteration", "policy-iteration"]
METHODS: tuple[str, ...] = get_args(Method)
DEFAULT_TOLERANCE = 1e-8
ALWAYS_EXACT = 500
"""Up to this many states, `auto` solves exactly wherever elimination is cheap."""
EXACT_TIE = 1e-11
"""After an exact evaluation, Q values further apart than this share of V are never a tie."""


@dataclass(frozen=True, eq=False)
class Solution:
    model: Model
    """The model that was solved, with its γ. Under a given policy, that is its reward process."""
    values: Floats
    choices: Indices = field(repr=False)
    """One choice for each state, which together attain `values`. (With a horizon: for now.)"""
    error_bound: float
    """No value is further than this from the true one, rounding included."""
    iterations: int
    """Sweeps of value iteration, or else the number of policies evaluated."""
    method: str
    """The one that ran: as in `METHODS`, or `modified-policy-iteration`."""
    horizon: int | None
    next_values: Floats = field(repr=False)
    """The values one step later: `values` itself, unless there is a horizon."""

    @cached_property
    def q(self) -> Floats:
        """Q as a (states, actions) array, with NaN where a state does not offer the action."""
        return q_table(self.model, self.next_values)

    @cached_property
    def best(self) -> Flags:
        """For each choice, whether it ties for best: whether the error bound allows that it is."""
        within = 2 * self.model.gamma * self.error_bound
        if self.method == "policy-iteration":
            within = min(within, EXACT_TIE * float(abs(self.values).max()))
        best = greedy(self.model, self.next_values, within)
        best[self.choices] = True
        return best

    @cached_property
    def policy(self) -> list[list[str]] | None:
        """For each state, all its best actions (none if terminal). None if nothing was decided.

        They come in the model's order, except that taking the first always attains `values`.
        """
        if not self.model.has_actions:
            return None
        names = action_names(self.model, self.best)
        for state in np.flatnonzero(self._falls_short(first_choices(self.model, self.best))):
            chosen = self.model.actions[self.model.dynamics.action[self.choices[state]]]
            names[state].sort(key=chosen.__ne__)
        return names

    def _falls_short(self, tied: Indices) -> Flags:
        """Where these choices tie only within the error bound, or go round for ever at γ = 1."""
        if self.model.gamma == 1 and self.horizon is None:
            return Arrows(self.model).stuck(tied) & ~self.model.terminal
        return ~greedy(self.model, self.next_values)[tied] & ~self.model.terminal


def solve(
    model: Model,
    *,
    gamma: float | None = None,
    horizon: int | None = None,
    policy: PolicyLike | None = None,
    method: Method | str = "auto",
    tolerance: float = DEFAULT_TOLERANCE,
    stop: Stop | None = None,
) -> Solution:
    """The best values and actions of `model`, or the values of following `policy`.

    `tolerance` bounds the distance from the true values; where floats cannot reach it,
    `error_bound` gives what was reached. A horizon is always solved by value iteration, and γ = 1
    without one by exact evaluation, which raises `NoValuesError` if there are no values.
    `StoppedError` is raised soon after `stop()` turns true.
    """
    check_is_model("solve", model)
    if method not in METHODS:
        raise InputError(f"there is no method '{method}': there are {', '.join(METHODS)}")
    tolerance = checked_number("the tolerance", tolerance, 0)
    model = model.with_gamma(gamma)
    if policy is not None:
        model = reward_process(model, policy)
    if horizon is not None:
        horizon = checked_count("the horizon", horizon, 1, MAX_SWEEPS)
        answer, next_values = finite_horizon(model, horizon, stop)
        return Solution(model, *answer, "value-iteration", horizon, next_values)
    answer, method = _infinite_horizon(model, method, tolerance, stop)
    return Solution(model, *answer, method, None, answer.values)


def _infinite_horizon(
    model: Model, method: str, tolerance: float, stop: Stop | None
) -> tuple[Answer, str]:
    exact = "policy-iteration" if model.has_actions else "direct"
    look_ahead = method != "policy-iteration"
    if model.gamma == 1:
        return Undiscounted(model, look_ahead, stop).solve(), exact
    if method == "value-iteration":
        return value_iteration(model, tolerance, stop), method
    if method == "auto" and (len(model.states) > ALWAYS_EXACT or not is_narrow(model)):
        return modified_policy_iteration(model, tolerance, stop), "modified-policy-iteration"
    return policy_iteration(model, first_choices(model), look_ahead, stop), exact


def policy_iteration_rounds(
    model: Model, start: PolicyLike | None = None, stop: Stop | None = None
) -> list[Round]:
    """Every round of the textbook's policy iteration, for watching.

    It starts from the likeliest actions of `start`, by default each state's first. At γ = 1 it
    replaces those that would never end the episode, since they have no values to improve on.
    """
    choices = first_choices(model)
    if start is not None:
        probability = make_policy(model, start).probability
        most = np.maximum.reduceat(probability, model.dynamics.first_choice[:-1])
        choices = first_choices(model, probability == most[model.state_of_choices()])
    if model.gamma == 1:
        return list(Undiscounted(model, False, stop).rounds(choices))
    return list(rounds(model, choices, improvement(model, False), stop))
