"""Keys on several layouts. Each event is as SDL reports it under X11 with that layout."""

import pygame
import pytest
from pygame import KMOD_LCTRL as CTRL
from pygame import KMOD_LSHIFT as SHIFT
from pygame import KMOD_RALT as ALT_GR

FIELD = "play.epsilon.number"


def hold(user, place, key, typed, mod=0, times=1):
    """`place` names the key on a US keyboard; `key` and `typed` are what the layout makes of it."""
    code = ord(key) if len(key) == 1 else pygame.key.key_code(key)
    stroke = {"scancode": getattr(pygame, f"KSCAN_{place}"), "key": code, "mod": mod}
    for _ in range(times):
        user.send(pygame.KEYDOWN, **stroke, unicode=typed)
        if typed and typed.isprintable():
            user.send(pygame.TEXTINPUT, text=typed)
    user.send(pygame.KEYUP, **stroke)
    user.finish_jobs()


@pytest.fixture
def user(open_window):
    user = open_window("play")
    user.click("play.more")
    return user


@pytest.mark.parametrize(
    ("stroke", "moves"),
    [
        pytest.param(("1", "1", "&"), 1, id="French"),
        pytest.param(("1", "1", "1", SHIFT), 1, id="French, with Shift"),
        pytest.param(("1", "1", "+"), 1, id="Czech"),
        pytest.param(("1", "1", "+", SHIFT), 0, id="Swiss plus"),
        pytest.param(("1", "1", "¦", CTRL | ALT_GR), 0, id="Swiss AltGr"),
    ],
)
def test_the_number_row_plays_a_cell(user, stroke, moves):
    hold(user, *stroke)
    assert len(user.screen.state.match.moves[:1]) == moves


@pytest.mark.parametrize(
    "stroke",
    [("2", "2", "é", CTRL), ("2", "2", "2", CTRL | SHIFT), ("2", "2", "", CTRL | SHIFT)],
    ids=["French", "French, with Shift", "French on Windows, with Shift"],
)
def test_ctrl_and_a_digit_changes_the_tab(user, stroke):
    hold(user, *stroke)
    assert user.app.tabs.name == "train"


@pytest.mark.parametrize(
    ("stroke", "size"),
    [
        pytest.param(("6", "6", "-", CTRL), 0.9, id="French minus"),
        pytest.param(("6", "6", "", CTRL), 0.9, id="French minus on Windows"),
        pytest.param(("SLASH", "-", "-", CTRL), 0.9, id="Czech and Swiss minus"),
        pytest.param(("MINUS", "=", "=", CTRL), 1.1, id="Czech equals"),
        pytest.param(("1", "1", "+", CTRL | SHIFT), 1.1, id="Swiss plus"),
        pytest.param(("EQUALS", "^", "", CTRL), 1.1, id="Swiss, by the key's place"),
        pytest.param(("MINUS", "-", "-", CTRL), 0.9, id="US minus"),
        pytest.param(("EQUALS", "=", "+", CTRL | SHIFT), 1.1, id="US plus"),
    ],
)
def test_the_text_size_changes_and_nothing_is_typed(user, stroke, size):
    user.click(FIELD)
    hold(user, *stroke, times=3)
    assert (user.app.settings.text_size, user.app.ui.memory.typing.text) == (size, "0.1")


@pytest.mark.parametrize("letters", ["емй", "τω;"], ids=["Russian", "Greek"])
def test_letters_of_another_alphabet_go_by_their_place(user, letters):
    t, v, q = letters
    hold(user, "T", t, t)
    assert user.app.settings.theme == "light"
    pygame.scrap.put_text("0.35")
    user.click(FIELD)
    hold(user, "V", v, v, CTRL)
    assert user.app.ui.memory.typing.text == "0.35"
    hold(user, "Q", q, q, CTRL)
    assert not user.app.running


def test_latin_letters_go_by_what_is_printed_on_them(user):
    hold(user, "Q", "a", "\x01", CTRL)  # French Ctrl+A
    hold(user, "M", ",", ",")
    assert user.app.running
    assert not user.app.settings.reduced_motion
    hold(user, "SEMICOLON", "m", "m")
    assert user.app.settings.reduced_motion


def test_a_field_gets_what_the_key_types(user):
    user.click(FIELD)
    hold(user, "6", "6", "-")
    hold(user, "1", "1", "1", SHIFT, times=2)
    assert (user.app.ui.memory.typing.text, user.screen.state.match.moves) == ("-11", ())


def test_a_toggle_acts_once_each_time_that_it_is_pressed(user, home):
    for pictures, theme in enumerate(("light", "dark"), 1):
        hold(user, "T", "t", "t", times=8)
        hold(user, "F12", "f12", "", times=8)
        assert (user.app.settings.theme, len(list(home.glob("pictures/*")))) == (theme, pictures)


def test_a_held_backspace_goes_on_erasing(user):
    user.click(FIELD)
    user.press(*"0.125")
    hold(user, "BACKSPACE", "backspace", "\b", times=3)
    assert user.app.ui.memory.typing.text == "0."
