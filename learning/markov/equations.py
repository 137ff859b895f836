"""The linear equations V = R + γPV of one deterministic policy, and their elimination."""

from typing import NamedTuple

import numpy as np
from numpy import uint64

from learning.compiled import compiled
from learning.markov.backup import REST
from learning.markov.model import Dynamics, Floats, Indices, Model


class Equations(NamedTuple):
    """V(s) = reward[s] + Σ weight[t] V(next_state[t]), for t from first[s] up to first[s + 1]."""

    first: Indices
    next_state: Indices
    weight: Floats
    reward: Floats
    leak: Floats
    """1 − Σ weight, found without subtracting: what is lost to discount and to ending."""


def equations_of(model: Model, choices: Indices, *, solve_loops: bool = True) -> Equations:
    """With `solve_loops`, no V(s) stands on the right of its own equation."""
    states = len(choices)
    room = min(states * model.extent.most_outcomes, len(model.dynamics.next_state))
    first, next_state = np.empty(states + 1, np.int32), np.empty(room, np.int32)
    equations = Equations(first, next_state, np.empty(room), np.empty(states), np.empty(states))
    _gather(model.dynamics, model.gamma, choices, solve_loops, equations)
    return equations


@compiled
def _gather(
    dynamics: Dynamics, gamma: float, choices: Indices, solve_loops: bool, into: Equations
) -> None:
    first, next_state, weight, reward, leak = into
    first[0] = terms = 0
    for state in range(len(choices)):
        choice = choices[state]
        if choice == REST:
            reward[state], leak[state], first[state + 1] = 0.0, 1.0, terms
            continue
        lost, kept, loops = 1 - gamma, 0.0, False
        low, high = dynamics.first_outcome[choice], dynamics.first_outcome[choice + 1]
        for outcome in range(uint64(low), uint64(high)):
            share = gamma * dynamics.onward[outcome]
            if share == 0:
                lost += gamma * dynamics.probability[outcome]
            elif solve_loops and dynamics.next_state[outcome] == state:
                loops = True
            else:
                next_state[uint64(terms)] = dynamics.next_state[outcome]
                weight[uint64(terms)] = share
                kept, terms = kept + share, terms + 1
        reward[state], leak[state], first[state + 1] = dynamics.expected_reward[choice], lost, terms
        if loops:
            repeats = 1 / (lost + kept)
            reward[state], leak[state] = repeats * reward[state], repeats * lost
            for term in range(uint64(first[state]), uint64(terms)):
                weight[term] *= repeats


def eliminate(equations: Equations, reach: int) -> Floats:
    """The exact solution by Gaussian elimination, when no next state is further than `reach`.

    Each pivot is a sum of positive terms (the method of Grassmann, Taksar and Heyman), so no
    digits cancel however near γ is to 1. It takes states × reach² steps at most.
    """
    band = np.zeros((len(equations.reward), 2 * reach + 1))
    _fill_band(equations, band)
    V = equations.reward.copy()
    _eliminate(band, V, equations.leak.copy())
    return V


@compiled
def _fill_band(equations: Equations, band: Floats) -> None:
    """Row s gets the weights in the equation of V(s), with that of V(s) itself in the middle."""
    first, next_state, weight, _, _ = equations
    for state in range(len(band)):
        for term in range(uint64(first[state]), uint64(first[state + 1])):
            band[state, band.shape[1] // 2 + next_state[term] - state] += weight[term]


@compiled
def _eliminate(band: Floats, V: Floats, leak: Floats) -> None:
    """Substitutes each state into the later ones, then reads off the values from the last back."""
    states, reach = len(V), band.shape[1] // 2
    for state in range(states):
        gaps = range(1, min(reach + 1, states - state))
        pivot = leak[state]
        for gap in gaps:
            pivot += band[state, uint64(reach + gap)]
        for gap in gaps:
            band[state, uint64(reach + gap)] /= pivot
        V[state] /= pivot
        leak[state] /= pivot
        for down in gaps:
            later = uint64(state + down)
            share = band[later, uint64(reach - down)]
            if share != 0:
                V[later] += share * V[state]
                leak[later] += share * leak[state]
                for gap in gaps:
                    weight = band[state, uint64(reach + gap)]
                    band[later, uint64(reach + gap - down)] += share * weight
    for state in range(states - 1, -1, -1):
        for gap in range(1, min(reach + 1, states - state)):
            V[state] += band[state, uint64(reach + gap)] * V[uint64(state + gap)]
