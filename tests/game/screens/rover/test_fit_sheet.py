import pytest

from tests.game.test_layout import flaws_in_every_look

GRID = "Episode 1\nB, east, C, -1\nC, exit, x, +10\n\nEpisode 2\nB, east, C, -3\nC, exit, x, 6"


@pytest.fixture
def user(open_window):
    return open_window("rover", reduced_motion=True)


def shown(user):
    user.app.draw()
    user.finish_jobs()
    return user.text()


def test_it_opens_on_the_books_example_and_follows_what_is_typed(user):
    user.click("rover.view.edit")
    user.click("rover.fit")
    assert "A 1 0.75 0 B 8 0.75 0.75" in shown(user)
    user.click("fit.text")
    user.press("ctrl+a", *"t,1,n,2", "enter", *"n,5", "backspace", "4")
    assert "n 2 3 3 t 1 4 3" in shown(user)
    user.press("up", "home", "delete", "B", "down", "end", "0")
    assert "B 1 22 3" in shown(user)
    user.press("ctrl+z")
    assert "B 1 4 3" in shown(user)


def test_pasted_episodes_give_updates_and_a_model(user):
    user.paste(GRID)
    assert "B 2 6 6 C 2 8 8" in shown(user)
    user.click("fit.page.updates")
    user.enter("fit.alpha", "1/4")
    user.enter("fit.initial_value", "C=9")
    assert "V(B) ← 0 + 0.25 × (−1 + 1 × 9 − 0) = 2" in shown(user)
    user.click("fit.open")
    assert list(user.screen.state.model.states) == ["B", "C"]
    assert user.screen.state.history.name in user.screen.state.listed
    assert "rover.model" in user.controls


def test_a_dropped_log_is_fitted_and_the_model_on_show_is_kept(user, tmp_path):
    (tmp_path / "log.csv").write_text("day,weather\n1,sun\n2,sun\n3,rain\n", encoding="utf-8")
    user.drop(tmp_path / "log.csv")
    assert "sun rain 1 of 2 0.5" in shown(user)
    user.press("escape")
    assert "fit.text" not in user.controls
    assert user.screen.state.history.name == "rover"


def test_a_doubt_is_settled_in_the_panel(user):
    user.paste("A,1\nB,2\n\nB,4")
    assert "set Episode to “A line”" in shown(user)
    assert user.controls["fit.open"].press is None
    user.choose("fit.split", "blocks")
    assert "A 1 4 3" in shown(user)


@pytest.mark.parametrize("page", ["estimates", "updates"])
def test_nothing_is_clipped_or_out_of_reach(user, page):
    user.paste(GRID + "\nEpisode 3\nC, east, C, 1\nC, east, B, 1\nB, east, C, 1/3\nC, exit, x, 6")
    shown(user)
    user.click(f"fit.page.{page}")
    shown(user)
    assert flaws_in_every_look(user) == []
