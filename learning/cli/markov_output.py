"""What the markov commands share: loading MODEL, and printing values, actions and bounds."""

import argparse
import math
from collections.abc import Iterable, Mapping, Sequence
from itertools import repeat

import numpy as np
from numpy.typing import ArrayLike

from learning.cli.output import (
    TABLE_ROWS,
    is_hand_in,
    print_cells,
    print_csv,
    print_heading,
    print_note,
    print_table,
)
from learning.cli.plots import check_plot
from learning.markov.dynamics import Floats
from learning.markov.exact_fractions import Fractions
from learning.markov.files.loading import load_model
from learning.markov.layouts import Grid
from learning.markov.model import Model
from learning.markov.policy_forms import Policy
from learning.markov.worlds import move_names
from learning.notation import write_fraction, write_number

LARGEST_GRID = 20
_ARROWS = {(-1, 0): "↑", (0, 1): "→", (1, 0): "↓", (0, -1): "←"}


def model_from(arguments: argparse.Namespace) -> Model:
    """The model asked for. A `--plot` that would fail is refused first, before any work."""
    check_plot(arguments)
    model = load_model(
        arguments.model,
        gamma=arguments.gamma,
        rewards=arguments.rewards,
        transpose=arguments.transpose,
        columns=arguments.columns,
    )
    print_notes(model.notes)
    return model


def print_notes(notes: Sequence[str]) -> None:
    for note in notes:
        print_note(note)


def described(model: Model, policy: Policy | None) -> dict[str, object]:
    """The JSON fields that every command gives."""
    followed = policy.name if policy and model.has_actions else None
    return {"model": model.name, "gamma": model.gamma, "policy_followed": followed}


def decimals_for(values: ArrayLike, most: int = 6) -> int:
    """The fewest decimals that show these values as well as `most` would."""
    numbers = np.asarray(values, dtype=np.float64).ravel()
    numbers = numbers[abs(numbers) < 1e7]
    full = numbers.round(most)
    return next((d for d in range(most) if np.array_equal(numbers.round(d), full)), most)


def drawn_grid(model: Model) -> Grid | None:
    """The model's map, if it has one that is small enough to print."""
    grid = model.layout
    return grid if isinstance(grid, Grid) and max(grid.rows, grid.columns) <= LARGEST_GRID else None


def written(values: Floats, decimals: int, exact: Fractions | None = None) -> list[str]:
    """As their `exact` fractions, where they have them. NaN is a blank."""
    return [
        write_fraction(fraction)
        if fraction is not None
        else ""
        if math.isnan(value)
        else write_number(value, decimals)
        for value, fraction in zip(values.tolist(), exact or repeat(None), strict=False)
    ]


def proved(fractions: Fractions | None) -> Fractions | None:
    """Passes on what was found for --fractions, with a note if nothing was."""
    if fractions is None:
        print_note("no short fractions could be proved for the exact values, so they are decimals")
    return fractions


def print_value_grid(
    model: Model, caption: str, values: Floats, exact: Fractions | None = None
) -> None:
    if grid := drawn_grid(model):
        _print_grid(grid, caption, written(values, decimals_for(values, 3), exact))


def print_policy_grid(model: Model, caption: str, policy: Sequence[Sequence[str]] | None) -> None:
    if policy and (grid := drawn_grid(model)) and grid.directions:
        sign = {
            name: _ARROWS.get(direction, f"[{name}]")
            for name, direction in zip(model.actions, grid.directions, strict=True)
        }
        _print_grid(grid, caption, ["".join(map(sign.__getitem__, best)) or "·" for best in policy])


def _print_grid(grid: Grid, caption: str, cells: Sequence[str]) -> None:
    """One text for each state."""
    text_at = dict(zip(grid.cells, cells, strict=True)) | dict.fromkeys(grid.cliffs, "C")
    rows = [
        [text_at.get(cell, "#") for cell in range(first, first + grid.columns)]
        for first in range(0, grid.rows * grid.columns, grid.columns)
    ]
    print_heading(caption)
    print_cells(rows + [[*grid.wind_labels, "wind"]] * bool(grid.wind))
    if grid.cliffs:
        print("  C is a cliff, which leads back to the start.")


def action_labels(model: Model) -> dict[str, str]:
    """Each action's name as it is printed: a move that is only a number gets its direction."""
    moves = move_names(model)
    return {name: f"{name} {moves[name]}" if name in moves else name for name in model.actions}


def print_values(
    model: Model,
    columns: Mapping[str, Floats],
    policies: Mapping[str, Sequence[Sequence[str]]],
    most_decimals: int = 6,
    exact: Mapping[str, Fractions | None] | None = None,
) -> None:
    """A row for each state: its numbers (NaN for none), then the actions of each policy.

    A column that `exact` has fractions for, under the same name, is written in those.
    """
    last = None if is_hand_in() else TABLE_ROWS + 1
    shown = {name: column[:last] for name, column in columns.items()}
    decimals = decimals_for(list(shown.values()), most_decimals)
    texts = [written(column, decimals, (exact or {}).get(name)) for name, column in shown.items()]
    label = action_labels(model).__getitem__
    rows = (
        [
            model.states[state],
            *row,
            *(", ".join(map(label, policy[state])) or "(terminal)" for policy in policies.values()),
        ]
        for state, row in enumerate(zip(*texts, strict=True))
    )
    print_table(
        ["state", *columns, *policies], rows, "l" + "r" * len(columns) + "l" * len(policies)
    )


def print_values_csv(
    model: Model, columns: Mapping[str, Floats], policy: Sequence[Sequence[str]] | None
) -> None:
    cells: list[Iterable[object]] = [
        model.states,
        *(column.tolist() for column in columns.values()),
    ]
    if policy:
        cells.append(map("|".join, policy))
    print_csv(["state", *columns, *["policy"] * bool(policy)], zip(*cells, strict=True))


def finite_or_none(number: float) -> float | None:
    """JSON has no infinity, which a bound is if none could be proved, and no NaN."""
    return float(number) if math.isfinite(number) else None
