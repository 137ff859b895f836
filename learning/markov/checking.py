"""Checking a table of outcomes, and putting it in order. Every model is checked here, once."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import starmap
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from learning.errors import InputError, checked_count
from learning.markov.blocks import Blocks, stacked
from learning.markov.dynamics import (
    NO_ACTION,
    Dynamics,
    Extent,
    Flags,
    Floats,
    Indices,
    Outcomes,
    joined,
    selected,
)
from learning.markov.names import Names

MAX_STATES = 10_000_000
MAX_ACTIONS = 50_000
MAX_OUTCOMES = 50_000_000
MAX_REWARD = 1e100
SUM_TOLERANCE = 1e-6
"""Probabilities that sum to within this of 1 are scaled to sum to 1. Others are refused."""

EPSILON = float(np.finfo(np.float64).eps)


def checked_parts(
    states: Sequence[str] | int,
    actions: Sequence[str] | int,
    outcomes: Outcomes | Blocks,
    state_reward: ArrayLike,
    terminal: ArrayLike,
    start: ArrayLike | None,
) -> tuple[Names, Names, Dynamics, Extent, Flags, Floats]:
    """The first fields of a `Model`. `building.build_model` explains the arguments."""
    states = checked_names("state", states, MAX_STATES)
    actions = checked_names("action", actions, MAX_ACTIONS)
    is_terminal = _terminal_flags(terminal, states)
    state_rewards = _state_rewards(state_reward, states)
    if isinstance(outcomes, Outcomes):
        outcomes = Blocks(max(map(np.size, outcomes)), [(range(len(states)), outcomes)])
    checked_count("the number of transitions", outcomes.size, 0, MAX_OUTCOMES)

    def checked(block: range, table: Outcomes) -> tuple[Dynamics, Extent]:
        table = _with_terminals(_checked_table(table, states, actions), block, is_terminal)
        table = _merged(_without_forbidden(table, states, len(actions)), len(states), len(actions))
        part = _dynamics(table, block, state_rewards[block.start : block.stop], states, actions)
        net, gross = part.expected_reward, gross_rewards(part)
        # Rewards that cancel must give exactly 0, or at γ = 1 a loop would gather the rounding.
        net[abs(net) <= np.diff(part.first_outcome) * EPSILON / 2 * gross] = 0
        return part, extent_of(part, gross, block.start)

    most = outcomes.size + int(is_terminal.sum())
    most_pairs = min(most, len(states) * len(actions))
    dynamics, extent = stacked(starmap(checked, outcomes.tables), len(states), most_pairs, most)
    start = _start_distribution(start, states, is_terminal)
    for array in (*dynamics, is_terminal, start):
        array.flags.writeable = False
    return states, actions, dynamics, extent, is_terminal, start


def gross_rewards(dynamics: Dynamics) -> Floats:
    """What each pair's expected reward would be if all its terms were positive."""
    terms = dynamics.probability * abs(dynamics.reward)
    own: Floats = np.repeat(abs(dynamics.state_reward), np.diff(dynamics.first_pair))
    return own + np.add.reduceat(terms, dynamics.first_outcome[:-1])


def checked_names(kind: str, names: Sequence[str] | int, limit: int) -> Names:
    count = names if isinstance(names, int | np.integer) else len(names)
    count = checked_count(f"the number of {kind}s", count, 1, limit)
    if isinstance(names, Names):
        return names
    return Names(kind, range(count) if isinstance(names, int | np.integer) else names)


def as_floats(what: str, numbers: object) -> Floats:
    """`numbers` as an array of floats, which may be the caller's own array."""
    with suppress(TypeError, ValueError, OverflowError):
        if not np.iscomplexobj(array := np.asarray(numbers)):
            return array.astype(np.float64, copy=False)
    raise InputError(f"{what} must be real numbers, in rows of equal length")


