"""The default speed, which tells a whole run in about half a minute.

It goes move by move until a backup has changed a value, then ever faster, and it pauses once the
agent has been unbeatable, or in Connect Four strong, at two points of the curves in a row.
"""

import math

from game.screens.train.measurements import AnyCurves, goal_since
from game.screens.train.viewer import Viewer
from learning.tictactoe.agent import Agent
from learning.tictactoe.curves import next_checkpoint
from learning.tictactoe.settings import default_games

_MOST_SLOW_GAMES = 4  # a draw teaches a blank agent nothing, and with α = 0 no game does
_SECONDS_A_GAME = 6.0  # if it fills the board
_LEAST_SECONDS_A_MOVE = 0.25
_SECONDS_A_FIRST_BACKUP = 3.0
_SECONDS_TO_A_DEFAULT_RUN = 18.0
_SECONDS_IN_CONNECT_FOUR = 13.0  # its first game, and its last measurements, take longer
_FEWEST_GAMES = 5  # from which the pace grows


class Story:
    def __init__(self, origin: Agent) -> None:
        self.origin = origin
        self.is_slow = True
        self.ended_at: int | None = None  # the game at which it paused
        self._default_run = default_games(origin.settings)
        self._has_shown_a_backup = False
        self._seconds_to_wait = 0.0

    def step_is_due(self, dt: float, viewer: Viewer) -> bool:
        """While it is slow. It stops being so at the end of a game."""
        self._seconds_to_wait -= dt
        if self._seconds_to_wait > 0:
            return False
        played = viewer.games - self.origin.games
        if viewer.is_at_end and (self._has_shown_a_backup or played >= _MOST_SLOW_GAMES):
            self.is_slow = False
        return self.is_slow

    def stepped(self, viewer: Viewer) -> None:
        """Sets how long the new moment stays on show."""
        backup = viewer.backup
        if backup and backup.new_value != backup.old_value and not self._has_shown_a_backup:
            self._has_shown_a_backup, self._seconds_to_wait = True, _SECONDS_A_FIRST_BACKUP
        else:
            game = max(viewer.number - self.origin.games, 1)
            seconds = max(_SECONDS_A_GAME / self.origin.board.cells, _LEAST_SECONDS_A_MOVE)
            self._seconds_to_wait = seconds / game**2 / (3 if self._has_shown_a_backup else 1)

    def games_a_second(self, games: int) -> float:
        """A fixed share of those played, which is a steady pace along the log axis."""
        is_small = self.origin.board.is_enumerable
        seconds = _SECONDS_TO_A_DEFAULT_RUN if is_small else _SECONDS_IN_CONNECT_FOUR
        return max(games, _FEWEST_GAMES) * math.log(self._default_run / _FEWEST_GAMES) / seconds

    def waits_at(self, curves: AnyCurves | None, games: int) -> int | None:
        """The checkpoint that it does not pass until the curves have caught up."""
        if self.ended_at is not None:
            return None
        board, since = self.origin.board, goal_since(curves) if curves else None
        measured = curves.checkpoints[-1].games if curves else self.origin.games
        too_early_to_wait = max(next_checkpoint(board, measured), self._default_run // 4)
        after = too_early_to_wait if since is None else since
        return next_checkpoint(board, max(games - 1, after))
