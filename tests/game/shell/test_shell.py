import pygame
import pytest

from game.screens.screen import Request
from game.screens.settings import Settings, load_settings
from learning.tictactoe.storage.agent_list import AgentList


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


def test_copy_saves_a_picture_without_the_tabs_and_the_panel(open_window, home):
    user = open_window("compare")
    user.choose("strip.copy", "picture")
    width, height = pygame.image.load(home / "pictures" / "valuelab-compare.png").size
    assert 800 < width < user.controls["transport.speed"].box.x
    assert 700 < height < 800 - user.controls["tab.play"].box.bottom
    assert f"Saved valuelab-compare.png in {home / 'pictures'}" in user.messages


def test_the_bar_saves_a_slide_where_there_is_nothing_to_copy(open_window, home):
    user = open_window("train")
    assert "strip.copy" not in user.controls
    user.click("bar.slide")
    width, height = pygame.image.load(home / "pictures" / "valuelab-train.png").size
    assert 800 < width < user.controls["transport.speed"].box.x
    assert 700 < height < 800 - user.controls["tab.train"].box.bottom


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
    user.click("play.more")
    user.enter("play.epsilon.number", "0")
    user.press(*["page down"] * 4)
    learned = user.screen.state.agent.table.values.copy()
    monkeypatch.setattr(user.screen, "draw", lambda ui, areas: 1 / 0)
    user.app.draw()
    user.app.last_failure = None
    assert str(home / "valuelab.log") in user.messages
    assert "ZeroDivisionError" in (home / "valuelab.log").read_text("utf-8")
    assert (AgentList().open("Novice").table.values == learned).all()
    user.click("reopen")
    user.finish_jobs()
    assert "Your move" in user.text()


def test_a_sheet_gives_the_focus_back(open_window):
    user = open_window("play")
    controls = user.app.ui.controls
    while controls.focused != "bar.settings":
        user.press("tab")
    user.press("enter", "tab", "tab")
    assert controls.focused.startswith("settings.")
    user.press("escape", "enter")
    assert "Text size" in user.text()


def test_the_windows_own_keys_work_under_a_sheet(open_window):
    user = open_window("play")
    user.press("?", "t", "ctrl+3")
    user.finish_jobs()
    assert user.app.settings.theme == "light"
    assert "Everywhere" not in user.text()
    assert "compare.opponent" in user.controls


def test_on_a_new_tab_arrows_step_and_tab_goes_on_from_the_top(open_window):
    user = open_window("play")
    user.press("tab", "ctrl+2")
    user.finish_jobs()
    user.press("right")
    assert len(user.screen.state.playback.viewer.moment.moves) == 1
    user.press("tab")
    assert user.app.ui.controls.focused == "bar.predict"


def test_a_menu_closes_when_its_screen_goes(open_window):
    user = open_window("train")
    user.click("transport.speed")
    user.app.go_to("compare", Request())
    user.finish_jobs()
    assert "transport.speed.0" not in user.controls
    assert "transport.play" in user.controls


def test_long_messages_scroll_by_keyboard_and_older_ones_wait_for_room(open_window):
    user = open_window("play", size=(1024, 640))
    texts = [f"Cannot read {letter * 450}.npz: {'a long story, ' * 60}End" for letter in "ab"]
    for text in texts:
        user.app.session.messages.complain(text)
    for text in reversed(texts):
        user.wait(0.5)
        assert text[:100].replace(" ", "") in user.text().replace(" ", "")
        assert "message.1" not in user.controls
        while user.app.ui.controls.focused != "message.0":
            user.press("tab")
        user.press(*["down"] * 25)
        user.frame()
        assert "End" in user.text()
        assert user.flaws() == []
        user.press("escape")
