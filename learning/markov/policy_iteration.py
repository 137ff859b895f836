"""Policy iteration for γ < 1: evaluate a policy exactly, improve it, and repeat."""

from collections import deque
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from learning.markov.backup import greedy_sweep, rounding
from learning.markov.bounds import Answer, bracket
from learning.markov.in_place import sweep_both_ways
from learning.markov.linear import TooManyStepsError, policy_values
from learning.markov.model import Flags, Floats, Indices, Model
from learning.markov.stopping import Stop


class Round(NamedTuple):
    """One evaluation and one improvement. In the last round, `improved` equals `choices`."""

    choices: Indices
    """The choice that the policy takes in each state."""
    values: Floats
    """That policy's exact values."""
    improved: Indices
    """The choices that are greedy for those values. A tie keeps the old choice."""


Improve = Callable[[Indices, Floats, float], Indices]
"""Given choices, their values and a margin: the choices that beat them by over the margin."""


def rounds(model: Model, choices: Indices, improve: Improve, stop: Stop | None) -> Iterator[Round]:
    """Goes on until no choice can be bettered by more than rounding.

    A true improvement raises the values. One that fails to was a tie, broken by rounding: it is
    dropped and the margin is widened, so the rounds cannot go in a circle.
    """
    values, caution = policy_values(model, choices, stop), 2.0
    while True:
        improved = improve(choices, values, caution * rounding(model, values))
        if np.array_equal(improved, choices):
            yield Round(choices, values, choices)
            return
        try:
            new_values = policy_values(model, improved, stop)
        except TooManyStepsError:
            new_values = values
        if (new_values - values).sum() > 0:
            yield Round(choices, values, improved)
            choices, values = improved, new_values
        else:
            caution *= 16


def last_round(all_rounds: Iterator[Round]) -> tuple[Round, int]:
    """The last round and the number of rounds, keeping no others in memory."""
    [(count, last)] = deque(enumerate(all_rounds, 1), maxlen=1)
    return last, count


def improvement(model: Model, look_ahead: bool) -> Improve:
    """The greedy step. With `look_ahead`, sweeps in place carry it further, to save rounds."""

    def improve(choices: Indices, values: Floats, margin: float) -> Indices:
        swept, improved = greedy_sweep(model, values, choices, margin)
        if look_ahead and not np.array_equal(improved, choices):
            sweep_both_ways(model, swept, improved, margin)
        return improved

    return improve


def first_choices(model: Model, allowed: Flags | None = None) -> Indices:
    """Each state's first choice, or its first among those allowed."""
    firsts = model.dynamics.first_choice[:-1]
    if allowed is None:
        return firsts.copy()
    listed = np.flatnonzero(allowed).astype(np.int32)
    return listed.take(np.append(0, np.cumsum(allowed))[firsts])


def policy_iteration(model: Model, start: Indices, look_ahead: bool, stop: Stop | None) -> Answer:
    improve = improvement(model, look_ahead)
    last, count = last_round(rounds(model, start, improve, stop))
    swept, choices = greedy_sweep(model, last.values, last.choices)
    found = bracket(model, last.values, swept)
    # The values are already exact: a shift would only spread their rounding.
    return Answer(swept, choices, max(found.high, -found.low) + found.rounding, count)
