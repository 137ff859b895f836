import pytest

from tests.game.screens.rover.conftest import learn_flat_out, settle

ROVER = [1.534267, 0.369933, 0.130433, 0.217016, 0.846139, 3.590609, 15.311603]


@pytest.mark.parametrize(
    ("method", "published"),
    [
        ("first-visit", [1, 1, 1, 0, 0, 0, 0]),
        ("every-visit", [1, 1, 1, 0, 0, 0, 0]),
        ("td", [1, 0, 0, 0, 0, 0, 0]),
    ],
)
def test_a_typed_episode_teaches_what_the_lecture_says(open_rover, method, published):
    user = open_rover("rover-episodic", "learn")
    user.choose("rover.method", method)
    user.enter("rover.alpha.number", "1")
    user.enter("rover.episode", "s3, s2, s2, s1")
    assert user.screen.view.snapshot.values.tolist() == published
    assert "V(s1) ← 0 + 1 × (1 − 0) = 1" in user.text()
    user.press("left")
    assert not user.screen.view.snapshot.values.any()


@pytest.mark.parametrize("method", ["first-visit", "td", "q-learning", "model-based"])
def test_each_learner_closes_on_the_published_values(open_rover, method):
    user = open_rover(view="learn")
    user.choose("rover.method", method)
    learn_flat_out(user, 200_000)
    assert user.screen.view.snapshot.values == pytest.approx(ROVER, abs=0.31)
    assert user.flaws() == []


def test_a_run_is_the_same_stepped_rushed_or_stepped_back(open_rover):
    stepped, rushed = (open_rover(view="learn", reduced_motion=True) for _ in range(2))
    learn_flat_out(rushed, 30)
    stepped.press(*["right"] * (rushed.screen.view.run.wanted + 1), "left")
    assert stepped.screen.view.working == rushed.screen.view.working
    assert (
        stepped.screen.view.snapshot.values.tolist() == rushed.screen.view.snapshot.values.tolist()
    )


def test_a_new_gamma_learns_the_same_steps_again(open_rover):
    user = open_rover(view="learn")
    learn_flat_out(user, 100_000)
    steps = user.screen.view.snapshot.steps
    user.enter("rover.gamma.number", "0")
    assert "Learned in" not in user.text()
    settle(user)
    assert user.screen.view.snapshot.steps == steps
    assert user.screen.view.snapshot.values == pytest.approx([1, 0, 0, 0, 0, 0, 10])


def test_monte_carlo_waits_for_the_end_of_the_episode(open_rover):
    user = open_rover(view="learn")
    user.choose("rover.method", "every-visit")
    user.press("right")
    assert "waits for the end" in user.text()
    user.press("e")
    settle(user)
    assert "The episode is cut off" in user.text()
    assert "α[G − V(" in user.screen.view.working.in_symbols()


def test_the_estimated_model_is_wrong_at_first_and_stands_beside_the_true_one(open_rover):
    user = open_rover(view="learn")
    user.choose("rover.method", "model-based")
    user.press("right")
    state, _, _, to, _ = user.screen.view.snapshot.lesson.step
    user.point_at(f"rover.estimate.cell.{state}.{to}")
    user.app.draw()
    assert user.controls[f"rover.estimate.cell.{state}.{to}"].tip.endswith("= 1")
    assert user.controls[f"rover.matrix.cell.{state}.{to}"].tip[-3:] in ("0.2", "0.4", "0.6")


def test_where_there_are_no_values_it_says_why(open_rover):
    user = open_rover(view="learn")
    user.enter("rover.gamma.number", "1")
    assert "without limit" in user.text()
    user.press("ctrl+z")
    assert "Learned in 0 steps" in user.text()


def test_an_update_is_hidden_until_it_is_revealed(open_rover):
    user = open_rover(view="learn", predict=True)
    user.enter("rover.alpha.number", "0.37")
    user.enter("rover.episode", "s7 s6")
    user.click("transport.back")
    assert "3.7" not in user.text()
    user.enter("quiz.guess", "3.7")
    assert "Right: 3.7." in user.text()


def test_a_plan_is_judged_in_the_true_model(open_rover):
    user = open_rover("rover-deterministic", "learn")
    user.choose("rover.method", "q-learning")
    user.click("rover.card.its policy")
    assert user.screen.view.run.runs[0].earned()[6] < 16  # every action ties, so it drifts
    learn_flat_out(user, 5000)
    assert 2 * "2.00 1.00 1.25 2.50 5.00 10.00 20.00 " in user.text()
