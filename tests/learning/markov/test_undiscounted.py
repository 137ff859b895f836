import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from learning import InputError, Model, solve, sweep
from learning.markov.building import build_model
from learning.markov.catalog import built_in
from learning.markov.dynamics import joined
from learning.markov.solvers.undiscounted import NoValuesError
from learning.markov.solving import METHODS
from learning.markov.worlds import driven_rover, grid_world
from tests.benchmarks.families import grid, random_sparse, tandem_queues
from tests.learning.markov import exact
from tests.learning.markov.exact import model_of

REWARD_SETS = st.sampled_from([(-2, -1, 0, 0, 1), (0, 0, 0, 0, 1), (-1, 0), (-1, -1, 1)])


@given(REWARD_SETS.flatmap(lambda r: exact.tiny_models([1], r)), st.sampled_from(METHODS))
@settings(max_examples=300)
def test_values_are_found_and_attained_or_refused_for_the_right_reason(model, method):
    chains = [exact.chain_of(model, choices) for choices in exact.all_policies(model)]
    loops = [loop for P, R in chains for loop in exact.loops_of(P, R) if R[loop[0]].any()]
    best = exact.best_values(model)
    if any(gain > 0 for _, gain in loops):
        expected = {"grow", "fall", "swing"} if -np.inf in best else {"grow"}
    elif -np.inf in best:
        expected = {"fall", "swing"} if any(gain == 0 for _, gain in loops) else {"fall"}
    elif any(gain == 0 and (best[states] < 0).all() for states, gain in loops):
        expected = {"swing"}
    else:
        solution = solve(model, method=method)
        assert exact.distance(solution.values, best) <= solution.error_bound
        assert solution.error_bound < 1e-8 or any(gain == 0 for _, gain in loops)
        for choices in (solution.choices, exact.first_listed(solution)):
            assert (exact.policy_values(model, choices) == best).all()
        return
    refusal = refusal_of(model, method=method)
    assert refusal.trend in expected
    assert refusal.states
    assert set(refusal.states) <= {state for states, _ in loops for state in states}


def refusal_of(model, **options):
    with pytest.raises(NoValuesError) as caught:
        solve(model, **options)
    return caught.value


def test_the_rover_says_where_it_collects_for_ever_and_what_to_do():
    assert str(refusal_of(built_in("rover"), gamma=1)) == (
        "at γ = 1 the values grow without limit: reward can be collected for ever in s1, s7. "
        "Use a γ below 1, or a horizon"
    )


def test_a_policy_that_walks_into_a_wall_for_ever_has_falling_values():
    refusal = refusal_of(built_in("gridworld-4x4"), policy="up")
    assert (refusal.trend, refusal.states) == ("fall", (1, 2, 3))


@pytest.mark.parametrize(("back", "trend"), [(-0.5, "grow"), (-1, "swing"), (-2, "fall")])
def test_a_loop_of_mixed_sign_is_judged_by_its_mean(back, trend):
    refusal = refusal_of(model_of([(0, 0, 1, 1, 5), (1, 0, 2, 1, 1), (2, 0, 1, 1, back)]))
    assert (refusal.trend, refusal.states) == (trend, (1, 2))


def test_waiting_ties_with_leaving_but_leaving_is_listed_first():
    solution = solve(model_of([(0, 0, 0, 1, 0), (0, 1, 0, 1, 1, True)]))
    assert (solution.values[0], solution.policy) == (1, [["1", "0"]])


def test_waiting_for_ever_beats_paying_to_leave():
    solution = solve(model_of([(0, 0, 0, 1, -1, True), (0, 1, 0, 1, 0)]))
    assert (solution.values[0], solution.policy) == (0, [["1"]])


def test_a_reward_that_must_be_paid_back_counts_only_with_a_horizon():
    model = model_of([(0, 0, 0, 1, 0), (0, 1, 1, 1, 1), (1, 0, 1, 1, -2, True)])
    assert solve(model).values.tolist() == [0, -2]
    assert solve(model, horizon=1000).values.tolist() == [1, -2]


def test_rewards_that_cancel_only_in_decimals_pay_nothing():
    model = model_of([(0, 0, 0, 0.1, 0.9), (0, 0, 0, 0.9, -0.1)], state_reward=0)
    assert solve(model).values.tolist() == [0]


def test_a_tiny_chance_of_ending_loses_no_digits():
    model = model_of([(0, 0, 1, 1, 1), (1, 0, 0, 1 - 1e-13, 0), (1, 0, 1, 1e-13, 0, True)])
    assert solve(model).values[0] == pytest.approx(1e13, rel=1e-12)


