from itertools import pairwise

import numpy as np
import pytest

from learning import solve
from learning.markov.catalog import built_in
from learning.markov.comparing import GAMMA_PRECISION, compare_policies, policy_spans

ROVER = built_in("rover-deterministic")


def test_the_best_policy_is_at_least_as_good_as_any_and_as_itself():
    for other in ("uniform", "TryLeft", "optimal"):
        assert compare_policies(ROVER, "optimal", other).at_least_as_good


def test_two_policies_can_each_be_better_somewhere():
    comparison = compare_policies(ROVER, "TryLeft", "TryRight")
    assert np.flatnonzero(comparison.better).tolist() == [0, 1]
    assert np.flatnonzero(comparison.worse).tolist() == [2, 3, 4, 5, 6]
    assert not comparison.at_least_as_good


def test_the_rover_turns_right_where_the_far_reward_overtakes_the_near():
    # s3: γ² = 10γ⁴. s2: γ = 10γ⁵. s1: 1/(1 − γ) = 1 + 10γ⁶/(1 − γ).
    changes = [0.1 ** (1 / 2), 0.1 ** (1 / 4), 0.1 ** (1 / 5)]
    spans = policy_spans(ROVER)
    assert [span.low for span in spans] == pytest.approx([0, *changes], abs=GAMMA_PRECISION)
    assert [ROVER.dynamics.action[span.choices].sum() for span in spans] == [4, 5, 6, 7]


@pytest.mark.parametrize("name", ["rover", "riverswim", "gridworld-4x3"])
def test_the_spans_cover_every_gamma_with_a_best_policy(name):
    model = built_in(name)
    spans = policy_spans(model)
    assert (spans[0].low, spans[-1].high) == (0, 1)
    assert all(one.high == other.low for one, other in pairwise(spans))
    for low, high, choices in spans:
        assert solve(model, gamma=(low + high) / 2).best[choices].all()
