"""V₀, V₁, V₂ …, all worked out at once, and what is known part of the way through a sweep."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from game.screens.rover.derived import remembered
from game.screens.rover.solved import Exact
from game.screens.rover.world.scene import limits_of
from learning.markov.model import Flags, Floats, Model
from learning.markov.stopping import Stop
from learning.markov.value_iteration import Iterates, iterates
from learning.markov.worked_backups import Backup, worked_backup

CLOSE_ENOUGH = 1e-7  # as a share of the largest value
FEWEST_SWEEPS, MOST_SWEEPS, MOST_UNDISCOUNTED = 3, 1000, 500
MOST_VALUES = 6_000_000


@dataclass(frozen=True, eq=False)
class Sweeps:
    iterates: Iterates
    exact: Exact
    horizon: int | None
    errors: Floats | None
    bounds: Floats | None  # γᵏ bounds the error only with an infinite horizon
    last: int  # the last sweep that is worth watching, or that there is room to keep
    arrives: bool  # whether that one has the exact values

    @property
    def model(self) -> Model:
        return self.iterates.model


class Moment(NamedTuple):
    """The first `done` states have had their backup of sweep `k`; the others stand at k − 1."""

    k: int
    done: int
    values: Floats
    limits: tuple[float, float]
    best: Flags | None  # for each choice, whether the max picked it
    backup: Backup | None  # of the state in focus


def swept(model: Model, exact: Exact, horizon: int | None, stop: Stop) -> Sweeps:
    count = min(horizon or _sweeps_needed(model.gamma), max(1, MOST_VALUES // len(model.states)))
    found, V = iterates(model, count, stop=stop), exact.values
    if V is None:
        return Sweeps(found, exact, horizon, None, None, count, False)
    errors = found.errors(V)
    close = errors <= CLOSE_ENOUGH * errors[0]
    if horizon:
        return Sweeps(found, exact, horizon, errors, None, count, count == horizon)
    last = min(count, max(FEWEST_SWEEPS, int(close.argmax()))) if close.any() else count
    bounds = found.error_bounds(V) if model.gamma < 1 else None
    return Sweeps(found, exact, None, errors, bounds, last, bool(close[last]))


def _sweeps_needed(gamma: float) -> int:
    if gamma in (0, 1):
        return MOST_UNDISCOUNTED if gamma else FEWEST_SWEEPS
    return min(MOST_SWEEPS, FEWEST_SWEEPS + int(math.log(CLOSE_ENOUGH) / math.log(gamma)))


@remembered
def moment_of(sweeps: Sweeps, k: int, done: int, focus: int) -> Moment:
    model, V = sweeps.model, sweeps.iterates.values
    limits = limits_of(V[k], V[max(0, k - 1)], sweeps.exact.values)
    nothing = np.zeros(len(model.dynamics.action), np.bool_) if model.has_actions else None
    if k == 0:
        return Moment(0, done, V[0], limits, nothing, None)
    best = nothing
    if nothing is not None:
        split = model.dynamics.first_choice[done]
        earlier = sweeps.iterates.best(k - 1) if k > 1 and done < len(V[k]) else nothing
        best = np.concatenate((sweeps.iterates.best(k)[:split], earlier[split:]))
    values = np.concatenate((V[k, :done], V[k - 1, done:]))
    return Moment(k, done, values, limits, best, worked_backup(model, V[k - 1], focus, None, k))
