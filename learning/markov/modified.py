"""Modified policy iteration, for large models at γ < 1: each policy is evaluated only roughly.

However the values were reached, one plain backup and its `bracket` say how good they are.
"""

import numpy as np

from learning.markov.backup import greedy_sweep
from learning.markov.bounds import Answer, bracket
from learning.markov.equations import equations_of, substitute
from learning.markov.in_place import sweep_both_ways
from learning.markov.linear import is_local, refine
from learning.markov.model import Model
from learning.markov.policy_iteration import first_choices
from learning.markov.stopping import Stop, check

PATIENCE = 30
"""Rounds without a better bound, after which only steps that surely converge are taken."""
K = dict(cut=0.1, steps=20, frac=0.02, passes=2)


def modified_policy_iteration(model: Model, tolerance: float, stop: Stop | None) -> Answer:
    V, choices = np.zeros(len(model.states)), first_choices(model)
    mixes, started = not is_local(model), False
    least, idle, count = np.inf, 0, 0
    while True:
        check(stop)
        held = choices
        swept, choices = greedy_sweep(model, V, held)
        found, count = bracket(model, V, swept), count + 1
        least, idle = (found.error_bound, 0) if found.error_bound < least else (least, idle + 1)
        if found.error_bound <= tolerance or (idle and found.error_bound < 3 * found.rounding):
            return Answer(swept + found.shift, choices, found.error_bound, count)
        changed = np.count_nonzero(choices != held) / len(V)
        if mixes:
            goal = max(tolerance / 2, found.error_bound * min(0.1, changed**2))
            V, mixes = _sweep_policy(model, choices, swept, goal, stop)
            continue
        V = swept if started else swept + found.low
        started = True
        for _ in range(K["passes"]):
            sweep_both_ways(model, V, choices)
        refine(equations_of(model, choices), V, K["cut"], K["steps"], stop)


def _sweep_policy(model, choices, V, goal, stop):
    equations = equations_of(model, choices, solve_loops=False)
    new, bounds = np.empty(len(V)), []
    while True:
        check(stop)
        substitute(equations, V, new, False)
        substitute(equations, new, V, False)
        found = bracket(model, new, V)
        bounds.append(found.error_bound)
        if found.error_bound <= max(goal, 2 * found.rounding):
            return V + found.shift, True
        if len(bounds) > 3 and bounds[-1] > bounds[-4] / 3:
            return V, False
