"""Seeded families of large decision processes, as arrays that any solver can take.

Each generator gives `(P, R)`: a list of one sparse (S, S) matrix for each action, and an (S, A)
array. `rewards` is "goal", for one absorbing state that pays 1, or "everywhere", for a reward
on every choice, which is random except in the queues.
"""

import math
from itertools import product

import numpy as np
from scipy.sparse import csr_array

REWARDS = ("goal", "everywhere")


def line(states, rewards, seed, slip=0.2):
    """Left and right, each going the other way with probability `slip`."""
    neighbours = (np.arange(states)[:, None] + [-1, 1]).clip(0, states - 1)
    moves = [(neighbours, [1 - slip, slip]), (neighbours, [slip, 1 - slip])]
    return _arrays(moves, rewards, np.random.default_rng(seed))


def grid(states, rewards, seed, slip=0.2):
    """The largest square of at most `states` cells. A move veers with probability `slip`."""
    side = math.isqrt(states)
    row, column = np.divmod(np.arange(side * side)[:, None], side)
    rows = (row + np.array([-1, 0, 1, 0])).clip(0, side - 1)
    columns = (column + np.array([0, 1, 0, -1])).clip(0, side - 1)
    neighbours = rows * side + columns
    moves = [
        (neighbours[:, [ahead - 1, ahead, (ahead + 1) % 4]], [slip / 2, 1 - slip, slip / 2])
        for ahead in range(4)
    ]
    return _arrays(moves, rewards, np.random.default_rng(seed))


def random_sparse(states, rewards, seed, actions=4, successors=8):
    """Each choice leads to a few states drawn from all of them, with random probabilities."""
    rng = np.random.default_rng(seed)
    moves = [
        (rng.integers(states, size=(states, successors)), rng.dirichlet([1] * successors, states))
        for _ in range(actions)
    ]
    return _arrays(moves, rewards, rng)


def tandem_queues(states, rewards, seed, arrival=0.3):
    """Two queues in a row, each with room for √`states` − 1 jobs, that share one server.

    In a step a job arrives at the first, or moves on to the second, or leaves. An action says
    which queue gets the more of the server's time, and whether an arriving job is admitted.
    With rewards everywhere, admitting a job pays, and every waiting job costs.
    """
    side = math.isqrt(states)
    state = np.arange(side * side)
    first, second = np.divmod(state, side)
    has_room = first < side - 1
    moved_on = np.where((first > 0) & (second < side - 1), state - side + 1, state)
    served = np.where(second > 0, state - 1, state)
    actions = list(product((0, 1), (0.3, 0.7)))
    moves = [
        (
            np.column_stack((state + admits * side * has_room, moved_on, served)),
            [arrival, (1 - arrival) * share, (1 - arrival) * (1 - share)],
        )
        for admits, share in actions
    ]
    P, R = _arrays(moves, rewards, np.random.default_rng(seed))
    if rewards == "everywhere":
        income = np.outer(arrival * has_room, [admits for admits, _ in actions])
        R = income - ((first + 2 * second) / side)[:, None]
    return P, R


FAMILIES = {"line": line, "grid": grid, "random": random_sparse, "queues": tandem_queues}


def _arrays(moves, rewards, rng):
    states = len(moves[0][0])
    R, goal = rng.random((states, len(moves))), None
    if rewards == "goal":
        goal = rng.integers(states)
        R[:] = 0
        R[goal] = 1
    return [_matrix(successors, chances, goal) for successors, chances in moves], R


def _matrix(successors, chances, goal):
    states = len(successors)
    rows, chances, _ = np.broadcast_arrays(np.arange(states)[:, None], chances, successors)
    columns = np.where(rows == goal, rows, successors)
    return csr_array((chances.ravel(), (rows.ravel(), columns.ravel())), shape=(states, states))
