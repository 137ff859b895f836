"""Grids and bandits, drawn from scenes as a learner's view makes them."""

from dataclasses import replace
from itertools import combinations

import numpy as np
import pygame
import pytest
from hypothesis import given
from hypothesis import strategies as st

from game.screens.rover.world import driving
from game.screens.rover.world.drawing import draw_world
from game.screens.rover.world.scene import Scene, TrailStep, Walker
from game.ui.box import Box
from game.ui.numerals import compact
from game.ui.theme import STRONG
from learning import load_model
from learning.markov.rows import mean_rewards
from learning.markov.worlds import grid_world

UP, RIGHT, DOWN, LEFT = range(4)
WHOLE = Box(0, 0, 1000, 400)


class Window:
    """Draws scenes in place of the screen's view, so that events reach them."""

    def __init__(self, user):
        self.user, self.ui = user, user.app.ui

    def scene(self, model, **fields):
        model = load_model(model) if isinstance(model, str) else model
        return Scene(model, self.user.app.session.number, **fields)

    def learning(self, name, **fields):
        scene = self.scene(name, **fields)
        means = mean_rewards(scene.model)
        return replace(scene, q=means + np.random.default_rng(0).normal(0, 3, means.shape))

    def show(self, *placed):
        def draw(ui, areas):
            self.places = [draw_world(ui, box.moved(0, 60), scene) for box, scene in placed]

        self.user.screen.draw = draw
        self.user.app.draw()
        return [line for line in self.ui.lettered if line.ink.y > 55]


@pytest.fixture
def window(open_rover):
    return Window(open_rover())


@pytest.fixture
def poses(monkeypatch):
    """The place, size and heading of the rover in every frame."""
    seen = []
    monkeypatch.setattr(driving, "draw_part", lambda ui, name, *pose: seen.append(pose))
    return seen


def test_each_q_stands_on_the_side_that_its_action_leads_to(window):
    q = np.zeros((16, 4))
    q[6] = 1, 2, 4, 3  # FrozenLake's order is left, down, right, up
    lines = window.show((WHOLE, window.scene("gym:FrozenLake-v1", q=q, limits=(0, 9))))
    x, y = window.places[0][6].centre
    at = {line.text: np.subtract(line.ink.center, (x, y)) for line in lines}
    ways = [tuple(np.sign(at[f"{n}.00"].round(-1))) for n in (1, 2, 4, 3)]
    assert ways == [(-1, 0), (0, 1), (1, 0), (0, -1)]
    bold = [line.text for line in lines if line.font == STRONG.font]
    assert bold == ["4.00", "Start"]


@pytest.mark.parametrize("size", [(330, 200), (680, 150), (500, 400)])
@pytest.mark.parametrize(
    "name",
    ["cliff", "windy", "maze", "gridworld-4x3", "gym:FrozenLake8x8-v1", "corridor", "bandit"],
)
def test_two_small_worlds_share_no_control_and_no_text_collides(window, name, size):
    scene = window.learning(name, caption="Q", walker=Walker(0), path=(0,), best_path=(0,))
    boxes = Box(0, 0, *size), Box(0, 0, *size).moved(*((0, 200) if size[1] < 200 else (510, 0)))
    lines = window.show((boxes[0], scene), (boxes[1], replace(scene, key="beside")))
    keys = [[key for key in window.user.controls if key.startswith(k)] for k in ("rover.s", "bes")]
    assert len(keys[0]) == len(keys[1]) > 0
    assert not any(line.cut_short for line in lines)
    assert not any(
        a.ink.colliderect(b.ink) and a.layer == b.layer for a, b in combinations(lines, 2)
    )


def luminance(colours):
    share = np.asarray(colours)[..., :3] / 255
    linear = np.where(share <= 0.04045, share / 12.92, ((share + 0.055) / 1.055) ** 2.4)
    return linear @ (0.2126, 0.7152, 0.0722)


