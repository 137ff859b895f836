import numpy as np
import pytest

from tests.game.screens.rover.conftest import settle

BEST = [2, 1, 1.25, 2.5, 5, 10, 20]


def run_flat_out(user):
    user.press("+", "+", "+", "+", "space")
    while user.screen.moving:
        user.app.update(0.05)


def test_a_chain_offers_the_rover_with_actions(open_rover):
    user = open_rover(view="plan")
    assert "nothing to plan" in user.text()
    user.click("rover.with-actions")
    assert user.screen.state.model.name == "rover-slippery"


def test_value_iteration_turns_the_arrows_as_the_far_reward_arrives(open_rover):
    user = open_rover("rover-deterministic", "plan")
    user.click("rover.state.2")
    user.enter("rover.sweep.number", "3")
    assert "the best action in s3 is TryLeft" in user.text()
    assert "V₃(s3) = max(0.25, 0) = 0.25" in user.text()
    user.enter("rover.sweep.number", "5")
    assert "the best action in s3 is TryRight" in user.text()
    run_flat_out(user)
    assert user.screen.view.method.moment.values == pytest.approx(BEST, abs=1e-5)


def test_the_gamblers_stakes_tie_as_published(open_rover):
    user = open_rover("gambler", "plan", size=(1024, 640))
    run_flat_out(user)
    model, best = user.screen.state.model, user.screen.view.method.moment.best
    assert (model.dynamics.action[model.pairs_of(64)][best[model.pairs_of(64)]] + 1).tolist() == [
        11,
        14,
        36,
    ]


def test_policy_iteration_evaluates_then_improves(open_rover):
    user = open_rover("rover-deterministic", "plan")
    user.choose("rover.method", "policy-iteration")
    user.choose("rover.policy", "always TryLeft")
    user.press("right")
    assert "Evaluate" in user.text()
    always_left = [2, 1, 0.5, 0.25, 0.125, 0.0625, 10.03125]
    assert user.screen.view.method.stage.values == pytest.approx(always_left)
    user.press("right")
    assert "Improve: 2 states switch" in user.text()
    run_flat_out(user)
    assert "this policy is the best" in user.text()
    assert user.screen.view.method.stage.values == pytest.approx(BEST)


def test_your_own_policy_stands_beside_the_best(open_rover):
    user = open_rover("rover-deterministic", "plan")
    user.choose("rover.method", "own")
    user.enter("rover.own", "TryRight")
    assert "falls short in 2 of 7 states" in user.text()
    user.click("rover.state.0")
    user.click("rover.state.1")
    assert "as good as the best one in every state" in user.text()
    user.enter("rover.chance.0.number", "1/4")
    P = np.eye(7)[[0, 0, 3, 4, 5, 6, 6]]
    P[1] = [0.25, 0, 0.75, 0, 0, 0, 0]
    expected = np.linalg.solve(np.eye(7) - 0.5 * P, [1, 0, 0, 0, 0, 0, 10])
    assert user.screen.state.solved.followed.values == pytest.approx(expected)


def test_driving_shows_action_observation_and_reward(open_rover):
    user = open_rover("rover-deterministic", "plan")
    user.choose("rover.method", "drive")
    user.press("right", "right", "right")
    user.click("rover.act.0")
    assert "action TryLeft observation s6 reward 10" in user.text()
    assert "0.5³ × 10 = 1.25" in user.text()
    user.enter("rover.reward.number", "8")
    assert "0.5³ × 8 = 1 " in user.text()
    user.click("transport.back")
    assert "reached s7" in user.text()


def test_the_strip_under_gamma_shows_where_the_best_policy_changes(open_rover):
    user = open_rover("rover-deterministic", "plan")
    settle(user)
    tips = [control.tip for key, control in user.controls.items() if key.startswith("rover.span")]
    # s3 turns where γ² = 10γ⁴, and s2 where γ = 10γ⁵.
    assert f"from {0.1**0.5:.3f} to {0.1**0.25:.3f}" in tips[1]
    assert f"π₂ is optimal for γ from {0.1**0.5:.3f} to {0.1**0.25:.3f}" in user.text()
    user.click("rover.span.0")
    assert user.screen.state.model.gamma < 0.1**0.5


def test_the_best_q_is_what_is_predicted(open_rover):
    user = open_rover("rover-slippery", "plan", predict=True)
    user.enter("rover.sweep.number", "3")
    assert "Q₃(s7, TryRight) = 10 + 0.5 × 1 × 15 = ?" in user.text()
    user.click("rover.card.all q")
    assert "17.5" not in user.text()
    user.click("quiz.reveal")
    assert "17.5" in user.text()


def arrows(user):
    keys = (key.split(".")[2:] for key in user.controls if key.startswith("rover.arrow."))
    return [int(next_state) for _, next_state in keys]


@pytest.mark.parametrize("method", ["value-iteration", "policy-iteration"])
def test_each_state_has_the_arrows_of_its_own_action(open_rover, method):
    user = open_rover("rover-deterministic", "plan")
    user.choose("rover.method", method)
    run_flat_out(user)
    user.point_at("rover.arrow.1.0")
    assert arrows(user) == [0, 0, 3, 4, 5, 6, 6]
    user.wait(0.7)
    assert "P(s1 | s2, TryLeft) = 1" in user.text()
    user.click("rover.arrow.2.3")
    assert "s3 → s4, TryRight" in user.text()
    user.choose("rover.arrows", 0)
    assert arrows(user) == [0, 0, 1, 2, 3, 4, 5]


def test_the_arrows_of_your_own_policy_mix_its_actions(open_rover):
    user = open_rover("rover-slippery", "plan")
    user.choose("rover.method", "own")
    user.point_at("rover.arrow.3.4")
    user.wait(0.7)
    assert "P(s5 | s4) = 0.25" in user.text()


def test_policy_iteration_starts_from_a_policy_that_picks_at_random(open_rover):
    user = open_rover("gridworld-4x4", "plan")
    user.choose("rover.method", "policy-iteration")
    user.choose("rover.policy", "uniform")
    user.press("right")
    assert "mix" in user.text()
    # Sutton and Barto, figure 4.1
    assert user.screen.view.method.stage.values[:4] == pytest.approx([0, -14, -20, -22])
