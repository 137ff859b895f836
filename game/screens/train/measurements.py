"""The learning curves, measured on copies of the values so that training never waits for them."""

from collections import deque
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from game.ui.jobs import Job, Jobs
from learning.tictactoe.agent import Agent
from learning.tictactoe.connect_four.curves import SampledCheckpoint, SampledCurves, measuring
from learning.tictactoe.curves import Candidate, Checkpoint, Curves, benchmark_of, blank_curves
from learning.tictactoe.perfect_play import solving_moves

SAMPLE = 100  # games against each opponent, for a point of Connect Four's curves
_MOST_WAITING_VALUES = 16_000_000  # in all the copies together, so that memory stays flat
_SLICES_A_FRAME = 300  # without threads, where a sample's thousands of slices would take minutes

AnyCurves = Curves | SampledCurves


def goal_since(curves: AnyCurves) -> int | None:
    """The game since which it has been unbeatable, or in Connect Four strong."""
    return curves.unbeatable_since if isinstance(curves, Curves) else curves.strong_since


class Measurements:
    def __init__(self, origin: Agent) -> None:
        self.exact_openings: dict[int, str] = {}  # of Connect Four, as far as they are solved
        self._board, self._benchmark = origin.board, benchmark_of(origin)
        self._values_a_copy = 2 * origin.V.learned.size * origin.has_patterns + origin.V.visits.size
        self._blank: Curves | None = None
        self._regular: deque[Candidate | Agent] = deque()
        self._occasional: deque[Candidate | Agent] = deque(maxlen=1)  # only the newest pause
        self._points: dict[int, Any] = {}  # all exact, or all sampled
        self._occasional_point: Any = None
        self._last_submitted = -1
        self._job: Job[None] | None = None

    def submit(self, agent: Agent, regular: bool) -> None:
        """From whichever thread owns `agent`. A regular point is skipped if too many wait."""
        if agent.games in self._points or agent.games == self._last_submitted:
            return
        if not regular or len(self._regular) * self._values_a_copy <= _MOST_WAITING_VALUES:
            # Summing the patterns of every position is slow, so that too is left to the job.
            snapshot = agent.copy() if agent.has_patterns else Candidate.of(agent)
            (self._regular if regular else self._occasional).append(snapshot)
            self._last_submitted = agent.games

    def update(self, jobs: Jobs) -> None:
        if (self._regular or self._occasional) and not (self._job and self._job.running):
            at_once = 1 if self._board.is_enumerable else _SLICES_A_FRAME
            self._job = jobs.start(self._measuring(), lambda _: None, slices_a_frame=at_once)

    def cancel(self) -> None:
        if self._job:
            self._job.cancel()

    def curves(self, games: int) -> AnyCurves | None:
        """Those measured up to `games`. None until there is a point."""
        points, pause = self._points, self._occasional_point
        known = [points[mark] for mark in sorted(points) if mark <= games]
        if known and pause and known[-1].games < pause.games <= games:
            known.append(pause)
        if not known:
            return None
        return (
            replace(self._blank, checkpoints=(*known,)) if self._blank else SampledCurves((*known,))
        )

    def _measuring(self) -> Iterator[None]:
        board = self._board
        if board.is_enumerable:
            self._blank = self._blank or blank_curves(board, self._benchmark)
        elif not self.exact_openings:
            for solved in solving_moves(board, board.empty):
                self.exact_openings = solved
                yield
        while waiting := self._regular or self._occasional:
            # A sample takes seconds, so the newest goes first, and the gaps are filled later.
            snapshot = waiting.popleft() if board.is_enumerable else waiting.pop()
            point: Checkpoint | SampledCheckpoint
            if isinstance(snapshot, Candidate):
                point = snapshot.measured(self._benchmark)
            elif board.is_enumerable:
                point = Candidate.of(snapshot).measured(self._benchmark)
            else:
                point = yield from measuring(snapshot, SAMPLE)
            if waiting is self._regular:
                self._points = self._points | {point.games: point}
            else:
                self._occasional_point = point
            yield
