import pytest

from game.screens.screen import Request


@pytest.fixture
def open_rover(open_window):
    """Opens the Rover screen on a model and a view, once their background work is done."""

    def open_(model="rover", view="episodes", **options):
        user = open_window("rover", request=Request(model=model, view=view), **options)
        settle(user)
        return user

    return open_


def settle(user):
    """A frame may start a job, whose result lets the next frame start another."""
    user.finish_jobs()
    while user.app.session.jobs.busy:
        user.finish_jobs()
