"""The built-in models: the lecture's Mars rovers and the textbooks' small worlds."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache
from typing import NamedTuple

import numpy as np

from learning.errors import InputError
from learning.markov.building import build_model
from learning.markov.dynamics import Outcomes
from learning.markov.layouts import Chart, Graph, Line
from learning.markov.model import Model
from learning.markov.names import Names
from learning.markov.worlds import (
    bandit,
    driven_rover,
    grid_world,
    line_outcomes,
    normal_noise,
    rover_chain,
)


def _student() -> Model:
    """David Silver's UCL course, lecture 2."""
    rows = {  # reward, place in the drawing, transitions
        "C1": (-2, (0.0, 0.5), {"C2": 0.5, "FB": 0.5}),
        "C2": (-2, (0.33, 0.5), {"C3": 0.8, "Sleep": 0.2}),
        "C3": (-2, (0.67, 0.5), {"Pass": 0.6, "Pub": 0.4}),
        "Pass": (10, (1.0, 0.5), {"Sleep": 1.0}),
        "Pub": (1, (0.33, 1.0), {"C1": 0.2, "C2": 0.4, "C3": 0.4}),
        "FB": (-1, (0.0, 0.0), {"C1": 0.1, "FB": 0.9}),
        "Sleep": (0, (0.67, 0.0), {}),
    }
    rewards, places, transitions = zip(*rows.values(), strict=True)
    P = np.array([[row.get(to, 0) for to in rows] for row in transitions])
    state, next_state = np.nonzero(P)
    return build_model(
        list(rows),
        ["next"],
        Outcomes(state, 0, next_state, P[state, next_state]),
        gamma=0.9,
        state_reward=rewards,
        terminal=["Sleep"],
        start="C1",
        layout=Graph(places),
    )


def _random_walk() -> Model:
    """Sutton and Barto, example 6.2. Stepping off either end is an outcome that ends."""
    state = np.repeat(np.arange(5), 2)
    target = state + np.tile([-1, 1], 5)
    next_state = target.clip(0, 4)
    outcomes = Outcomes(state, 0, next_state, 0.5, reward=target > 4, ends=target != next_state)
    return build_model(list("ABCDE"), ["step"], outcomes, gamma=1, start="C", layout=Line())


def _gridworld_4x4() -> Model:
    """Sutton and Barto, example 4.1."""
    return grid_world(4, 4, terminals=[(0, 0), (3, 3)], step_reward=-1, gamma=1)


def _gridworld_5x5() -> Model:
    """Sutton and Barto, example 3.5."""
    return grid_world(5, 5, jumps={(0, 1): ((4, 1), 10), (0, 3): ((2, 3), 5)}, bump_reward=-1)


def _gridworld_4x3() -> Model:
    """Russell and Norvig's 4×3 world."""
    exits = {(0, 3): 1.0, (1, 3): -1.0}
    return grid_world(
        3,
        4,
        walls=[(1, 1)],
        terminals=exits,
        rewards=exits,
        step_reward=-0.04,
        slip=0.2,
        start=(2, 0),
        gamma=1,
    )


