"""Stopping a long solve from another thread."""

from collections.abc import Callable

Stop = Callable[[], bool]
"""Asked between passes over the model: True abandons the work. `threading.Event.is_set` is one."""


class StoppedError(Exception):
    """The work was abandoned on request, so there is no answer."""


def check(stop: Stop | None) -> None:
    if stop is not None and stop():
        raise StoppedError
