import re

import numpy as np
import pytest

from game.screens.screen import Request
from learning import Agent
from learning.tictactoe.players.levels import Level
from learning.tictactoe.rules.connect_four import CONNECT_FOUR
from learning.tictactoe.storage.agent_list import AgentList

SKILLED = Level("Skilled", CONNECT_FOUR)


@pytest.fixture
def user(open_window):
    return open_window("play", request=Request(board=CONNECT_FOUR))


def play_out(user):
    while not user.screen.state.match.is_finished:
        user.press("page down")


def train_a_while(user):
    """Chooses Skilled, and waits for the first snapshot of its training."""
    user.choose("play.agent", SKILLED.name)
    while user.screen.state.current.name != SKILLED.name or not user.screen.state.agent.games:
        user.frame()
    assert user.screen.state.current.training


def test_the_game_is_chosen_from_the_menu_and_played_by_mouse_and_keys(open_window):
    user = open_window("play")
    user.choose("play.board", CONNECT_FOUR)
    user.finish_jobs()
    user.click("cell.4")
    user.press("2")
    assert re.fullmatch(r"4\d2", user.screen.state.match.position)
    assert re.search(r"Sampled: 200 games, 95% interval \d+% to \d+%", user.text())


def test_a_full_column_is_named(user):
    match = user.screen.state.match
    for _ in range(3):
        match.person_moves(4)
        match.agent_moves({4: 1.0})
    user.press("1", "page down")
    position = match.position
    user.click("cell.4")
    assert "Column 4 is full" in user.text()
    assert match.position == position


@pytest.mark.parametrize("looks_ahead", [False, True])
def test_the_reasons_add_up_to_the_number_above_the_column(user, looks_ahead):
    user.press("4", "page down")
    if looks_ahead:
        user.click("play.ahead")
    user.finish_jobs()
    user.wait(1)
    assert ("moves ahead" if looks_ahead else "does not look ahead") in user.text()
    above = re.findall(r"\d\.\d\d", user.text())[:7]
    for column in range(1, 8):
        user.point_at(f"cell.{column}", down=0.05)
        sum_ = re.search(r"Before any pattern (.*) Its value (\S+)", user.text())
        terms = re.findall(r"[+-]?\d\.\d\d", sum_[1].replace("−", "-"))
        assert len(terms) >= 6
        assert f"{abs(sum(map(float, terms))):.2f}" == sum_[2] == above[column - 1]


def test_each_pattern_says_what_its_cells_hold(user):
    user.finish_jobs()
    user.point_at("cell.4", down=0.05)
    held = re.findall(r"(1 X, )?(\d+) empty", user.text())
    patterns = [reason.cells for reason in user.screen.state.why(4).reasons]
    landing = 39  # the middle of the bottom row
    assert len(held) == 4
    assert [(bool(disc), int(empty)) for disc, empty in held] == [
        (landing in cells, len(set(cells) - {landing})) for cells in patterns
    ]


def test_perfect_play_is_blank_until_it_is_known(user):
    user.press("n")
    assert not re.search(r"\d (win|draw|loss)", user.text())
    user.finish_jobs()
    # Allis (1988): the middle column wins, its neighbours draw, and the rest lose.
    assert "1 loss 2 loss 3 draw 4 win 5 draw 6 loss 7 loss" in user.text()


def test_looking_ahead_lets_an_untrained_agent_block(open_window):
    user = open_window("play", request=Request(agent="Blank Connect Four"))
    user.click("play.ahead")
    for _ in range(4):
        user.press("1")
        user.finish_jobs()
        user.wait(1)
    assert user.screen.state.match.winner != "X"
    assert "The agent looked ahead" in user.text()


def test_a_game_played_during_training_is_not_lost_and_can_be_undone(user):
    train_a_while(user)
    state, untaught = user.screen.state, SKILLED.untrained(Agent).train(SKILLED.games)
    play_out(user)
    user.finish_jobs()
    assert (state.agent.training_games, state.agent.person_games) == (SKILLED.games, 1)
    assert not np.array_equal(state.agent.V.learned, untaught.V.learned)
    user.press("ctrl+z")
    assert np.array_equal(state.agent.V.learned, untaught.V.learned)


def test_a_level_goes_on_from_where_it_was_left_and_is_then_kept(user, open_window):
    train_a_while(user)
    games = user.screen.state.agent.games
    user.app.close()
    assert 0 < AgentList().as_far_as_trained(SKILLED.name).games == games < SKILLED.games
    again = open_window("play", request=Request(agent=SKILLED.name))
    unbroken = SKILLED.untrained(Agent).train(SKILLED.games)
    assert np.array_equal(again.screen.state.agent.V.learned, unbroken.V.learned)
    again.app.close()
    assert AgentList().as_far_as_trained(SKILLED.name).games == SKILLED.games


def test_stop_keeps_the_games_so_far(user):
    train_a_while(user)
    games = user.screen.state.agent.games
    user.press("escape")
    user.finish_jobs()
    assert f"{games:,} games played" in user.text()
    user.click("play.resume")
    user.finish_jobs()
    assert f"{SKILLED.games:,} games played" in user.text()


def test_a_dropped_file_opens_its_game(open_window, tmp_path):
    Agent(board="connect-four").train(50, seed=1).save(tmp_path / "mine.npz")
    user = open_window("play")
    user.drop(tmp_path / "mine.npz")
    user.finish_jobs()
    for words in ("Connect Four", "mine (file)", "50 games played"):
        assert words in user.text()
