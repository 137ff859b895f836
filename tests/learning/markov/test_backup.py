import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from learning import InputError, Model, cores, solve, sweep
from learning.markov.backup import action_names, greedy, q_table
from learning.markov.catalog import built_in
from tests.benchmarks.families import random_sparse
from tests.learning.markov.exact import model_of

ROWS = [(0, 0, 1, 1, 1), (0, 1, 1, 0.5, 0), (0, 1, 0, 0.5, 6, True), (1, 1, 0, 1, -1)]


@pytest.mark.parametrize(
    ("gamma", "Q", "best"),
    [(0, [1, 3, -1], ["1"]), (0.5, [5, 5, 0], ["0", "1"]), (1, [9, 7, 1], ["0"])],
)
def test_one_backup_by_hand(gamma, Q, best):
    model, V = model_of(ROWS, gamma), [2, 8]
    assert_array_equal(q_table(model, V), [Q[:2], [np.nan, Q[2]]])
    assert sweep(model, V).tolist() == [max(Q[:2]), Q[2]]
    assert sweep(model, V, "uniform").tolist() == [np.mean(Q[:2]), Q[2]]
    assert action_names(model, greedy(model, V)) == [best, ["1"]]


def test_threads_change_no_digit(monkeypatch):
    P, R = random_sparse(1_001, "everywhere", seed=1)
    model, V = Model.from_arrays(P, R, 0.9), np.linspace(-1, 1, 1_001)
    alone = sweep(model, V), solve(model).values
    assert_allclose(alone[0], (R.T + 0.9 * np.array([matrix @ V for matrix in P])).max(axis=0))
    monkeypatch.setattr(cores, "CORES", 3)
    monkeypatch.setattr(cores, "STEPS_PER_THREAD", 1)
    assert_array_equal((sweep(model, V), solve(model).values), alone)


@pytest.mark.parametrize(
    ("values", "message"), [([0] * 6, "7 states"), ([0] * 6 + [np.nan], "s7 is nan"), ("a", "real")]
)
def test_bad_values_are_named(values, message):
    with pytest.raises(InputError, match=message):
        sweep(built_in("rover"), values)
