"""A student's four-state problem with two actions, and the conveniences that it calls for."""

import numpy as np
import pytest

from game.screens.rover import state
from learning import load_model
from learning.markov.editing.numbers import set_gamma
from tests.game.screens.rover.editor.hands import click_cell, model_of, type_row

WAIT = [[0.5, 0.5, 0, 0], [0, 0.5, 0.5, 0], [0, 0, 0.5, 0.5], [0, 0, 0, 1]]
MEND = [[1, 0, 0, 0]] * 4


def test_with_the_keyboard_one_matrix_is_typed_and_the_other_pasted(edit):
    user = edit()
    user.press("ctrl+n", "tab", "4", "tab", "2", "tab", "enter")
    for row in WAIT[:-1]:
        type_row(user, *map(str, row))
    user.press("end", "tab", "7", "ctrl+page down")
    user.paste("\n".join("\t".join(map(str, row)) for row in MEND))
    model = model_of(user)
    assert [model.transition_matrix(action).tolist() for action in (0, 1)] == [WAIT, MEND]
    assert model.state_reward.tolist() == [0, 0, 0, 7]
    assert user.flaws() == []
    user.press("ctrl+z")
    assert model_of(user).transition_matrix(1).tolist() == np.eye(4).tolist()


def test_a_cell_lights_its_arrow(edit, monkeypatch):
    user = edit()
    click_cell(user, "s3", "→ s4")
    filled = []
    monkeypatch.setattr(type(user.app.ui), "fill", lambda _, box, *a, **k: filled.append(box))
    user.app.draw()
    centres = [box.centre for box in filled]
    assert pytest.approx(user.controls["rover.arrow.2.3"].box.centre) in centres
    assert pytest.approx(user.controls["rover.arrow.3.2"].box.centre) not in centres


def test_the_slip_of_a_grid_can_be_changed(edit):
    user = edit("gridworld-4x3")
    user.enter("edit.slip.number", "0")
    assert set(model_of(user).outcomes().probability) == {1}
    user.click("rover.undo")
    assert model_of(user) == load_model("gridworld-4x3")


def test_a_large_model_is_saved_in_a_job_with_what_changed_meanwhile(edit, monkeypatch):
    monkeypatch.setattr(state, "QUICK_STATES", 3)
    user = edit()
    user.controls["edit.name.go"].press()
    assert user.app.session.jobs.busy
    user.screen.state.history.apply(set_gamma, 0.25)
    user.finish_jobs()
    assert load_model("my rover").gamma == 0.25


def test_a_gamma_left_from_an_earlier_run_is_pointed_out_and_one_click_undoes_it(edit):
    first = edit()
    first.enter("rover.gamma.number", "0.9")
    first.app.close()
    elsewhere = edit("student")
    assert not elsewhere.messages
    user = edit()
    assert "γ of 0.9 in place of 0.5" in user.messages
    user.click("message.0.remedy")
    assert model_of(user) == load_model("rover")
