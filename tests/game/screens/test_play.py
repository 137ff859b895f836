import re
import threading

import numpy as np
import pytest

from game.screens.play.shown_values import shown_values
from game.screens.screen import Request
from learning import Agent
from learning.tictactoe.storage.agent_list import AgentList


def move(user, cell):
    user.click(f"cell.{cell}")
    user.wait(1.8)


def play_out(user):
    while not user.screen.state.match.is_finished:
        move(user, min(user.screen.state.options))


def unfolded(user):
    for fold in sorted({"play.options", "play.more"} - user.app.ui.memory.unfolded):
        user.click(fold)
    return user


def greedy(user):
    unfolded(user)
    user.enter("play.epsilon.number", "0")
    return user


def test_the_first_launch_shows_novice_with_a_value_in_every_cell(open_window):
    user = open_window("play")
    expected = AgentList().open("Novice").move_values(".........")
    for words in ("Novice", "300 games", "win as X", *(f"{v:.2f}" for v in expected.values())):
        assert words in user.text()


def test_an_untried_move_looks_different_from_a_learned_half(open_window):
    user = open_window("play")
    assert "never tried" not in user.text()
    user.choose("play.agent", "Blank")
    user.finish_jobs()
    assert user.text().count("never tried") == 9


def test_the_written_update_is_the_one_made_in_the_table(open_window):
    user = greedy(open_window("play"))
    move(user, 1)
    first = user.screen.state.match.position
    old = user.screen.state.agent.value(first)
    user.press("page down")
    user.wait(2)
    state = user.screen.state
    written = re.search(r"V\(s\) ← (\S+) \+ (\S+) × \((\S+) − \S+\) = (\S+)", user.text())
    shown_old, alpha, target, new = map(float, written.groups())
    assert shown_old == pytest.approx(old, abs=0.005)
    assert target == pytest.approx(state.agent.value(state.match.position), abs=0.005)
    assert new == pytest.approx(state.agent.value(first), abs=0.005)
    assert new == pytest.approx(shown_old + alpha * (target - shown_old), abs=0.015)


def test_show_me_how_leads_to_a_win_that_lowers_the_last_value(open_window):
    user = open_window("play")
    state = user.screen.state
    for _ in range(10):  # a tie may take the agent off the line
        user.click("play.how")
        user.wait(1.2)
        while advised := re.search(r"Take cell (\d)", user.text()):
            move(user, advised[1])
        if state.result == "you":
            break
    assert "You win" in user.text()
    (backup,) = state.match.moves[-1].backups
    assert backup.target == 0
    assert state.agent.value(backup.position) < backup.old_value


def test_undo_takes_back_the_learning_and_the_score(open_window):
    user = open_window("play")
    state = user.screen.state
    before = [column.copy() for column in state.agent.table]
    play_out(user)
    assert not np.array_equal(before[0], state.agent.table.values)
    while state.match.moves:
        user.press("ctrl+z")
    assert all(map(np.array_equal, before, state.agent.table))
    assert "300 games" in user.text()
    assert state.tally["you"] + state.tally["draw"] + state.tally["agent"] == 0


def test_a_frozen_agent_learns_nothing(open_window):
    user = open_window("play")
    before = user.screen.state.agent.table.values.copy()
    unfolded(user).click("play.learning")
    play_out(user)
    assert np.array_equal(before, user.screen.state.agent.table.values)


def test_hidden_values_appear_nowhere(open_window):
    user = open_window("play")
    user.press("h")
    move(user, 1)
    user.press("page down")
    user.wait(2)
    assert not re.search(r"\d\.\d\d", user.text())


def test_exact_values_and_the_details_of_a_cell(open_window):
    user = open_window("play")
    exact = AgentList().open("Novice").exact_move_values(".........")
    unfolded(user).click("play.values.exact")
    user.point_at("cell.5")
    user.wait(1)
    for words in (f"{exact[5]:.3f}", f"{exact[2]:.2f}", "With perfect play draw", "O's replies"):
        assert words in user.text()


def test_master_is_unbeatable_and_does_not_explore(open_window):
    user = open_window("play", request=Request(agent="Master"))
    assert "Unbeatable when it plays greedily" in user.text()
    assert user.screen.state.epsilon == 0
    assert "play.how" not in user.controls