def _gambler() -> Model:
    """Sutton and Barto, example 4.3. A state is the capital, and an action is the stake."""
    goal, heads = 100, 0.4
    bets = [
        (capital, stake - 1, after, chance, after == goal)
        for capital in range(1, goal)
        for stake in range(1, min(capital, goal - capital) + 1)
        for after, chance in ((capital + stake, heads), (capital - stake, 1 - heads))
    ]
    return build_model(
        goal + 1,
        Names("action", range(1, goal // 2 + 1)),
        Outcomes(*zip(*bets, strict=True)),
        gamma=1,
        terminal=[0, goal],
        layout=Chart("capital", "stake"),
    )


def _riverswim() -> Model:
    """Stanford CS234, assignment 1, with the weak current."""
    chances = np.tile([(1, 0, 0), (0.09, 0.6, 0.31)], (6, 1, 1))
    chances[0, 1], chances[-1, 1] = (0, 0.6, 0.4), (0.4, 0.6, 0)
    R = np.zeros((6, 2))
    R[0, 0], R[-1, 1] = 0.005, 1
    states, outcomes = Names("state", range(1, 7), "s"), line_outcomes(chances, R)
    return build_model(states, ["left", "right"], outcomes, gamma=0.99, start="s1", layout=Line())


def _cliff() -> Model:
    """Sutton and Barto, example 6.6."""
    edge = [(3, column) for column in range(1, 11)]
    return grid_world(
        4, 12, cliffs=edge, start=(3, 0), terminals=[(3, 11)], step_reward=-1, gamma=1
    )


def _windy() -> Model:
    """Sutton and Barto, example 6.5."""
    wind = (0, 0, 0, 1, 1, 1, 2, 2, 1, 0)
    return grid_world(7, 10, wind=wind, start=(3, 0), terminals=[(3, 7)], step_reward=-1, gamma=1)


def _maze() -> Model:
    """Sutton and Barto, example 8.1."""
    walls, goal = [(1, 2), (2, 2), (3, 2), (4, 5), (0, 7), (1, 7), (2, 7)], {(0, 8): 1.0}
    return grid_world(6, 9, walls=walls, start=(2, 0), terminals=goal, arrivals=goal, gamma=0.95)


def _corridor() -> Model:
    """Sutton and Barto, example 13.1. Left and right are swapped in the second state."""
    leads_to = np.array([[0, 1], [2, 0], [1, 3]])
    state, action = np.indices(leads_to.shape).reshape(2, -1)
    return build_model(
        ["s1", "s2", "s3", "goal"],
        ["left", "right"],
        Outcomes(state, action, leads_to.ravel(), 1.0),
        gamma=1,
        state_reward=[-1, -1, -1, 0],
        terminal=["goal"],
        start="s1",
        layout=Line(),
        alike=[["s1", "s2", "s3"]],
    )


def _maximization_bias() -> Model:
    """Sutton and Barto, example 6.7."""
    noise, doors = normal_noise(), 10
    door = np.repeat(np.arange(doors), len(noise))
    from_b = np.broadcast_arrays(1, 2 + door, 1, 1 / len(noise), np.tile(noise - 0.1, doors), True)
    from_a = Outcomes([0, 0], [0, 1], [1, 0], [1, 1], [0, 0], [False, True])
    actions = ["left", "right", *(f"b{n}" for n in range(1, doors + 1))]
    outcomes = Outcomes(*map(np.append, from_a, from_b))
    return build_model(
        ["A", "B"], actions, outcomes, gamma=1, start="A", layout=Graph(((0.75, 0.5), (0.25, 0.5)))
    )


class Entry(NamedTuple):
    make: Callable[[], Model]
    source: str
    title: str
    description: str


_DRILL_SITES = (0.3, -0.9, 1.5, 0.5, 1.1, -1.4, -0.2, -1.0, 0.8, -0.5)
_NOISE = "noise is a normal's 101 equally likely levels"
_LECTURE, _BOOK, _OTHERS = "The lecture", "Sutton and Barto's book", "Other courses and books"

CATALOG = {
    "rover": Entry(
        rover_chain,
        _LECTURE,
        "Mars rover",
        "A reward process: the rover drifts between seven sites",
    ),
    "rover-deterministic": Entry(
        driven_rover,
        _LECTURE,
        "Rover with actions",
        "TryLeft and TryRight always work, and γ decides which is best",
    ),
    "rover-slippery": Entry(
        lambda: driven_rover(slip=0.5),
        _LECTURE,
        "Slippery rover",
        "A decision process in which each try fails half the time",
    ),
    "rover-episodic": Entry(
        lambda: rover_chain(terminal=["s1", "s7"], gamma=1),
        _LECTURE,
        "Episodic rover",
        "Both ends are terminal, so returns need no discount",
    ),
    "bandit": Entry(
        lambda: bandit(_DRILL_SITES),
        _BOOK,
        "Ten-armed bandit",
        f"Explore or exploit ten drill sites with noisy yields; {_NOISE}",
    ),
    "gridworld-5x5": Entry(
        _gridworld_5x5,
        _BOOK,
        "Gridworld 5×5",
        "Two jumps pay, and their value spreads over the grid",
    ),
    "gridworld-4x4": Entry(
        _gridworld_4x4, _BOOK, "Gridworld 4×4", "Policy evaluation, at −1 a step until a corner"
    ),
    "gambler": Entry(
        _gambler, _BOOK, "Gambler's problem", "Value iteration finds the stakes that best reach 100"
    ),
    "random-walk": Entry(
        _random_walk,
        _BOOK,
        "Random walk",
        "TD against Monte Carlo, with 1 for leaving on the right",
    ),
    "windy": Entry(
        _windy, _BOOK, "Windy gridworld", "Sarsa learns to cross a wind that blows it off its way"
    ),
    "cliff": Entry(
        _cliff, _BOOK, "Cliff walking", "Q-learning walks the edge, and Sarsa keeps away from it"
    ),
    "maximization-bias": Entry(
        _maximization_bias,
        _BOOK,
        "Maximization bias",
        f"Noisy losses look like gains to a max; {_NOISE}",
    ),
    "maze": Entry(
        _maze, _BOOK, "Dyna maze", "One distant reward, where planning speeds up learning"
    ),
    "corridor": Entry(
        _corridor,
        _BOOK,
        "Short corridor",
        "Three states look alike, so only a random policy does well",
    ),
    "student": Entry(
        _student, _OTHERS, "Silver's student", "A reward process of classes, Facebook and the pub"
    ),
    "gridworld-4x3": Entry(
        _gridworld_4x3,
        _OTHERS,
        "Gridworld 4×3",
        "Russell and Norvig's slippery grid with a goal and a pit",
    ),
    "riverswim": Entry(
        _riverswim,
        _OTHERS,
        "RiverSwim",
        "Only exploring finds the large reward against the current",
    ),
}
BUILT_IN_NAMES = tuple(CATALOG)


@cache
def built_in(name: str) -> Model:
    if name not in CATALOG:
        raise InputError(f"there is no built-in model '{name}': there are {', '.join(CATALOG)}")
    return replace(CATALOG[name].make(), name=name, description=CATALOG[name].description)
