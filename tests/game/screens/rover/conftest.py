import numpy as np
import pytest

from game.screens.screen import Request
from learning import Model


@pytest.fixture
def open_rover(open_window):
    """Opens the Rover screen on a model and a view, once their background work is done."""

    def open_(model="rover", view="episodes", unfolded=True, **options):
        user = open_window("rover", request=Request(model=model, view=view), **options)
        settle(user)
        return user.unfold_rover() if unfolded else user

    return open_


def settle(user):
    """A frame may start a job, whose result lets the next frame start another."""
    user.finish_jobs()
    while user.app.session.jobs.busy:
        user.finish_jobs()


def learn_flat_out(user, steps):
    user.press(*["+"] * 5, "space")
    while user.screen.view.run.wanted < steps:
        user.app.update(0.05)
    user.press("space")
    settle(user)


def scattered(size, actions=4, successors=5):
    """Each action leads to a few states, anywhere."""
    rng, P = np.random.default_rng(0), np.zeros((actions, size, size))
    for row in P.reshape(-1, size):
        row[rng.choice(size, successors, replace=False)] = rng.dirichlet(np.ones(successors))
    return Model.from_arrays(P, rng.random(size), gamma=0.9)
