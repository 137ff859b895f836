"""Solving at γ = 1: the best values with a proved bound, or the reason why there are none.

Values U are a *ceiling* if R + PU ≤ U for every pair, and U ≥ 0 where the agent can rest: then
no policy earns more than U. To find one near V, pay each pair its advantage, Q − V, and a little
more, and let W be the best values under that pay. V + W is then checked, rounding included, so the
proof does not rest on how W was found. A floor under one policy's values is the same, upside down.
"""

import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from itertools import islice

import numpy as np

from learning.errors import InputError
from learning.markov.backup import greedy
from learning.markov.checking import EPSILON, extent_of, gross_rewards
from learning.markov.dynamics import Dynamics, Flags, Floats, Indices
from learning.markov.model import Model
from learning.markov.names import Names
from learning.markov.policy_iteration import first_pairs
from learning.markov.rounding import NEVER_A_TIE, value_rounding, value_sizes
from learning.markov.solvers.bounds import Answer
from learning.markov.solvers.equations import TooManyStepsError
from learning.markov.solvers.reachability import TransitionGraph, strong_components
from learning.markov.solvers.rounds import exact_method, last_round
from learning.markov.solvers.undiscounted import Undiscounted

ATTEMPTS = 3
MOST_ROUNDS = 100
LEVELS = (1e-14, 1e-12, 1e-10)
"""Values that differ by less than this share of their size get one ceiling. Each is tried."""


def solve_undiscounted(model: Model, look_ahead: bool) -> Answer:
    solver = Undiscounted(model, look_ahead)
    policy, rounds = solver.way_out(), 0
    while True:
        policy, V, more = last_round(solver.rounds(policy))
        rounds += more
        error_bound, promising = _prove_bound(solver, policy, V)
        is_new = not np.array_equal(promising, policy)
        if not (is_new and _gains_slowly(solver, promising, V, error_bound)):
            break
        policy = promising
    if error_bound == math.inf:
        # A loop that ties with values below 0 beats them all, yet has no total of its own.
        solver.refuse_tied_loop(V, -value_rounding(model, V) > V)
    return Answer(V, policy, error_bound, rounds, exact_method(model))


def _gains_slowly(solver: Undiscounted, policy: Indices, V: Floats, error_bound: float) -> bool:
    """Whether `policy` beats V by gains that are lost in the rounding of any one step."""
    margin = NEVER_A_TIE * value_sizes(solver.model, V)
    if error_bound > margin.min() and not solver.stuck(policy).any():
        with suppress(TooManyStepsError):
            new = solver.evaluate(policy)
            return bool((new > V + margin).any() and (new - V).sum() > 0 and solver.rises(V, new))
    return False


def _prove_bound(solver: Undiscounted, policy: Indices, V: Floats) -> tuple[float, Indices]:
    """For the values V of `policy`, which no backup can improve.

    Gives the bound, infinite if none was found, and the policy that may earn the most over V.
    """
    below = _distance_to_floor(solver, policy, V)
    for level in LEVELS:
        above, promising = _distance_to_ceiling(solver, policy, V, _plateaus(solver, V, level))
        if above < math.inf:
            break
    return max(0.0, below, above) * (1 + 2 * EPSILON), promising


def _distance_to_floor(solver: Undiscounted, policy: Indices, V: Floats) -> float:
    model = solver.model
    taken = np.zeros(len(model.dynamics.action), np.bool_)
    taken[policy[~solver.resting(policy)]] = True

    def followed(rewards: Floats) -> Floats:
        return solver.evaluate(policy, _paying(model, model.dynamics, rewards))

    extra = _checked_extra(model, V, taken, followed, sign=-1)
    return math.inf if extra is None else float(extra.max())


def _distance_to_ceiling(
    solver: Undiscounted, policy: Indices, V: Floats, plateau: Indices
) -> tuple[float, Indices]:
    """A policy can wander for ever on a plateau, so each counts as one state, with one ceiling."""
    model = solver.model
    highest = np.full(plateau.max() + 1, -np.inf)
    np.maximum.at(highest, plateau, np.where(solver.can_rest, V.clip(0), V))
    level, state = highest[plateau], model.state_of_pairs()
    leaves = plateau[model.dynamics.next_state] != plateau[state[model.pair_of_outcomes()]]
    wanders = solver.is_free & ~np.logical_or.reduceat(leaves, model.dynamics.first_outcome[:-1])
    (dynamics, order), promising = _merged(model, plateau), policy.copy()

    def best(rewards: Floats) -> Floats:
        merged = _paying(model, dynamics, rewards[order])
        inner = Undiscounted(merged, look_ahead=True)
        start = inner.with_values(first_pairs(merged, greedy(merged, np.zeros(len(highest)))))
        exits, extra, _ = last_round(islice(inner.rounds(start), MOST_ROUNDS))
        promising[state[order[exits]]] = order[exits]
        is_exit = np.isin(np.arange(len(V)), state[order[exits]])
        promising[:] = solver.graph.headed_for(is_exit, promising, wanders)
        return extra[plateau]

    extra = _checked_extra(model, level, ~wanders, best)
    if extra is None or (level + extra)[solver.can_rest].min(initial=0) < 0:
        return math.inf, promising
    return float((level - V + extra).max()), promising


