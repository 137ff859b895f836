import pytest

from learning import InputError, load_model
from learning.markov.editing.history import History
from learning.markov.editing.numbers import drag_probability, set_gamma, set_probability
from learning.markov.editing.painting import paint_wall


@pytest.fixture
def history():
    return History(load_model("rover"))


def test_the_last_valid_model_stays_while_a_row_is_wrong(history):
    history.apply(set_probability, 0, 0, 0, "0.9")
    assert history.model is load_model("rover")
    history.apply(set_gamma, 0.8)
    assert history.model == load_model("rover", gamma=0.8)
    history.apply(set_probability, 0, 0, 1, "0.1")
    assert history.model.transition_matrix()[0, :2].tolist() == [0.9, 0.1]
    history.undo()
    assert history.model == load_model("rover", gamma=0.8)
    history.redo()
    assert history.model.transition_matrix()[0, 0] == 0.9


def test_a_drag_is_one_step_and_loses_nothing_on_the_way(history):
    for value in (0.5, 1, 0.7):
        history.drag(drag_probability, 3, 0, 4, value)
    history.release()
    assert history.model.transition_matrix()[3, 2:5] == pytest.approx([0.2, 0.1, 0.7])
    history.undo()
    assert history.model == load_model("rover")
    assert (history.can_undo, history.can_redo) == (False, True)


def test_a_stroke_of_paint_is_one_step():
    history = History(load_model("gridworld-4x4"))
    for cell in [(1, 1), (1, 1), (1, 2)]:
        history.stroke(paint_wall, cell)
    assert (len(history.model.states), history.can_undo) == (14, True)
    history.undo()
    assert (len(history.model.states), history.can_undo) == (16, False)


def test_only_a_real_change_is_a_step_and_ends_redo(history):
    history.apply(set_gamma, 0.8)
    history.undo()
    history.apply(set_gamma, 0.5)
    with pytest.raises(InputError):
        history.apply(set_gamma, 2)
    assert (history.can_undo, history.can_redo) == (False, True)
    history.apply(set_gamma, 0.6)
    assert (history.can_undo, history.can_redo) == (True, False)