def _checked_table(outcomes: Outcomes, states: Names, actions: Names) -> Outcomes:
    columns: tuple[NDArray[Any], ...] = (
        _indices(outcomes.state, states),
        _indices(outcomes.action, actions),
        _indices(outcomes.next_state, states),
        as_floats("probabilities", outcomes.probability),
        as_floats("rewards", outcomes.reward),
        np.asarray(outcomes.ends, dtype=np.bool_),
    )
    table = Outcomes(*np.broadcast_arrays(*map(np.atleast_1d, columns)))
    in_range = (table.probability >= 0) & (table.probability <= 1 + SUM_TOLERANCE)
    payable = (abs(table.reward) <= MAX_REWARD) | (table.reward == -np.inf)
    for what, column, valid, rule in (
        ("probability", table.probability, in_range, "from 0 to 1"),
        ("reward", table.reward, payable, f"within ±{MAX_REWARD:g}, or −inf to forbid the action"),
    ):
        if not valid.all():
            at = valid.argmin()
            raise InputError(
                f"the {what} from {_pair_name(table, at, states, actions)} to "
                f"{states[table.next_state[at]]} is {column[at]:g}: it must be a number {rule}"
            )
    return table


def _indices(column: ArrayLike, names: Names) -> Indices:
    indices = np.asarray(column)
    if indices.size and (indices.min() < 0 or indices.max() >= len(names)):
        raise InputError(f"{names.kind} indices must be from 0 to {len(names) - 1:,}")
    return indices.astype(np.int32, copy=False)


def _pair_name(table: Outcomes, at: Any, states: Names, actions: Names) -> str:
    state = f"state {states[table.state[at]]}"
    return f"{state} under action {actions[table.action[at]]}" if len(actions) > 1 else state


def _with_terminals(table: Outcomes, block: range, terminal: Flags) -> Outcomes:
    """The outcomes that can happen, with the one outcome of each terminal state."""
    possible = (table.probability > 0) & ~terminal.take(table.state)
    if not possible.all():
        table = selected(table, possible)
    last = block.start + np.flatnonzero(terminal[block.start : block.stop])
    return joined(table, Outcomes(last, NO_ACTION, last, 1.0, ends=True)) if len(last) else table


def _without_forbidden(table: Outcomes, states: Names, actions: int) -> Outcomes:
    """A reward of −inf is the usual way to say that a state does not offer an action."""
    if not (forbidden := table.reward == -np.inf).any():
        return table
    pair = table.state.astype(np.int64) * (actions + 1) + table.action
    offered = ~np.isin(pair, pair[forbidden])
    if len(left_without := np.setdiff1d(table.state[forbidden], table.state[offered])):
        raise InputError(
            f"every action of state {states.listed(left_without)} can pay −inf, which means that "
            "it is not offered: give the state another action, or make it terminal"
        )
    return selected(table, offered)


def _merged(table: Outcomes, states: int, actions: int) -> Outcomes:
    """The table in its one standard order, as fresh arrays, with equal outcomes summed."""
    key = (table.state.astype(np.int64) * (actions + 1) + table.action + 1) * states
    key += table.next_state
    order = np.argsort(key, kind="stable")
    key = key[order]
    repeats = np.flatnonzero(key[1:] == key[:-1]) + 1
    if not len(repeats):
        return selected(table, order)
    # Sorting on several columns is slow, so only outcomes that share a next state go through it.
    shares = np.zeros(len(key), dtype=np.bool_)
    shares[repeats] = shares[repeats - 1] = True
    tied = order[shares]
    order[shares] = tied[np.lexsort((table.ends[tied], table.reward[tied], key[shares]))]
    firsts = _run_starts(key, table.reward[order], table.ends[order])
    merged = selected(table, order[firsts])
    return merged._replace(probability=np.add.reduceat(table.probability[order], firsts))


def _run_starts(*columns: NDArray[Any]) -> NDArray[np.intp]:
    """The rows that differ from the row before."""
    differs = np.zeros(len(columns[0]), dtype=np.bool_)
    differs[:1] = True
    for column in columns:
        differs[1:] |= column[1:] != column[:-1]
    return np.flatnonzero(differs)


