"""Evolution: a population of whole policies, selected only by the results of sampled games.

A genome has a preference for each afterstate, and its policy takes the move that it prefers. So it
searches the same policies as TD, with the same head start: symmetric twins share a gene where that
is sound, and a winning move is always taken. What happens inside a game teaches it nothing.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from learning.tictactoe.board import Board
from learning.tictactoe.graph import Floats, Integers
from learning.tictactoe.players import Player, meeting_graph, table_player
from learning.tictactoe.search import payoffs

_WINNING = np.iinfo(np.uint16).max
_MOST_GENES = 20_000_000  # in the whole population, which shrinks to fit on a large board
_SMALLEST_POPULATION = 8


@dataclass(frozen=True)
class Breeding:
    population: int = 200
    games_each: int = 5
    parent_share: float = 0.7
    mutation_rate: float = 0.005


class Evolution:
    def __init__(
        self,
        board: Board,
        opponent: Player,
        seat: int,
        rng: np.random.Generator,
        breeding: Breeding | None = None,
    ) -> None:
        self._breeding = breeding = breeding or Breeding()
        self._graph = graph = meeting_graph(board, opponent)
        self._opponent, self._seat, self._rng = opponent.policy(graph), seat, rng
        self._scores = payoffs(graph, seat, win=1, draw=0.5, loss=0)
        size = min(breeding.population, max(_MOST_GENES // graph.size, _SMALLEST_POPULATION))
        self._genomes = rng.integers(_WINNING, size=(size, graph.size), dtype=np.uint16)
        self._games_each = breeding.games_each * breeding.population // size
        self.games_per_generation = size * self._games_each
        self.games = 0

    def player(self) -> Player:
        """The population's consensus, which is stronger than a champion picked by a few games."""
        preferences = np.where(self._graph.won, _WINNING, self._genomes.mean(axis=0))
        return table_player("evolution", self._graph, preferences)

    def breed(self) -> None:
        """One generation: every genome plays, and the best become the parents of the next."""
        size = len(self._genomes)
        fitness = self._play(np.repeat(np.arange(size), self._games_each)).reshape(size, -1).sum(1)
        self.games += self.games_per_generation
        ranking = np.lexsort((self._rng.random(size), -fitness))
        parents = ranking[: max(2, round(self._breeding.parent_share * size))]
        self._genomes = self._mutated(self._crossed(*self._rng.choice(parents, (2, size))))

    def _play(self, genomes: Integers) -> Floats:
        """The score of one game for each of `genomes`. The games run side by side."""
        graph, nodes = self._graph, np.zeros(len(genomes), np.int64)
        for ply in range(graph.board.cells):
            live, moves = np.flatnonzero(~graph.finished[nodes]), graph.board.cells - ply
            first = graph.moves.offset[ply] + nodes[live] * moves
            children = graph.moves.children[first[:, None] + np.arange(moves)]
            if ply % 2 == self._seat:
                genes = self._genomes[genomes[live, None], children]
                merit = np.where(graph.won[children], _WINNING, genes)
                chosen = (merit + self._rng.random(merit.shape)).argmax(axis=1)
            else:
                totals = self._opponent.probabilities(nodes[live], moves).cumsum(axis=1)
                chosen = (totals > self._rng.random((len(live), 1)) * totals[:, -1:]).argmax(axis=1)
            nodes[live] = children[np.arange(len(live)), chosen]
        return self._scores[nodes]

    def _crossed(self, mothers: Integers, fathers: Integers) -> NDArray[np.uint16]:
        from_mother = self._rng.integers(2, size=self._genomes.shape, dtype=np.bool_)
        return np.where(from_mother, self._genomes[mothers], self._genomes[fathers])

    def _mutated(self, genomes: NDArray[np.uint16]) -> NDArray[np.uint16]:
        count = self._rng.binomial(genomes.size, self._breeding.mutation_rate)
        genes = self._rng.integers(genomes.size, size=count)
        genomes.put(genes, self._rng.integers(_WINNING, size=count, dtype=np.uint16))
        return genomes
