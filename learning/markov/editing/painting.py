"""Painting on a grid. A cell is (row, column); painting what is already there changes nothing."""

from dataclasses import replace

import numpy as np

from learning.errors import InputError
from learning.markov.editing.draft import Draft, changed, joined, selected
from learning.markov.editing.numbers import Typed, set_state_reward
from learning.markov.editing.plain_grid import plain_moves
from learning.markov.editing.structure import (
    remove_state,
    set_start,
    set_terminal,
    unused_name,
    with_state_inserted,
)
from learning.markov.grid_rules import commonest
from learning.markov.layouts import Grid
from learning.markov.model import Outcomes
from learning.markov.worlds import Cell


def state_at(draft: Draft, cell: Cell) -> int | None:
    """The state in a cell, or None for a wall."""
    grid, (row, column) = _grid(draft), cell
    if not (0 <= row < grid.rows and 0 <= column < grid.columns):
        raise InputError(f"the cell {cell} is outside the grid")
    place = row * grid.columns + column
    return grid.cells.index(place) if place in grid.cells else None


def paint_wall(draft: Draft, cell: Cell, wall: bool = True) -> Draft:
    """Build a wall or take it away. Rows that were changed by hand, and jumps, are kept."""
    state = state_at(draft, cell)
    if wall == (state is None):
        return draft
    painted = _opened(draft, cell) if state is None else remove_state(draft, state)
    old, new = _grid(draft), _grid(painted)
    near = np.abs(np.column_stack(np.divmod(new.cells, new.columns)) - cell).sum(axis=1) <= 1
    was_plain = plain_moves(draft, old, old)
    redone = np.zeros((len(new.cells), len(draft.actions)), dtype=np.bool_)
    for neighbour in np.flatnonzero(near).tolist():
        before = state_at(draft, new.cell_of(neighbour))
        redone[neighbour] = [
            before is None
            or _row(draft.outcomes, before, action) == _row(was_plain, before, action)
            for action in range(len(draft.actions))
        ]
    kept, plain = painted.outcomes, plain_moves(draft, old, new)
    outcomes = joined(
        selected(kept, ~redone[kept.state, kept.action]),
        selected(plain, redone[plain.state, plain.action]),
    )
    return replace(painted, outcomes=outcomes)


def paint_reward(draft: Draft, cell: Cell, value: Typed) -> Draft:
    return set_state_reward(*_as_state(draft, cell), value)


def paint_terminal(draft: Draft, cell: Cell, terminal: bool = True) -> Draft:
    return set_terminal(*_as_state(draft, cell), terminal)


def paint_start(draft: Draft, cell: Cell) -> Draft:
    return set_start(*_as_state(draft, cell))


def _grid(draft: Draft) -> Grid:
    if not isinstance(draft.layout, Grid) or not draft.layout.directions:
        raise InputError("only a grid whose actions are moves can be painted")
    return draft.layout


def _as_state(draft: Draft, cell: Cell) -> tuple[Draft, int]:
    """Painting over a wall takes the wall away."""
    draft = paint_wall(draft, cell, wall=False)
    grid = _grid(draft)
    return draft, grid.cells.index(cell[0] * grid.columns + cell[1])


def _opened(draft: Draft, cell: Cell) -> Draft:
    """The draft with a state in `cell`, which pays what most states do."""
    grid = _grid(draft)
    place = cell[0] * grid.columns + cell[1]
    at = sum(other < place for other in grid.cells)
    name = f"r{cell[0]}c{cell[1]}"
    name = unused_name(draft.states, "s") if name in draft.states else name
    layout = replace(grid, cells=(*grid.cells[:at], place, *grid.cells[at:]))
    opened = with_state_inserted(draft, at, name, layout)
    usual = commonest(draft.state_reward[~draft.terminal])
    opened = replace(opened, state_reward=changed(opened.state_reward, at, usual))
    starts_anywhere = np.array_equal(draft.start, set_start(draft, None).start)
    return set_start(opened, None) if starts_anywhere else opened


def _row(outcomes: Outcomes, state: int, action: int) -> dict[tuple[int, float, bool], float]:
    """A row in a form that compares equal whatever the order or the rounding of its outcomes."""
    row = selected(outcomes, (outcomes.state == state) & (outcomes.action == action))
    chances: dict[tuple[int, float, bool], float] = {}
    for chance, *where in zip(row.probability, row.next_state, row.reward, row.ends, strict=True):
        key = (int(where[0]), float(where[1]), bool(where[2]))
        chances[key] = chances.get(key, 0.0) + chance
    return {key: round(chance, 9) for key, chance in chances.items() if chance}
