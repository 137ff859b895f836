"""The value function:  V(s) = σ(the sum of the weights that are active in s)

σ squashes any sum into the range from 0 to 1. With every weight at 0, every value is 0.5.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from learning.compiled import compilable, unsigned
from learning.tictactoe.patterns.layout import EMPTY_STACK, Indexes, Layout
from learning.tictactoe.rules.graph import Floats


class Network(NamedTuple):
    weights: Floats
    squared_errors: Floats  # for each weight, the sum over all its updates


@compilable
def value_of(weights: Floats, active: Indexes) -> float:
    return sigmoid(sum_of(weights, active))


@compilable
def sum_of(weights: Floats, active: Indexes) -> float:
    total = 0.0
    for pattern in range(len(active)):
        total += weights[unsigned(active[pattern])]
    return total


@compilable
def sigmoid(total: float) -> float:
    return 1 / (1 + math.exp(min(-total, 700.0)))  # beyond that, Python's exp raises an error


@compilable
def activate(layout: Layout, before: Indexes, stack: int, old: int, new: int, out: Indexes) -> None:
    """The active weights, once a stack's content has gone from `old` to `new`."""
    leaving, coming = layout.parts[stack, old], layout.parts[stack, new]
    for pattern in range(len(out)):
        out[pattern] = before[pattern] - leaving[pattern] + coming[pattern]


@compilable
def activate_boards(layout: Layout, contents: NDArray[np.uint8], active: Indexes) -> None:
    """Fills a row of `active` for each row of `contents`."""
    for board in range(len(contents)):
        before = layout.at_start
        for stack in range(contents.shape[1]):
            activate(layout, before, stack, EMPTY_STACK, contents[board, stack], active[board])
            before = active[board]


@compilable
def value_boards(weights: Floats, active: Indexes, values: Floats) -> None:
    for board in range(len(values)):
        values[board] = value_of(weights, active[board])
