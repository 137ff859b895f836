"""TD(λ) on afterstates, with a sum of patterns for a table (Sutton and Barto, section 12.1):

    G ← (1 − λ) V(s′) + λ G′        w ← w + α [G − V(s)]  for each weight w that is active in s

This is `td.py` with two changes. A backup moves weights that many positions share, so it teaches
the agent about positions that it has never seen. And its target G, the λ-return, blends all the
later values, so that a result reaches the opening in one game. That is why the backups wait until
the game is over, and run from its end to its start.

s′ is the afterstate of the other player's reply. What is worth v to them is worth 1 − v to us.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from learning.compiled import compilable, unsigned
from learning.draws import random_below
from learning.tictactoe.patterns.layout import Indexes, Layout
from learning.tictactoe.patterns.network import Network, value_of
from learning.tictactoe.patterns.play import (
    WIN,
    Plies,
    empty_the_board,
    make_move,
    note_moves,
    value_the_moves,
)
from learning.tictactoe.rules.graph import Floats
from learning.tictactoe.rules.play import EXPLORATORY
from learning.tictactoe.td import Schedule, epsilon_greedy, rate


class Rule(NamedTuple):
    """How the agent learns."""

    alpha: float
    epsilon: Schedule  # over games
    lam: float
    back_up_exploratory: bool
    opening: int  # every other game begins with up to so many exploratory moves
    near_tie: float  # moves whose values are closer than this may be taken for each other


class Setup(NamedTuple):
    layout: Layout
    plies: Plies
    history: NDArray[np.int8]  # gets the moves of each game


@compilable
def play_games(
    setup: Setup, network: Network, rule: Rule, first: int, games: int, rng: Generator
) -> None:
    """Play both sides and learn. `plies` is the game so far."""
    layout, plies, history = setup
    for game in range(first, first + games):
        opening = exploratory_opening(rule.opening, rng) if game % 2 else 0
        empty_the_board(plies)
        ply, finished = 0, False
        while not finished:
            moves = plies.free[: value_the_moves(layout, network.weights, plies, ply)]
            epsilon = 1.0 if ply < opening else rate(rule.epsilon, game)
            V = blurred(plies.options[ply], rule.near_tie, rng, plies.preferences)
            chosen, kind = epsilon_greedy(V, moves, epsilon, rng, plies.spare)
            finished = make_move(layout, plies, ply, moves[chosen], kind)
            ply += 1
        learn_from_game(network, rule, plies, ply)
        note_moves(plies, ply, history[game - first])


@compilable
def learn_from_game(network: Network, rule: Rule, plies: Plies, length: int) -> None:
    """The backups of a finished game, in training and against a person alike."""
    V, G, lam, last = plies.values, plies.returns, rule.lam, length - 1
    V[last] = G[last] = plies.options[last, plies.moves[last]]
    for t in range(last - 1, -1, -1):
        if plies.kinds[t + 1] == EXPLORATORY and not rule.back_up_exploratory:
            G[t] = 1 - highest(plies.options[t + 1])  # the best reply stands in for that one
        else:
            G[t] = 1 - ((1 - lam) * V[t + 1] + lam * G[t + 1])
        V[t] = value_of(network.weights, plies.active[t])
        back_up(network, plies.active[t], G[t] - V[t], rule.alpha)


@compilable
def back_up(network: Network, active: Indexes, error: float, alpha: float) -> None:
    """w ← w + α [G − V(s)], where each weight's own α falls as its errors add up (AdaGrad)."""
    weights, squared_errors = network
    for pattern in range(len(active)):
        i = unsigned(active[pattern])
        squared_errors[i] += error * error
        weights[i] += alpha / math.sqrt(1 + squared_errors[i]) * error


@compilable
def exploratory_opening(longest: int, rng: Generator) -> int:
    """How many plies to explore. Short ones are likelier, as they test the first moves."""
    return 1 + random_below(rng, 1 + random_below(rng, longest))


@compilable
def blurred(values: Floats, near_tie: float, rng: Generator, out: Floats) -> Floats:
    """The values with a little noise, so that self-play tries every move that is nearly best."""
    for move in range(len(values)):
        out[move] = np.inf if values[move] == WIN else values[move] + near_tie * rng.random()
    return out


@compilable
def highest(values: Floats) -> float:
    best = values[0]
    for move in range(1, len(values)):
        best = max(best, values[move])
    return float(best)
