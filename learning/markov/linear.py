"""Solving one policy's linear equations, by whichever way suits their shape."""

from collections.abc import Callable
from concurrent.futures import Future, wait
from threading import Thread

import numpy as np

from learning.markov.building import EPSILON
from learning.markov.equations import Equations, eliminate, equations_of
from learning.markov.model import Floats, Indices, Model
from learning.markov.stopping import Stop, check
from learning.markov.substitution import refine

ALWAYS_FACTORISED = 2_000
"""Up to this many states, even factors that fill in completely are quick."""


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
    equations = equations_of(model, choices)
    if is_narrow(model):
        return eliminate(equations, model.extent.reach)
    if len(choices) > ALWAYS_FACTORISED and not is_local(model):
        # Where states mix, factors fill the memory, and iterating is at its quickest.
        V = np.zeros(len(choices))
        for _ in range(4):
            if refine(equations, V, 1e-8, stop) <= 16 * EPSILON * abs(V).max():
                return V
    return _stoppably(lambda: _factorised(equations), stop)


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
