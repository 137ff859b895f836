from fractions import Fraction

import numpy as np
import pytest
from scipy.sparse import csr_array, csr_matrix

from learning import InputError, Model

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
    assert [model.choice(1, action) for action in (0, 1)] == [2, None]


@pytest.mark.parametrize(
    ("given", "R", "message"),
    [
        ([[1, 0], [1]], None, "rows of equal length"),
        ("rover", None, "real numbers"),
        ([[1j]], None, "real numbers"),
        ([], None, "P must be"),
        (np.ones((3, 2, 3)) / 3, None, r"\(A, S, S\), but it holds \(2, 3\)"),
        ([[np.nan]], None, "is nan"),
        ([[0.5, 0.4], [0, 1]], None, "state 0 sum to 0.9"),
        (P, [1, 2, 3], r"R must be \(2,\), \(2, 2\) or \(2, 2, 2\)"),
        (P, np.zeros((3, 2, 2)), "R must be"),
    ],
)
def test_bad_arrays_are_named(given, R, message):
    with pytest.raises(InputError, match=message):
        Model.from_arrays(given, R)
