"""Rovers on a line and walkers on a grid, of any size."""

from collections.abc import Collection, Mapping, Sequence
from statistics import NormalDist
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from learning.errors import InputError, checked_count, checked_number
from learning.markov.building import build_model
from learning.markov.checking import MAX_STATES
from learning.markov.dynamics import Floats, Outcomes
from learning.markov.layouts import Graph, Grid, Line
from learning.markov.model import Model
from learning.markov.names import Names

Cell = tuple[int, int]
"""(row, column), from 0 at the top left."""

MOVES = {"up": (-1, 0), "right": (0, 1), "down": (1, 0), "left": (0, -1)}
"""Clockwise, so that each action's neighbours in this order are its two sides."""
MAX_CELLS = 1_000_000
MAX_WIND = 9
CLIFF_REWARD = -100.0
NEEDS_START = "a cliff leads back to the start, so a grid with cliffs needs one"
_WALL, _CLIFF = -1, -2


class GridRules(NamedTuple):
    """With a `Grid`, what decides where each move leads. Rewards are on top of the state's own."""

    slip: float = 0.0
    bump_reward: float = 0.0
    fall_reward: float = CLIFF_REWARD
    start: int = 0
    """The state that a fall leads back to."""
    arrivals: Mapping[int, float] = {}
    """What a move into a cell pays. Cells are numbered as in `Grid.cells`."""


def rover_chain(
    length: int = 7, slip: float = 0.2, rewards: ArrayLike | None = None, **details: Any
) -> Model:
    """A rover that stays with probability `slip`, and otherwise drifts left or right evenly.

    `rewards` has one for each site: by default 1 at the left end and 10 at the right. `details`
    go to `build_model`; γ is 0.5 and the start is the middle site unless they say otherwise.
    """
    slip = checked_number("the slip", slip, 0, 1)
    drift = (1 - slip) / 2
    return _rover(length, {"drift": (drift, slip, drift)}, rewards, details)


def driven_rover(
    length: int = 7, slip: float = 0.0, rewards: ArrayLike | None = None, **details: Any
) -> Model:
    """A rover whose `TryLeft` and `TryRight` leave it where it is with probability `slip`.

    The other arguments are as for `rover_chain`.
    """
    slip = checked_number("the slip", slip, 0, 1)
    tries = {"TryLeft": (1 - slip, slip, 0.0), "TryRight": (0.0, slip, 1 - slip)}
    return _rover(length, tries, rewards, details)


def line_outcomes(chances: Floats, reward: ArrayLike = 0.0) -> Outcomes:
    """Outcomes from `chances[state, action]` of (left, stay, right). A step off the end stays."""
    state, action, step = np.indices(chances.shape).reshape(3, -1)
    next_state = np.clip(state + step - 1, 0, len(chances) - 1)
    rewards = np.broadcast_to(reward, chances.shape[:2])[state, action]
    return Outcomes(state, action, next_state, chances.ravel(), rewards)


