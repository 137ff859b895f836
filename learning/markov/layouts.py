"""Where a model's states stand when it is drawn. A layout never changes a value."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Line:
    """The states in order from left to right; with `mars`, as sites in the rover's landscape."""

    mars: bool = False


@dataclass(frozen=True)
class Grid:
    """One cell for each state. The other cells are walls, or cliffs."""

    rows: int
    columns: int
    cells: tuple[int, ...]
    """For each state, row × columns + column, counted from 0 at the top left."""
    directions: tuple[tuple[int, int], ...] = ()
    """For each action, its step in (rows, columns): up is (−1, 0), and no move is (0, 0)."""
    cliffs: tuple[int, ...] = ()
    """The cells that a walker falls from, numbered as `cells` are."""
    wind: tuple[int, ...] = ()
    """For each column, how many cells upwards it blows whoever moves from there. Empty for none."""

    @property
    def wind_labels(self) -> list[str]:
        return [f"{'↑' if each > 0 else '↓'}{abs(each)}" if each else "0" for each in self.wind]

    def cell_of(self, state: int) -> tuple[int, int]:
        """The row and column of a state."""
        return divmod(self.cells[state], self.columns)


@dataclass(frozen=True)
class Graph:
    """States joined by arrows."""

    positions: tuple[tuple[float, float], ...] = ()
    """For each state, (x, y) from (0, 0) at the top left to (1, 1). Empty: place them anyhow."""


@dataclass(frozen=True)
class Chart:
    """States and actions that are amounts: value and best actions are plotted against state."""

    state_label: str = "state"
    action_label: str = "action"


Layout = Line | Grid | Graph | Chart
