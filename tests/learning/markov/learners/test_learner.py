import numpy as np
import pytest

from learning import load_model
from learning.errors import InputError
from learning.markov.catalog import built_in
from learning.markov.episodes import read_episode
from learning.markov.learners import Learner
from learning.markov.learners.methods import METHODS
from learning.markov.learners.replay import replayed
from learning.markov.learners.settings import Settings
from learning.markov.model import Model
from learning.markov.model_based import plan_on
from learning.markov.worlds import driven_rover, rover_chain

ROVERS = ["rover", "rover-deterministic", "rover-slippery", "rover-episodic"]
SLIPPERY_BEST = [["TryLeft"]] * 2 + [["TryRight"]] * 5


def trained(model, method, steps, **options):
    learner = Learner(built_in(model) if isinstance(model, str) else model, method, **options)
    learner.advance(steps)
    return learner


def after(name, text, method, alpha=None, gamma=None):
    model = built_in(name).with_gamma(gamma)
    return replayed(model, read_episode(model, text).steps, METHODS[method], Settings(alpha=alpha))[
        1
    ].tolist()


@pytest.mark.parametrize("method", [name for name in METHODS if name != "reinforce"])
@pytest.mark.parametrize("name", [*ROVERS, "maze", "gridworld-5x5", "gym:FrozenLake-v1"])
def test_defaults_come_within_five_percent(name, method):
    for seed in range(3):
        learner = Learner(load_model(name), method, seed=seed)
        learner.advance_until_close()
        assert abs(learner.values - learner.exact.values).max() <= 0.05 * np.ptp(
            learner.exact.values
        )
        assert learner.steps < 10_000_000
        if name == "rover-slippery" and learner.setup.method.aim == "best":
            assert learner.policy == SLIPPERY_BEST


def test_the_lectures_episode():
    assert after("rover-episodic", "s3,s2,s2,s1", "first-visit") == [1, 1, 1, 0, 0, 0, 0]
    assert after("rover-episodic", "s3,s2,s2,s1", "every-visit")[1] == 1
    assert after("rover-episodic", "s3,s2,s2,s1", "td", alpha=1) == [1, 0, 0, 0, 0, 0, 0]


def test_first_and_every_visit_differ_once_returns_are_discounted():
    assert after("rover-episodic", "s3,s2,s2,s1", "first-visit", gamma=0.5)[:3] == [1, 0.25, 0.125]
    assert after("rover-episodic", "s3,s2,s2,s1", "every-visit", gamma=0.5)[1] == 0.375


@pytest.mark.parametrize(("gamma", "value"), [(0, 7.5), (0.5, 8.75), (1, 10)])
def test_td_and_q_learning_by_hand(gamma, value):
    assert after("rover", "s7 s7 s7", "td", 0.5, gamma)[6] == value
    twice = "s7 TryRight s7 TryRight s7"
    assert after("rover-slippery", twice, "q-learning", 0.5, gamma)[6] == value


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("name", ["rover-slippery", "student"])
def test_a_run_is_the_same_in_one_call_or_many_traced_or_not(name, method):
    whole = trained(name, method, 20_000, seed=5)
    parts = Learner(built_in(name), method, seed=5)
    lessons = [lesson for _ in range(60) for lesson in parts.advance(1, trace=True)]
    assert len(lessons) == 60
    parts.advance(17_000)
    parts.go_to(333)
    parts.go_to(20_000)
    assert np.array_equal(parts.values, whole.values)
    assert (parts.errors, parts.episodes) == (whole.errors, whole.episodes)


@pytest.mark.parametrize("method", ["first-visit", "every-visit", "td"])
def test_the_trace_accounts_for_every_value(method):
    learner, redone = Learner(built_in("student"), method, seed=1), np.zeros(7)
    for lesson in [*learner.advance(130, trace=True), *learner.advance(170, trace=True)]:
        if lesson.changes and method != "td":
            assert lesson.step.ended or lesson.cut_short
        for change in lesson.changes:
            assert change.update.old == redone[change.step.state]
            redone[change.step.state] = change.working.result
    assert redone.any()
    assert np.array_equal(redone, learner.values)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(("gamma", "value"), [(0, 1), (0.9, 10)])
def test_being_cut_short_is_not_ending(method, gamma, value):
    learner = trained(Model.from_arrays([[1]], [1], gamma), method, 50_000, seed=1)
    assert learner.episodes > 100
    assert learner.values == pytest.approx([value], rel=5e-3)


def test_monte_carlo_says_when_episodes_never_end():
    resting = Model.from_arrays([[0, 1], [0, 1]], [1, 0], gamma=1)
    learner = trained(resting, "first-visit", 100_000, seed=1)
    assert "only those that end" in learner.notes[0]
    assert not learner.values.any()


