import pytest

from game.screens.screen import Request


@pytest.fixture
def edit(open_window):
    """Opens a model in the Edit view."""
    return lambda model="rover", **options: open_window(
        "rover", request=Request(model=model, view="edit"), **options
    ).unfold_rover()