def test_learning_survives_a_change_of_agent_and_a_restart(open_window):
    user = open_window("play")
    unfolded(user).click("play.train.100")
    user.finish_jobs()
    play_out(user)
    for name in ("Blank", "Novice"):
        user.choose("play.agent", name)
        user.finish_jobs()
    assert "401 games" in user.text()
    user.app.close()
    assert "401 games" in open_window("play").text()


def test_a_level_can_be_had_afresh_without_losing_the_old_one(open_window):
    user = open_window("play")
    unfolded(user).click("play.train.10000")
    user.finish_jobs()
    user.click("play.afresh")
    user.finish_jobs()
    assert AgentList().open("Novice").games == 300
    assert AgentList().open("Earlier Novice").games == 10_300


def test_two_windows_keep_both_their_lessons(open_window):
    first, second = open_window("play"), open_window("play")
    for user, games in ((first, 100), (second, 10_000)):
        unfolded(user).click(f"play.train.{games}")
        user.finish_jobs()
    assert "Another window" in second.messages
    assert [AgentList().open(name).games for name in ("Novice", "Novice 2")] == [400, 10_300]


def test_a_damaged_agent_is_set_aside_and_the_window_opens(open_window, home):
    (home / "agents").mkdir(parents=True)
    (home / "agents" / "Novice.npz").write_bytes(b"not an agent")
    user = open_window("play")
    assert "set aside" in user.messages
    assert "Your move" in user.text()
    assert (home / "agents" / "Novice.npz.damaged").read_bytes() == b"not an agent"


def test_an_agent_that_cannot_be_saved_stays_at_hand_until_it_can(open_window, home):
    user = open_window("play")
    home.mkdir(exist_ok=True)
    (home / "agents").write_text("in the way")
    unfolded(user).click("play.train.100")
    user.finish_jobs()
    assert "Novice is not saved yet" in user.messages
    for name, games in (("Blank", 0), ("Novice", 400), ("Blank", 0)):
        user.choose("play.agent", name)
        user.finish_jobs()
        assert user.screen.state.agent.games == games
    (home / "agents").unlink()
    user.app.close()
    assert AgentList().open("Novice").games == 400


def test_a_dropped_file_is_played_but_never_written(open_window, tmp_path):
    path = tmp_path / "mine.npz"
    Agent().train(77, seed=3).save(path)
    original = path.read_bytes()
    user = open_window("play")
    user.drop(path)
    user.finish_jobs()
    play_out(user)
    user.app.close()
    assert path.read_bytes() == original
    assert AgentList().open("mine (file)").games == 78


def test_a_click_does_not_wait_for_the_agent(open_window):
    user = open_window("play")
    user.click("cell.1")
    user.click("cell.8")
    assert len(user.screen.state.match.moves) >= 2


def test_a_game_by_keyboard_alone(open_window):
    user = open_window("play")
    while user.app.ui.controls.focused != "cell.1":
        user.press("tab")
    user.press("down", "right", "enter")
    assert user.screen.state.match.position == "....X...."


@pytest.mark.parametrize("right", [True, False])
def test_predicting_an_update(open_window, right):
    user = greedy(open_window("play", predict=True))
    user.press("page down", "page down", "page down", "page down")
    user.wait(1)
    (backup,) = user.screen.state.match.game.backups
    assert "= ?" in user.text()
    user.press(*f"{backup.new_value if right else backup.target:.4f}", "enter")
    assert ("Right" if right else "That is the target itself") in user.text()
    assert "= ?" not in user.text()


def with_a_question(open_window):
    user = greedy(open_window("play", predict=True))
    while user.app.ui.controls.focused != "play.new":
        user.press("tab")
    user.press(*["page down"] * 4)
    assert "= ?" in user.text()
    return user


@pytest.mark.parametrize("keys", [["1", "enter"], ["right"], ["tab", "enter"], ["p"]])
def test_the_focus_comes_back_however_a_question_ends(open_window, keys):
    user = with_a_question(open_window)
    user.press(*keys)
    assert "= ?" not in user.text()
    assert user.app.ui.controls.focused == "play.new"


