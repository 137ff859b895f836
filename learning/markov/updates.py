"""The learning rules: Monte Carlo, TD(0) and Q-learning (Sutton and Barto, 5.1, 6.1 and 6.5).

Each moves an estimate a fraction α of the way to a target, and sees nothing but sampled steps.
Each can write its updates into a `trace`, one row of `Update` for each.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from learning.compiled import compiled, inlined
from learning.markov.model import Floats, Indices
from learning.markov.steps import Steps


class Estimates(NamedTuple):
    """V for each state or Q for each choice, and the step size with which they learn."""

    value: Floats
    updates: NDArray[np.int64]
    constant_alpha: float
    patience: float
    """Unless it is constant, α = patience / (patience + earlier updates): 1 gives a plain mean."""

    @staticmethod
    def zeros(size: int, alpha: float | None, patience: float) -> "Estimates":
        return Estimates(np.zeros(size), np.zeros(size, np.int64), alpha or 0.0, float(patience))


class Update(NamedTuple):
    step: int
    """Which of the steps given, from 0, this update is for."""
    old: float
    next_value: float
    """V(s′) or the largest Q(s′, a′); for Monte Carlo, the return from the next step."""
    target: float
    alpha: float
    new: float


def new_trace(rows: int) -> Floats:
    return np.empty((rows, len(Update._fields)))


def updates_in(trace: Floats) -> list[Update]:
    return [Update(int(step), *numbers) for step, *numbers in trace.tolist()]


@inlined
def _move_towards(estimates: Estimates, entry: int, target: float) -> tuple[float, float, float]:
    old, patience = estimates.value[entry], estimates.patience
    alpha = estimates.constant_alpha or patience / (patience + estimates.updates[entry])
    new = old + alpha * (target - old)
    estimates.value[entry] = new
    estimates.updates[entry] += 1
    return old, alpha, new


@inlined
def _record(
    trace: Floats, row: int, step: int, later: float, target: float, move: tuple[float, ...]
) -> None:
    if len(trace):
        trace[row, 0], trace[row, 2], trace[row, 3] = step, later, target
        trace[row, 1], trace[row, 4], trace[row, 5] = move


@compiled
def temporal_difference(V: Estimates, steps: Steps, gamma: float, trace: Floats) -> None:
    """V(s) ← V(s) + α[r + γV(s′) − V(s)]"""
    for t in range(len(steps.state)):
        next_value = 0.0 if steps.ended[t] else V.value[steps.next_state[t]]
        target = steps.reward[t] + gamma * next_value
        _record(trace, t, t, next_value, target, _move_towards(V, steps.state[t], target))


@compiled
def q_learning(
    Q: Estimates, first_choice: Indices, action: Indices, steps: Steps, gamma: float, trace: Floats
) -> None:
    """Q(s, a) ← Q(s, a) + α[r + γ max Q(s′, a′) − Q(s, a)]

    `first_choice` and `action` say which actions each state offers, as in `Dynamics`.
    """
    for t in range(len(steps.state)):
        choice = first_choice[steps.state[t]]
        while action[choice] != steps.action[t]:
            choice += 1
        best = 0.0 if steps.ended[t] else _largest(Q.value, first_choice, steps.next_state[t])
        target = steps.reward[t] + gamma * best
        _record(trace, t, t, best, target, _move_towards(Q, choice, target))


@inlined
def _largest(Q: Floats, first_choice: Indices, state: int) -> float:
    best = -np.inf
    for choice in range(first_choice[state], first_choice[state + 1]):
        best = max(best, Q[choice])
    return best


@compiled
def returns_of(rewards: Floats, is_last: NDArray[np.bool_], gamma: float) -> Floats:
    """Gₜ = rₜ + γGₜ₊₁ for each step of episodes laid end to end."""
    returns = np.empty(len(rewards))
    later = 0.0
    for t in range(len(rewards) - 1, -1, -1):
        later = returns[t] = rewards[t] + (0.0 if is_last[t] else gamma * later)
    return returns


@compiled
def monte_carlo(
    V: Estimates,
    steps: Steps,
    is_last: NDArray[np.bool_],
    counts: NDArray[np.bool_],
    first_visit: bool,
    gamma: float,
    trace: Floats,
) -> int:
    """V(s) ← V(s) + α[G − V(s)], for each visit that `counts` in whole episodes laid end to end.

    Gives the number of updates made.
    """
    returns = returns_of(steps.reward, is_last, gamma)
    seen = np.zeros(len(V.value), np.bool_)
    made = begin = 0
    for t in range(len(returns)):
        state = steps.state[t]
        if counts[t] and not (first_visit and seen[state]):
            later = 0.0 if is_last[t] else returns[t + 1]
            _record(trace, made, t, later, returns[t], _move_towards(V, state, returns[t]))
            made += 1
        seen[state] = True
        if is_last[t]:
            for earlier in range(begin, t + 1):
                seen[steps.state[earlier]] = False
            begin = t + 1
    return made
