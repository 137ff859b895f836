import pytest

from tests.game.user import User


@pytest.fixture
def open_window():
    """Opens the application on a tab, as `User` does, and closes it after the test."""
    users = []

    def open_(*arguments, **options):
        users.append(User(*arguments, **options))
        return users[-1]

    yield open_
    for user in users:
        user.app.close()
        user.check()
