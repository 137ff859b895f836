"""Choosing methods and settings in Learn, and the code and the race that follow from them."""

import inspect

import numpy as np
import pytest

from learning.markov.learners.methods import METHODS
from learning.markov.races.experiments import EXPERIMENTS
from tests.game.screens.rover.conftest import learn_flat_out, settle

SETTINGS = {"epsilon", "alpha", "planning_steps", "lambda", "policy_alpha", "ucb", "initial_value"}


def shown_settings(user):
    return {name for name in SETTINGS if f"rover.{name}" in user.controls}


def source_tips(user):
    return [each.tip for key, each in user.controls.items() if key.startswith("rover.source.")]


def race_lines(user):
    settle(user)
    return user.screen.view.race.results.charts[0].lines


@pytest.mark.parametrize("method", METHODS)
def test_every_method_steps_and_shows_the_source_that_runs(open_rover, method):
    user = open_rover("gridworld-4x3", "learn", size=(1024, 700), reduced_motion=True)
    user.choose("rover.method", method)
    user.click("rover.card.code")
    user.click("rover.card.error")  # which spares a race
    user.press("right", "e")
    settle(user)
    assert user.screen.view.snapshot.episodes >= 1
    source = inspect.getsource(METHODS[method].algorithm)
    assert all(tip.split("\n")[0] in source for tip in source_tips(user)[1:])
    assert any("\n" in tip for tip in source_tips(user))
    assert user.flaws() == []


def test_the_lines_get_their_numbers_one_by_one_as_the_step_plays(open_rover):
    user = open_rover("cliff", "learn")
    user.enter("rover.alpha.number", "0.5")
    user.press("right")
    assert sum("\n" in tip for tip in source_tips(user)) == 1
    user.wait(1)
    reward = user.screen.view.snapshot.lesson.step.reward
    [update] = (tip for tip in source_tips(user) if tip.startswith("Q[state, action] +="))
    assert update.endswith(f"Q[state, action] = −{-reward / 2:g}")


def test_the_code_does_not_give_away_a_number_to_predict(open_rover):
    user = open_rover("cliff", "learn", predict=True, reduced_motion=True)
    user.enter("rover.alpha.number", "0.37")
    user.press("right")
    assert user.screen.view.working.result == -0.37
    assert "−0.37" not in user.text() + " ".join(source_tips(user))
    user.press("right")
    assert "Q[state, action] = −0.37" in " ".join(source_tips(user))


def test_only_the_settings_in_use_are_shown(open_rover):
    user = open_rover("maze", "learn", unfolded=False)
    assert shown_settings(user) == {"epsilon", "alpha"}
    assert "auto 0.1" in user.text()
    user.click("rover.more")
    user.choose("rover.method", "td-lambda")
    assert shown_settings(user) == {"alpha", "lambda", "initial_value"}
    user.choose("rover.beside", "dyna-q")
    assert shown_settings(user) == SETTINGS - {"policy_alpha"}
    user.enter("rover.ucb.number", "2")
    assert "epsilon" not in shown_settings(user)
    user.click("rover.follow")
    assert "ucb" not in shown_settings(user)
    assert len(user.screen.view.snapshots) == 2


@pytest.mark.parametrize(
    ("setting", "text", "cause"),
    [
        ("epsilon", "2", "from 0 to 1"),
        ("alpha", "0", "more than 0"),
        ("planning_steps", "2.5", "whole"),
        ("planning_steps", "5000", "limit is 100"),
    ],
)
def test_a_bad_setting_is_refused_in_words(open_rover, setting, text, cause):
    user = open_rover("maze", "learn")
    user.choose("rover.method", "dyna-q")
    user.enter(f"rover.{setting}.number", text)
    assert cause in user.messages
    assert user.screen.view.choices.edited == {}


def test_on_the_cliff_q_learning_takes_the_edge_and_sarsa_earns_more(open_rover):
    user = open_rover("cliff", "learn")
    user.choose("rover.method", "sarsa")
    user.choose("rover.beside", "q-learning")
    learn_flat_out(user, 50_000)
    sarsa, q_learning = user.screen.view.snapshots
    assert sarsa.steps == q_learning.steps
    assert len(q_learning.path) == 14 < len(sarsa.path)  # the book's 13 steps
    safe, bold = race_lines(user)
    assert safe.result > bold.result + 10
    user.choose("rover.focus", 1)
    assert "Q-learning: At" in user.text()
    assert "max_q" in " ".join(source_tips(user))


def test_a_method_beside_itself_has_its_own_settings(open_rover):
    user = open_rover("bandit", "learn")
    user.choose("rover.beside", "q-learning")
    user.enter("rover.epsilon.number", "0")
    exploring, greedy = race_lines(user)
    assert (exploring.label, greedy.label) == ("Q-learning", "Q-learning, ε = 0")
    assert exploring.result < greedy.result


@pytest.mark.parametrize(
    ("model", "measure"),
    [
        ("cliff", "Return per episode"),
        ("riverswim", "Reward per step"),
        ("bandit", "Total regret"),
        ("rover", "Largest error"),
    ],
)
def test_the_race_measures_what_suits_the_world(open_rover, model, measure):
    assert f"{measure}, mean of" in open_rover(model, "learn").text()


def test_the_race_waits_for_a_slider_to_be_let_go(open_rover):
    user = open_rover("cliff", "learn")
    races = []
    user.frame = lambda frame=user.frame: (frame(), races.append(user.app.session.jobs.busy))
    user.drag("rover.epsilon", 0.2, 0.0)
    assert races == [False] * 5
    assert race_lines(user)[0].exact == pytest.approx(-13)


def test_episodes_that_can_never_end_are_explained(open_rover):
    user = open_rover("maze", "learn")
    user.choose("rover.beside", "td")
    user.choose("rover.policy", "always up")
    settle(user)
    assert "can never end" in user.text()


def test_a_policy_based_method_shows_its_probabilities(open_rover):
    user = open_rover("corridor", "learn")
    user.press("right")
    assert "left 50%, right 50%" in user.text()
    user.click("rover.card.policy")
    assert "0.5 0.5 0.5" in user.text()


@pytest.mark.parametrize("name", EXPERIMENTS)
def test_an_experiment_opens_its_world_with_its_methods_and_its_chart(open_rover, name):
    user, experiment = open_rover(view="learn", size=(1024, 700)), EXPERIMENTS[name]
    user.choose("rover.experiment", name)
    entrants = experiment.race().entrants
    assert [line.label for line in race_lines(user)] == list(entrants)
    assert user.screen.state.model.name == experiment.model
    assert experiment.question in user.text()
    assert experiment.lesson in user.text()
    ours, books = user.screen.view.run.runs[0].shared.learner.setup, next(iter(entrants.values()))
    assert (ours.method, ours.epsilon) == (books.method, books.epsilon)
    assert ours.step_sizes == books.step_sizes
    if books.first_policy:
        assert np.allclose(ours.first_policy.probability, books.first_policy.probability)
    assert user.flaws() == []


def test_an_experiment_closes_by_its_button_or_when_a_setting_changes(open_rover):
    user = open_rover("maze", "learn")
    for leave in (
        lambda: user.click("rover.experiment_close"),
        lambda: user.enter("rover.epsilon.number", "0.2"),
    ):
        user.choose("rover.experiment", "planning-steps")
        assert "What the book finds" in user.text()
        leave()
        assert "What the book finds" not in user.text()
        assert [line.label[-2:] for line in race_lines(user)] == [" 0", "50"]