def _checked_extra(
    model: Model, V: Floats, checked: Flags, values_for: Callable[[Floats], Floats], sign: int = 1
) -> Floats | None:
    """W, such that V + W is a ceiling for the `checked` pairs. None if no W passes the check.

    `values_for` gives the values for a reward on each pair. A `sign` of −1 makes V − W a floor.
    """
    rise, rounding = _expected_rise(model, V)
    advantage = sign * (model.dynamics.expected_reward + rise)
    rounding += _relative_rounding(model) * gross_rewards(model.dynamics)
    # Room for the rounding in W itself, which is about as much smaller than W as W is than V.
    noise = 1e-8 * rounding + 1e-12 * advantage
    spare = noise.max(where=checked & (advantage >= -rounding), initial=0)
    for _ in range(ATTEMPTS):
        try:
            extra = values_for(np.where(checked, advantage + 2 * rounding + spare, 0))
        except InputError:
            break
        excess = advantage + rounding + sum(_expected_rise(model, extra))
        if (worst := excess.max(where=checked, initial=0)) <= 0:
            return extra
        spare = 16 * (spare + worst)
    return None


def _expected_rise(model: Model, V: Floats) -> tuple[Floats, Floats]:
    """PV − V for each pair, and its rounding. As a sum of differences, it loses no digits."""
    dynamics, firsts = model.dynamics, model.dynamics.first_outcome[:-1]
    before = V[model.state_of_pairs()[model.pair_of_outcomes()]]
    terms = dynamics.probability * (np.where(dynamics.ends, 0, V[dynamics.next_state]) - before)
    rounding = _relative_rounding(model) * np.add.reduceat(abs(terms), firsts)
    return np.add.reduceat(terms, firsts), rounding


def _relative_rounding(model: Model) -> Floats:
    """For each pair: a sum of its outcomes, whose probabilities sum to 1 only to rounding."""
    return np.diff(model.dynamics.first_outcome) * EPSILON + 4 * EPSILON


def _plateaus(solver: Undiscounted, V: Floats, level: float) -> Indices:
    """A label for each state, shared by neighbours of equal value that are joined for free."""
    model, pair = solver.model, solver.model.pair_of_outcomes()
    tail, head = model.state_of_pairs()[pair], model.dynamics.next_state
    is_level = abs(V[head] - V[tail]) <= level * value_sizes(model, V)[tail]
    joins = solver.is_free[pair] & is_level & (head != tail)
    label = strong_components(len(V), tail[joins], head[joins])
    # Whatever can go round for free among these groups must be joined too.
    dynamics, order = _merged(model, label)
    graph = TransitionGraph(_paying(model, dynamics, model.dynamics.expected_reward[order]))
    return graph.end_components(solver.is_free[order])[1][label]


def _merged(model: Model, label: Indices) -> tuple[Dynamics, Indices]:
    """The dynamics with one state for each label, and which of the model's pairs each is."""
    order = np.argsort(label[model.state_of_pairs()], kind="stable").astype(np.int32)
    old = model.dynamics
    counts = np.diff(old.first_outcome)[order]
    first_outcome = np.append(0, counts.cumsum()).astype(np.int32)
    at = np.repeat(old.first_outcome[order] - first_outcome[:-1], counts) + np.arange(counts.sum())
    pairs = np.bincount(label[model.state_of_pairs()])
    return old._replace(
        first_pair=np.append(0, pairs.cumsum()).astype(np.int32),
        first_outcome=first_outcome,
        next_state=label[old.next_state[at]],
        **{column: getattr(old, column)[at] for column in ("probability", "ends", "onward")},
    ), order


def _paying(model: Model, dynamics: Dynamics, rewards: Floats) -> Model:
    """A model that only solvers can take: it has a reward for each pair, and no others."""
    states = len(dynamics.first_pair) - 1
    dynamics = dynamics._replace(
        expected_reward=rewards, state_reward=np.zeros(states), reward=np.zeros(len(dynamics.ends))
    )
    for array in dynamics:
        array.flags.writeable = False
    extent = extent_of(dynamics, abs(rewards))
    return replace(model, states=Names("state", range(states)), dynamics=dynamics, extent=extent)
