"""The exact answers that every view stands beside."""

from dataclasses import dataclass

from game.screens.rover.derived import as_sentence
from learning.errors import InputError
from learning.markov.model import Floats, Model
from learning.markov.policies import Policy, deterministic_policy, make_policy, reward_process
from learning.markov.solving import Solution, solve
from learning.markov.stopping import Stop


@dataclass(frozen=True, eq=False)
class Exact:
    solution: Solution | None
    why_not: str = ""

    @property
    def values(self) -> Floats | None:
        return self.solution.values if self.solution else None


@dataclass(frozen=True, eq=False)
class Solved:
    """One model, γ, horizon and policy. It is a new object whenever any of them changes."""

    model: Model
    horizon: int | None
    policy: Policy
    process: Model  # the reward process that following the policy makes of the model
    followed: Exact
    best: Exact

    @property
    def horizon_in_words(self) -> str:
        return f"horizon {self.horizon}" if self.horizon else "infinite horizon"


def solved(model: Model, horizon: int | None, wanted: Policy | str, stop: Stop) -> Solved:
    """`wanted` is a policy, "uniform" or "optimal". Where none is optimal, it is uniform."""
    best = _exact(model, horizon, stop)
    if wanted == "optimal" and best.solution:
        policy = deterministic_policy(model, best.solution.choices, "optimal")
    else:
        policy = make_policy(model, wanted if isinstance(wanted, Policy) else None)
    process = reward_process(model, policy)
    followed = _exact(process, horizon, stop) if model.has_actions else best
    return Solved(model, horizon, policy, process, followed, best)


def _exact(model: Model, horizon: int | None, stop: Stop) -> Exact:
    try:
        return Exact(solve(model, horizon=horizon, stop=stop))
    except InputError as error:
        return Exact(None, as_sentence(str(error)))
