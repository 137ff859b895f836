import re

import numpy as np
import pytest

from game.screens.screen import Request
from game.screens.train import measurements
from learning import Agent
from learning.tictactoe.rules.board import CLASSIC
from learning.tictactoe.rules.connect_four import CONNECT_FOUR
from learning.tictactoe.storage.agent_list import AgentList
from tests.game.screens.test_train import agent_of, press, run_to, saved, unfold
from tests.game.test_layout import flaws_in_every_look


@pytest.fixture
def user(open_window, monkeypatch):
    monkeypatch.setattr(measurements, "SAMPLE", 10)
    return open_window("train", request=Request(board=CONNECT_FOUR), reduced_motion=True)


def is_like_headless(agent, **settings):
    headless = Agent(board=agent.board, patterns=True, **settings)
    return np.array_equal(agent.V.learned, headless.train(agent.games, seed=agent.seed).V.learned)


def test_the_first_columns_stand_beside_the_exact_answer(user):
    run_to(user, 1_000)
    values, known = agent_of(user).move_values(""), "loss loss draw win draw loss loss"  # Allis
    pairs = (f"{v:.2f} {result}" for v, result in zip(values.values(), known.split(), strict=True))
    in_use = np.count_nonzero(agent_of(user).patterns.network.squared_errors)
    assert " ".join(pairs) in user.text()
    assert f"{in_use:,} weights in use, for 4,531,985,219,092 positions" in user.text()
    assert "Sampled score" in user.text()
    assert "strong: 80% against perfect play" in user.text()


def test_its_settings_reach_the_agent_however_it_is_watched(user):
    unfold(user)
    assert not {"train.opponent", "train.draw", "train.kind.table"} & user.controls.keys()
    for name, text in (("lam", "0.4"), ("alpha", "0.1"), ("epsilon", "0.2")):
        user.enter(f"train.{name}.number", text)
        user.finish_jobs()
    run_to(user, 700)
    press(user, *["page up"] * 90, *["page down"] * 3)
    assert agent_of(user).games < 700
    assert is_like_headless(agent_of(user), lam=0.4, alpha=0.1, epsilon=0.2)


def test_the_backups_wait_for_the_result_and_show_real_numbers(user):
    playback = user.screen.state.playback
    user.press("page down")
    while not playback.viewer.backup:
        assert "The backups wait" in user.text()
        user.press("page down")
    user.press("page down")
    assert playback.viewer.moment.winner
    lam = agent_of(user).settings.lam
    value = playback.viewer.backup.next_value  # the loser's last, whose return is 0
    result = re.search(r"G = 1 − .* = ([\d.]+)", user.text())[1]
    assert float(result) == pytest.approx(1 - (1 - lam) * value, abs=0.005)


def test_a_run_is_kept_pinned_continued_and_played(user):
    run_to(user, 300)
    user.click("train.pin")
    user.choose("train.board", CLASSIC)
    user.finish_jobs()
    assert not agent_of(user).has_patterns
    assert "of another game" in user.text()
    user.choose("train.start", "Self-play Connect Four")
    user.finish_jobs()
    run_to(user, 500)
    assert "Pale lines: from nothing." in user.text()
    user.click("train.play")
    user.finish_jobs()
    assert user.app.tabs.name == "play"
    assert saved() == {"Self-play Connect Four": 500}
    assert is_like_headless(AgentList().open("Self-play Connect Four"))


def test_patterns_on_a_small_board_are_measured_exactly(open_window):
    user = open_window("train", reduced_motion=True)
    user.click("train.kind.patterns")
    user.finish_jobs()
    run_to(user, 2_000)
    assert "Exact chances against random" in user.text()
    assert f"win {agent_of(user).evaluate().o.win:.1%}" in user.text()
    assert is_like_headless(agent_of(user))
    assert user.flaws() == []


def test_no_state_has_a_flaw(user):
    run_to(user, 2_000)
    user.click("train.pin")
    assert flaws_in_every_look(user) == []
    press(user, "page up")
    assert flaws_in_every_look(user) == []