def test_a_guess_that_is_no_number_can_be_typed_again(open_window):
    user = with_a_question(open_window)
    user.enter("quiz.guess", "1//2")
    assert "= ?" in user.text()
    (backup,) = user.screen.state.match.game.backups
    user.press(*f"{backup.new_value:.4f}", "enter")
    assert "Right" in user.text()


def test_fractions_reach_the_board_the_ranking_and_the_row(open_window):
    user = greedy(open_window("play", request=Request(agent="Blank")))
    move(user, 1)
    user.click("play.compare")
    assert user.text().count("0.50") >= 7 + 7 + 1
    user.press("f")
    assert "0.50" not in user.text()
    assert user.text().count("1/2") >= 7 + 7 + 1


def test_a_slow_opening_is_cancelled_without_waiting_for_it(open_window, monkeypatch):
    user = open_window("play", threaded=True)
    begun, released, ended = (threading.Event() for _ in range(3))

    def slow_opening(self, name):
        begun.set()
        released.wait(10)
        ended.set()
        return Agent()

    monkeypatch.setattr(AgentList, "as_far_as_trained", slow_opening)
    user.choose("play.agent", "Skilled")
    begun.wait(10)
    user.click("play.stop")
    user.click("cell.5")
    assert not ended.is_set()
    released.set()
    user.finish_jobs()
    assert user.screen.state.current.name == "Novice"
    assert user.screen.state.match.position == "....X...."


@pytest.mark.parametrize("whole_game", [False, True], ids=["in a game", "in its save"])
def test_quitting_keeps_what_was_learned(open_window, whole_game):
    user = greedy(open_window("play"))
    state = user.screen.state
    before = state.agent.table.values.copy()
    while not (state.match.is_finished if whole_game else state.match.game.backups):
        user.press("page down")
    user.app.close()
    saved = AgentList().open("Novice").table.values
    assert np.array_equal(saved, state.agent.table.values)
    assert not np.array_equal(saved, before)


def test_a_larger_board_plays_through_the_same_screen(open_window):
    user = open_window("play", request=Request(agent="Blank 3x4"))
    play_out(user)
    assert len(user.screen.state.match.position) == 12
    assert "of positions seen" in user.text()
    assert user.flaws() == []


def test_a_forced_loss_never_looks_safe_and_the_favourite_is_the_best_rated(open_window):
    user = greedy(open_window("play", request=Request(agent="Master")))
    move(user, 1)
    assert user.screen.state.match.position == "X...O...."
    user.press("2")  # O must block at 3, and loses anywhere else
    shown = shown_values(user.screen.state)
    assert {cell for cell in shown if shown[cell].shade == 0} == {4, 6, 7, 8, 9}
    assert [cell for cell in shown if shown[cell].is_favourite] == [3]
    assert user.text().count("forced loss") == 5


def test_the_move_that_lost_is_shown(open_window):
    user = greedy(open_window("play", request=Request(agent="Master")))
    for cell in (1, 2, 4):  # O takes 5 and 3, so only 7 blocks
        move(user, cell)
    user.finish_jobs()
    for words in ("The agent wins", "You lost it on move 5", "Cell 7 would have kept the draw"):
        assert words in user.text()


def test_patterns_value_positions_never_visited(open_window):
    user = open_window("play", request=Request(agent="Novice 3x4"))
    user.click("play.kind.patterns")
    user.finish_jobs()
    state = user.screen.state
    for cell in (1, 12, 2, 11):
        if cell in state.options and not any(o.visits == 0 for o in state.options.values()):
            move(user, cell)
    unvisited = [option for option in state.options.values() if option.visits == 0]
    assert any(abs(option.value - 0.5) > 0.01 for option in unvisited)
    assert "never visited" in user.text()


@pytest.mark.parametrize("schedule", ["falling", "constant"])
def test_it_says_why_the_step_sizes_of_a_game_differ(open_window, schedule):
    user = greedy(open_window("play"))
    user.click(f"play.schedule.{schedule}")
    for cell in (1, 4, 7):
        move(user, cell)
    assert "You won, which the agent scores 0," in user.text()
    assert ("own step size α, which falls" in user.text()) == (schedule == "falling")
    assert ("The step size α is" in user.text()) == (schedule != "falling")
