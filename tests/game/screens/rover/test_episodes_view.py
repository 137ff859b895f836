import re

import numpy as np
import pytest

from learning.markov.catalog import built_in


@pytest.mark.parametrize(
    ("typed", "published"),
    [("s4,s5,s6,s7", "1.25"), ("4 4 5 4", "0"), ("s4 -> s3 -> s2 -> s1", "0.125")],
)
def test_a_typed_episode_has_the_lectures_return(open_rover, typed, published):
    user = open_rover()
    user.enter("rover.episode", typed)
    assert user.screen.view.working.answer() == published
    assert re.search(rf"G = 0 \+ [^=]* = {published} ", user.text())


def test_a_typed_episode_has_a_probability_and_follows_gamma(open_rover):
    user = open_rover()
    user.enter("rover.episode", "4 5 6 7")
    assert "P(episode) = 0.4 × 0.4 × 0.4 = 0.064" in user.text()
    user.enter("rover.gamma.number", "0.9")
    assert "0.9³ × 10 = 7.29" in user.text()
    assert "1.25" not in user.text()


def test_an_impossible_step_is_named(open_rover):
    user = open_rover()
    user.enter("rover.episode", "s4 s6")
    assert "s4 → s6 has probability 0" in user.text()
    user.enter("rover.episode", "")
    assert "The episode starts in s4" in user.text()


def test_stepping_back_crosses_episodes_and_comes_to_the_same_ones(open_rover):
    user = open_rover(reduced_motion=True)
    user.enter("rover.horizon.number", "3")
    seen = []
    for _ in range(7):
        seen.append(user.text())
        user.press("right")
    assert "Episode 3" in seen[-1]
    for earlier in reversed(seen):
        user.press("left")
        assert user.text() == earlier


def test_the_mean_return_closes_on_the_value_for_that_horizon(open_rover):
    user = open_rover(size=(1024, 640))
    user.enter("rover.horizon.number", "4")
    user.press("+", "+", "+", "+", "space")
    while user.screen.moving:
        user.app.update(0.05)
    assert "Exact V₄(s4) = 0.088" in user.text()
    mean, error = map(
        float, re.search(r"Mean of 10,000 returns: (\S+) ± (\S+)", user.text()).groups()
    )
    assert abs(mean - 0.088) < 3 * error < 0.01


def test_the_exact_chances_at_a_step_and_in_the_long_run(open_rover):
    user = open_rover()
    user.press("e", "right", "right", "right")
    chances = np.linalg.matrix_power(built_in("rover").transition_matrix(), 2)[3]
    assert all(f"({chance:.2f})" in user.text() for chance in chances[1:6])
    user.click("rover.card.long run")
    assert user.text().count("(0.143)") == 7  # the matrix is symmetric, so every share is 1/7


def test_episodes_follow_the_chosen_policy_from_the_chosen_start(open_rover):
    user = open_rover("rover-deterministic")
    user.choose("rover.policy", "always TryLeft")
    user.click("rover.state.2")
    user.press("right", "right")
    assert [step.state for step in user.screen.view.run.moment.steps] == [2, 1, 0]


def test_a_return_is_hidden_until_it_is_guessed(open_rover):
    user = open_rover(predict=True)
    user.enter("rover.episode", "4 5 6 7")
    assert "1.25" not in user.text()
    user.enter("quiz.guess", "10")
    assert "γ is missing" in user.text()
    assert "1.25" in user.text()


def test_the_sky_invites_until_there_are_shares_to_draw(open_rover):
    user = open_rover()
    assert "Where will it go" in user.text()
    user.press("right")
    assert "One episode is one sample" in user.text()
    assert "Exact chance" not in user.text()
    user.press("e", "right")
    assert "Share of 2 episodes Exact chance of being there at step 0" in user.text()
    assert "One episode" not in user.text()


def test_a_grid_names_its_states_so_that_an_episode_can_be_typed(open_rover):
    assert "r4c4" in open_rover("gridworld-5x5").text()
