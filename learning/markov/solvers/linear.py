"""Solving one policy's linear equations, by whichever way suits their shape."""

import math

import numpy as np

from learning.compiled import compilable, fast, unsigned
from learning.markov.checking import EPSILON
from learning.markov.dynamics import Floats, Indices
from learning.markov.model import Model
from learning.markov.solvers import sparse
from learning.markov.solvers.bicgstab import refine
from learning.markov.solvers.equations import (
    Equations,
    TooManyStepsError,
    blank_equations,
    downstream_first,
    written,
)
from learning.stopping import check_stop

ALWAYS_FACTORISED = 2_000
"""Up to this many states, even factors that fill in completely are quick."""


def is_line(model: Model) -> bool:
    """Whether next states are so near in order that elimination costs only a few sweeps."""
    return model.extent.bandwidth <= 8


def is_narrow(model: Model) -> bool:
    """Whether elimination is quick: the model is a line, or small."""
    return is_line(model) or len(model.states) * model.extent.bandwidth**2 <= 4_000_000


def is_local(model: Model) -> bool:
    """Whether states lead only to their neighbours, as on a line or a grid."""
    return model.extent.bandwidth**2 <= 16 * len(model.states)


def sweeps_worth_an_evaluation(model: Model) -> int:
    """Roughly. Evaluating is dear only on a large grid, where its cost grows with the side."""
    return _shorter_side(model) // 5 if is_local(model) and not is_narrow(model) else 1


def _shorter_side(model: Model) -> int:
    """That of the grid, if the model is one."""
    return min(model.extent.bandwidth, math.isqrt(len(model.states)))


def policy_values(model: Model, choices: Indices) -> Floats:
    """V = (I − γP)⁻¹R, to rounding. At γ = 1 the choices must lead to an end or a rest."""
    check_stop()
    equations = written(blank_equations(model), model, choices)
    if is_narrow(model):
        V = eliminate(equations, model.extent.bandwidth)
        if not abs(V).max() < 1e300:
            raise TooManyStepsError
        return V
    found = None
    if len(choices) > ALWAYS_FACTORISED:
        found = _downstream(model, choices, equations) if is_local(model) else _iterated(equations)
    return sparse.factorised(equations) if found is None else found


def _downstream(model: Model, choices: Indices, equations: Equations) -> Floats | None:
    """Iterates in the order in which values flow back. None if factorising would be better.

    A policy that heads somewhere needs few steps. One that wanders is given up on after about
    as much work as factorising a grid takes.
    """
    ordered = written(blank_equations(model, downstream_first(model, choices)), model, choices)

    def solve(reward: Floats) -> Floats | None:
        V, paid = np.zeros(len(reward)), ordered._replace(reward=reward[ordered.state])
        return V if refine(paid, V, 1e-10, most_steps=_shorter_side(model) // 2) else None

    V = sparse.corrected(equations, solve)
    if V is None or (abs(sparse.residual_of(equations, V)) > 4 * _rounding(equations, V)).any():
        return None  # large values have drowned the digits of tiny ones
    return V


def _rounding(equations: Equations, V: Floats, least_size: float = 0.0) -> Floats:
    """How much of each equation's residual may be rounding."""
    later = np.add.reduceat(equations.weight * abs(V)[equations.next_state], equations.first[:-1])
    rounding: Floats = 2 * EPSILON * (abs(equations.reward) + abs(V) + later + least_size)
    return rounding


def _iterated(equations: Equations) -> Floats | None:
    """Corrects V until each equation holds to its own rounding. None if that stalls.

    This is for states that mix, where factors fill the memory and iterating is at its quickest.
    A residual that is only rounding is left out, or that of a huge value would drown the others.
    """

    def by_passes(reward: Floats, V: Floats, cut: float) -> bool:
        return refine(equations._replace(reward=reward), V, cut)

    is_slow = sparse.is_local_but_for_rare_moves(equations)
    solve = sparse.helped_by_likely_moves(equations) if is_slow else by_passes
    V, paid = np.zeros(len(equations.reward)), abs(equations.reward)
    for _ in range(sparse.MOST_CORRECTIONS):
        rounding = _rounding(equations, V, paid.min(where=paid > 0, initial=abs(V).max()))
        residual = sparse.residual_of(equations, V)
        if (abs(residual) <= 4 * rounding).all():
            return V
        residual[abs(residual) <= rounding], correction = 0, np.zeros(len(V))
        if not solve(residual, correction, 1e-8):
            break
        V += correction
    return None


def eliminate(equations: Equations, bandwidth: int) -> Floats:
    """The exact solution by Gaussian elimination, by rows of 2 × `bandwidth` + 1 numbers.

    Each pivot is a sum of positive terms (the method of Grassmann, Taksar and Heyman), so no
    digits cancel however near γ is to 1. It takes states × bandwidth² steps at most, and needs
    the rows in the order of the states.
    """
    band = np.zeros((len(equations.reward), 2 * bandwidth + 1))
    V = equations.reward.copy()
    fast(_fill_band, len(equations.weight))(equations, band)
    fast(_eliminate, band.size)(band, V, equations.leak.copy())
    return V


@compilable
def _fill_band(equations: Equations, band: Floats) -> None:
    """Row s gets the weights in the equation of V(s), with that of V(s) itself in the middle."""
    first, next_state, weight = equations.first, equations.next_state, equations.weight
    for state in range(len(band)):
        for term in range(unsigned(first[state]), unsigned(first[state + 1])):
            band[state, band.shape[1] // 2 + next_state[term] - state] += weight[term]


@compilable
def _eliminate(band: Floats, V: Floats, leak: Floats) -> None:
    """Substitutes each state into the later ones, then reads off the values from the last back."""
    states, bandwidth = len(V), band.shape[1] // 2
    for state in range(states):
        gaps = range(1, min(bandwidth + 1, states - state))
        pivot = leak[state]
        for gap in gaps:
            pivot += band[state, unsigned(bandwidth + gap)]
        for gap in gaps:
            band[state, unsigned(bandwidth + gap)] /= pivot
        V[state] /= pivot
        leak[state] /= pivot
        for down in gaps:
            later = unsigned(state + down)
            share = band[later, unsigned(bandwidth - down)]
            if share != 0:
                V[later] += share * V[state]
                leak[later] += share * leak[state]
                for gap in gaps:
                    weight = band[state, unsigned(bandwidth + gap)]
                    band[later, unsigned(bandwidth + gap - down)] += share * weight
    for state in range(states - 1, -1, -1):
        for gap in range(1, min(bandwidth + 1, states - state)):
            V[state] += band[state, unsigned(bandwidth + gap)] * V[unsigned(state + gap)]
