import numpy as np
import pygame
import pytest

from game.screens.screen import Request
from learning import Model
from learning.markov.catalog import BUILT_IN_NAMES, built_in
from learning.markov.worlds import driven_rover, grid_world
from tests.game.screens.rover.conftest import scattered, settle

VIEWS = ("episodes", "values", "plan", "learn")
WEATHER = "\tsun\train\treward\nsun\t0.9\t0.1\t1\nrain\t0.5\t0.5\t0\n"


def test_it_opens_on_the_rover_and_stands_still(open_window):
    user = open_window("rover")
    user.wait(1)
    assert user.screen.state.model == built_in("rover")
    assert "The episode starts in s4" in user.text()
    assert not user.app.needs_frame


def test_views_switch_by_key_and_by_click_and_share_gamma(open_rover):
    user = open_rover()
    user.enter("rover.gamma.number", "9/10")
    for key, view in zip("4321", reversed(VIEWS), strict=True):
        user.press(key)
        assert user.screen.state.view == view
    user.click("rover.view.values")
    P, R = built_in("rover").transition_matrix(), [1, 0, 0, 0, 0, 0, 10]
    assert f"({np.linalg.solve(np.eye(7) - 0.9 * P, R)[6]:.2f})" in user.text()


def test_a_drag_is_one_step_to_undo(open_rover):
    user = open_rover()
    user.drag("rover.gamma", 0.5, 0.9)
    assert user.screen.state.model.gamma > 0.85
    user.press("ctrl+z")
    assert user.screen.state.model.gamma == 0.5
    user.press("ctrl+y")
    assert user.screen.state.model.gamma > 0.85


def test_an_arrow_can_be_clicked_and_its_row_still_sums_to_one(open_rover):
    user = open_rover()
    user.click("rover.arrow.3.4")
    user.enter("rover.probability.number", "0.7")
    row = user.screen.state.model.transition_matrix()[3]
    assert row == pytest.approx([0, 0, 0.2, 0.1, 0.7, 0, 0])


def test_edits_survive_quitting_and_the_original_can_be_had_back(open_rover):
    user = open_rover()
    user.enter("rover.reward.number", "25")
    user.app.close()
    user = open_rover()
    assert user.screen.state.model.state_reward[6] == 25
    assert "rover (edited)" in user.text()
    user.click("rover.restore")
    assert user.screen.state.model == built_in("rover")
    assert "(edited)" not in user.text()


@pytest.mark.parametrize(
    ("field", "text", "cause"),
    [
        ("rover.gamma.number", "1.5", "from 0 to 1"),
        ("rover.horizon.number", "0", "at least 1"),
        ("rover.horizon.number", "1e9", "limit is 1,000"),
        ("rover.reward.number", "nan", "not a number"),
    ],
)
def test_a_bad_number_is_refused(open_rover, field, text, cause):
    user = open_rover()
    user.enter(field, text)
    assert cause in user.messages
    assert (user.screen.state.model, user.screen.state.horizon) == (built_in("rover"), None)


def test_a_pasted_model_joins_the_menu_once(open_rover):
    user = open_rover(view="values")
    for _ in range(2):
        user.paste(WEATHER)
        settle(user)
    state = user.screen.state
    assert list(state.model.states) == ["sun", "rain"]
    assert len(state.listed) == len(BUILT_IN_NAMES) + 1
    assert "γ" in user.messages  # the note that says which discount was assumed
    name = state.model.name
    user.choose("rover.model", "student")
    user.choose("rover.model", name)
    assert state.model.transition_matrix()[0, 0] == 0.9


def test_a_refused_file_leaves_the_model_and_its_edits(open_rover, tmp_path):
    user = open_rover()
    user.enter("rover.reward.number", "25")
    (tmp_path / "bad.csv").write_text("0.5,0.2\n0.1,0.9\n")
    user.drop(tmp_path / "bad.csv")
    settle(user)
    assert "bad.csv" in user.messages
    assert user.screen.state.model.state_reward[6] == 25
    assert user.screen.state.history.can_undo


