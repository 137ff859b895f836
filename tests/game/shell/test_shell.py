import pygame
import pytest

from game.screens.settings import Settings, load_settings
from game.shell.tour_steps import STEPS
from learning.tictactoe.agent_list import AgentList


def test_an_idle_window_draws_nothing(open_window):
    user = open_window("play")
    user.wait(1)
    user.app.update(0.1)
    assert not user.app.needs_frame


def test_the_list_of_keys_names_the_screens_own(open_window):
    user = open_window("play")
    user.press("?")
    assert "Ctrl+Z Page Up Undo" in user.text()
    user.press("escape")
    assert "Ctrl+Z" not in user.text()


def test_text_grows_as_far_as_the_window_has_room(open_window):
    user = open_window("play")
    user.press("ctrl+=")
    assert user.app.ui.scale == pytest.approx(1.1)
    user.press(*["ctrl+="] * 5)
    assert user.app.ui.scale == 1280 / 1024
    assert "larger window" in user.messages
    user.press("ctrl+-")
    assert user.app.ui.scale == pytest.approx(1.2)


def test_one_key_saves_a_picture_and_never_over_another(open_window, home):
    user = open_window("play")
    user.press("f12", "t", "f12")
    dark, light = (
        pygame.image.load(home / "pictures" / f"valuelab-play{end}.png") for end in ("", " 2")
    )
    assert dark.size == (1280, 800)
    assert dark.get_at((1, 1)).r < 50 < light.get_at((1, 1)).r


def test_settings_come_back():
    settings = Settings(theme="light", text_size=1.2, width=1500, predict=True)
    settings.save()
    assert load_settings() == (settings, "")


@pytest.mark.parametrize(
    "content",
    [
        b"",
        b"\xff",
        b"[]",
        b'{"format": 2}',
        b'{"format": 1, "theme": "x"}',
        b'{"format": 1, "width": ""}',
    ],
)
def test_damaged_settings_are_set_aside(home, content):
    home.mkdir()
    (home / "settings.json").write_bytes(content)
    settings, message = load_settings()
    assert settings == Settings()
    assert "settings.json.damaged" in message
    assert (home / "settings.json.damaged").read_bytes() == content


def test_an_unexpected_error_saves_the_work_and_names_the_log(open_window, home, monkeypatch):
    user = open_window("play")
    user.enter("play.epsilon.number", "0")
    user.press(*["page down"] * 4)
    learned = user.screen.state.agent.table.values.copy()
    monkeypatch.setattr(user.screen, "draw", lambda ui, areas: 1 / 0)
    user.app.draw()
    user.app.last_failure = None
    assert str(home / "valuelab.log") in user.messages
    assert "ZeroDivisionError" in (home / "valuelab.log").read_text()
    assert (AgentList().open("Novice").table.values == learned).all()
    user.click("reopen")
    user.finish_jobs()
    assert "Your move" in user.text()


def test_the_tour_is_offered_once_and_stays_within_reach(open_window):
    user = open_window("play", tour_offered=False)
    user.click("tour.decline")
    assert "tour.take" not in user.controls
    assert user.app.settings.tour_offered
    user.press("f1")
    assert STEPS[0].title in user.text()
    user.click("tour.end")
    assert STEPS[0].title not in user.text()


def test_every_step_of_the_tour_can_be_done(open_window):
    user = open_window("play", size=(1024, 700), tour_offered=False)
    user.click("tour.take")
    for step in STEPS:
        user.wait(1.5)
        assert user.app.tabs.name == step.tab
        assert step.task in user.text()
        assert user.flaws() == []
        target = next(control for control in user.app.ui.lit() if control.press or control.drag)
        user.click(target.key)
        if user.app.ui.memory.open_menu:
            user.press("down", "enter")
        assert step.idea in user.text()
        assert user.flaws() == []
        user.click("tour.next")
    assert user.app.tour.step is None
