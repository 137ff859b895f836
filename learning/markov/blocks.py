"""Building a large model a few states at a time, which takes little more memory than the model."""

from collections.abc import Iterable, Iterator
from itertools import chain, pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from learning.markov.dynamics import Dynamics, Extent, Outcomes

OUTCOMES_IN_A_BLOCK = 48_000
"""So few stay in the processor's cache while they are checked and sorted."""


class Blocks(NamedTuple):
    """A model's outcomes, as one table for each range of states, from the first to the last."""

    size: int
    """The number of outcomes in all."""
    tables: Iterable[tuple[range, Outcomes]]


def state_ranges(states: int, actions: int, outcomes: int) -> Iterator[range]:
    """Each action of each block is read by itself, so many actions call for larger blocks."""
    count = min(states, 1 + outcomes // (OUTCOMES_IN_A_BLOCK * (1 + actions // 16)))
    cuts = (states * block // count for block in range(count + 1))
    return (range(low, high) for low, high in pairwise(cuts))


def stacked(
    blocks: Iterator[tuple[Dynamics, Extent]], states: int, most_pairs: int, most_outcomes: int
) -> tuple[Dynamics, Extent]:
    """The blocks as one. Each numbers its own pairs and outcomes from 0."""
    first = next(blocks)
    if len(first[0].state_reward) == states:
        return first
    first_pair, state_reward = _Column(states + 1, np.int32), _Column(states, np.float64)
    first_outcome, action = _Column(most_pairs + 1, np.int32), _Column(most_pairs, np.int32)
    expected_reward, extents = _Column(most_pairs, np.float64), []
    next_state, ends = _Column(most_outcomes, np.int32), _Column(most_outcomes, np.bool_)
    probability, reward = _Column(most_outcomes, np.float64), _Column(most_outcomes, np.float64)
    first_pair.length = first_outcome.length = 1  # both begin with 0
    for block, extent in chain([first], blocks):
        first_pair.extend(block.first_pair[1:] + action.length)
        state_reward.extend(block.state_reward)
        first_outcome.extend(block.first_outcome[1:] + next_state.length)
        action.extend(block.action)
        expected_reward.extend(block.expected_reward)
        next_state.extend(block.next_state)
        probability.extend(block.probability)
        reward.extend(block.reward)
        ends.extend(block.ends)
        extents.append(extent)
    chances, stops = probability.finished(), ends.finished()
    whole = Dynamics(
        first_pair=first_pair.finished(),
        state_reward=state_reward.finished(),
        first_outcome=first_outcome.finished(),
        action=action.finished(),
        expected_reward=expected_reward.finished(),
        next_state=next_state.finished(),
        probability=chances,
        reward=reward.finished(),
        ends=stops,
        onward=np.where(stops, 0.0, chances) if stops.any() else chances,
    )
    greatest = Extent(*map(max, zip(*extents, strict=True)))
    least = min((each.smallest_reward for each in extents if each.smallest_reward), default=0.0)
    return whole, greatest._replace(smallest_reward=least)


class _Column:
    """An array that is filled from its start, within room that is set aside at once."""

    def __init__(self, room: int, kind: type) -> None:
        self._array: NDArray[Any] = np.zeros(room, kind)
        self.length = 0

    def extend(self, entries: NDArray[Any]) -> None:
        if entries.any():  # zeros that are never written take up no memory
            self._array[self.length : self.length + len(entries)] = entries
        self.length += len(entries)

    def finished(self) -> NDArray[Any]:
        self._array.resize(self.length, refcheck=False)
        return self._array
