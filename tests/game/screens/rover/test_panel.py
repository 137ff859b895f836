"""The list of models, and what the panel folds away."""

import pytest

from game.screens.rover.model_menu import GYMNASIUM
from game.screens.rover.world import links
from learning.markov.catalog import CATALOG
from tests.game.screens.rover.conftest import settle


def test_the_keyboard_reaches_every_model_and_each_says_what_it_shows(open_rover):
    user = open_rover(size=(1024, 700))
    user.click("rover.model")
    assert "The lecture Mars rover A reward process" in user.text()
    for name, entry in list(CATALOG.items())[1:]:
        user.press("down")
        user.frame()
        assert user.app.ui.controls.focused == f"rover.model.{name}"
        assert f"{entry.title} {entry.description[:30]}" in user.text()
    assert user.flaws() == []
    user.press("enter")
    assert user.screen.state.model.name == name


@pytest.mark.parametrize("name", GYMNASIUM)
def test_an_environment_opens_from_the_list_and_is_listed_once(open_rover, name):
    user = open_rover()
    user.choose("rover.model", f"gym:{name}")
    settle(user)
    assert user.screen.state.model.name == name
    user.click("rover.model")
    assert [key for key in user.controls if key.endswith(name)] == [f"rover.model.{name}"]


def test_the_sliders_wait_until_they_are_wanted(open_rover):
    user = open_rover(view="values", unfolded=False)
    assert not {"rover.reward", "rover.horizon", "rover.undo"} & user.controls.keys()
    user.click("rover.more")
    assert "rover.horizon" in user.controls
    user.click(f"{links.KEY}.3.4")
    user.enter("rover.probability.number", "0.7")
    assert "s4 → s5" in user.text()
    user.click("rover.undo")
    assert "0.7" not in user.text().split()
