"""What a race can measure of each run, and the exact figure that it should come to."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from learning.errors import InputError
from learning.markov.building import rebuilt
from learning.markov.dynamics import Floats
from learning.markov.learners.environment import Log, is_final
from learning.markov.learners.setup import Setup
from learning.markov.model import Model
from learning.markov.policies import reward_process
from learning.markov.policy_forms import Policy
from learning.markov.solving import solve


class RunRecord(NamedTuple):
    """One run."""

    log: Log
    gaps: Floats
    """For each pair, how much less it is worth than its state's best, in this run's world."""
    marks: Floats
    errors: list[Floats]
    """Learned minus exact values, at each mark."""
    rewards: list[float]
    """The total so far, at each mark."""


@dataclass(frozen=True)
class Measure:
    name: str
    title: str
    of: Callable[[RunRecord], Floats]
    exact: Callable[[Setup, Policy], float] | None = None
    """What it comes to under a policy."""
    taken: Literal["each episode", "at marks"] = "each episode"
    is_share: bool = False
    log_scale: bool = False

    @property
    def settles(self) -> bool:
        """Whether it comes to a level, so that its last values can be averaged."""
        return self.exact is not None

    def exact_under(self, setup: Setup, policy: Policy) -> float | None:
        with suppress(InputError):
            return self.exact(setup, policy) if self.exact else None
        return None


def _expected_return(setup: Setup, policy: Policy) -> float:
    return float(setup.starts @ solve(setup.model, gamma=1, policy=policy).values)


def _expected_length(setup: Setup, policy: Policy) -> float:
    process = reward_process(setup.model, policy)
    outcomes, steps = process.outcomes()._replace(reward=0.0), 1.0 - is_final(process)
    counting = rebuilt(process, outcomes=outcomes, state_reward=steps, gamma=1)
    return float(setup.starts @ solve(counting).values)


def _average_reward(setup: Setup, policy: Policy) -> float:
    from learning.markov.long_run import long_run  # which needs scipy

    process = rebuilt(reward_process(setup.model, policy), start=setup.starts)
    return float(long_run(process).shares @ process.dynamics.expected_reward)


def _share_of_best_starts(setup: Setup, policy: Policy) -> float:
    model = setup.model
    starting = setup.starts[model.state_of_pairs()]
    return float(starting @ (policy.probability * (action_gaps(model) == 0)))


def action_gaps(model: Model) -> Floats:
    best = solve(model)
    Q = best.q[model.state_of_pairs(), model.action_of_pair]
    return np.where(best.best, 0.0, best.values[model.state_of_pairs()] - Q)


RETURN = Measure("returns", "Return per episode", lambda run: run.log.returns, _expected_return)
LENGTH = Measure(
    "lengths", "Steps per episode", lambda run: run.log.lengths, _expected_length, log_scale=True
)
REGRET = Measure("regret", "Total regret", lambda run: run.gaps[run.log.first_pairs].cumsum())
BEST_ACTION = Measure(
    "best_action",
    "Share of best first actions",
    lambda run: 1.0 * (run.gaps[run.log.first_pairs] == 0),
    _share_of_best_starts,
    is_share=True,
)
REWARD = Measure(
    "reward_per_step",
    "Reward per step",
    lambda run: np.diff(run.rewards, prepend=0) / np.diff(run.marks, prepend=0),
    _average_reward,
    taken="at marks",
)
RMS_ERROR = Measure(
    "rms_error",
    "Root mean square error",
    lambda run: np.sqrt(np.square(run.errors).mean(axis=1)),
    taken="at marks",
)
LARGEST_ERROR = Measure(
    "largest_error",
    "Largest error",
    lambda run: np.abs(run.errors).max(axis=1),
    taken="at marks",
    log_scale=True,
)
