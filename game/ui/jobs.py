"""Long work in slices, off the drawing loop."""

import math
import time
from collections.abc import Callable, Iterator
from threading import Thread
from typing import Any, Generic

from game.ui.controls import Action, Callback, Value


class Job(Generic[Value]):
    """Iterates its slices on a thread. Its callbacks run on the window's own, between frames."""

    def __init__(
        self,
        slices: Iterator[Value],
        on_progress: Callback[Value],
        on_end: Action | None,
        threaded: bool,
        slices_a_frame: int,
    ) -> None:
        self.running = True  # until `on_end` is called
        self._slices, self._on_progress, self._on_end = slices, on_progress, on_end
        self._slices_a_frame = slices_a_frame
        self._latest: tuple[Value] | None = None
        self._delivered: object = None
        self._error: Exception | None = None
        self._stopping = self._exhausted = self._cancelled = False
        self._thread = Thread(target=self._work, name="job") if threaded else None
        if self._thread:
            self._thread.start()

    def stop(self) -> None:
        """Wait for the current slice, then deliver its progress and the end."""
        self._stopping = True
        if self._thread:
            self._thread.join()
        self.update()

    def finish(self) -> None:
        """Wait for all of it."""
        if self._thread:
            self._thread.join()
        while self.running:
            self.update()

    def cancel(self) -> None:
        """Stop after the current slice, without waiting for it or hearing of it again."""
        self._stopping = self._cancelled = True

    def update(self) -> None:
        if not self.running:
            return
        if not self._thread:
            self._work(self._slices_a_frame)
        ended = not self._thread.is_alive() if self._thread else self._stopping or self._exhausted
        self.running = not ended
        if ended:  # which lets an unfinished generator release what it holds
            self._slices = iter(())
        if self._cancelled:
            return
        if (latest := self._latest) and latest is not self._delivered:
            self._delivered = latest
            self._on_progress(latest[0])
        if ended and self._on_end:
            self._on_end()
        if ended and self._error:
            raise self._error

    def _work(self, slices_left: float = math.inf) -> None:
        while slices_left and not self._stopping and not self._exhausted:
            self._run_slice()
            slices_left -= 1

    def _run_slice(self) -> None:
        try:
            self._latest = (next(self._slices),)
        except StopIteration:
            self._exhausted = True
        except Exception as error:  # raised again on the window's thread
            self._error, self._exhausted = error, True


class NewestJob:
    """Jobs of which only the newest matters. It waits its turn, as two could fill the memory."""

    def __init__(self, jobs: "Jobs") -> None:
        self._jobs = jobs
        self._unfinished: list[Job[Any]] = []

    def start(self, slices: Iterator[Value], on_progress: Callback[Value], on_end: Action) -> None:
        self.cancel()
        earlier = self._unfinished

        def in_turn() -> Iterator[Value | None]:
            while any(job.running for job in earlier):
                time.sleep(0.01)
                yield None
            yield from slices

        def advanced(progress: Value | None) -> None:
            if progress is not None:
                on_progress(progress)

        self._unfinished = [*earlier, self._jobs.start(in_turn(), advanced, on_end)]

    def cancel(self) -> None:
        self._unfinished = [job for job in self._unfinished if job.running]
        for job in self._unfinished:
            job.cancel()


class Jobs:
    """Without `threaded`, each update runs a job's `slices_a_frame`, so a run can be repeated."""

    def __init__(self, threaded: bool) -> None:
        self.threaded = threaded
        self.at_close: list[Action] = []
        self._jobs: list[Job[Any]] = []
        self._saves: list[Job[Any]] = []

    @property
    def busy(self) -> bool:
        return bool(self._jobs)

    def start(
        self,
        slices: Iterator[Value],
        on_progress: Callback[Value],
        on_end: Action | None = None,
        slices_a_frame: int = 1,
    ) -> Job[Value]:
        """`on_progress` gets the newest yield, the last always. `on_end` follows, even an error."""
        self._jobs.append(Job(slices, on_progress, on_end, self.threaded, slices_a_frame))
        return self._jobs[-1]

    def call(
        self, work: Callable[[], Value], on_result: Callback[Value], on_end: Action | None = None
    ) -> Job[Value]:
        """A job of one slice."""
        return self.start((work() for _ in range(1)), on_result, on_end)

    def save(self, work: Callable[[], Value], on_result: Callback[Value]) -> None:
        """A job of one slice that is not dropped when the window closes: see `closing_steps`."""
        self._saves = [*(job for job in self._saves if job.running), self.call(work, on_result)]

    def closing_steps(self) -> Iterator[Action]:
        """What to do before `close`, one by one, so that a failure does not hold up the rest."""
        while self._saves:
            yield self._saves.pop(0).finish
        while self.at_close:
            yield self.at_close.pop(0)

    def update(self) -> None:
        for job in list(self._jobs):
            job.update()
        self._jobs = [job for job in self._jobs if job.running]

    def close(self) -> None:
        while self._jobs:
            job = self._jobs.pop()
            job.cancel()
            job.stop()
