import pytest

from learning import load_model
from learning.markov.editing.draft import Draft
from learning.markov.editing.numbers import drag_probability
from learning.markov.editing.painting import set_slip, slip_of
from learning.markov.worlds import grid_world

RULES = {
    "walls": [(1, 1)],
    "terminals": [(0, 3)],
    "jumps": {(2, 0): ((0, 0), 5)},
    "bump_reward": -1,
}


@pytest.mark.parametrize("old", [0, 0.2, 1])
@pytest.mark.parametrize("new", [0, 0.5, 1])
def test_a_new_slip_gives_the_grid_that_was_made_with_it(old, new):
    draft = set_slip(Draft.of(grid_world(3, 4, slip=old, **RULES)), new)
    wanted = grid_world(3, 4, slip=new, **RULES)
    assert slip_of(draft) == new
    for action in range(4):
        assert draft.build().transition_matrix(action) == pytest.approx(
            wanted.transition_matrix(action)
        )
    assert draft.reward(0, 0) == pytest.approx(-(1 - new / 2))


def test_a_row_that_was_typed_is_kept():
    draft = drag_probability(Draft.of(grid_world(3, 4)), 0, 1, 5, 0.25)
    assert set_slip(draft, 0.5).row(0, 1).tolist() == draft.row(0, 1).tolist()


def test_only_a_grid_has_this_slip():
    assert slip_of(Draft.of(load_model("rover"))) is None
