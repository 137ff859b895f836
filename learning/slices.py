"""Long work as a generator, which yields between short slices and returns its answer."""

from collections.abc import Generator
from typing import TypeVar

Answer = TypeVar("Answer")
Progress = TypeVar("Progress")


def answer_of(work: Generator[object, None, Answer]) -> Answer:
    """Do all of it now."""
    while True:
        try:
            next(work)
        except StopIteration as end:
            answer: Answer = end.value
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
