"""The widgets, as the Play screen uses them."""

import pytest


@pytest.fixture
def user(open_window):
    user = open_window("play")
    user.click("play.more")
    return user


@pytest.mark.parametrize("typed", ["0.25", "1/4", "25%", " 0,25 "])
def test_a_slider_takes_a_typed_number(user, typed):
    user.enter("play.epsilon.number", typed)
    assert user.screen.state.epsilon == 0.25


@pytest.mark.parametrize(("typed", "cause"), [("7", "from 0 to 1"), ("nan", "not a number")])
def test_a_bad_number_is_named_and_changes_nothing(user, typed, cause):
    user.enter("play.epsilon.number", typed)
    assert cause in user.messages
    assert user.screen.state.epsilon == 0.1
    user.press("escape")
    assert user.messages == ""


def test_typing_edits_at_the_caret_and_triggers_no_shortcut(user):
    user.click("play.epsilon.number")
    user.press(*"0.t5", "left", "backspace", "3", "tab")
    assert user.screen.state.epsilon == 0.35
    assert (user.app.settings.theme, user.screen.state.match.moves) == ("dark", ())


def test_escape_drops_what_was_typed(user):
    user.click("play.epsilon.number")
    user.press("1", "escape", "tab")
    assert user.screen.state.epsilon == 0.1


def test_a_slider_follows_the_mouse_and_the_keys(user):
    user.drag("play.epsilon", 0.2, 0.5)
    assert user.screen.state.epsilon == 0.5
    user.press("tab", "shift+tab", "right", "shift+right")
    assert user.screen.state.epsilon == 0.61


def test_a_menu_works_by_keyboard_and_shuts_out_the_rest(user):
    while user.app.ui.controls.focused != "play.agent":
        user.press("tab")
    user.press("enter", "5", "down", "enter")
    user.finish_jobs()
    assert user.screen.state.current.name == "Skilled"
    assert user.screen.state.match.moves == ()


def test_a_tip_appears_after_a_pause(user):
    user.point_at("play.learning")
    user.wait(0.2)
    assert "frozen" not in user.text()
    user.wait(0.6)
    assert "frozen" in user.text()


def test_the_panel_scrolls_to_the_focus(open_window):
    user = open_window("play", size=(1024, 640), tour_offered=False)
    user.app.ui.memory.unfolded.add("play.options")
    user.app.draw()
    assert user.controls["play.more"].reach.h == 0
    user.press("shift+tab")
    user.wait(0.2)
    assert user.controls["play.more"].reach.h == user.controls["play.more"].box.h


def test_a_trackpad_scrolls_by_fractions_of_a_notch(open_window):
    user = open_window("play", size=(1024, 640), tour_offered=False)
    user.app.ui.memory.unfolded.add("play.options")
    user.app.draw()
    user.point_at("play.new")
    top = user.controls["play.new"].box.y
    user.scroll(down=1)
    notch = top - user.controls["play.new"].box.y
    user.scroll(right=2, down=-0.25)
    assert notch > 0
    assert top - user.controls["play.new"].box.y == pytest.approx(0.75 * notch)