def test_the_estimated_model_is_wrong_at_first_and_then_right():
    true = built_in("rover-slippery")
    learner = trained(true, "model-based", 0, seed=1)
    assert not learner.estimate.state_reward.any()
    assert learner.advance(1, trace=True)[0].changes[0].working.in_numbers().endswith("1 ÷ 1 = 1")
    assert "has not tried" in learner.notes[0]
    learner.advance(50_000)
    assert learner.estimate.transition_matrix(1) == pytest.approx(
        true.transition_matrix(1), abs=0.03
    )
    assert learner.q == pytest.approx(learner.exact.q, abs=0.3)
    assert learner.policy_values() == pytest.approx(learner.exact.values)


def test_an_estimate_with_no_values_is_solved_for_a_horizon():
    sticky = Model.from_arrays([[0.999, 0.001], [0, 1]], [1, 0], gamma=1, terminal=[1])
    learner = trained(sticky, "model-based", 3, seed=1)
    assert learner.values[0] == 100
    assert "100 steps" in learner.notes[-1]


def test_planning_on_a_wrong_model():
    true = built_in("rover-deterministic")
    plan = plan_on(driven_rover(rewards=[1, 0, 0, 0, 0, 0, 0]), true)
    assert plan.true_values == pytest.approx([2, 1, 0.5, 0.25, 0.125, 0.0625, 10.03125])
    assert plan.believed_values[6] == pytest.approx(0.03125)
    assert plan.loss == pytest.approx(20 - 10.03125)
    with pytest.raises(InputError, match="same states"):
        plan_on(driven_rover(5), true)


@pytest.mark.parametrize(
    ("method", "options", "words"),
    [
        ("sasra", {}, "no method"),
        ("td", {"epsilon": 0.1}, "no use for ε"),
        ("sarsa", {"epsilon": 1.5}, "ε"),
        ("td", {"alpha": 0}, "more than 0"),
        ("td", {"alpha": float("nan")}, "α"),
        ("model-based", {"alpha": 0.1}, "no use for a step size"),
        ("td", {"start": "s0"}, "no state"),
    ],
)
def test_bad_settings_are_refused(method, options, words):
    with pytest.raises(InputError, match=words):
        Learner(built_in("rover"), method, **options)


def test_there_is_nothing_to_learn_where_there_are_no_values():
    with pytest.raises(InputError, match="without limit"):
        Learner(rover_chain(gamma=1), "td")


def test_a_learner_knows_how_far_off_the_end_of_its_episode_is():
    learner = Learner(built_in("rover-episodic"), "td", seed=3)
    for episodes in range(1, 6):
        learner.advance(learner.steps_to_episode_end() - 1)
        assert learner.episodes == episodes - 1
        learner.advance(1)
        assert learner.episodes == episodes


def test_sarsa_is_measured_against_the_best_policy_that_explores():
    """One state, whose actions pay 0 and 1: at ε = 0.2 the better is taken 9 times in 10."""
    model = Model.from_arrays([[[1]], [[1]]], [[0, 1]], gamma=0.5)
    learner = trained(model, "sarsa", 20_000, epsilon=0.2, seed=1)
    assert learner.exact.values == pytest.approx([0.9 / (1 - 0.5)])
    assert learner.values == pytest.approx([1.8], abs=0.02)


def test_a_control_method_acts_on_what_it_has_learned_unless_given_a_policy():
    model = Model.from_arrays([[[1]], [[1]]], [[0, 1]], gamma=0.5)
    for options, share in ({"epsilon": 0.2}, 0.9), ({"policy": "uniform"}, 0.5):
        learner = trained(model, "q-learning", 1_000, seed=1, **options)
        actions = [lesson.step.action for lesson in learner.advance(2_000, trace=True)]
        assert np.mean(actions) == pytest.approx(share, abs=0.03)


@pytest.mark.parametrize("method", [name for name in METHODS if name != "reinforce"])
def test_no_method_can_tell_look_alike_states_apart(method):
    assert np.ptp(trained("corridor", method, 2_000, seed=1).values[:3]) == 0


@pytest.mark.parametrize("method", ["td", "td-lambda", "q-learning", "sarsa"])
def test_an_absorbing_state_that_is_not_terminal_is_learned_at_gamma_1(method):
    # V(a) = 1 + (V(a) + V(b))/2 and V(b) = 2 + (V(a) + V(b))/4 give 7 and 5.
    model = Model.from_arrays([[0.5, 0.5, 0], [0.25, 0.25, 0.5], [0, 0, 1]], [1, 2, 0], gamma=1)
    assert trained(model, method, 1_000_000, seed=1).values == pytest.approx([7, 5, 0], abs=0.25)
