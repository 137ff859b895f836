"""Solving one policy's linear equations, by whichever way suits their shape."""

from collections.abc import Callable
from concurrent.futures import Future, wait
from threading import Thread

import numpy as np

from learning.markov.building import EPSILON
from learning.markov.equations import Equations, eliminate, equations_of, substitute
from learning.markov.model import Floats, Indices, Model
from learning.markov.stopping import Stop, check

ALWAYS_FACTORISED = 2_000
"""Up to this many states, even factors that fill in completely are quick."""


def is_narrow(model: Model) -> bool:
    """Whether the model is small or like a line, so that elimination costs only a few sweeps."""
    reach = model.extent.reach
    return reach <= 8 or len(model.states) * reach**2 <= 2_000_000


def is_local(model: Model) -> bool:
    """Whether states lead only to their neighbours, as on a line or a grid."""
    return model.extent.reach**2 <= 16 * len(model.states)


def policy_values(model: Model, choices: Indices, stop: Stop | None = None) -> Floats:
    """V = (I − γP)⁻¹R, to rounding. At γ = 1 the choices must lead to an end or a rest."""
    check(stop)
    equations = equations_of(model, choices)
    if is_narrow(model):
        return eliminate(equations, model.extent.reach)
    if len(choices) > ALWAYS_FACTORISED and not is_local(model):
        # Where states mix, factors fill the memory, and iterating is at its quickest.
        V = np.zeros(len(choices))
        for _ in range(4):
            if refine(equations, V, 1e-8, 100, stop) <= 16 * EPSILON * abs(V).max():
                return V
    return _stoppably(lambda: _factorised(equations), stop)


def refine(equations: Equations, V: Floats, cut: float, steps: int, stop: Stop | None) -> float:
    """Moves V towards the solution until its residual shrinks by `cut`, or for `steps` steps.

    This is van der Vorst's BiCGSTAB, with the residual taken as what a pass each way would change.
    It removes the slow errors, which fade only as γᵏ under sweeps. Gives the largest residual.
    """
    unpaid = equations._replace(reward=np.zeros(len(V)))
    residual = _both_ways(equations, V) - V
    least = float(abs(residual).max())
    goal = max(cut * least, EPSILON * float(abs(V).max()))
    shadow = np.random.default_rng(0).random(len(V))
    trial, direction, overlap = V.copy(), residual.copy(), _dot(shadow, residual)
    with np.errstate(all="ignore"):  # a breakdown gives NaN, and V stays the best trial so far
        for _ in range(steps):
            check(stop)
            if least <= goal or not np.isfinite(overlap):
                break
            image = direction - _both_ways(unpaid, direction)
            alpha = overlap / _dot(shadow, image)
            residual -= alpha * image
            second = residual - _both_ways(unpaid, residual)
            omega = np.nan_to_num(_dot(second, residual) / _dot(second, second))
            trial += alpha * direction + omega * residual
            residual -= omega * second
            if (size := float(abs(residual).max())) < least:
                V[:], least = trial, size
            previous, overlap = overlap, _dot(shadow, residual)
            direction = residual + overlap / previous * alpha / omega * (direction - omega * image)
    return float(abs(_both_ways(equations, V) - V).max())


def _both_ways(equations: Equations, V: Floats) -> Floats:
    new = V.copy()
    substitute(equations, new, new, True)
    substitute(equations, new, new, False)
    return new


def _dot(left: Floats, right: Floats) -> np.float64:
    """Unlike `@`, this sums in the same order for any number of threads."""
    return np.float64(np.einsum("i,i", left, right))


def _factorised(equations: Equations) -> Floats:
    from scipy.sparse import csr_array, eye_array
    from scipy.sparse.linalg import splu

    first, next_state, weight, reward, _ = equations
    states, terms = len(reward), first[-1]
    onward = csr_array((weight[:terms], next_state[:terms], first), shape=(states, states))
    # The diagonal dominates each row, so it needs no pivoting.
    factors = splu((eye_array(states) - onward).tocsc(), diag_pivot_thresh=0)
    return np.asarray(factors.solve(reward))


def _stoppably(work: Callable[[], Floats], stop: Stop | None) -> Floats:
    """A factorisation cannot be interrupted, so it runs on a thread that can be left behind."""
    result: Future[Floats] = Future()

    def run() -> None:
        try:
            result.set_result(work())
        except Exception as error:
            result.set_exception(error)

    Thread(target=run, name="factorise", daemon=True).start()
    while not wait([result], timeout=0.02).done:
        check(stop)
    return result.result()
