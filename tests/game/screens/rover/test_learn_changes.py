"""Changing the world while Learn runs, and drilling a bandit by hand."""

import numpy as np
import pytest

from game.screens.screen import Request
from learning.markov.catalog import built_in
from tests.game.screens.rover.conftest import learn_flat_out, settle


def click_state(user, name):
    user.click(f"rover.state.{user.screen.state.model.states.index_of(name)}")
    settle(user)


def value_of(user, name):
    return user.screen.view.snapshot.values[user.screen.state.model.states.index_of(name)]


@pytest.fixture
def trained_in_the_maze(open_rover):
    user = open_rover("maze", "learn")
    user.choose("rover.method", "dyna-q")
    user.enter("rover.alpha.number", "1")
    user.enter("rover.epsilon.number", "0.5")
    learn_flat_out(user, 30_000)
    assert value_of(user, "r2c0") == pytest.approx(0.95**13)  # the book's 14 steps
    return user


def test_a_learner_keeps_its_values_at_a_new_wall_and_then_adapts(trained_in_the_maze):
    user, steps = trained_in_the_maze, trained_in_the_maze.screen.view.run.wanted
    click_state(user, "r3c3")
    click_state(user, "r4c3")
    assert len(user.screen.state.model.states) == 45
    assert value_of(user, "r2c0") == pytest.approx(0.95**13)
    assert f"Learned in {steps:,} steps" in user.text()
    learn_flat_out(user, 100_000)
    assert value_of(user, "r2c0") == pytest.approx(0.95**15)  # two steps further, by the top


def test_without_keeping_it_learns_the_new_world_afresh(trained_in_the_maze):
    user = trained_in_the_maze
    user.click("rover.keep")
    click_state(user, "r3c3")
    click_state(user, "r4c3")
    assert value_of(user, "r2c0") == pytest.approx(0.95**15)


def test_what_was_learned_outlasts_a_new_setting_but_not_a_reset(trained_in_the_maze):
    user = trained_in_the_maze
    click_state(user, "r0c0")
    user.enter("rover.epsilon.number", "0.2")
    assert value_of(user, "r2c0") == pytest.approx(0.95**13)
    user.press("r")
    assert not user.screen.view.snapshot.values.any()


def test_a_change_made_in_edit_keeps_what_was_learned_too(trained_in_the_maze):
    user = trained_in_the_maze
    user.press("5")
    user.click("edit.tool.wall")
    for row in (3, 4):
        user.click("edit.grid", 3.5 / 9, (row + 0.5) / 6)
    user.press("4")
    assert len(user.screen.state.model.states) == 45
    assert value_of(user, "r2c0") == pytest.approx(0.95**13)


def test_a_wall_is_removed_by_a_click_and_both_can_be_undone(open_rover):
    user = open_rover("maze", "learn")
    user.click("rover.wall.11")
    assert "r1c2" in user.screen.state.model.states
    click_state(user, "r0c0")
    user.press("ctrl+z", "ctrl+z")
    assert user.screen.state.model == built_in("maze")


def test_the_start_and_the_goal_are_not_built_on(open_rover):
    user = open_rover("maze", "learn")
    click_state(user, "r2c0")
    click_state(user, "r0c8")
    user.click("rover.walls")
    click_state(user, "r0c0")
    assert user.screen.state.model == built_in("maze")
    assert user.screen.state.selection.state == 0


def test_a_goal_that_is_walled_off_is_explained_and_nothing_is_lost(open_rover):
    user = open_rover("cliff", "learn")
    learn_flat_out(user, 20_000)
    click_state(user, "r2c0")
    assert user.screen.view.snapshot is None
    assert "without limit" in user.text()
    user.click("rover.wall.24")
    settle(user)
    assert value_of(user, "r2c11") == pytest.approx(-1)
    assert user.screen.view.run.earlier >= 20_000


def test_a_reward_that_moves_is_news_to_an_agent_but_a_prediction_is_made_afresh(open_rover):
    for method, value in (("q-learning", 20), ("td", 0)):
        user = open_rover("rover-deterministic", "learn")
        user.choose("rover.method", method)
        learn_flat_out(user, 20_000)
        user.enter("rover.reward.number", "0")
        settle(user)
        assert value_of(user, "s7") == pytest.approx(value, abs=0.05)
        user.click("rover.restore")
        user.app.close()


def test_you_can_drill_and_see_your_regret_beside_the_agents(open_rover):
    user, bandit = open_rover("bandit", "learn"), built_in("bandit")
    outcomes = bandit.outcomes()
    means = np.bincount(outcomes.action, outcomes.probability * outcomes.reward)
    user.click("rover.drill")
    for site in (0, 1, 1):
        user.click(f"rover.you.site.{site}")
    regret = 3 * means.max() - means[0] - 2 * means[1]
    assert f"After 3 drills your regret is {regret:.2f}" in user.text()
    assert "Q-learning You" in user.text()  # the chart's legend
    assert user.screen.view.snapshot.steps == sum(user.screen.view.snapshot.tries) == 3
    assert user.flaws() == []
    user.press("r")
    assert "You: 0 drills" in user.text()


def test_an_experiment_says_that_its_chart_ignores_edits(open_window):
    user = open_window("rover", (1024, 700), request=Request(model="cliff", view="learn"))
    user.choose("rover.experiment", "cliff")
    user.finish_jobs()
    assert "without your edits" not in user.text()
    user.click("rover.state.5")
    user.finish_jobs()
    assert "without your edits" in user.text()
    assert user.flaws() == []


def test_the_cliff_says_what_a_fall_pays_and_its_experiment_runs_fast(open_rover):
    user = open_rover("cliff", "episodes", unfolded=False)
    assert "−100" in user.text()  # Sutton and Barto, example 6.6
    user.press("4")
    assert user.screen.view.transport.speed.steps_a_second == 1
    user.choose("rover.experiment", "cliff")
    assert user.screen.view.transport.speed.steps_a_second == 1000