def test_a_long_line_needs_few_rounds():
    solution = solve(driven_rover(20_000, 0.5, terminal=[0, 19_999], gamma=1))
    assert_allclose(solution.values[1:], 10)
    assert solution.iterations < 5


@pytest.mark.parametrize("step_reward", [0, -0.04])
def test_a_large_slippery_grid(step_reward):
    exits = {(3, 50): 1, (30, 30): -1}
    model = grid_world(
        60, 60, terminals=exits, rewards=exits, step_reward=step_reward, slip=0.2, gamma=1
    )
    solution = solve(model)
    assert solution.error_bound < 1e-8
    assert_allclose(sweep(model, solution.values), solution.values, rtol=0, atol=1e-12)
    followed = solve(model, policy=[names[:1] for names in solution.policy])
    assert_allclose(followed.values, solution.values, rtol=0, atol=1e-8)


@pytest.mark.parametrize("family", [grid, tandem_queues])
def test_policies_that_head_for_the_end_are_not_factorised(family, monkeypatch):
    monkeypatch.delattr("learning.markov.solvers.sparse.factorised")
    P, R = family(10_000, "everywhere", seed=1)
    model = Model.from_arrays(P, -abs(R), gamma=1, terminal=[0])
    solution = solve(model)
    assert solution.iterations < 6
    assert solution.error_bound < 1e-10
    assert_allclose(solution.values, solve(model, horizon=6_000).values, rtol=1e-11)


@pytest.mark.parametrize("pit", [0, -1e20])
@pytest.mark.parametrize("policy", ["optimal", "uniform"])
def test_iterating_gives_each_value_the_digits_that_factorising_does(policy, pit, monkeypatch):
    exits = {(3, 50): 0, (59, 0): pit}
    model = grid_world(60, 60, terminals=exits, rewards=exits, step_reward=-1, slip=0.2, gamma=1)
    iterated = solve(model, policy=policy).values
    monkeypatch.setattr("learning.markov.solvers.linear.ALWAYS_FACTORISED", 10**6)
    assert_allclose(iterated, solve(model, policy=policy).values, rtol=1e-14)


def test_the_tiny_chance_of_a_far_exit_keeps_its_digits(monkeypatch):
    exits = [(0, 0), (59, 59)]
    model = grid_world(60, 60, terminals=exits, rewards={(59, 59): 1}, slip=0.2, gamma=1)
    chances = solve(model, policy="up:0.5,left:0.5").values
    assert 0 < chances[40 * 60 + 40] < 1e-20
    monkeypatch.setattr("learning.markov.solvers.linear.ALWAYS_FACTORISED", 10**6)
    assert_allclose(chances, solve(model, policy="up:0.5,left:0.5").values, rtol=1e-12)


def test_a_tiny_chance_of_ending_on_a_large_grid_loses_no_digits():
    P, _ = grid(3_600, "everywhere", seed=1)
    table = Model.from_arrays([(P[0] + P[3]) / 2]).outcomes()
    going_on = table._replace(probability=table.probability * (1 - 2.0**-40))
    ending = table._replace(probability=table.probability * 2.0**-40, ends=True)
    model = build_model(3_600, 1, joined(going_on, ending), gamma=1, state_reward=1)
    assert_allclose(solve(model).values, 2.0**40, rtol=1e-13)


def test_a_large_model_that_mixes():
    P, R = random_sparse(3_000, "everywhere", seed=1)
    model = Model.from_arrays(P, -R, gamma=1, terminal=range(30))
    solution = solve(model)
    assert solution.error_bound < 1e-8
    assert_allclose(solution.values, solve(model, horizon=1500).values, rtol=0, atol=1e-6)


def test_near_ties_on_a_wide_frozen_lake_do_not_lead_into_endless_wandering():
    holes = np.argwhere(np.random.default_rng(0).random((61, 61)) < 0.1).tolist()
    exits = [(10, 10), *map(tuple, holes)]
    model = grid_world(61, 61, terminals=exits, rewards={(10, 10): 1}, slip=0.2, gamma=1)
    solution = solve(model)
    assert solution.iterations < 25
    assert solution.error_bound < 1e-8
    assert_allclose(solution.values, solve(model, horizon=5_000).values, rtol=0, atol=1e-6)


def test_episodes_too_long_for_floats_are_refused():
    upstream = driven_rover(2_000, 0.25, rewards=1, terminal=[0], gamma=1)
    with pytest.raises(InputError, match="too many steps"):
        solve(upstream, policy="TryLeft:0.1,TryRight:0.9")
