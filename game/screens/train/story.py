"""The default speed, which tells a whole run in about half a minute.

It goes move by move until a backup has changed a value, then ever faster, and it pauses at the
second point in a row at which the agent is unbeatable, or in Connect Four strong.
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
_FEWEST_GAMES = 5  # from which the pace grows


class Story:
    def __init__(self, origin: Agent) -> None:
        self.origin = origin
        self.is_slow = True
        self.ended_at: int | None = None  # the game at which it paused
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
        growth = math.log(default_games(self.origin.settings) / _FEWEST_GAMES)
        return max(games, _FEWEST_GAMES) * growth / _SECONDS_TO_A_DEFAULT_RUN

    def last_game(self, curves: AnyCurves | None, games: int) -> int | None:
        """Once the goal is reached: the checkpoint at which to see whether it still is."""
        if self.ended_at is not None or curves is None or goal_since(curves) is None:
            return None
        return next_checkpoint(self.origin.board, max(games - 1, goal_since(curves) or 0))
