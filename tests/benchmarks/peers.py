"""The peers, each given a model in the form that suits it best."""

import random
from functools import partial
from itertools import pairwise

import mdpsolver
import numpy as np
import pyspiel
from quantecon.markov import DiscreteDP
from scipy.sparse import csr_matrix, vstack

from tests.benchmarks.timing import Afresh


def open_spiel_playouts(games, seed):
    """Random play with no learning. Gives X's share of wins."""
    new_game, choose = (
        pyspiel.load_game("tic_tac_toe").new_initial_state,
        random.Random(seed).choice,
    )
    wins = 0
    for _ in range(games):
        state = new_game()
        while moves := state.legal_actions():
            state.apply_action(choose(moves))
        wins += state.player_return(0) > 0
    return wins / games


def quantecon_model(P, R, gamma):
    states, actions = R.shape
    state, action = np.divmod(np.arange(states * actions), actions)
    rows = csr_matrix(vstack(P).tocsr()[action * states + state])
    rows.indices, rows.indptr = rows.indices.astype(np.int32), rows.indptr.astype(np.int32)
    return DiscreteDP(R.ravel(), rows, gamma, state, action)


def quantecon_solver(P, R, gamma, tolerance, **settings):
    model = quantecon_model(P, R, gamma)
    # Its answer is within half of epsilon.
    return lambda: model.solve(epsilon=2 * tolerance, max_iter=10**7, **settings).v


def mdpsolver_solver(P, R, gamma, tolerance, **settings):
    def by_state(field):
        split = [[getattr(m, field)[a:b].tolist() for a, b in pairwise(m.indptr)] for m in P]
        return [list(rows) for rows in zip(*split, strict=True)]

    lists = {"tranMatProbs": by_state("data"), "tranMatColumns": by_state("indices")}

    def set_up():  # a model that has been solved would start from its answer
        model = mdpsolver.model()
        model.mdp(discount=gamma, rewards=R.tolist(), **lists)

        def solve():
            model.solve(tolerance=tolerance, makeFinalCheck=False, **settings)
            return model.getValueVector()

        return solve

    return Afresh(set_up)


# The likeliest winners come first, since each is stopped once it is slower than the best so far.
SOLVERS = {
    "QuantEcon": {
        **{f"mpi k={k}": partial(quantecon_solver, method="mpi", k=k) for k in (20, 5, 100, 400)},
        "pi": partial(quantecon_solver, method="pi"),
    },
    "mdpsolver": {
        "mpi": partial(mdpsolver_solver),
        "mpi 10": partial(mdpsolver_solver, parIterLim=10),
        "mpi serial": partial(mdpsolver_solver, parallel=False),
        "mpi gs": partial(mdpsolver_solver, update="gs", parallel=False),
    },
}
