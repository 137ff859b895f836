"""The last game of a run, shown a move at a time with the values as they then were."""

from game.screens.quiz import Quiz
from game.screens.tictactoe.narration import working_of
from game.screens.train.trainer import Trainer
from learning.tictactoe.analysis.pattern_view import PatternSnapshot, during
from learning.tictactoe.analysis.table_view import (
    TableSnapshot,
    before_last_backup,
    moments,
    table_snapshot,
)
from learning.tictactoe.records import Backup, Game


class Viewer:
    """It may be made or moved only while nothing else is using the agent."""

    def __init__(self, trainer: Trainer, moment: int) -> None:
        self._agent, self._sample, self._game = trainer.agent, trainer.sample, trainer.sample.game
        self._moments = moments(self._game)
        self._index = moment % len(self._moments)
        self._played = self._agent.games
        self.move(0)

    @property
    def moment(self) -> Game:
        return self._moments[self._index]

    @property
    def position(self) -> str:
        return self.moment.moves[-1].position if self.moment.moves else self._agent.board.empty

    @property
    def backup(self) -> Backup | None:
        """The one that has just been made."""
        moves = self.moment.moves
        return moves[-1].backups[-1] if moves and moves[-1].backups else None

    @property
    def backup_on_show(self) -> Backup | None:
        return self.chosen_backup or self.backup

    @property
    def agent_is_to_move(self) -> bool:
        """Before the first game, whether it ever opens."""
        to_come = self._game.moves[len(self.moment.moves) :]
        return to_come[0].kind != "opponent" if to_come else self._agent.seat != "O"

    @property
    def is_at_start(self) -> bool:
        return self._index == 0

    @property
    def is_at_end(self) -> bool:
        return self._index == len(self._moments) - 1

    @property
    def games(self) -> int:
        """Those that are over."""
        return self._played - (not self.is_at_end)

    @property
    def number(self) -> int:
        """Of the game on show, which may be yet to begin."""
        return self._played + (not self._game.moves)

    def move(self, steps: int) -> None:
        self._index += steps
        self.chosen_backup: Backup | None = None
        self.snapshot = self.before_backup = self._snapshot_at(self.moment)
        if self.backup:
            self.before_backup = self._snapshot_at(before_last_backup(self.moment))

    def reveal_earlier(self, quiz: Quiz) -> None:
        """Only the newest backup is asked for: the table already shows the others."""
        for backup in self.moment.backups:
            if backup is not self.backup and quiz.hides(working_of(backup)):
                quiz.reveal(working_of(backup))

    def _snapshot_at(self, moment: Game) -> TableSnapshot | PatternSnapshot:
        before, after = self._sample.before, self._sample.snapshot
        if before and isinstance(after, PatternSnapshot):
            return during(self._agent.board, self._game, moment, before, after)
        return table_snapshot(self._agent, self._game, moment)
