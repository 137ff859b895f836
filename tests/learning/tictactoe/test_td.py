from collections import Counter
from itertools import product

import numpy as np
import pytest

from learning.tictactoe.td import FACES, Schedule, back_up, choose_move, new_table


@pytest.mark.parametrize(("alpha", "expected"), [(0.0, 0.5), (0.5, 0.7), (1.0, 0.9)])
def test_the_update(alpha, expected):
    table = new_table(np.full(2, 0.5))
    assert back_up(table, 1, 0.9, Schedule(alpha)) == pytest.approx((0.5, 0.9, alpha, expected))
    assert table.values.tolist() == pytest.approx([0.5, expected])


def test_alpha_falls_with_the_updates_of_a_position():
    table = new_table(np.full(2, 0.5))
    alphas = [back_up(table, 1, 0.0, Schedule(1.0, 2.0)).alpha for _ in range(4)]
    assert alphas == pytest.approx([1, 2 / 3, 2 / 4, 2 / 5])


def shares(values, epsilon):
    entries = np.arange(len(values), dtype=np.uint32)
    faces = [((np.arange(sides) + 0.5) / sides * FACES).astype(int) for sides in (16, 2, 5)]
    throws = [int(a + b * FACES + c * FACES**2) for a, b, c in product(*faces)]
    counts = Counter(
        choose_move(np.array(values), entries, 0, len(values), epsilon, dice) for dice in throws
    )
    return {choice: count / len(throws) for choice, count in counts.items()}


def test_ties_are_split_evenly_and_exploring_takes_another_move():
    assert shares([0.7, 0.2, 0.7], 0.4) == pytest.approx(
        {(0, False): 0.3, (2, False): 0.3, (0, True): 0.1, (1, True): 0.2, (2, True): 0.1}
    )


def test_sixteen_tied_moves():
    assert shares([0.5] * 16, 0.0) == {(move, False): 1 / 16 for move in range(16)}


def test_a_forced_move_is_never_exploratory():
    assert shares([0.5], 1.0) == {(0, False): 1}
