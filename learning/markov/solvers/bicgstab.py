"""Approaching the solution of one policy's equations by putting values into them repeatedly."""

from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np

from learning.compiled import compilable, fast, unsigned
from learning.cores import over_ranges
from learning.markov.checking import EPSILON
from learning.markov.dynamics import Floats
from learning.markov.solvers.equations import Equations
from learning.stopping import check_stop

MOST_STEPS = 300
PASSES = 2


@compilable
def _right_side(equations: Equations, V: Floats, row: int) -> float:
    """Without the reward."""
    term, end = unsigned(equations.first[row]), unsigned(equations.first[row + 1])
    total = 0.0
    while term < end:  # a range would be unrolled, which costs more than a few terms do
        total += equations.weight[term] * V[unsigned(equations.next_state[term])]
        term = unsigned(term + 1)
    return total


def substitute(equations: Equations, V: Floats, new: Floats) -> tuple[float, float]:
    """Puts V into the right-hand sides. Gives the least and the greatest change."""
    work = len(equations.weight)
    changes = over_ranges(partial(fast(_substitute, work), equations, V, new), len(V), work)
    return changes[0] if len(changes) == 1 else (min(changes)[0], max(high for _, high in changes))


@compilable
def _substitute(
    equations: Equations, V: Floats, new: Floats, low: int, high: int
) -> tuple[float, float]:
    least, greatest = np.inf, -np.inf
    for row in range(unsigned(low), unsigned(high)):
        state = unsigned(equations.state[row])
        value = equations.reward[row] + _right_side(equations, V, row)
        least, greatest = min(least, value - V[state]), max(greatest, value - V[state])
        new[state] = value
    return least, greatest


@compilable
def _residual(equations: Equations, paid: float, V: Floats, into: Floats) -> None:
    """What passes in place would take away from V, with the rewards times `paid`."""
    for state in range(len(V)):
        into[state] = V[state]
    for _ in range(PASSES):
        for row in range(len(V)):
            value = paid * equations.reward[row] + _right_side(equations, into, row)
            into[unsigned(equations.state[row])] = value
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


def refine(equations: Equations, V: Floats, cut: float, most_steps: int = MOST_STEPS) -> bool:
    """Moves V towards the solution until its residual shrinks by `cut`.

    This is van der Vorst's BiCGSTAB, with the residual taken as what passes in place would change.
    It removes the slow errors, which fade only as γᵏ under sweeps. Gives False if
    `most_steps` were not enough.
    """
    residual = np.empty(len(V))
    fast(_residual, PASSES * len(equations.weight))(equations, 1.0, V, residual)
    residual *= -1
    least = float(abs(residual).max())
    goal = max(cut * least, EPSILON * float(abs(V).max()))
    images = np.empty((2, len(V)))
    search = _Search(V.copy(), residual, _irregular(len(V)), residual.copy(), *images)
    for _ in range(most_steps):
        check_stop()
        step = fast(_step, 4 * PASSES * len(equations.weight))
        if least <= goal or (size := step(equations, search)) == np.inf:
            return True
        if size < least:
            V[:], least = search.trial, size
    return False


@compilable
def _step(equations: Equations, search: _Search) -> float:
    """One step. Gives the largest residual, or infinity if the method has broken down."""
    trial, residual, shadow, direction, image, second_image = search
    states = range(len(trial))
    _residual(equations, 0.0, direction, image)
    overlap, image_overlap = _dots(shadow, residual, image)
    alpha = overlap / image_overlap
    for s in states:
        residual[s] -= alpha * image[s]
    _residual(equations, 0.0, residual, second_image)
    along, length = _dots(second_image, residual, second_image)
    omega = along / length if length > 0 else 0.0
    for s in states:
        trial[s] += alpha * direction[s] + omega * residual[s]
        residual[s] -= omega * second_image[s]
    new_overlap, size = _dots(residual, shadow, residual)[0], _largest(residual)
    beta = new_overlap / overlap * alpha / omega
    for s in states:
        direction[s] = residual[s] + beta * (direction[s] - omega * image[s])
    return size if np.isfinite(new_overlap) else np.inf


@compilable
def _dots(vector: Floats, one: Floats, other: Floats) -> tuple[float, float]:
    with_one, with_other = 0.0, 0.0
    for at in range(len(vector)):
        with_one += vector[at] * one[at]
        with_other += vector[at] * other[at]
    return with_one, with_other


@compilable
def _largest(vector: Floats) -> float:
    """Sizes are in the same order as their bits, which can be compared several at a time."""
    bits = 0
    for at in range(len(vector)):
        bits = max(bits, int(np.float64(abs(vector[at])).view(np.int64)))
    return float(np.int64(bits).view(np.float64))


@lru_cache(maxsize=1)
def _irregular(size: int) -> Floats:
    """A fixed vector with no pattern, to which a residual is unlikely to be orthogonal."""
    return np.random.default_rng(0).random(size)
