import re
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pytest

from game.screens.rover import mars
from game.screens.rover.world import chart
from game.ui.theme import SMALL_NUMBER
from learning import Model
from learning.markov.layouts import Graph, Line
from tests.game.screens.rover.conftest import scattered


class Pose(NamedTuple):
    x: float
    facing: float
    wheel_turn: float
    slipping: float


@pytest.fixture
def poses(monkeypatch):
    """Every pose in which the rover is drawn."""
    seen = []
    monkeypatch.setattr(
        mars, "draw_rover", lambda ui, foot, width, *rest: seen.append(Pose(foot[0], *rest))
    )
    return seen


def replay(user, episode, poses):
    user.enter("rover.episode", episode)
    user.press("left")
    user.wait(1.5)
    poses.clear()
    user.press("right")
    user.wait(1.5)


def test_the_rover_turns_and_drives_to_the_next_site(open_rover, poses):
    user = open_rover()
    replay(user, "s4 s3", poses)
    sites = [user.controls[f"rover.state.{state}"].box.centre[0] for state in (3, 2)]
    places = [pose.x for pose in poses]
    assert [places[0], places[-1]] == pytest.approx(sites)
    assert places == sorted(places, reverse=True)
    assert len(set(places)) > 5
    assert (poses[0].facing, poses[-1].facing) == (1, -1)
    assert not any(pose.slipping for pose in poses)


def test_it_spins_its_wheels_when_it_slips(open_rover, poses):
    replay(open_rover(), "s4 s4", poses)
    assert len({pose.x for pose in poses}) == 1
    assert poses[-1].wheel_turn > poses[0].wheel_turn + 6
    assert (poses[0].slipping, poses[-1].slipping) == (1, 0)


def test_with_reduced_motion_it_is_there_at_once(open_rover, poses):
    replay(open_rover(reduced_motion=True), "s4 s3", poses)
    assert len(set(poses)) == 1


def test_the_values_that_a_backup_reads_flow_along_the_arrows(open_rover):
    user = open_rover(view="values")
    user.enter("rover.sweep.number", "3")
    user.click("rover.state.5")

    def chip():
        user.wait(0.3)
        lines, ink = user.app.ui.lettered, user.app.ui.theme.on_accent
        return next((each.ink.x for each in lines if (each.text, each.colour) == ("13", ink)), None)

    assert chip() > chip()  # from s7 back towards s6
    user.wait(0.5)
    assert chip() is None


def test_a_grid_shows_its_jumps_and_where_the_state_pointed_at_leads(open_rover):
    user = open_rover("gridworld-5x5", "values")
    assert "+10 → r4c1" in user.text()
    assert "0.5 (−1)" not in user.text()
    user.point_at("rover.state.0")
    assert "0.5 (−1)" in user.text()  # in a corner, two moves of four bump into the wall


@pytest.mark.parametrize(("model", "state"), [("rover", 5), ("student", 0), ("random-walk", 2)])
def test_flowing_values_never_cover_a_probability(open_rover, model, state):
    user = open_rover(model, "values", size=(1024, 700))
    user.enter("rover.sweep.number", "3")
    user.click(f"rover.state.{state}")
    for _ in range(15):
        user.frame()
        lines = [line for line in user.app.ui.lettered if line.font == SMALL_NUMBER.font]
        chips = [line.ink for line in lines if line.colour == user.app.ui.theme.on_accent]
        labels = [line.ink for line in lines if re.fullmatch(r"0\.\d", line.text)]
        labels = [label for label in labels if label not in chips]
        assert chips
        assert not any(chip.inflate(8, 4).collidelistall(labels) for chip in chips)


def test_terminal_sites_have_a_flag_beside_what_they_pay(open_rover, monkeypatch):
    user, sites = open_rover("rover-episodic"), []
    monkeypatch.setattr(mars, "draw_site", lambda ui, centre, width, *look: sites.append(look))
    user.app.draw()
    assert sites == [("small", True), *[("none", False)] * 5, ("large", True)]


def test_actions_that_are_numbered_from_0_are_plotted_from_0(open_rover, monkeypatch):
    user, drawn, axes = open_rover(scattered(50), "plan"), [], chart.axes
    monkeypatch.setattr(chart, "axes", lambda *given: drawn.append(given[-1]) or axes(*given))
    user.press("right")
    assert (drawn[0].low, drawn[0].high) == (-1, 4)  # a margin either side of actions 0 to 3


@pytest.mark.parametrize("layout", [Line(), Graph()])
def test_tied_actions_that_do_not_fit_are_counted(open_rover, layout):
    actions = ["advertise", "wait a while", "give a discount", "close"]
    P, R = np.tile(np.eye(12), (4, 1, 1)), np.tile([1, 1, 1, 0], (12, 1))
    user = open_rover(replace(Model.from_arrays(P, R, actions=actions), layout=layout), "plan")
    user.press("right")
    assert user.text().count("3 actions") == 12
    assert not user.flaws()
