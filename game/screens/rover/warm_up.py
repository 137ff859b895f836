"""Runs each compiled loop that the views call, so that no frame has to wait for a compiler."""

import numpy as np

from learning.markov.catalog import built_in
from learning.markov.learners import METHODS, Learner
from learning.markov.long_run import long_run
from learning.markov.model import Model
from learning.markov.sampling import simulate
from learning.markov.solving import policy_iteration_rounds, solve
from learning.markov.value_iteration import iterates
from learning.markov.worked_backups import worked_backup
from learning.markov.worked_episodes import episode_return


def warm_up() -> None:
    model = built_in("rover-slippery")
    worked_backup(model, solve(model).values, 0)
    solve(model, horizon=3)
    iterates(model, 2)
    solve(_scattered())
    solve(built_in("gambler"), gamma=0.9)
    solve(built_in("gridworld-4x3"))
    policy_iteration_rounds(model)
    episode_return(model, simulate(model, steps=2, seed=0, keep_steps=True).episode())
    long_run(model)
    for method in METHODS:
        Learner(model, method, seed=0).advance(40, trace=True)


def _scattered(size: int = 500) -> Model:
    """Far-flung transitions are solved by loops that no built-in model needs."""
    P, states = np.zeros((2, size, size)), np.arange(size)
    for action, strides in enumerate([(3, 7, 11), (13, 17, 19)]):
        for stride in strides:
            P[action, states, (stride * states + stride) % size] += 1 / len(strides)
    return Model.from_arrays(P, states % 7, gamma=0.99)
