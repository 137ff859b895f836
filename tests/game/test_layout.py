"""Every screen, view and built-in model, at every size and in both themes."""

import pytest

from game.screens.screen import Request
from learning.markov.catalog import BUILT_IN_NAMES

LOOKS = [
    ((1024, 700), 1.6),  # as crowded as a layout gets
    ((1024, 700), 1.0),
    ((1280, 800), 1.0),
    ((1920, 1080), 1.0),
    ((3840, 2160), 1.0),
]
PLACES = [
    ("play", Request()),
    ("play", Request(agent="Novice 3x4")),
    ("play", Request(agent="Novice 3x4 patterns")),
    ("play", Request(agent="Novice Connect Four")),
    ("train", Request()),
    ("train", Request(agent="Novice 3x4")),
    ("train", Request(agent="Novice 3x4 patterns")),
    ("train", Request(agent="Blank Connect Four")),
    ("compare", Request(view="methods")),
    ("compare", Request(view="experiments")),
    *(
        ("rover", Request(model=model, view=view))
        for model in BUILT_IN_NAMES
        for view in ("episodes", "values", "plan", "learn", "edit")
    ),
]


def flaws_in_every_look(user):
    found = []
    for size, text_size in LOOKS:
        user.app.settings.text_size = text_size
        user.resize(size)
        for theme in ("dark", "light"):
            found += [f"{size}, {theme}: {flaw}" for flaw in user.flaws()]
            user.press("t")
    return found


@pytest.mark.parametrize(
    ("tab", "place"), PLACES, ids=[f"{t} {p.agent or p.model} {p.view}" for t, p in PLACES]
)
def test_nothing_is_clipped_overlapping_missing_or_out_of_reach(open_window, tab, place):
    user = open_window(tab, size=(1024, 640), request=place, reduced_motion=True)
    assert user.flaws() == []
    user.unfold_rover()
    for _ in range(6):
        user.press("page down")
        user.finish_jobs()
    assert flaws_in_every_look(user) == []


@pytest.mark.parametrize("key", ["bar.keys", "bar.settings", "play.agent", "play.more"])
def test_nor_in_what_opens_over_a_screen(open_window, key):
    user = open_window("play")
    user.click(key)
    assert user.flaws() == []


@pytest.mark.parametrize("agent", ["Novice", "Novice 3x4 patterns", "Novice Connect Four"])
def test_nor_in_any_stage_of_a_game(open_window, agent):
    user = open_window("play", request=Request(agent=agent), reduced_motion=True)
    user.press("page down", "page down")
    for key in ("play.options", "play.more", "play.compare"):
        user.click(key)
    user.finish_jobs()
    assert flaws_in_every_look(user) == []
    user.point_at(f"cell.{max(user.screen.state.options)}", down=0.05)
    assert user.flaws() == []
    user.resize((1024, 640))
    user.point_at(f"cell.{max(user.screen.state.options)}", down=0.05)
    assert user.flaws() == []
    user.click("play.train.1000000")
    assert user.flaws() == []
    user.click("play.stop")
    while not user.screen.state.match.is_finished:
        user.press("page down")
    user.finish_jobs()
    assert flaws_in_every_look(user) == []
