"""Long work as a generator, which yields between short slices and returns its answer."""

from collections.abc import Callable, Generator, Iterator
from typing import TypeVar

Answer = TypeVar("Answer")
Progress = TypeVar("Progress")


def answer_of(
    work: Generator[Progress, None, Answer], show: Callable[[Progress], object] = lambda _: None
) -> Answer:
    """Do all of it now, and `show` what it yields."""
    while True:
        try:
            progress = next(work)
        except StopIteration as end:
            answer: Answer = end.value
            return answer
        show(progress)


def last_of(snapshots: Iterator[Answer]) -> Generator[None, None, Answer]:
    """For work that yields ever better answers: the same slices, and then the last answer."""
    answer = next(snapshots)
    yield
    for answer in snapshots:  # noqa: B007
        yield
    return answer


def meanwhile(
    progress: Progress, work: Generator[object, None, Answer]
) -> Generator[Progress, None, Answer]:
    """The same work, with `progress` to show between its slices."""
    while True:
        try:
            next(work)
        except StopIteration as end:
            answer: Answer = end.value
            return answer
        yield progress