def test_columns_that_sum_to_one_can_be_read_transposed(open_rover, tmp_path):
    user = open_rover()
    (tmp_path / "columns.csv").write_text("0.9,0.5\n0.1,0.5\n")
    user.drop(tmp_path / "columns.csv")
    settle(user)
    assert user.screen.state.model.name == "rover"
    user.click("message.0.remedy")
    settle(user)
    assert user.screen.state.model.transition_matrix().tolist() == [[0.9, 0.1], [0.5, 0.5]]


def test_pointing_at_an_arrow_lights_its_cell_and_the_reverse(open_rover):
    user = open_rover()
    ui = user.app.ui

    def lit():
        user.app.draw()
        return [
            each.ink
            for each in ui.lettered
            if (each.text, each.colour) == ("0.4", ui.theme.on_accent)
        ]

    user.click("rover.card.matrix")
    assert lit() == []
    pair = ("rover.arrow.3.4", "rover.matrix.cell.3.4")
    for key in pair:
        user.point_at(key)
        inks = lit()
        assert [
            sorted(inks, key=lambda ink: ink.y)[at].colliderect(ui.pixels(user.controls[each].box))
            for at, each in enumerate(pair)
        ] == [True, True]


@pytest.mark.parametrize("name", BUILT_IN_NAMES)
def test_every_built_in_model_is_drawn_cleanly_in_every_view(open_rover, name):
    user = open_rover(name, size=(1024, 700), text_size=1.6)
    for key in "1234":
        user.press(key, "right", "right", "right")
        user.wait(0.1)
        assert user.flaws() == []


@pytest.mark.parametrize(
    ("model", "exact"),
    [
        (Model.from_arrays(np.eye(1), [3.0], 0.5, name="single"), "(6.00)"),
        (Model.from_arrays(np.eye(2), [1.0, 2.0], 0.75, name="identity"), "(8.00)"),
        (Model.from_arrays(np.full((2, 2), 0.5), [0.0, 0.0], 1, name="unpaid"), "Every value is 0"),
    ],
    ids=lambda each: getattr(each, "name", ""),
)
def test_degenerate_models_have_their_answers(open_rover, model, exact):
    user = open_rover(model, "values")
    assert exact in user.text()
    for key in "1234":
        user.press(key, "right", "right")
        assert user.flaws() == []


@pytest.mark.parametrize(
    "make", [lambda: driven_rover(100_000, name="long"), lambda: grid_world(40, 40, step_reward=1)]
)
def test_a_large_model_is_solved_in_a_job_and_never_shown_stale(open_rover, make):
    user = open_rover(make(), "values")
    user.enter("rover.gamma.number", "0.25")
    assert "Working it out" in user.text()
    assert "Exact" not in user.text()
    settle(user)
    assert user.screen.state.solved.model.gamma == 0.25
    assert "Exact" in user.text()
    assert len(user.controls) < 80


def hold_gamma_at(user, *shares):
    """Gives what is written in each frame of a drag, and keeps the button down."""
    pixels, seen = [user.point_at("rover.gamma", share) for share in shares], []
    user.send(pygame.MOUSEBUTTONDOWN, pos=pixels[0], button=1)
    for pixel in pixels:
        user.send(pygame.MOUSEMOTION, pos=pixel)
        for _ in range(4):
            user.frame()
            seen.append(user.text())
    return seen


@pytest.mark.parametrize("view", ["episodes", "values", "plan", "learn"])
def test_a_model_of_500_states_follows_gamma_in_every_frame(open_rover, view):
    user = open_rover(scattered(500), view)
    assert all("Exact" in text for text in hold_gamma_at(user, 0.2, 0.4))
    assert user.screen.state.solved.model.gamma == pytest.approx(0.4, abs=0.05)


def test_a_large_model_waits_steadily_for_the_slider_to_rest(open_rover):
    user = open_rover(driven_rover(1000, name="long"), "values")
    seen = hold_gamma_at(user, 0.2, 0.3, 0.4)
    assert all("Let go" in text and "Exact" not in text for text in seen)
    user.wait(1)
    assert "Exact" in " ".join(line.text for line in user.app.ui.lettered)  # with no more input


def test_an_unknown_model_or_view_is_a_message(open_rover):
    user = open_rover()
    user.app.go_to("rover", Request(model="rower"))
    user.app.go_to("rover", Request(view="planning"))
    settle(user)
    assert "rower" in user.messages
    assert "planning" in user.messages
    assert user.screen.state.model.name == "rover"
