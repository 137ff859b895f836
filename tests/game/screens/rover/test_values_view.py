import numpy as np
import pytest

from tests.game.screens.rover.conftest import settle


def shown_values(user):
    return user.screen.view.moment.values


def test_the_sweeps_are_the_lectures_forwards_and_back(open_rover):
    user = open_rover(view="values")
    assert "(1.53) " in user.text()
    assert "(15.31)" in user.text()
    user.press(*["right"] * 14)
    assert shown_values(user) == pytest.approx([1.3, 0.2, 0, 0, 0, 2, 13])
    assert "V₂(s7) = 10 + 0.5 × (0.4 × 0 + 0.6 × 10) = 13" in user.text()
    user.press("left")
    assert shown_values(user) == pytest.approx([1.3, 0.2, 0, 0, 0, 2, 10])
    user.enter("rover.sweep.number", "4")
    assert "1.485 0.322 0.06 0.088 0.6 3.22 14.85" in user.text()


@pytest.mark.parametrize(("gamma", "k"), [(0.5, 100), (0.999, 2500), (1, 700)])
def test_any_sweep_can_be_asked_for(open_rover, gamma, k):
    user = open_rover(view="values")
    user.enter("rover.gamma.number", str(gamma))
    user.enter("rover.sweep.number", str(k))
    settle(user)
    P = np.diag([0.6, *[0.2] * 5, 0.6]) + 0.4 * (np.eye(7, k=1) + np.eye(7, k=-1))
    V = np.zeros(7)
    for _ in range(k):
        V = [1, 0, 0, 0, 0, 0, 10] + gamma * P @ V
    assert user.screen.view.moment.k == k
    assert shown_values(user) == pytest.approx(V, rel=1e-11)
    assert (user.messages, user.flaws()) == ("", [])


@pytest.mark.parametrize("text", ["-1", "2.5", "1e12"])
def test_a_sweep_that_cannot_be_shown_is_refused(open_rover, text):
    user = open_rover(view="values")
    user.enter("rover.sweep.number", text)
    assert "Sweep k" in user.messages
    assert user.screen.view.moment.k == 0


def test_a_click_shows_that_states_backup(open_rover):
    user = open_rover(view="values")
    user.enter("rover.sweep.number", "3")
    user.click("rover.state.5")
    assert "V₃(s6) = 0 + 0.5 × (0.4 × 0 + 0.2 × 2 + 0.4 × 13) = 2.8" in user.text()


def test_error_bound_and_cost(open_rover):
    user = open_rover(view="values")
    user.enter("rover.sweep.number", "2")
    assert "γᵏ bound 3.83 Largest error 2.31" in user.text()  # 15.3116 ÷ 4, and 15.3116 − 13
    user.click("rover.card.cost")
    assert "N² = 49 each 98" in user.text()
    assert "N³ 343" in user.text()


def test_a_change_in_mid_animation_leaves_no_stale_number(open_rover):
    user = open_rover(view="values")
    user.press(*["right"] * 14)
    user.wait(0.2)
    user.enter("rover.reward.number", "20")
    words = user.text().split()
    assert "26" in words  # 20 + 0.5 × 0.6 × 20
    assert not {"13", "13.00", "+10", "(15.31)"} & set(words)


def test_at_gamma_one_the_values_grow_without_limit_and_can_be_watched(open_rover):
    user = open_rover(view="values")
    user.enter("rover.gamma.number", "1")
    assert "without limit" in user.text()
    user.enter("rover.sweep.number", "70")
    assert shown_values(user).mean() == pytest.approx(110)  # the columns sum to 1: 11/7 a sweep
    assert user.flaws() == []


@pytest.mark.parametrize(
    ("field", "text"), [("rover.gamma.number", "0"), ("rover.horizon.number", "1")]
)
def test_with_no_future_the_values_are_the_rewards(open_rover, field, text):
    user = open_rover(view="values")
    user.enter(field, text)
    user.press("+", "+", "+", "+", "space")
    user.wait(0.5)
    assert shown_values(user).tolist() == [1, 0, 0, 0, 0, 0, 10]
    assert "1 0 0 0 0 0 10 1 0 0 0 0 0 10" in user.text()  # the last sweep, and the exact row
    assert not user.screen.moving


def test_values_follow_the_policy(open_rover):
    user = open_rover("gridworld-4x4", "values")
    exact = user.screen.view.sweeps.exact.values
    assert exact[:4] == pytest.approx([0, -14, -20, -22])
    user.choose("rover.policy", "optimal")
    assert np.allclose(user.screen.view.sweeps.exact.values[:4], [0, -1, -2, -3])


def test_a_hidden_backup_shows_nowhere_and_holds_up_the_run(open_rover):
    user = open_rover(view="values", predict=True)
    user.enter("rover.sweep.number", "3")
    assert "14.3" not in user.text()
    user.click("transport.play")
    user.wait(2)
    assert user.screen.view.moment[:2] == (3, 7)
    user.enter("quiz.guess", "143/10")
    assert "Right: 14.3." in user.text()
    user.wait(0.1)
    assert user.screen.view.moment[:2] == (4, 1)
