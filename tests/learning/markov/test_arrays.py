import tracemalloc
from fractions import Fraction
from unittest.mock import patch

import numpy as np
import pytest
from scipy.sparse import coo_array, csc_matrix, csr_array, csr_matrix

from learning import InputError, Model
from tests.benchmarks.families import random_sparse

P = np.array([[[0.5, 0.5], [0, 1]], [[1, 0], [0.25, 0.75]]])
PAID = np.array([[[2, 4], [9, 1]], [[5, 9], [8, 0]]])


@pytest.mark.parametrize(
    ("R", "expected"),
    [
        (None, [0, 0, 0, 0]),
        ([1, 2], [1, 1, 2, 2]),
        ([[1, 2], [3, 4]], [1, 2, 3, 4]),
        (csr_array([[1, 2], [3, 4]]), [1, 2, 3, 4]),
        (PAID, [3, 5, 1, 2]),
        (list(map(csr_matrix, PAID)), [3, 5, 1, 2]),
    ],
)
@pytest.mark.parametrize("given", [P, P.tolist(), list(map(csr_array, P))])
def test_every_shape_of_reward(given, R, expected):
    assert Model.from_arrays(given, R).dynamics.expected_reward.tolist() == expected


def test_one_matrix_is_a_chain_or_a_reward_process():
    assert Model.from_arrays(csr_matrix(P[0])).kind == "chain"
    model = Model.from_arrays([[Fraction(1, 2)] * 2, [0, 1]], PAID[0], states=["a", "b"])
    assert model.kind == "reward process"
    assert model.transition_matrix().tolist() == P[0].tolist()


def test_a_row_of_zeros_is_an_action_that_is_not_offered():
    model = Model.from_arrays([P[0], [[1, 0], [0, 0]]])
    assert [model.pair(1, action) for action in (0, 1)] == [2, None]


@pytest.mark.parametrize(
    ("given", "R", "message"),
    [
        ([[1, 0], [1]], None, "rows of equal length"),
        ("rover", None, "real numbers"),
        ([[1j]], None, "real numbers"),
        ([], None, "P must be"),
        (np.ones((3, 2, 3)) / 3, None, r'shape \(3, 2, 3\).*axes="SAS"'),
        (np.ones((3, 3, 2)) / 3, None, r'shape \(3, 3, 2\).*axes="SSA"'),
        (np.moveaxis(P, 0, 2), None, r"don't sum to 1 as \(A, S, S\).*SSA"),
        (np.ones((2, 3, 4)), None, r"shape \(2, 3, 4\), and it must be"),
        (np.ones((2, 3, 3)) / 3, np.ones((2, 3)), r"not \(2, 3\).*R\.T"),
        (P, [[np.inf, 0], [0, 0]], "is inf"),
        ([[np.nan]], None, "is nan"),
        ([[0.5, 0.4], [0, 1]], None, "state 0 sum to 0.9"),
        (P, [1, 2, 3], r"R must be \(2,\), \(2, 2\) or \(2, 2, 2\)"),
        (P, np.zeros((3, 2, 2)), "R must be"),
    ],
)
def test_bad_arrays_are_named(given, R, message):
    with pytest.raises(InputError, match=message):
        Model.from_arrays(given, R)


@pytest.mark.parametrize(("axes", "action_axis"), [("SAS", 1), ("SSA", 2)])
@pytest.mark.parametrize("actions", [2, 3])
def test_other_orders_of_axes(axes, action_axis, actions):
    rng = np.random.default_rng(1)
    P, R = rng.dirichlet(np.ones(3), (actions, 3)), rng.normal(size=(actions, 3, 3))
    moved = np.moveaxis(P, 0, action_axis)
    assert Model.from_arrays(moved, np.moveaxis(R, 0, action_axis), axes=axes) == Model.from_arrays(
        P, R
    )
    assert Model.from_arrays(moved, R[:, :, 0].T, axes=axes) == Model.from_arrays(P, R[:, :, 0].T)


def test_unknown_axes_are_refused():
    with pytest.raises(InputError, match="one of ASS, SAS, SSA, not 'SA'"):
        Model.from_arrays(P, axes="SA")


def test_rounding_below_zero_is_zero():
    model = Model.from_arrays([[0.9, 0.1, 1 - 0.9 - 0.1], [0, 1, 0], [0, 0, 1]])
    assert model.transition_matrix()[0].tolist() == [0.9, 0.1, 0]


def test_a_reward_of_minus_infinity_is_an_action_that_is_not_offered():
    model = Model.from_arrays(P, [[1, -np.inf], [3, 4]])
    assert model.dynamics.expected_reward.tolist() == [1, 3, 4]


def in_blocks(*arrays, **options):
    with patch("learning.markov.blocks.OUTCOMES_IN_A_BLOCK", 10):
        return Model.from_arrays(*arrays, **options)


@pytest.mark.parametrize("form", [np.array, csr_array, csc_matrix, coo_array])
@pytest.mark.parametrize("reward_shape", [(20,), (20, 3), (3, 20, 20)])
def test_a_model_built_in_blocks_is_the_model_built_at_once(form, reward_shape):
    rng = np.random.default_rng(3)
    dense = np.array([m.toarray() for m in random_sparse(20, "goal", 1, 3, successors=3)[0]])
    dense[1, 4:9] = 0
    R = rng.integers(-1, 2, reward_shape).astype(float)
    if R.ndim == 2:
        R[:6], R[12, 0] = 0, -np.inf
    arrays = list(map(form, dense)), list(map(form, R)) if R.ndim == 3 else R
    model = in_blocks(*arrays, terminal=[0, 11, 19])
    whole = Model.from_arrays(dense, R, terminal=[0, 11, 19])
    assert (model, model.extent) == (whole, whole.extent)
    assert model.transition_matrix(1)[1:11].tolist() == dense[1, 1:11].tolist()


@pytest.mark.parametrize(
    ("chance", "message"),
    [(0, "no transition from state 37:"), (0.5, "state 37 sum to 0.5"), (-1, "37 to 37 is -1")],
)
def test_a_mistake_in_a_late_block_is_named(chance, message):
    with pytest.raises(InputError, match=message):
        in_blocks(np.diag(np.where(np.arange(40) == 37, chance, 1)))


def test_building_takes_little_more_memory_than_the_model():
    arrays = random_sparse(60_000, "everywhere", seed=1)
    tracemalloc.start()
    model = Model.from_arrays(*arrays)
    kept, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert kept < 25 * model.size
    assert peak < 1.3 * kept