@pytest.mark.parametrize("name", ["cliff", "windy", "gridworld-4x3", "bandit", "corridor"])
@pytest.mark.parametrize("with_q", [True, False])
def test_text_has_the_contrast_that_wcag_asks_for(window, name, with_q):
    scene = window.learning(name, caption="Q", tries=[7] * 10)
    scene = scene if with_q else replace(scene, q=None, values=scene.shown, exact=scene.shown)
    for _ in range(2):
        lines = window.show((WHOLE, scene))
        pixels = pygame.surfarray.array3d(window.ui.surface)
        assert len(lines) > 10
        for line in lines:
            (x, y, w, h), ink = line.ink, luminance(line.colour)
            around = luminance(pixels[x : x + w, y - 1 : y + h + 1])
            ground = np.quantile(around, 0.2 if ink > 0.4 else 0.8)  # clear of the strokes
            assert (max(ink, ground) + 0.05) / (min(ink, ground) + 0.05) >= 4.5, line.text
        window.user.press("t")


def test_a_fall_goes_over_the_edge_and_never_along_the_row(window, poses):
    fall = {"walker": Walker(36, 30, move=1), "trail": [TrailStep(30, 36, DOWN, True)]}
    window.show((WHOLE, window.scene("cliff", **fall)))
    window.user.wait(1)
    edge, start = window.places[0][30], window.places[0][36]
    falling = [pose for pose in poses if pose[0][0] == pytest.approx(edge.centre[0])]
    back = [pose for pose in poses if pose[0] == pytest.approx(start.centre)]
    assert poses == falling + back
    assert falling[0][2] == pytest.approx(90)
    assert falling[-1][0][1] > edge.bottom
    assert falling[-1][1] < back[-1][1] / 2


def test_the_rover_is_driven_on_a_grid_and_turns_to_its_heading(open_rover, poses):
    user = open_rover("gym:CliffWalking-v1", "plan", reduced_motion=True)
    user.choose("rover.method", "drive")
    for key, state, degrees in ("up", 24, -90), ("right", 25, 0), ("down", 36, 90):
        user.press(key)
        assert f"action {key}" in user.text()
        assert user.controls[f"rover.state.{state}"].box.contains(poses[-1][0])
        assert poses[-1][2] == pytest.approx(degrees)


def test_an_exploratory_step_differs_in_shape_and_the_trail_fades(window):
    def marks(*trail):
        window.show((WHOLE, window.scene("cliff", trail=trail)))
        tile = window.places[0][0]
        area = window.ui.pixels(tile.moved(tile.w / 2, 0))
        return pygame.surfarray.array3d(window.ui.surface.subsurface(area)).astype(int)

    bare, step, later = marks(), TrailStep(0, 1, RIGHT, False), TrailStep(20, 21, RIGHT, False)
    greedy, exploring, old = (
        abs(marks(*trail) - bare).sum(axis=2)
        for trail in ([step], [step._replace(exploratory=True)], [step, *[later] * 8])
    )
    assert ((greedy > 0) & (exploring > 0)).sum() < 0.4 * (greedy > 0).sum()
    assert 0 < old.sum() < greedy.sum() / 2


def test_a_site_is_drilled_by_mouse_or_keyboard_and_its_mean_can_be_kept_secret(window):
    drilled, user = [], window.user
    scene = window.scene("bandit", q=np.full((1, 10), 0.25), click_action=drilled.append)
    window.show((WHOLE, scene))
    user.click("rover.site.2")
    user.press("tab", "shift+tab", "right", "right", "right", "enter")
    assert drilled == [2, 3]
    assert "1.5" not in user.text() + user.controls["rover.site.2"].tip
    window.show((WHOLE, replace(scene, exact_q=mean_rewards(scene.model))))
    assert "(1.50)" in user.text()


def test_other_views_show_a_bandits_means_and_what_looks_alike(open_rover):
    assert "0.30 site1 −0.90 site2 1.50 site3" in open_rover("bandit", "values").text()
    assert "look alike" in open_rover("corridor", "values").text()


def test_a_large_grid_shows_the_highest_q_as_a_picture(window):
    model, q = grid_world(20, 20), np.full((400, 4), -1.0)
    q[200:, LEFT] = 1
    window.show((WHOLE, window.scene(model, q=q)))
    area, (low, _, high) = window.user.controls["rover.picture"].box, window.ui.theme.scale
    assert [window.ui.surface.get_at(area.at(0.5, down)) for down in (0.2, 0.8)] == [low, high]


@given(st.floats(-999, 9999), st.sampled_from([4, 5]))
def test_a_compact_number_fits_and_is_rightly_rounded(value, letters):
    text = compact(value, letters)
    decimals = len(text.partition(".")[2])
    assert len(text) <= letters
    assert float(text.replace("−", "-")) == round(value, decimals)
