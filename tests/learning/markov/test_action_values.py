import numpy as np

from learning.markov.action_values import greedy_actions, greedy_values

Q = np.array([[np.nan, -2, -3], [1, 1 + 1e-14, 0], [np.nan, np.nan, np.nan]])


def test_an_action_that_is_not_offered_has_no_part_in_a_value():
    assert greedy_values(Q).tolist() == [-2, 1 + 1e-14, 0]


def test_greedy_actions_tie_only_within_the_tolerance():
    assert greedy_actions(Q).tolist() == [[0, 1, 0], [0, 1, 0], [0, 0, 0]]
    assert greedy_actions(Q, 1e-12).tolist() == [[0, 1, 0], [1, 1, 0], [0, 0, 0]]
