"""Modified policy iteration, for large models at γ < 1: each policy is evaluated only roughly.

Where states mix quickly, errors soon become equal everywhere, and a `bracket` removes an equal
error at no cost: a few plain sweeps of each policy are enough. Elsewhere news travels from
neighbour to neighbour, and sweeps in place carry it. However the values were reached, one plain
backup says how good they are.
"""

import numpy as np

from learning.markov.backup import greedy_sweep
from learning.markov.bounds import Answer, bracket
from learning.markov.equations import eliminate, equations_of
from learning.markov.in_place import sweep_both_ways
from learning.markov.linear import is_line, is_local
from learning.markov.model import Floats, Indices, Model
from learning.markov.policy_iteration import first_choices, policy_iteration
from learning.markov.stopping import Stop, check
from learning.markov.substitution import refine, substitute

PATIENCE = 300
"""Rough evaluation may not converge: exact evaluation takes over after so many idle rounds."""
LOOSEST_CUT = 0.1
"""Every evaluation shrinks the residual by this much, and by more as the policy settles."""


def modified_policy_iteration(model: Model, tolerance: float, stop: Stop | None) -> Answer:
    V, choices = np.zeros(len(model.states)), first_choices(model)
    mixes, rising = not is_local(model), False
    rounds, least, idle = 0, np.inf, 0
    while idle < PATIENCE:
        check(stop)
        swept, improved = greedy_sweep(model, V, choices)
        found, rounds = bracket(model, V, swept), rounds + 1
        least, idle = (found.error_bound, 0) if found.error_bound < least / 2 else (least, idle + 1)
        if found.error_bound <= tolerance or (idle and found.is_mostly_rounding):
            return Answer(swept + found.shift, improved, found.error_bound, rounds)
        unsettled = float(np.count_nonzero(improved != choices)) / len(V)
        needed = tolerance / found.error_bound / 2
        V, choices = swept, improved
        if mixes:
            goal = found.error_bound * max(needed, min(LOOSEST_CUT, unsettled**2))
            mixes = _evaluate_by_mixing(model, choices, V, goal, stop)
            continue
        if not rising:  # From below, a max prefers the neighbour that has had the news.
            V, rising = V + found.low, True
        sweep_both_ways(model, V, choices)
        equations = equations_of(model, choices)
        cut = max(needed, min(LOOSEST_CUT, 100 * unsettled))
        if is_line(model):
            V = eliminate(equations, model.extent.reach)
        elif refine(equations, V, cut, stop) is None:
            break
    return policy_iteration(model, choices, look_ahead=True, stop=stop)


def _evaluate_by_mixing(
    model: Model, choices: Indices, V: Floats, goal: float, stop: Stop | None
) -> bool:
    """Sweeps V under the policy until its bound meets `goal`. False if that proves slow."""
    equations = equations_of(model, choices, solve_loops=False)
    between = np.empty(len(V))
    bounds: list[float] = []
    while len(bounds) < 4 or bounds[-1] < bounds[-4] / 3:
        check(stop)
        substitute(equations, V, between, False)
        substitute(equations, between, V, False)
        found = bracket(model, between, V)
        if found.error_bound <= goal or found.is_mostly_rounding:
            V += found.shift
            return True
        bounds.append(found.error_bound)
    return False
