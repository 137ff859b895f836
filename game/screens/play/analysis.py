"""What is worked out in the background about the game on the board."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from game.ui.jobs import Job, Jobs
from learning.tictactoe.connect_four.look_ahead import Outlook
from learning.tictactoe.match import Match
from learning.tictactoe.perfect_play import Mistake, finding_last_mistake, solving_moves

SLICES_A_FRAME = 8  # without threads, as those of a search are short


class Analysis:
    """Of one position. Each fact is empty until it is known."""

    def __init__(self, jobs: Jobs, match: Match, looks_ahead: bool) -> None:
        self.results: dict[int, str] = {}  # of each move, under perfect play
        self.outlook: Outlook | None = None
        self.mistake: Mistake | None = None
        self._jobs, self._started = jobs, dict[str, Job[Any]]()
        board, position = match.agent.board, match.position
        if match.is_finished:
            self._start("mistake", finding_last_mistake(board, match.moves))
        elif board.is_enumerable:
            self.results = match.agent.perfect_play(position)
        else:
            self._start("results", solving_moves(board, position))
            if looks_ahead:
                self._start("outlook", match.agent.looking_ahead(position))

    def is_finding(self, fact: str) -> bool:
        return fact in self._started and self._started[fact].running

    def cancel(self) -> None:
        for job in self._started.values():
            job.cancel()

    def _start(self, fact: str, slices: Iterator[Any]) -> None:
        keep = partial(setattr, self, fact)
        self._started[fact] = self._jobs.start(slices, keep, slices_a_frame=SLICES_A_FRAME)
