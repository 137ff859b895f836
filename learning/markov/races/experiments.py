"""The book's experiments with agents that act, each as a race."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from learning.markov.catalog import built_in
from learning.markov.learners.methods import METHODS
from learning.markov.learners.settings import Settings
from learning.markov.learners.setup import Setup
from learning.markov.model import Model
from learning.markov.races import measures
from learning.markov.races.race import Race
from learning.markov.solving import solve
from learning.markov.worlds import bandit


@dataclass(frozen=True)
class Experiment:
    title: str
    question: str
    source: str
    """Where it is in Sutton and Barto."""
    model: str
    """The built-in model that it runs in, or the nearest."""
    race: Callable[[], Race]
    lesson: str
    """What the book concludes."""


def _entrant(model: Model | str, method: str, **settings: Any) -> Setup:
    model = built_in(model) if isinstance(model, str) else model
    return Setup(model, METHODS[method], Settings(episodic=True, **settings))


def _cliff() -> Race:
    methods = ("sarsa", "q-learning", "expected-sarsa")
    entrants = {METHODS[m].title: _entrant("cliff", m, epsilon=0.1, alpha=0.5) for m in methods}
    return Race(entrants, runs=100, episodes=500, measures=[measures.RETURN])


def _testbed() -> Race:
    ways: dict[str, dict[str, float]] = {
        "Greedy": {"epsilon": 0},
        "ε = 0.01": {"epsilon": 0.01},
        "ε = 0.1": {"epsilon": 0.1},
        "UCB, c = 2": {"ucb": 2},
        "Greedy from Q = 5, α = 0.1": {"epsilon": 0, "initial_value": 5, "alpha": 0.1},
        "ε = 0.1, α = 0.1": {"epsilon": 0.1, "alpha": 0.1},
    }
    sites = bandit([0] * 10)
    entrants = {label: _entrant(sites, "q-learning", **way) for label, way in ways.items()}
    wanted = measures.BEST_ACTION, measures.REGRET
    return Race(entrants, 500, 1_000, measures=wanted, new_means=lambda rng: rng.normal(size=10))


def _planning_steps() -> Race:
    entrants = {
        f"{n} planning steps": _entrant("maze", "dyna-q", planning_steps=n, epsilon=0.1, alpha=0.1)
        for n in (0, 5, 50)
    }
    return Race(entrants, runs=30, episodes=50, measures=[measures.LENGTH])


def _maximization_bias() -> Race:
    entrants = {
        METHODS[m].title: _entrant("maximization-bias", m, epsilon=0.1, alpha=0.1)
        for m in ("q-learning", "double-q")
    }
    best = measures.BEST_ACTION
    left = replace(
        best,
        name="left",
        title="Share of episodes that go left",
        of=lambda run: 1 - best.of(run),
        exact=lambda setup, policy: float(policy.probability[0]),
    )
    return Race(entrants, runs=1_000, episodes=300, measures=[left])


def _random_walk() -> Race:
    alphas = {"td": (0.05, 0.1, 0.15), "every-visit": (0.01, 0.04)}
    entrants = {
        f"{'TD' if m == 'td' else 'Monte Carlo'}, α = {alpha}": _entrant(
            "random-walk", m, alpha=alpha, initial_value=0.5
        )
        for m in alphas
        for alpha in alphas[m]
    }
    return Race(entrants, runs=100, episodes=100, measures=[measures.RMS_ERROR])


def _corridor() -> Race:
    corridor, mostly_left = built_in("corridor"), "left:0.95,right:0.05"
    entrants = {
        f"REINFORCE, α = 2⁻{name}": _entrant(corridor, "reinforce", alpha=alpha, policy=mostly_left)
        for name, alpha in (("¹³", 2**-13), ("¹⁴", 2**-14))
    }
    references = {
        f"ε-greedy, {side}": float(solve(corridor, policy={"*": np.array(chances)}).values[0])
        for side, chances in (("right", (0.05, 0.95)), ("left", (0.95, 0.05)))
    }
    return Race(entrants, 100, 1_000, measures=[measures.RETURN], references=references)


EXPERIMENTS = {
    "cliff": Experiment(
        "The cliff",
        "Who earns more beside a cliff while still exploring: Sarsa or Q-learning?",
        "example 6.6",
        "cliff",
        _cliff,
        "Q-learning's values assume the best next action, so it walks the edge and sometimes falls "
        "while exploring. Sarsa's values count those falls, so it keeps away.",
    ),
    "testbed": Experiment(
        "The ten-armed testbed",
        "Which way of exploring finds the best of ten drill sites?",
        "sections 2.3 to 2.7",
        "bandit",
        _testbed,
        "A greedy agent stays with the first site that pays. Exploring at random does better, and "
        "exploring where the doubt is greatest does better still.",
    ),
    "planning-steps": Experiment(
        "Dyna's planning steps",
        "How much sooner does planning get the rover through a maze?",
        "example 8.1",
        "maze",
        _planning_steps,
        "Without planning, the reward travels back one cell an episode. Remembered steps carry it "
        "all the way within a few.",
    ),
    "maximization-bias": Experiment(
        "Maximization bias",
        "Why does Q-learning keep choosing a gamble that loses?",
        "example 6.7",
        "maximization-bias",
        _maximization_bias,
        "The largest of ten noisy estimates is too high, so left looks good. Double Q-learning "
        "picks with one table and judges with the other.",
    ),
    "random-walk": Experiment(
        "TD against Monte Carlo",
        "Which learns the random walk's values sooner: TD or Monte Carlo?",
        "example 6.2",
        "random-walk",
        _random_walk,
        "TD's targets hold one step's chance, and Monte Carlo's a whole episode's, so TD can "
        "afford larger steps.",
    ),
    "corridor": Experiment(
        "The short corridor",
        "What can an agent do when three states look alike?",
        "example 13.1",
        "corridor",
        _corridor,
        "An ε-greedy policy nearly always goes one way, and gets stuck. REINFORCE learns the "
        "probabilities themselves, and the best is 59% right.",
    ),
}
