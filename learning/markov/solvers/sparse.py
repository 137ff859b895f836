"""One policy's equations in scipy's hands: sparse LU, alone or as a preconditioner."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from typing import Any

import numpy as np

from learning.markov.dynamics import Floats, owners
from learning.markov.solvers.bicgstab import MOST_STEPS
from learning.markov.solvers.equations import Equations, TooManyStepsError
from learning.stopping import check_stop

MOST_CORRECTIONS = 25
RARE = 0.1
"""A move is rare if it has under this share of the chance of its state's likeliest move."""

Refine = Callable[[Floats, Floats, float], bool]
"""Takes rewards, V and a cut. Shrinks V's residual by the cut, in place, or gives False."""


def factorised(equations: Equations) -> Floats:
    """A sparse LU solve, corrected until its last digits are right."""
    V = corrected(equations, _factors(matrix_of(equations, equations.weight)).solve)
    if V is None:
        raise TooManyStepsError
    return V


def corrected(equations: Equations, solve: Callable[[Floats], Floats | None]) -> Floats | None:
    """`solve` gives near values for any rewards, or None. What they leave over is solved again."""
    V, residual = np.zeros(len(equations.reward)), equations.reward
    for _ in range(MOST_CORRECTIONS):
        correction = solve(residual)
        if correction is None or not np.isfinite(correction).all():
            break
        V += correction
        if abs(correction).max() <= 1e-9 * abs(V).max():  # the next would be its square
            return V
        residual = residual_of(equations, V)
    return None


def is_local_but_for_rare_moves(equations: Equations) -> bool:
    """Whether the likely moves form a line, a ring or a grid, in some order of the states."""
    likely, states = _likely_weights(equations), len(equations.reward)
    if np.count_nonzero(likely) > 5 * states or np.array_equal(likely, equations.weight):
        return False
    from scipy.sparse.csgraph import reverse_cuthill_mckee

    matrix = matrix_of(equations, likely)
    place = np.argsort(reverse_cuthill_mckee(matrix))
    rows, columns = matrix.nonzero()
    return int(abs(place[rows] - place[columns]).max()) ** 2 <= 16 * states


def helped_by_likely_moves(equations: Equations) -> Refine:
    """BiCGSTAB, preconditioned by the exact solution without the rare moves."""
    from scipy.sparse.linalg import LinearOperator, bicgstab

    factors = _factors(matrix_of(equations, _likely_weights(equations)))
    weights = matrix_of(equations, equations.weight)
    matrix = LinearOperator(weights.shape, lambda V: V - weights @ V, dtype=float)
    helper = LinearOperator(weights.shape, factors.solve, dtype=float)

    def refine(reward: Floats, V: Floats, cut: float) -> bool:
        residual = residual_of(equations._replace(reward=reward), V)
        scale = abs(residual).max() or 1.0  # scipy takes very small numbers for a breakdown
        options = {"rtol": max(cut, 1e-8), "maxiter": MOST_STEPS, "M": helper}
        step, _ = bicgstab(matrix, residual / scale, callback=lambda _: check_stop(), **options)
        if helps := np.linalg.norm(scale * (matrix @ step) - residual) < np.linalg.norm(residual):
            V += scale * step
        return bool(helps)

    return refine


def matrix_of(equations: Equations, weight: Floats) -> Any:
    from scipy.sparse import csr_array

    shape = len(equations.reward), len(equations.reward)
    matrix = csr_array((weight, equations.next_state, equations.first), shape=shape, copy=True)
    matrix.eliminate_zeros()
    return matrix


def residual_of(equations: Equations, V: Floats) -> Floats:
    """R + γPV − V, summed as differences, so that no digits cancel."""
    state = owners(equations.first)
    rise = np.bincount(state, equations.weight * (V[equations.next_state] - V[state]), len(V))
    return equations.reward - equations.leak * V + rise


def _likely_weights(equations: Equations) -> Floats:
    likeliest = np.maximum.reduceat(equations.weight, equations.first[:-1])
    is_rare = equations.weight < RARE * likeliest[owners(equations.first)]
    return np.where(is_rare, 0, equations.weight)


def _factors(weights: Any) -> Any:
    """The LU factors of I − weights.

    A factorisation cannot be interrupted, so it runs on a thread that is left to finish. That is
    no daemon: Python would free SuperLU's memory at exit while it was still in use.
    """
    from scipy.sparse import eye_array
    from scipy.sparse.linalg import splu

    matrix = (eye_array(weights.shape[0]) - weights).tocsc()
    pool = ThreadPoolExecutor(1, thread_name_prefix="factorise")
    factors = pool.submit(splu, matrix, diag_pivot_thresh=0)  # the diagonal dominates each row
    pool.shutdown(wait=False)
    while not wait([factors], timeout=0.02).done:
        check_stop()
    try:
        return factors.result()
    except RuntimeError:
        raise TooManyStepsError from None
