"""Running policy iteration in floats, where rounding can pass a tie off as an improvement."""

from collections import deque
from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from learning.markov.backup import q_values
from learning.markov.dynamics import Flags, Floats, Indices
from learning.markov.model import Model
from learning.markov.policy_iteration import Round, improve_policy, policy_iteration
from learning.markov.rounding import NEVER_A_TIE, q_rounding, value_rounding, value_sizes
from learning.markov.solvers.bounds import Answer, bracket
from learning.markov.solvers.equations import TooManyStepsError
from learning.markov.solvers.greedy_sweeps import gauss_seidel_sweeps, greedy_sweep
from learning.markov.solvers.linear import policy_values, sweeps_worth_an_evaluation
from learning.stopping import check_stop


class Discounted:
    """Policy iteration for γ < 1. With `look_ahead`, sweeps in place save it rounds."""

    def __init__(self, model: Model, look_ahead: bool) -> None:
        self.model, self.look_ahead = model, look_ahead
        self.caution = 1.0
        """How many times its rounding an action must be better by, to be switched to."""

    def evaluate(self, policy: Indices) -> Floats:
        return policy_values(self.model, policy)

    def improve(self, policy: Indices, V: Floats) -> Indices:
        improved = improve_policy(self.model, policy, V, caution=self.caution)
        return self.carried_further(policy, V, improved)

    def carried_further(self, policy: Indices, V: Floats, improved: Indices) -> Indices:
        if not self.look_ahead or np.array_equal(improved, policy):
            return improved
        Q, further = q_values(self.model, V), improved.copy()
        margin = 2 * self.caution * q_rounding(self.model, V, Q)[improved]
        rising = Q[improved]
        for _ in range(sweeps_worth_an_evaluation(self.model)):
            check_stop()
            before = further.copy()
            gauss_seidel_sweeps(self.model, rising, further, margin)
            if np.array_equal(further, before):
                break
        return further

    def with_values(
        self, policy: Indices, preferred: Flags | None = None, V: Floats | None = None
    ) -> Indices:
        """`policy`, changed where it has no values. With a discount, every policy has them."""
        return policy

    def rounds(self, policy: Indices) -> Iterator[Round]:
        """A true improvement raises the values. One that fails to is dropped, with more caution."""
        highest = None
        while True:
            steps = policy_iteration(policy, self.evaluate, self.improve)
            policy, V = next(steps)
            highest = V if highest is None else highest
            with suppress(TooManyStepsError):
                for improved, new in steps:
                    if not self.rises(highest, new):
                        break
                    yield Round(policy, V, improved)
                    policy, V, highest = improved, new, np.maximum(highest, new)
                else:
                    yield Round(policy, V, policy)
                    return
            self.caution *= 16

    def rises(self, V: Floats, new: Floats) -> bool:
        """Whether some value is higher by more than rounding, and none is really lower."""
        lower = new < V - self.caution * NEVER_A_TIE * value_sizes(self.model, V)
        return bool((new > V + value_rounding(self.model, V)).any() and not lower.any())


def last_round(rounds: Iterator[Round]) -> tuple[Indices, Floats, int]:
    """The last policy, its values and the number of rounds, keeping no others in memory."""
    [(count, last)] = deque(enumerate(rounds, 1), maxlen=1)
    return last.improved, last.values, count


def solve_exactly(model: Model, start: Indices, look_ahead: bool) -> Answer:
    policy, V, count = last_round(Discounted(model, look_ahead).rounds(start))
    swept, policy = greedy_sweep(model, V, policy)
    found = bracket(model, V, swept)
    # The values are already exact: a shift would only spread their rounding.
    error_bound = max(found.high, -found.low) + found.rounding
    return Answer(swept, policy, error_bound, count, exact_method(model))


def exact_method(model: Model) -> str:
    return "policy-iteration" if model.has_actions else "direct"
