import re

import pygame
import pytest

from game.screens.screen import Request
from learning import Agent
from learning.tictactoe.experiments import EXPERIMENTS, experimenting
from learning.tictactoe.rules.board import CLASSIC


def run_out(user):
    user.choose("transport.speed", 2)
    while user.screen.moving:
        user.app.update(user.dt)
    user.wait(0.3)


def scores(user, method):
    return re.search(rf"{method} ([\d.]{{6}}) ([\d.]{{6}})", user.text()).groups()


def run_methods(user, games):
    user.click("compare.more")
    user.enter("compare.games", games)
    run_out(user)


def open_experiments(open_window, **options):
    user = open_window("compare", request=Request(view="experiments"), **options)
    user.click("compare.more")
    user.enter("compare.seeds", "3")
    user.enter("compare.games", "500")
    return user


@pytest.mark.parametrize(
    ("opponent", "best", "minimax"),
    [
        ("casual", (0.96354, 0.70000), (0.88731, 0.58254)),
        ("random", (0.99740, 0.96243), (0.98391, 0.88874)),
        ("noisy", (0.71313, 0.63529), (0.68683, 0.60279)),
    ],
)
def test_the_methods_that_need_no_games_get_the_known_scores(open_window, opponent, best, minimax):
    user = open_window("compare")
    user.choose("compare.opponent", opponent)
    user.finish_jobs()
    assert scores(user, "Dynamic programming") == tuple(f"{score:.4f}" for score in best)
    assert scores(user, "Minimax") == tuple(f"{score:.4f}" for score in minimax)
    assert float(scores(user, "wrong model")[1]) < best[1]


def test_it_runs_when_first_seen_and_not_again_after_a_pause(open_window):
    user = open_window("compare")
    user.wait(1)
    assert user.screen.state.methods.frame.games_done > 10
    user.press("space", "ctrl+1", "ctrl+3")
    assert not user.screen.moving


def test_generalization_has_its_own_number_of_agents_and_gives_the_headless_result(open_window):
    user = open_experiments(open_window, size=(1024, 640), text_size=1.6)
    user.enter("compare.seeds", "2")
    user.enter("compare.games", "10")
    user.click("compare.experiment.generalization")
    run_out(user)
    *_, findings = experimenting("generalization", 2, 10, user.screen.state.experiment_setup.seed)
    assert findings.caption in user.text()
    assert "their median" in user.text()
    assert user.flaws() == []
    user.enter("compare.seeds", "11")
    assert "from 2 to 10" in user.messages


def test_the_wrong_description_can_be_chosen(open_window):
    user = open_window("compare")
    before = scores(user, "wrong model")
    user.click("compare.more")
    user.choose("compare.mistaken", "minimax")
    user.finish_jobs()
    assert "that it faces minimax" in user.text()
    assert scores(user, "wrong model") != before


def test_td_scores_what_an_agent_trained_headless_does_and_sets_a_real_trap(open_window):
    user = open_window("compare")
    user.press("r")
    assert "Press Run" in user.text()
    assert "is not above minimax's" in user.text()
    run_methods(user, "10k")
    seed = user.screen.state.methods_setup.seed
    as_x = Agent().train(10_000, "casual", "X", seed).evaluate("casual").x
    assert scores(user, "TD")[0] == f"{as_x.score:.4f}"
    assert "is above minimax's" in user.text()

    trap = user.screen.state.methods.frame.trap
    judge = Agent()
    assert {judge.options(trap.position)[c].perfect_play for c in trap.blunder_chances} == {"draw"}
    replies = judge.options(CLASSIC.moves(trap.position)[trap.cell])
    assert {replies[cell].perfect_play for cell in trap.losing_replies} == {"loss"}
    assert " ".join(f"{chance:.0%}" for chance in trap.blunder_chances.values()) in user.text()


def test_the_transport_steps_both_ways_pauses_and_starts_again(open_window):
    user = open_window("compare")

    def games_after(*keys):
        user.press(*keys)
        user.frame()
        user.finish_jobs()
        return user.screen.state.methods.frame.games_done

    assert games_after("r") == 0
    assert [games_after(key) for key in ("right", "page down", "left", "r")] == [10, 12, 10, 0]
    user.press("space")
    user.wait(1)
    paused = games_after("space")
    user.wait(1)
    assert games_after() == paused > 12
    assert not user.app.needs_frame


def test_changing_tab_stops_the_work(open_window):
    user = open_window("compare", threaded=True)
    user.press("+")
    user.frame()
    user.press("ctrl+1")
    user.finish_jobs()
    user.press("ctrl+3")
    assert not user.screen.moving
    assert not user.screen.state.methods.is_at_end


def test_each_experiment_is_one_click_and_gives_the_headless_result(open_window):
    user = open_experiments(open_window, size=(1024, 640), text_size=1.6)
    for name, experiment in EXPERIMENTS.items():
        user.click(f"compare.experiment.{name}")
        run_out(user)
        *_, findings = experimenting(name, 3, 500, user.screen.state.experiment_setup.seed)
        assert user.screen.state.findings.frame == findings
        assert experiment.question in user.text()
        assert findings.caption in user.text()
        assert user.flaws() == []


def test_a_bad_count_or_view_is_a_message(open_window):
    user = open_experiments(open_window)
    user.enter("compare.seeds", "1")
    user.app.go_to("compare", Request(view="table"))
    assert "from 2 to 1,000" in user.messages
    assert "not 'table'" in user.messages
    assert user.screen.state.experiment_setup.seeds == 3


@pytest.mark.parametrize(
    ("size", "theme", "text_size"), [((1024, 640), "light", 1.6), ((1920, 1080), "dark", 1.0)]
)
def test_no_state_has_a_flaw(open_window, size, theme, text_size):
    user = open_window("compare", size, theme=theme, text_size=text_size, fractions=True)
    assert user.flaws() == []
    run_methods(user, "3000")
    for opponent in ("casual", "noisy", "first-free"):
        user.choose("compare.opponent", opponent)
        run_out(user)
        user.click("compare.zoom")
        assert user.flaws() == []
    user.click("compare.view.experiments")
    assert user.flaws() == []
    user.click("compare.view.methods")
    assert "What each had to be told" in user.text()


def test_the_scores_are_copied_as_they_are_shown(open_window):
    user = open_window("compare")
    as_x, as_o = scores(user, "Minimax")
    user.press("ctrl+c")
    row = f"| Minimax | the whole game tree | {as_x} | {as_o} |"
    assert row in re.sub(" +", " ", pygame.scrap.get_text())
