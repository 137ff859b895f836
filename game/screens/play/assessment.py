"""How good the agent is, worked out in the background: exactly, or for Connect Four by sampling."""

from collections.abc import Iterator
from functools import partial
from typing import Any, NamedTuple

from game.screens.play.analysis import SLICES_A_FRAME
from game.ui.jobs import Job, Jobs
from learning.tictactoe.agent import Agent
from learning.tictactoe.analysis.evaluation import Badge, badge, cells_that_beat
from learning.tictactoe.connect_four.strength import GAMES, Tally, against_perfect_play
from learning.tictactoe.players.fixed import Player
from learning.tictactoe.rules.board import SEATS

SEED = 1  # one for every sample, so that a change in the figure is a change in the agent


class Findings(NamedTuple):
    player: Player
    badges: dict[str, Badge]
    position: str
    winning_cells: tuple[int, ...]  # with which the person can still beat it from `position`


class Assessment:
    """A job may read an agent that is learning: `check` is then called again, and corrects it."""

    def __init__(self, jobs: Jobs) -> None:
        self._jobs = jobs
        self.findings: Findings | None = None
        self.sampled = Tally()  # its games so far against perfect play, in Connect Four
        self.sampled_after = 0  # the games that it had learned from by then
        self._solved: Agent | None = None
        self._checking: Job[Any] | None = None
        self._solving: Job[Agent] | None = None
        self._due: tuple[Agent, str] | None = None
        self._is_outdated, self._is_checked = True, False

    def exact_values(self, position: str) -> dict[int, float]:
        """Empty until they are known, and always for patterns."""
        return self._solved.exact_move_values(position) if self._solved else {}

    def forget(self) -> None:
        """Until `begin`, nothing is checked: the agent is being replaced or trained."""
        for job in (self._checking, self._solving):
            if job:
                job.cancel()
        self._checking = self._solving = self._due = None
        self.findings, self.sampled, self._solved = None, Tally(), None
        self._is_outdated, self._is_checked = True, False

    def begin(self, agent: Agent) -> None:
        def solve() -> Agent:
            copy = agent.copy()
            copy.exact_move_values(copy.board.empty)
            return copy

        self.forget()
        self._is_checked = agent.board.is_enumerable
        if not agent.board.is_enumerable:  # once only: it takes seconds, and a game changes little
            self.sampled_after = agent.games
            keep = partial(setattr, self, "sampled")
            self._checking = self._jobs.start(_sampling(agent), keep, slices_a_frame=SLICES_A_FRAME)
        if not agent.has_patterns:
            self._solving = self._jobs.call(solve, partial(setattr, self, "_solved"))

    def check(self, agent: Agent, has_learned: bool, guided_position: str) -> None:
        """Bring the verdict up to date, and the advice if there is a position to advise on."""
        self._is_outdated |= has_learned
        if self._is_checked and (self._is_outdated or guided_position):
            self._due = agent, guided_position
            if self._checking is None:
                self._check_what_is_due()

    def _check_what_is_due(self) -> None:
        self._checking = None
        if self._due is None:
            return
        (agent, position), self._due = self._due, None
        known, self._is_outdated = None if self._is_outdated else self.findings, False
        work = partial(_findings, agent, position, known)
        keep = partial(setattr, self, "findings")
        self._checking = self._jobs.call(work, keep, self._check_what_is_due)


def _findings(agent: Agent, position: str, known: Findings | None) -> Findings:
    board, player = agent.board, known.player if known else agent.player()
    badges = known.badges if known else {seat: badge(board, player, seat) for seat in SEATS}
    cells = cells_that_beat(board, player, position) if position else ()
    return Findings(player, badges, position, cells)


def _sampling(agent: Agent) -> Iterator[Tally]:
    yield from against_perfect_play(agent.copy().best_move, GAMES, SEED)
