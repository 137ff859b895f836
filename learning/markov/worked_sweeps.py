"""V₀, V₁, V₂ …, all worked out at once, and what is known part of the way through a sweep."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from learning.markov.answers import Exact
from learning.markov.backup import q_table
from learning.markov.dynamics import Flags, Floats
from learning.markov.model import Model
from learning.markov.value_iteration import Iterates, iterates
from learning.markov.worked_backups import Backup, in_decimals, worked_backup
from learning.stopping import Stop

CLOSE_ENOUGH = 1e-7  # as a share of the largest value
SLIGHT_CHANGE = 1e-9  # as a share of the value
FEWEST_SWEEPS, MOST_SWEEPS, MOST_UNDISCOUNTED = 3, 1000, 500
FIRST_TRIES = (24, 72)
MOST_VALUES, MOST_ASKED_FOR = 6_000_000, 100_000


@dataclass(frozen=True, eq=False)
class Sweeps:
    iterates: Iterates
    exact: Exact
    horizon: int | None
    errors: Floats | None
    bounds: Floats | None  # γᵏ bounds the error only with an infinite horizon
    last: int  # the last sweep that is worth watching or was asked for, if there is room for it
    arrives: bool  # whether that one has the exact values

    @property
    def model(self) -> Model:
        return self.iterates.model

    @cached_property
    def first_blurred(self) -> int:
        """From this sweep on, a value is so near its limit that it could pass for that fraction."""
        V = self.iterates.values
        change = abs(np.diff(V, axis=0))
        is_slight = ((change > 0) & (change < SLIGHT_CHANGE * abs(V[1:]))).any(axis=1)
        return 1 + int(is_slight.argmax()) if is_slight.any() else len(V)


class Moment(NamedTuple):
    """The first `done` states have had their backup of sweep `k`; the others stand at k − 1."""

    k: int
    done: int
    values: Floats
    best: Flags | None  # for each pair, whether the max picked it
    backup: Backup | None  # of the state in focus


def room_for_sweeps(model: Model) -> int:
    return min(MOST_ASKED_FOR, max(1, MOST_VALUES // len(model.states)))


def swept(model: Model, exact: Exact, horizon: int | None, stop: Stop, fewest: int = 0) -> Sweeps:
    """Until the values settle or the horizon is reached, and then on to sweep `fewest`."""
    most = min(max(fewest, horizon or _sweeps_needed(model.gamma)), room_for_sweeps(model))
    # Without a discount there is no telling how many are needed, and a few often do.
    for count in FIRST_TRIES * (model.gamma == 1 and not horizon):
        if fewest <= count < most:
            sweeps = _so_many(model, exact, None, count, fewest, stop)
            if sweeps.arrives:
                return sweeps
    return _so_many(model, exact, horizon, most, fewest, stop)


def _so_many(
    model: Model, exact: Exact, horizon: int | None, count: int, fewest: int, stop: Stop
) -> Sweeps:
    found, V = iterates(model, count, stop=stop), exact.values
    if V is None:
        return Sweeps(found, exact, horizon, None, None, count, False)
    errors = found.errors(V)
    close = errors <= CLOSE_ENOUGH * errors[0]
    if horizon:
        return Sweeps(found, exact, horizon, errors, None, count, count == horizon)
    last = min(count, max(FEWEST_SWEEPS, fewest, int(close.argmax()))) if close.any() else count
    bounds = found.error_bounds(V) if model.gamma < 1 else None
    return Sweeps(found, exact, None, errors, bounds, last, bool(close[last]))


def _sweeps_needed(gamma: float) -> int:
    if gamma in (0, 1):
        return MOST_UNDISCOUNTED if gamma else FEWEST_SWEEPS
    return min(MOST_SWEEPS, FEWEST_SWEEPS + int(math.log(CLOSE_ENOUGH) / math.log(gamma)))


def moment_of(sweeps: Sweeps, k: int, done: int, focus: int) -> Moment:
    model, V = sweeps.model, sweeps.iterates.values
    nothing = np.zeros(len(model.dynamics.action), np.bool_) if model.has_actions else None
    if k == 0:
        return Moment(0, done, V[0], nothing, None)
    best = nothing
    if nothing is not None:
        split = model.dynamics.first_pair[done]
        earlier = sweeps.iterates.best(k - 1) if k > 1 and done < len(V[k]) else nothing
        best = np.concatenate((sweeps.iterates.best(k)[:split], earlier[split:]))
    values = np.concatenate((V[k, :done], V[k - 1, done:]))
    backup = worked_backup(model, V[k - 1], focus, None, k)
    return Moment(
        k, done, values, best, in_decimals(backup) if k > sweeps.first_blurred else backup
    )


def q_so_far(sweeps: Sweeps, k: int, done: int) -> Floats:
    Q = q_table(sweeps.model, sweeps.iterates.values[max(0, k - 1)])
    Q[done if k else 0 :] = float("nan")
    return Q