def _rover(
    length: int,
    chances: Mapping[str, tuple[float, float, float]],
    rewards: ArrayLike | None,
    details: dict[str, Any],
) -> Model:
    length = checked_count("the rover's length", length, 1, MAX_STATES)
    if rewards is None:
        rewards = np.zeros(length)
        rewards[0], rewards[-1] = 1, 10
    defaults: dict[str, Any] = {"gamma": 0.5, "start": length // 2, "name": "rover"}
    return build_model(
        Names("state", range(1, length + 1), "s"),
        list(chances),
        line_outcomes(np.tile(list(chances.values()), (length, 1, 1))),
        state_reward=rewards,
        layout=Line(mars=True),
        **defaults | details,
    )


def move_names(model: Model) -> dict[str, str]:
    """Gymnasium only numbers a grid's actions. This gives the way that each of those points."""
    directions = model.layout.directions if isinstance(model.layout, Grid) else ()
    names = {direction: name for name, direction in MOVES.items()}
    return {
        action: names[direction]
        for action, direction in zip(model.actions, directions, strict=False)
        if action.isdigit() and direction in names
    }


def bandit(means: Sequence[float], spread: float = 1.0, **details: Any) -> Model:
    """One state, where each action ends the episode and pays its mean plus `normal_noise`."""
    defaults: dict[str, Any] = {"gamma": 1, "name": "bandit", "layout": Graph()}
    noise = spread * normal_noise()
    action = np.repeat(np.arange(len(means)), len(noise))
    rewards = np.add.outer(np.array(means, dtype=np.float64), noise).ravel()
    return build_model(
        ["base"],
        Names("action", range(1, len(means) + 1), "site"),
        Outcomes(0, action, 0, 1 / len(noise), rewards, True),
        **defaults | details,
    )


def normal_noise(levels: int = 101) -> Floats:
    """Equally likely numbers that stand in for a normal: its quantiles, with variance 1."""
    lower = [NormalDist().inv_cdf((level + 0.5) / levels) for level in range(levels // 2)]
    quantiles = np.array([*lower, *[0.0] * (levels % 2), *(-each for each in reversed(lower))])
    return np.asarray(quantiles / quantiles.std())


def grid_world(
    rows: int,
    columns: int,
    *,
    walls: Collection[Cell] = (),
    terminals: Collection[Cell] = (),
    rewards: Mapping[Cell, float] | None = None,
    step_reward: float = 0.0,
    bump_reward: float = 0.0,
    slip: float = 0.0,
    jumps: Mapping[Cell, tuple[Cell, float]] | None = None,
    arrivals: Mapping[Cell, float] | None = None,
    cliffs: Collection[Cell] = (),
    cliff_reward: float = CLIFF_REWARD,
    wind: Sequence[int] = (),
    start: Cell | None = None,
    **details: Any,
) -> Model:
    """A walker with the actions `MOVES`, on states named as `r0c0`, in reading order.

    - Being in a cell pays its entry in `rewards`; without one, `step_reward`, or 0 if terminal.
    - A move goes to one side or the other, evenly, with total probability `slip`.
    - A move into a wall or off the edge stays, and pays `bump_reward`.
    - Any move from a cell in `jumps` goes to the cell given there, and pays the reward given.
    - A move into a cell in `arrivals` pays the reward given there.
    - A move into one of the `cliffs` leads back to the start. The step pays `cliff_reward` in place
      of `step_reward`.
    - `wind` has a number for each column: a move from there goes so many cells further up.
    - `details` go to `build_model`; γ is 0.9 unless they say otherwise.
    """
    grid = _grid(rows, columns, walls, cliffs, wind)
    if cliffs and start is None:
        raise InputError(NEEDS_START)
    state_at = {grid.cell_of(state): state for state in range(len(grid.cells))}

    def state_of(cell: Cell) -> int:
        if cell not in state_at:
            raise InputError(f"the cell {cell} is a wall or a cliff, or is outside the grid")
        return state_at[cell]

    terminal = [state_of(cell) for cell in terminals]
    state_reward = np.full(len(state_at), step_reward, dtype=np.float64)
    state_reward[terminal] = 0
    for cell, reward in (rewards or {}).items():
        state_reward[state_of(cell)] = reward
    rules = GridRules(
        slip=checked_number("the slip", slip, 0, 1),
        bump_reward=bump_reward,
        fall_reward=cliff_reward - step_reward,
        start=0 if start is None else state_of(start),
        arrivals={grid.cells[state_of(cell)]: paid for cell, paid in (arrivals or {}).items()},
    )
    outcomes = grid_outcomes(grid, rules)
    for cell, (target, reward) in (jumps or {}).items():
        leaving = slice(*np.searchsorted(outcomes.state, [state_of(cell), state_of(cell) + 1]))
        outcomes.next_state[leaving], outcomes.reward[leaving] = state_of(target), reward
    defaults: dict[str, Any] = {"gamma": 0.9, "name": "grid"}
    return build_model(
        [f"r{row}c{column}" for row, column in state_at],
        list(MOVES),
        outcomes,
        state_reward=state_reward,
        terminal=terminal,
        start=None if start is None else state_of(start),
        layout=grid,
        **defaults | details,
    )


def _grid(
    rows: int, columns: int, walls: Collection[Cell], cliffs: Collection[Cell], wind: Sequence[int]
) -> Grid:
    rows, columns = checked_count("rows", rows, 1), checked_count("columns", columns, 1)
    is_open = np.ones(checked_count("the number of cells", rows * columns, 1, MAX_CELLS), bool)
    for row, column in (*walls, *cliffs):
        if not (0 <= row < rows and 0 <= column < columns):
            raise InputError(f"the wall or cliff {row, column} is outside the grid")
        is_open[row * columns + column] = False
    if not is_open.any():
        raise InputError("a grid needs a cell that is not a wall")
    edges = tuple(sorted({row * columns + column for row, column in cliffs}))
    cells = tuple(np.flatnonzero(is_open).tolist())
    return Grid(rows, columns, cells, tuple(MOVES.values()), edges, checked_wind(wind, columns))


def checked_wind(wind: Sequence[int], columns: int) -> tuple[int, ...]:
    """The wind as a `Grid` holds it."""
    if len(wind) not in (0, columns):
        raise InputError(f"the wind needs a number for each of {columns} columns, not {len(wind)}")
    wind = tuple(checked_count("the wind", each, -MAX_WIND, MAX_WIND) for each in wind)
    return wind if any(wind) else ()


def grid_outcomes(grid: Grid, rules: GridRules) -> Outcomes:
    """Each state's moves: ahead, or veering to either side. Sideways comes before up and down."""
    state_at = np.full((grid.rows + 2, grid.columns + 2), _WALL)  # with a border of walls
    for cells, kind in (grid.cells, np.arange(len(grid.cells))), (grid.cliffs, _CLIFF):
        row, column = np.divmod(np.array(cells, np.intp), grid.columns)
        state_at[row + 1, column + 1] = kind
    state, action, veer = np.indices((len(grid.cells), len(grid.directions), 3)).reshape(3, -1)
    ways = [[(-right, down), (down, right), (right, -down)] for down, right in grid.directions]
    down, right = np.array(ways)[action, veer].T
    row, column = np.array(np.divmod(grid.cells, grid.columns))[:, state] + 1
    down = down - np.array(grid.wind or (0,) * grid.columns)[column - 1]
    fell, bumped = np.zeros((2, len(state)), np.bool_)
    for taken in range(1 + abs(down).max()):
        step = (np.sign(down) * (abs(down) >= taken), 0) if taken else (0, right)
        ahead = state_at[row + step[0], column + step[1]]
        fell |= (ahead == _CLIFF) & (step[0] + step[1] != 0)
        bumped |= ahead == _WALL
        row, column = row + step[0] * (ahead >= 0), column + step[1] * (ahead >= 0)
    target = state_at[row, column]
    fell |= target == _CLIFF  # in Gymnasium a cliff is a state too, and staying there is a fall
    paid = np.zeros(grid.rows * grid.columns)
    paid[list(rules.arrivals)] = list(rules.arrivals.values())
    arrival = paid[(row - 1) * grid.columns + column - 1]
    reward = np.where(target == state, np.where(bumped, rules.bump_reward, 0.0), arrival)
    return Outcomes(
        state,
        action,
        next_state=np.where(fell, rules.start, target),
        probability=np.array([rules.slip / 2, 1 - rules.slip, rules.slip / 2])[veer],
        reward=np.where(fell, rules.fall_reward, reward),
        ends=np.zeros(len(state), np.bool_),
    )
