"""Solving one policy's linear equations, by whichever way suits their shape."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait

import numpy as np

from learning.errors import InputError
from learning.markov.building import EPSILON
from learning.markov.equations import Equations, blank_equations, eliminate, written
from learning.markov.model import Floats, Indices, Model, owners
from learning.markov.stopping import Stop, check
from learning.markov.substitution import refine

ALWAYS_FACTORISED = 2_000
"""Up to this many states, even factors that fill in completely are quick."""
MOST_CORRECTIONS = 10
_TOO_MANY_STEPS = "episodes last too many steps for floats to add up: use a smaller γ, or a horizon"


class TooManyStepsError(InputError):
    """A policy's equations are singular, as far as floats can tell."""


def is_line(model: Model) -> bool:
    """Whether next states are so near in order that elimination costs only a few sweeps."""
    return model.extent.reach <= 8


def is_narrow(model: Model) -> bool:
    """Whether elimination is quick: the model is a line, or small."""
    return is_line(model) or len(model.states) * model.extent.reach**2 <= 4_000_000


def is_local(model: Model) -> bool:
    """Whether states lead only to their neighbours, as on a line or a grid."""
    return model.extent.reach**2 <= 16 * len(model.states)


def policy_values(model: Model, choices: Indices, stop: Stop | None = None) -> Floats:
    """V = (I − γP)⁻¹R, to rounding. At γ = 1 the choices must lead to an end or a rest."""
    check(stop)
    equations = written(blank_equations(model), model, choices)
    if is_narrow(model):
        V = eliminate(equations, model.extent.reach)
        if not abs(V).max() < 1e300:
            raise TooManyStepsError(_TOO_MANY_STEPS)
        return V
    if len(choices) > ALWAYS_FACTORISED and not is_local(model):
        # Where states mix, factors fill the memory, and iterating is at its quickest.
        V = np.zeros(len(choices))
        for _ in range(4):
            if (residual := refine(equations, V, 1e-8, stop)) is None:
                break
            if residual <= 16 * EPSILON * abs(V).max():
                return V
    return _stoppably(lambda: _factorised(equations), stop)


def _factorised(equations: Equations) -> Floats:
    """A sparse LU solve, corrected with residuals in which no digits cancel."""
    from scipy.sparse import csr_array, eye_array
    from scipy.sparse.linalg import splu

    _, _, first, next_state, weight, reward, leak, _ = equations
    state, states = owners(first), len(reward)
    matrix = eye_array(states) - csr_array((weight, next_state, first), shape=(states, states))
    try:  # The diagonal dominates each row, so it needs no pivoting.
        factors = splu(matrix.tocsc(), diag_pivot_thresh=0)
    except RuntimeError:
        raise TooManyStepsError(_TOO_MANY_STEPS) from None
    V: Floats = factors.solve(reward)
    for _ in range(MOST_CORRECTIONS):
        if not np.isfinite(V).all():
            break
        rise = np.bincount(state, weight * (V[next_state] - V[state]), states)
        correction = factors.solve(reward - leak * V + rise)
        V += correction
        if abs(correction).max() <= 1e-9 * abs(V).max():  # the next would be its square
            return V
    raise TooManyStepsError(_TOO_MANY_STEPS)


def _stoppably(work: Callable[[], Floats], stop: Stop | None) -> Floats:
    """A factorisation cannot be interrupted, so it runs on a thread that is left to finish.

    It is no daemon: Python would free SuperLU's memory at exit while it was still in use.
    """
    pool = ThreadPoolExecutor(1, thread_name_prefix="factorise")
    result = pool.submit(work)
    pool.shutdown(wait=False)
    while not wait([result], timeout=0.02).done:
        check(stop)
    return result.result()
