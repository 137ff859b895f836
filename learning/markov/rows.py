"""A model read one row at a time, as people see it: where an action leads from a state."""

from typing import NamedTuple

import numpy as np

from learning.markov.dynamics import Flags, Floats, Indices
from learning.markov.landmarks import cliff_fallen_from
from learning.markov.layouts import Grid, Line
from learning.markov.model import Model

END = -1
"""In place of a next state: the episode ends on the way."""


class Transition(NamedTuple):
    state: int
    next_state: int
    probability: float
    reward: float


def row_of(model: Model, state: int, action: int) -> list[Transition]:
    """Outcomes that differ only in reward are merged, and have a reward if they share one."""
    dynamics, pair = model.dynamics, model.pair(state, action)
    merged: dict[int, Transition] = {}
    for outcome in () if pair is None else model.outcomes_of(pair):
        to = int(dynamics.next_state[outcome])
        to = END if dynamics.ends[outcome] and to == state else to
        chance, reward = float(dynamics.probability[outcome]), float(dynamics.reward[outcome])
        if earlier := merged.get(to):
            chance, reward = chance + earlier.probability, reward * (reward == earlier.reward)
        merged[to] = Transition(state, to, chance, reward)
    return list(merged.values())


def mean_rewards(model: Model) -> Floats:
    """R(s, a) by state and action, NaN where the action is not offered."""
    return model.by_state_and_action(model.dynamics.expected_reward, np.nan)


def leading_actions(model: Model, policy: Floats | Flags) -> Indices:
    """For each state, the first of the actions that `policy` gives the most weight."""
    by_weight = np.lexsort((-policy.astype(float), model.state_of_pairs()))
    return model.dynamics.action[by_weight[model.dynamics.first_pair[:-1]]].clip(0)


def first_action_to(model: Model, state: int, next_state: int) -> int:
    """The first action that can lead from one to the other, or else action 0."""
    for action in range(len(model.actions)):
        if any(each.next_state == next_state for each in row_of(model, state, action)):
            return action
    return 0


def directions_of(model: Model) -> tuple[tuple[int, int], ...]:
    """The way that each action points, in (rows, columns). Empty if they don't point apart."""
    if isinstance(model.layout, Grid):
        return model.layout.directions
    if not isinstance(model.layout, Line) or not model.has_actions:
        return ()
    outcomes = model.outcomes()
    moves = outcomes.probability * (outcomes.next_state - outcomes.state)
    ways = np.sign(np.bincount(outcomes.action, moves, len(model.actions))).astype(int).tolist()
    return tuple((0, way) for way in ways) if len(set(ways)) == len(ways) else ()


def jumps_of(model: Model) -> dict[int, tuple[int, float]]:
    """The next state and reward of each state whose actions all do the same, as a trapdoor's do."""
    outcomes = model.outcomes()
    results: dict[int, set[tuple[int, float]]] = {}
    columns = outcomes.state.tolist(), outcomes.next_state.tolist(), outcomes.reward.tolist()
    for state, to, reward in zip(*columns, strict=True):
        results.setdefault(state, set()).add((to, reward))
    sure = {state: found.pop() for state, found in results.items() if len(found) == 1}
    return {state: jump for state, jump in sure.items() if jump[0] != state}


def fall_reward(model: Model) -> float | None:
    """What a step over a cliff pays, if every such step pays the same."""
    steps = model.outcomes()
    paid = {
        float(model.state_reward[state] + reward)
        for state, action, to, reward in zip(
            steps.state, steps.action, steps.next_state, steps.reward, strict=True
        )
        if cliff_fallen_from(model, state, action, to) is not None
    }
    return paid.pop() if len(paid) == 1 else None


def likeliest_path(model: Model, policy: Floats | Flags, start: int) -> tuple[int, ...]:
    """Where the leading action most likely goes, until the episode ends or a state comes again."""
    actions, path = leading_actions(model, policy), {start: None}
    while not model.terminal[state := next(reversed(path))]:
        outcomes = model.outcomes_of(model.pair(state, int(actions[state])) or 0)
        likeliest = outcomes[int(model.dynamics.probability[outcomes].argmax())]
        if (next_state := int(model.dynamics.next_state[likeliest])) in path:
            break
        path[next_state] = None
        if model.dynamics.ends[likeliest]:
            break
    return tuple(path)
