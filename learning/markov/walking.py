"""The compiled loops that draw steps, each in constant time by Walker's alias method.

A state's outcomes, weighted by the policy, are dealt into equally likely *cells* of two *sides*.
A step picks a cell and tosses its biased coin, with no search and no branch to mispredict.

The n-th random number of a stream is a function of the stream and n (SplitMix64), so an episode is
the same whichever thread walks it, and however often it is paused.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from learning.compiled import compiled, inlined
from learning.markov.model import Floats, Indices, Model, owners
from learning.markov.policies import Policy

ENDED = -1
ABREAST = 16
"""Episodes walked side by side, so that their waits for memory overlap."""
NEGLIGIBLE = 1e-290
"""A smaller discount counts as 0: arithmetic on subnormal floats is a hundred times slower."""

_COIN, _HEADS, _TO_TAILS, _STATE, _CELL = range(5)
_GOLDEN_RATIO = np.uint64(0x9E3779B97F4A7C15)


class AliasTable(NamedTuple):
    first_cell: Indices
    width: int
    """The cells of every state, which saves looking up `first_cell`; or 0 if states differ."""
    stride: int
    """A state's *place* is the state times this: with a `width`, where its cells begin."""
    cells: Indices
    """Four numbers a cell: the chance of heads in 2³¹, the next place for heads, what to add to it
    for tails, and the cell's own state. Adding lets all load at once, before the toss is known."""
    # One for each side
    outcome: Indices
    reward: Floats
    """The state's reward plus the outcome's."""


class Walkers(NamedTuple):
    """How far each episode has got."""

    state: Indices
    length: Indices
    discount: Floats
    total: Floats


def alias_table(model: Model, policy: Policy) -> AliasTable:
    dynamics, choice = model.dynamics, model.choice_of_outcomes()
    weight = policy.probability[choice] * dynamics.probability
    possible = np.flatnonzero(weight).astype(np.int32)
    first = np.searchsorted(possible, dynamics.first_outcome[dynamics.first_choice])
    widest = int(np.diff(first).max())
    width = widest if widest * len(model.states) <= 1.5 * len(possible) + 4096 else 0
    first_cell = (np.arange(len(first)) * width if width else first).astype(np.int32)
    heads, sides = _deal(weight[possible], first, first_cell)
    outcome = possible[sides]
    stride, state = _CELL * width or 1, owners(first_cell)
    place = np.where(dynamics.ends, np.int32(ENDED), dynamics.next_state * stride)[outcome]
    cells = np.column_stack((heads, place[:, 0], np.diff(place), state)).ravel()
    reward = dynamics.state_reward[state, np.newaxis] + dynamics.reward[outcome]
    return AliasTable(first_cell, width, stride, cells, outcome.ravel(), reward.ravel())


@compiled
def _deal(weight: Floats, first: NDArray[np.intp], first_cell: Indices) -> tuple[Indices, Indices]:
    """Vose's method: top up each underfull cell from an overfull one."""
    heads = np.empty(first_cell[-1], np.int32)
    sides = np.empty((first_cell[-1], 2), np.int32)
    share = np.empty(first_cell[-1])
    stacks = np.empty(first_cell[-1], np.int32)
    for state in range(len(first) - 1):
        begin, end = first_cell[state], first_cell[state + 1]
        under, over = begin, end  # the underfull are stacked from one end, the rest from the other
        for cell in range(begin, end):
            own = first[state] + cell - begin
            is_padding = own >= first[state + 1]
            share[cell] = 0.0 if is_padding else weight[own] * (end - begin)
            sides[cell, 0] = sides[cell, 1] = first[state] if is_padding else own
            heads[cell] = 0
            if share[cell] < 1:
                stacks[under] = cell
                under += 1
            else:
                over -= 1
                stacks[over] = cell
        while under > begin and over < end:
            cell, donor = stacks[under - 1], stacks[over]
            heads[cell] = int(share[cell] * 2**31)
            sides[cell, 1] = sides[donor, 0]
            share[donor] -= 1 - share[cell]
            if share[donor] < 1:
                stacks[under - 1] = donor
                over += 1
            else:
                under -= 1
    return heads, sides


