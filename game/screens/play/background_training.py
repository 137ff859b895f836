"""Training in the background, while the user plays the newest snapshot of the run."""

from collections.abc import Iterator

from game.ui.controls import Action, Callback
from game.ui.jobs import Jobs
from learning.tictactoe.agent import Agent
from learning.tictactoe.match import Match

SLICES_A_SNAPSHOT = 15


class BackgroundTraining:
    """The run knows nothing of the user's games, so each snapshot learns from them again."""

    def __init__(
        self, jobs: Jobs, agent: Agent, games: int, on_snapshot: Callback[Agent], on_end: Action
    ) -> None:
        self.goal = agent.training_games + games
        self._first, self._on_snapshot = agent.training_games, on_snapshot
        self._newest = agent
        self._matches: dict[Match, int] = {}  # each with the number of its moves that the run knows
        self._job = jobs.start(_snapshots(agent.copy(), games), self._take_over, on_end)

    @property
    def progress(self) -> float:
        return (self._newest.training_games - self._first) / (self.goal - self._first)

    def follow(self, match: Match) -> None:
        """Call this as the run begins, and after each new game, move and undo."""
        known = self._matches.get(match, len(match.moves))
        self._matches[match] = min(known, len(match.moves))

    def cancel(self) -> None:
        """It does not wait. The games since the last snapshot are dropped."""
        self._job.cancel()

    def _take_over(self, snapshot: Agent | None) -> None:
        if snapshot and snapshot is not self._newest:
            self._newest = snapshot
            for match, known in self._matches.items():
                match.hand_over(snapshot, known)
            self._on_snapshot(snapshot)


def _snapshots(learner: Agent, games: int) -> Iterator[Agent | None]:
    """After each slice, the newest snapshot so far."""
    snapshot = None
    for count, _ in enumerate(learner.training(games), start=1):
        if count % SLICES_A_SNAPSHOT == 0:
            snapshot = learner.copy()
        yield snapshot
    yield learner
