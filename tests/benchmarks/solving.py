"""`solve` beside the faster of QuantEcon and mdpsolver, each at the best of several settings."""

from collections import defaultdict
from functools import partial
from itertools import product
from statistics import median

import numpy as np

from learning import Model, solve
from tests.benchmarks.families import FAMILIES, REWARDS
from tests.benchmarks.peers import SOLVERS, quantecon_model
from tests.benchmarks.timing import Timing, cost, duration, print_header, print_row, timed

TOLERANCE = 1e-6
# The most states on which a setting is tried. These never win on large models, and take minutes.
MOST_STATES = {"pi": 500_000, "mpi k=400": 500_000} | dict.fromkeys(SOLVERS["mdpsolver"], 50_000)


def solves(options):
    _warm_up(options.seed)
    ratios, tiny = defaultdict(list), []
    print_header("family", "rewards", "states", "γ", "`solve`", "fastest peer", "its cost", "ratio")
    sizes = options.sizes or (7, 12_000, 120_000)
    for size, name, rewards in product(sizes, options.families, REWARDS):
        P, R = FAMILIES[name](size, rewards, options.seed)
        for gamma in options.gammas:
            ours = timed(partial(_our_solver, P, R, gamma))
            patience = 0.5 + 3.5 * ours.seconds
            label, peer = _fastest_peer(P, R, gamma, ours.answer, patience)
            ratio = min(peer.seconds, patience) / ours.seconds
            if size < 1000:
                tiny.append(ours.seconds)
            else:
                ratios[name].append(ratio)
            shown = f"{'' if peer.answer is not None else 'over '}{ratio:.1f}×"
            print_row(name, rewards, f"{len(R):,}", gamma, cost(ours), label, cost(peer), shown)
    print()
    for name, found in ratios.items():
        print(f"{name}: median {median(found):.1f}×, least {min(found):.1f}×")
    if tiny:
        print(f"under 1,000 states: at most {duration(max(tiny))}")


def _our_solver(P, R, gamma):
    model = Model.from_arrays(P, R, gamma)
    return lambda: solve(model, tolerance=TOLERANCE).values


def _fastest_peer(P, R, gamma, values, patience):
    """Every peer that finishes must agree with `values`, and so must QuantEcon's own backup."""
    backed_up = quantecon_model(P, R, gamma).bellman_operator(values)
    np.testing.assert_allclose(backed_up, values, rtol=0, atol=2 * TOLERANCE)
    label, best = "none in time", Timing()
    for peer, settings in SOLVERS.items():
        for setting, solver in settings.items():
            if len(R) > MOST_STATES.get(setting, len(R)):
                continue
            limit = min(patience, best.seconds + 0.05)
            timing = timed(partial(solver, P, R, gamma, TOLERANCE), limit)
            if timing.answer is not None:
                np.testing.assert_allclose(timing.answer, values, rtol=0, atol=2.01 * TOLERANCE)
            if timing.seconds < best.seconds:
                label, best = f"{peer} {setting}", timing
    return label, best


def _warm_up(seed):
    """Compile here, so that no timed process does. mdpsolver's threads would not survive a fork."""
    for family, size in product(FAMILIES.values(), (7, 2000)):
        P, R = family(size, "everywhere", seed)
        _our_solver(P, R, 0.99)()
        for solver in SOLVERS["QuantEcon"].values():
            solver(P, R, 0.9, TOLERANCE)()