@inlined
def _random_bits(stream: Any, n: int) -> Any:
    bits = stream + np.uint64(n + 1) * _GOLDEN_RATIO
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))


@inlined
def _draw(table: AliasTable, place: Any, bits: Any) -> tuple[Any, Any, Any]:
    """The state at this place, the side that comes up, and the place that it leads to.

    Indices are unsigned, which spares the check for negative ones that would lengthen each step.
    """
    pick, toss = np.int64(bits >> np.uint64(32)), np.int64(bits & np.uint64(2**31 - 1))
    if table.width:
        cell = place + _CELL * (pick * table.width >> 32)
    else:
        begin, end = table.first_cell[np.uint64(place)], table.first_cell[np.uint64(place + 1)]
        cell = _CELL * (begin + (pick * (end - begin) >> 32))
    heads = table.cells[np.uint64(cell + _HEADS)]
    to_tails = table.cells[np.uint64(cell + _TO_TAILS)]
    is_tails = toss >= table.cells[np.uint64(cell + _COIN)]
    state = table.cells[np.uint64(cell + _STATE)]
    return state, np.uint64((cell >> 1) + is_tails), heads + is_tails * to_tails


@inlined
def _mark_ends(walkers: Walkers, first: int, last: int, kept: Indices) -> int:
    """Fill what is left of these episodes' rows, and say how much that was."""
    marked = 0
    for episode in range(first, last if kept.size else first):
        for t in range(walkers.length[episode], kept.shape[1]):
            kept[episode, np.uint64(t)] = ENDED
            marked += 1
    return marked


@compiled
def walk(
    table: AliasTable,
    walkers: Walkers,
    gamma: float,
    key: np.uint64,
    steps: int,
    first: int,
    last: int,
    abreast: int,
    budget: int,
    states: Indices,
    outcomes: Indices,
) -> int:
    """Walk episodes `first` up to `last` for about `budget` steps; give the first unfinished one.

    `states` and `outcomes` are (episodes, steps), or empty if they are not to be kept.
    """
    while first < last and budget > 0:
        group_end = min(first + abreast, last)
        spell = budget if abreast == 1 else 1
        walking = False
        for episode in range(first, group_end):
            place, t = max(ENDED, walkers.state[episode] * table.stride), walkers.length[episode]
            discount, total = walkers.discount[episode], walkers.total[episode]
            stream, pause = _random_bits(key, episode), min(t + spell, steps)
            while t < pause and place != ENDED:
                state, side, place = _draw(table, place, _random_bits(stream, t))
                if states.size:
                    states[episode, np.uint64(t)] = state
                if outcomes.size:
                    outcomes[episode, np.uint64(t)] = table.outcome[side]
                if discount > NEGLIGIBLE:
                    total += discount * table.reward[side]
                    discount *= gamma
                t += 1
            budget -= 1 + t - walkers.length[episode]
            walkers.state[episode], walkers.length[episode] = place // table.stride, t
            walkers.discount[episode], walkers.total[episode] = discount, total
            walking |= t < steps and place != ENDED
        if not walking:
            budget -= _mark_ends(walkers, first, group_end, states)
            budget -= _mark_ends(walkers, first, group_end, outcomes)
            first = group_end
    return first


@compiled
def roam(
    table: AliasTable,
    key: np.uint64,
    starts: Indices,
    cut_off: int,
    state: int,
    age: int,
    outcomes: Indices,
    ages: Indices,
) -> tuple[int, int]:
    """Fill `outcomes` with episodes end to end, and `ages` with each step's place in its episode.

    Takes and gives the state and age to go on from. An age of 0 begins at any one of `starts`.
    """
    for t in range(len(outcomes)):
        if age == 0:
            state = starts[_random_bits(key, len(outcomes) + t) % np.uint64(len(starts))]
        _, side, place = _draw(table, state * table.stride, _random_bits(key, t))
        state = place // table.stride
        outcomes[t], ages[t] = table.outcome[side], age
        age = 0 if state == ENDED or age + 1 == cut_off else age + 1
    return state, age
