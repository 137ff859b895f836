"""What an agent asks of its values, whether they stand in a table or are sums of patterns."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple, Protocol, Self

from numpy.random import Generator
from numpy.typing import NDArray

from learning.tictactoe.players.fixed import Player
from learning.tictactoe.records import Backup, Game, Move
from learning.tictactoe.rules.graph import Floats, Integers
from learning.tictactoe.settings import Settings


class Training(NamedTuple):
    """Some games to play and learn from."""

    settings: Settings
    opponent: Player | None  # None for self-play
    seat: str
    first: int  # the number of games that have gone before
    games: int
    rng: Generator


class ValueFunction(Protocol):
    @property
    def games_per_slice(self) -> int:
        """About 20 ms of training."""

    @property
    def learned(self) -> Floats:
        """The numbers that learning changes: the table's values, or the patterns' weights."""

    @property
    def visits(self) -> Integers:
        """How often it has moved to each node of the board's graph. Connect Four has no nodes."""

    def of(self, positions: Iterable[str]) -> Floats:
        """V of each position, for the player who has just moved."""

    def of_every_position(self) -> Floats:
        """A new array, with V for each node of the board's graph."""

    def play(self, training: Training, games_in_all: int) -> None:
        """`games_in_all` counts those still to come too, and decides whether compiling pays."""

    def play_and_watch(self, training: Training) -> Game:
        """Play one game, and give its record."""

    def learn(self, moves: Sequence[Move], settings: Settings) -> tuple[Backup, ...]:
        """Make the backups that are due after the last of `moves`."""

    def undoing(self, positions: Sequence[str]) -> Callable[[], None]:
        """Gives a function that takes back what is learned, from now on, about these positions."""

    def copy(self) -> Self: ...


def restorer(arrays: Iterable[NDArray[Any]], entries: NDArray[Any]) -> Callable[[], None]:
    """Gives a function that puts these entries of the arrays back as they are now."""
    saved = [(array, array[entries]) for array in arrays]

    def restore() -> None:
        for array, old in saved:
            array[entries] = old

    return restore
