"""Approaching the solution of one policy's equations by putting values into them repeatedly."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy import uint32, uint64

from learning.compiled import compiled
from learning.markov.building import EPSILON
from learning.markov.equations import Equations
from learning.markov.model import Floats
from learning.markov.stopping import Stop, check

MOST_STEPS = 300


@compiled
def substitute(equations: Equations, V: Floats, new: Floats, backward: bool) -> None:
    """Puts V into the right-hand sides. If `new` is V, each state uses the latest values."""
    first, next_state, weight, reward, _ = equations
    for place in range(len(V)):
        state = uint64(len(V) - 1 - place if backward else place)
        total = reward[state]
        for term in range(uint64(first[state]), uint64(first[state + uint64(1)])):
            total += weight[term] * V[uint32(next_state[term])]
        new[state] = total


@compiled
def _unexplained(equations: Equations, V: Floats, into: Floats) -> None:
    """What a pass each way, in place, would take away from V."""
    for state in range(len(V)):
        into[state] = V[state]
    for backward in (True, False):
        substitute(equations, into, into, backward)
    for state in range(len(V)):
        into[state] = V[state] - into[state]


class _Search(NamedTuple):
    """BiCGSTAB's vectors: its x, r, r̂, p, v and t."""

    trial: Floats
    residual: Floats
    shadow: Floats
    direction: Floats
    image: Floats
    second_image: Floats


def refine(equations: Equations, V: Floats, cut: float, stop: Stop | None) -> float | None:
    """Moves V towards the solution until its residual shrinks by `cut`.

    This is van der Vorst's BiCGSTAB, with the residual taken as what a pass each way would change.
    It removes the slow errors, which fade only as γᵏ under sweeps. Gives the largest residual
    that V had on arrival, or None if `MOST_STEPS` were not enough.
    """
    unpaid = equations._replace(reward=np.zeros(len(V)))
    residual = np.empty(len(V))
    _unexplained(equations, V, residual)
    residual *= -1
    least = at_first = float(abs(residual).max())
    goal = max(cut * least, EPSILON * float(abs(V).max()))
    images = np.empty((2, len(V)))
    search = _Search(V.copy(), residual, _irregular(len(V)), residual.copy(), *images)
    for _ in range(MOST_STEPS):
        check(stop)
        if least <= goal or (size := _step(unpaid, search)) == np.inf:
            return at_first
        if size < least:
            V[:], least = search.trial, size
    return None


@compiled
def _step(unpaid: Equations, search: _Search) -> float:
    """One step. Gives the largest residual, or infinity if the method has broken down."""
    trial, residual, shadow, direction, image, second_image = search
    states = range(len(trial))
    _unexplained(unpaid, direction, image)
    overlap, image_overlap = _dots(shadow, residual, image)
    alpha = overlap / image_overlap
    for s in states:
        residual[s] -= alpha * image[s]
    _unexplained(unpaid, residual, second_image)
    along, length = _dots(second_image, residual, second_image)
    omega = along / length if length > 0 else 0.0
    size, new_overlap = 0.0, 0.0
    for s in states:
        trial[s] += alpha * direction[s] + omega * residual[s]
        residual[s] -= omega * second_image[s]
        size, new_overlap = max(size, abs(residual[s])), new_overlap + shadow[s] * residual[s]
    beta = new_overlap / overlap * alpha / omega
    for s in states:
        direction[s] = residual[s] + beta * (direction[s] - omega * image[s])
    return size if np.isfinite(new_overlap) else np.inf


@compiled
def _dots(vector: Floats, one: Floats, other: Floats) -> tuple[float, float]:
    with_one, with_other = 0.0, 0.0
    for at in range(len(vector)):
        with_one += vector[at] * one[at]
        with_other += vector[at] * other[at]
    return with_one, with_other


@lru_cache(maxsize=1)
def _irregular(size: int) -> Floats:
    """A fixed vector with no pattern, to which a residual is unlikely to be orthogonal."""
    return np.random.default_rng(0).random(size)
