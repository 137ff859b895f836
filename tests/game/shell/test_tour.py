import pytest

from game.shell.tour_steps import STEPS


def use_what_is_lit(user):
    target = next(control for control in user.app.ui.lit() if control.press or control.drag)
    if target.typed:
        user.enter(target.key, "4 5 6 7")
    else:
        user.click(target.key)
    if user.app.ui.memory.open_menu:
        user.press("down", "enter")


def test_the_tour_is_offered_once_and_stays_within_reach(open_window):
    user = open_window("play", tour_offered=False)
    user.click("tour.decline")
    assert "tour.take" not in user.controls
    assert user.app.settings.tour_offered
    user.press("f1")
    assert STEPS[0].title in user.text()
    user.click("tour.end")
    assert STEPS[0].title not in user.text()


def test_every_step_can_be_done_and_no_button_moves(open_window):
    user = open_window("play", size=(1024, 640), tour_offered=False)
    user.click("tour.take")
    place = user.controls["tour.next"].box
    for step in STEPS:
        for _ in step.controls:
            user.finish_jobs()
            user.wait(1)
            assert user.app.tabs.name == step.tab
            assert step.task in user.text()
            assert user.flaws() == []
            use_what_is_lit(user)
        assert step.idea in user.text()
        assert user.flaws() == []
        assert user.controls["tour.next"].box == place
        user.click("tour.next")
    assert user.app.tour.step is None
    assert user.app.tabs.screens["play"].state.epsilon == 0.1


def test_generalization_is_told_only_of_connect_four(open_window):
    user = open_window("play")
    user.press("f1")
    while user.app.tour.step.title != "Generalization":
        user.click("tour.next")
        user.finish_jobs()
    user.choose("train.board", "3x4, 3 in a row")
    assert user.app.ui.spotlight == "train.board"
    user.finish_jobs()
    user.choose("train.board", "Connect Four")
    assert user.app.ui.spotlight == "transport.play"


def test_enter_alone_reads_the_whole_tour(open_window):
    user = open_window("play", tour_offered=False)
    while user.app.ui.controls.focused != "tour.take":
        user.press("tab")
    for step in STEPS:
        user.press("enter")
        user.finish_jobs()
        user.press("enter")
        assert step.idea in user.text()


@pytest.mark.parametrize("seed", range(4))
def test_play_shows_a_backup_and_then_exploration_however_it_was_left(open_window, seed):
    user = open_window("play", seed=seed)
    state = user.screen.state
    user.click("play.more")
    user.enter("play.epsilon.number", "1")
    user.click("play.learning")
    user.press("h")
    while not state.match.is_finished:
        user.press("page down")
    user.press("f1")
    for _ in range(3):
        user.press("page down")
        user.wait(1)
        text = user.text()
        user.press("ctrl+enter")
    assert "V(s) ←" in text
    user.drag("play.epsilon", 0.5, 0.99)
    user.press("page down")
    user.wait(1)
    assert "The agent explored" in user.text()