def _dynamics(
    table: Outcomes, block: range, state_reward: Floats, states: Names, actions: Names
) -> Dynamics:
    """Those of one block of states, whose pairs and outcomes are numbered from 0."""
    firsts = _run_starts(table.state, table.action)
    pairs = np.bincount(table.state[firsts] - block.start, minlength=len(block))
    if len(left_out := block.start + np.flatnonzero(pairs == 0)):
        raise InputError(
            f"there is no transition from state {states.listed(left_out)}: "
            "give it one, or make it terminal"
        )
    first_outcome = np.append(firsts, len(table.state)).astype(np.int32)
    counts = np.diff(first_outcome)
    totals = np.add.reduceat(table.probability, firsts)
    if (wrong := abs(totals - 1) > SUM_TOLERANCE).any():
        raise InputError(
            f"the probabilities from {_pair_name(table, firsts[wrong][0], states, actions)} "
            f"sum to {totals[wrong][0]:.10g}, not 1"
        )
    probability = table.probability
    # A sum that is off by rounding alone is left, so that 0.4 stays 0.4 and a rebuild is equal.
    if (off := abs(totals - 1) > counts * EPSILON).any():
        probability = probability / np.repeat(np.where(off, totals, 1.0), counts)
    on_leaving = np.add.reduceat(probability * table.reward, firsts)
    return Dynamics(
        first_pair=np.append(0, np.cumsum(pairs)).astype(np.int32),
        state_reward=state_reward,
        first_outcome=first_outcome,
        action=table.action[firsts],
        expected_reward=np.repeat(state_reward, pairs) + on_leaving,
        next_state=table.next_state,
        probability=probability,
        reward=table.reward,
        ends=table.ends,
        onward=np.where(table.ends, 0.0, probability) if table.ends.any() else probability,
    )


def extent_of(dynamics: Dynamics, gross: Floats, first_state: int = 0) -> Extent:
    net, firsts = abs(dynamics.expected_reward), dynamics.first_outcome[dynamics.first_pair[:-1]]
    state = first_state + np.arange(len(firsts))
    ahead = np.maximum.reduceat(dynamics.next_state, firsts) - state
    behind = state - np.minimum.reduceat(dynamics.next_state, firsts)
    return Extent(
        bandwidth=int(max(ahead.max(), behind.max())),
        most_outcomes=int(np.diff(dynamics.first_outcome).max()),
        largest_reward=float(gross.max()),
        smallest_reward=float(net.min(where=net > 0, initial=net.max())),
        cancelled_reward=float((gross - 2 * net).max(initial=0)),
        can_end=bool(dynamics.ends.any()),
    )


def _state_rewards(given: ArrayLike, states: Names) -> Floats:
    rewards = as_floats("rewards", given)
    if rewards.shape not in ((), (len(states),)):
        raise InputError(f"there are {len(states):,} states but {rewards.size:,} rewards")
    rewards = np.full(len(states), rewards)
    if not (valid := abs(rewards) <= MAX_REWARD).all():
        raise InputError(
            f"the reward of state {states[int(valid.argmin())]} is {rewards[~valid][0]:g}: "
            f"it must be a number within ±{MAX_REWARD:g}"
        )
    return rewards


def _terminal_flags(given: Any, states: Names) -> Flags:
    listed = np.atleast_1d(given)
    if listed.dtype == np.bool_:
        if listed.shape != (len(states),):
            raise InputError(f"there are {len(states):,} states but {listed.size:,} terminal flags")
        return listed.copy()
    flags = np.zeros(len(states), dtype=np.bool_)
    flags[[states.index_of(state) for state in listed]] = True
    return flags


def start_anywhere(terminal: Flags) -> Floats:
    """The default start: any state that is not terminal, equally likely."""
    allowed = terminal if terminal.all() else ~terminal
    return allowed / np.float64(allowed.sum())


def _start_distribution(given: Any, states: Names, terminal: Flags) -> Floats:
    if given is None:
        return start_anywhere(terminal)
    if np.isscalar(given):
        start = np.zeros(len(states))
        start[states.index_of(given)] = 1  # type: ignore[arg-type]
        return start
    start = as_floats("start probabilities", given).copy()
    if start.shape != (len(states),) or not (start >= 0).all():
        raise InputError(f"the start needs a probability for each of the {len(states):,} states")
    total = float(start.sum())
    if not abs(total - 1) <= SUM_TOLERANCE:
        raise InputError(f"the start probabilities sum to {total:.10g}, not 1")
    return start / total if abs(total - 1) > len(start) * EPSILON else start
