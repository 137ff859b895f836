"""A learner of the user's own, in the Learn view."""

import os

import pytest

from game.screens.screen import Request
from tests.learning.markov.test_code_check import Q_LEARNING

RIGHT = "import numpy as np\n" + Q_LEARNING.replace("def f(", "def my_q_learning(")
WRONG = RIGHT.replace("later - Q[s, a]", "later")


def settle(user):
    for _ in range(20):  # it looks at the file four times a second
        user.frame()
    user.finish_jobs()
    user.frame()


def save(file, text):
    before = file.stat().st_mtime
    file.write_text(text)
    os.utime(file, (before + 1, before + 1))


@pytest.fixture
def file(tmp_path):
    (tmp_path / "mine.py").write_text(WRONG)
    return tmp_path / "mine.py"


@pytest.fixture
def user(open_window):
    return open_window("rover", (1024, 700), request=Request(model="cliff", view="learn"))


def run_by_path(user, file):
    user.click("rover.mine.fold")
    user.enter("rover.mine.path", f'"{file}"')
    settle(user)


def test_opening_the_fold_scrolls_its_field_into_view(user):
    user.choose("rover.experiment", "cliff")
    user.click("rover.mine.fold")
    settle(user)
    field = user.controls["rover.mine.path"]
    assert field.reach.h == pytest.approx(field.box.h)


def test_a_dropped_file_runs_only_when_the_user_says_so(user, file):
    trace = file.with_name("ran")
    file.write_text(f"open({str(trace)!r}, 'w').close()\n{RIGHT}")
    user.choose("rover.method", "sarsa")
    user.drop(file)
    settle(user)
    assert "Run mine.py as your own learner?" in user.messages
    assert not trace.exists()
    user.click("message.0.remedy")
    settle(user)
    assert trace.exists()
    assert "my_q_learning is right" in user.text()
    assert "Ours: Q-learning" in user.text()


def test_their_world_is_named_while_their_file_is_still_running(user, file):
    user.drop(file)
    user.click("message.0.remedy")
    assert "Running mine.py…" in user.text()
    assert user.text().count("Yours: mine.py") == 1
    settle(user)
    assert user.text().count("Yours: mine.py") == 1


def test_the_run_pauses_at_the_first_wrong_update_and_saving_runs_it_again(user, file):
    run_by_path(user, file)
    assert "The old value is not subtracted" in user.text()
    assert "takes its own random route" in user.text()
    assert "the true rule gives" not in user.text()
    assert "Press First wrong update" in user.text()
    user.click("rover.mine.wrong")
    settle(user)
    assert "False" not in user.text()  # our code shows no numbers of its own, different step
    # An entry's second update, from −0.5 with a target of −1, should give −0.75.
    assert "to −1. It should be:" in user.text()
    assert user.screen.view.working.result == -0.75
    wrong_step = user.screen.view.run.wanted
    user.press("left", "space")
    for _ in range(150):
        user.frame()
    assert (user.screen.view.run.wanted, user.screen.view.moving) == (wrong_step, False)
    assert user.flaws() == []
    save(file, RIGHT)
    settle(user)
    assert "my_q_learning is right" in user.text()
    assert user.controls["rover.mine.wrong"].press is None
    user.click("rover.mine.close")
    assert "Yours" not in user.text()


def test_choosing_an_experiment_closes_their_code(user, file):
    run_by_path(user, file)
    assert "Yours: mine.py" in user.text()
    user.choose("rover.experiment", "cliff")
    settle(user)
    assert "Yours" not in user.text()
    assert "What the book finds" in user.text()


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("def f(env:", "is not valid Python"),
        ("def f(env):\n    return 1 / 0", "ZeroDivisionError"),
        ("import os\ndef f(env):\n    os._exit(3)", "quit or crash"),
        ("x = 1", "has no learner"),
    ],
)
def test_a_fault_in_the_code_is_only_reported(user, file, source, words):
    file.write_text(source)
    run_by_path(user, file)
    assert words in user.text()
    assert "Save the file, and it runs again." in user.text()
    user.press("right")
    assert user.flaws() == []
