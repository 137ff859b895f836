"""How often a greedy player goes wrong, counted over every position of a board.

mistake     a move that turns a win into a draw or a loss, or a draw into a loss
critical    a position in which some move is a mistake

Symmetric positions count once if the agent shares their values.
"""

from collections.abc import Generator
from dataclasses import dataclass

import numpy as np

from learning.tictactoe.analysis.search import perfect_results
from learning.tictactoe.rules.graph import Floats, Graph, Integers


@dataclass(frozen=True)
class Mistakes:
    """The critical positions, and the mistakes to be expected if it moves once in each."""

    visited: int
    unvisited: int
    in_visited: float
    in_unvisited: float

    @property
    def rate(self) -> float:
        return (self.in_visited + self.in_unvisited) / max(self.visited + self.unvisited, 1)

    @property
    def visited_rate(self) -> float:
        return self.in_visited / max(self.visited, 1)

    @property
    def unvisited_rate(self) -> float:
        return self.in_unvisited / max(self.unvisited, 1)

    @property
    def visited_share(self) -> float:
        return self.visited / max(self.visited + self.unvisited, 1)


def counting_mistakes(
    graph: Graph, values: Floats, visits: Integers
) -> Generator[None, None, Mistakes]:
    """In slices. Where moves tie for the highest value, each counts by its share."""
    results, positions, mistakes = perfect_results(graph), np.zeros(2, np.int64), np.zeros(2)
    for ply, nodes, children in graph.backwards():
        is_mistake = results[children] < -results[nodes, None]
        critical = np.flatnonzero(is_mistake.any(axis=1))
        options = values[children[critical]]
        is_best = options == options.max(axis=1, keepdims=True)
        chance = (is_best & is_mistake[critical]).sum(axis=1) / is_best.sum(axis=1)
        is_new = (visits[nodes][critical] == 0) & (ply > 0)  # every game starts at ply 0
        positions += np.bincount(is_new, minlength=2)
        mistakes += np.bincount(is_new, chance, minlength=2)
        yield
    return Mistakes(*positions.tolist(), *mistakes.tolist())
