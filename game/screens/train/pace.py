"""How fast training goes: the speeds, the games that they call for, and the rate reached."""

import math

from game.ui.transport import FLAT_OUT, Speed, Transport

BY_MOVES = (Speed("1 move a second", 1), Speed("4 moves a second", 4))
STORY = Speed("Slow, then faster", 0)  # `Story` sets its pace
SPEEDS = (
    *BY_MOVES,
    Speed("5 games a second", 5),
    Speed("100 a second", 100),
    Speed("10,000 a second", 10_000),
    STORY,
    FLAT_OUT,
)
_BATCH_SECONDS = 0.1
_RATE_SECONDS = 0.5


class Pace:
    def __init__(self) -> None:
        self.transport = Transport(SPEEDS, SPEEDS.index(STORY))
        self.rate = 0.0  # games a second, as counted
        self._owed = self._since_batch = self._since_count = 0.0
        self._counted: int | None = None
        self._batch_speed = self.transport.speed

    @property
    def has_new_speed(self) -> bool:
        """Whether the last batch of games was for another speed."""
        return self._batch_speed != self.transport.speed

    def tick(self, dt: float, games: int, wanted: float) -> None:
        """`games` have been played, and `wanted` more are asked for each second."""
        # What a slow machine could not play in a second is forgiven.
        self._owed = wanted if math.isinf(wanted) else min(self._owed + wanted * dt, wanted)
        self._since_batch += dt
        if self._counted is None:
            self._counted, self._since_count, self._since_batch = games, 0.0, _BATCH_SECONDS
        elif (seconds := self._since_count + dt) >= _RATE_SECONDS:
            self.rate = (games - self._counted) / seconds
            self._counted, self._since_count = games, 0
        else:
            self._since_count = seconds

    def games_due(self) -> float:
        """The size of the next batch: 0 if it is too soon, and infinite flat out."""
        if self._owed < 1 or self._since_batch < _BATCH_SECONDS:
            return 0
        due, self._owed = (self._owed, 0) if math.isinf(self._owed) else divmod(self._owed, 1)
        self._since_batch, self._batch_speed = 0, self.transport.speed
        return due

    def rest(self) -> bool:
        """Forget the games owed and the rate. True if it was running."""
        was_running = self._counted is not None
        self.rate, self._owed, self._counted = 0, 0, None
        return was_running
