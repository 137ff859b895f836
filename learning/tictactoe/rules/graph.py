"""Every position of a board and every move, enumerated once into flat arrays.

ply     the number of marks in a position
node    a position's index. In a symmetric graph one node stands for all its symmetric twins
move    an index among a position's free cells, in reading order
child   the node that a move leads to

Nodes are sorted by ply, with the finished games last in each. Every unfinished node of a ply has
as many moves as the next, so its children are found by arithmetic rather than by a look-up.
"""

from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache, reduce
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from learning.errors import InputError
from learning.tictactoe.rules import codes
from learning.tictactoe.rules.board import Board
from learning.tictactoe.rules.codes import Codes

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]
Nodes = NDArray[np.uint32]

_BLOCK = 1 << 14  # nodes handled at once: their temporary arrays stay in the cache
_FINISHED_BIT, _PLY_BIT, _INDEX_BITS = 32, 33, 30


class Moves(NamedTuple):
    """The graph as compiled loops see it. The first three are indexed by ply."""

    first_node: Integers
    first_finished: Integers
    offset: Integers  # a node's children start at offset[ply] + node × (cells − ply)
    children: Nodes
    cells: int


class Block(NamedTuple):
    """Some unfinished nodes of one ply, and a row of children for each."""

    ply: int
    nodes: slice
    children: Nodes


class Graph:
    def __init__(self, board: Board, symmetric: bool) -> None:
        self.board = board
        self.symmetric = symmetric
        self._symmetries = codes.symmetries(board)[: None if symmetric else 1]
        self._keys, self.moves = self._enumerate()
        self.codes: Codes = self._keys.astype(np.uint32)
        self.size = len(self.codes)

    @cached_property
    def finished(self) -> NDArray[np.bool_]:
        return (self._keys >> _FINISHED_BIT & 1).astype(np.bool_)

    @cached_property
    def won(self) -> NDArray[np.bool_]:
        """Whether the player who has just moved has a line."""
        return codes.is_won(self.board, self.codes)

    @cached_property
    def last_mover(self) -> NDArray[np.int8]:
        """0 where X has just moved, and 1 where O has."""
        return (np.bitwise_count(self.codes).astype(np.int8) + 1) & 1

    @cached_property
    def endings(self) -> tuple[Integers, ...]:
        """The nodes at which X has won, the game is drawn, and O has won."""
        by_x = self.last_mover == 0
        kinds = (self.won & by_x, self.finished & ~self.won, self.won & ~by_x)
        return tuple(np.flatnonzero(kind) for kind in kinds)

    @cached_property
    def twins(self) -> Nodes:
        """For each node, the node that stands for it in the symmetric graph."""
        find = graph_of(self.board, True).find
        parts = np.split(self.codes, range(_BLOCK, self.size, _BLOCK))
        return np.concatenate([find(part) for part in parts])

    @cached_property
    def twins_of_children(self) -> Nodes:
        return self.twins[self.moves.children]

    def layer(self, ply: int) -> slice:
        return slice(int(self.moves.first_node[ply]), int(self.moves.first_node[ply + 1]))

    def blocks(self, ply: int) -> Iterator[Block]:
        first_node, first_finished, offset, children, cells = self.moves
        count = cells - ply
        for start in range(first_node[ply], first_finished[ply], _BLOCK):
            stop = min(start + _BLOCK, int(first_finished[ply]))
            rows = children[offset[ply] + start * count : offset[ply] + stop * count]
            yield Block(ply, slice(start, stop), rows.reshape(-1, count))

    def backwards(self) -> Iterator[Block]:
        """All unfinished nodes, each after its children."""
        for ply in reversed(range(self.board.cells)):
            yield from self.blocks(ply)

    def children(self, node: int, ply: int) -> Nodes:
        count = self.board.cells - ply
        first: int = self.moves.offset[ply] + node * count
        return self.moves.children[first : first + count]

    def nodes(self, positions: Iterable[str]) -> Nodes:
        """The nodes of legal positions."""
        return self.find(codes.encode(positions))

    def node(self, position: str) -> int:
        return int(self.nodes([position])[0])

    def find(self, wanted: Codes) -> Nodes:
        """The nodes of legal positions, given as codes."""
        least = codes.images(wanted, self._symmetries).min(axis=0)
        ply = np.bitwise_count(least).astype(np.int64)
        keys = ply << _PLY_BIT | self._key_in_layer(least, ply == self.board.cells)
        return np.asarray(np.searchsorted(self._keys, keys), np.uint32)

    def positions(self, nodes: slice | Integers) -> list[str]:
        return codes.decode(self.board, self.codes[nodes])

    def _key_in_layer(self, wanted: Codes, full: bool | NDArray[np.bool_]) -> Integers:
        finished = codes.is_won(self.board, wanted) | full
        return finished.astype(np.int64) << _FINISHED_BIT | wanted

    def _enumerate(self) -> tuple[Integers, Moves]:
        cells = self.board.cells
        layers, children = [np.zeros(1, np.int64)], list[Nodes]()
        first_node, first_finished, offset = (np.zeros(cells + 2, np.int64) for _ in range(3))
        for ply in range(cells + 1):
            parents = layers[ply][layers[ply] >> _FINISHED_BIT & 1 == 0].astype(np.uint32)
            first_node[ply + 1] = first_node[ply] + len(layers[ply])
            first_finished[ply] = first_node[ply] + len(parents)
            offset[ply] = sum(map(len, children)) - first_node[ply] * (cells - ply)
            parts = np.split(parents, range(_BLOCK, len(parents), _BLOCK))
            keys, ranks = _distinct(np.concatenate([self._successors(p, ply) for p in parts]))
            layers.append(keys | (ply + 1) << _PLY_BIT)
            children.append(ranks + np.uint32(first_node[ply + 1]))
        moves = Moves(first_node, first_finished, offset, np.concatenate(children), cells)
        return np.concatenate(layers), moves

    def _successors(self, parents: Codes, ply: int) -> Integers:
        """The key of the position after each move of each parent."""
        marks = 1 << np.arange(self.board.cells, dtype=np.uint32) + ply % 2 * codes.SHIFT_OF_O
        turned = (codes.images(each, self._symmetries) for each in (marks, parents))
        images = (mark[:, None] | parent for mark, parent in zip(*turned, strict=True))
        least = reduce(np.minimum, images).T[codes.is_free(self.board, parents)]
        return self._key_in_layer(least, ply + 1 == self.board.cells)


@lru_cache(maxsize=6)
def graph_of(board: Board, symmetric: bool) -> Graph:
    if not board.is_enumerable:
        raise InputError(f"this needs a list of every position, and {board} has far too many")
    return Graph(board, symmetric)


def _distinct(keys: Integers) -> tuple[Integers, Nodes]:
    """`np.unique(keys, return_inverse=True)`, by one plain sort in place of a slow argsort."""
    keys <<= _INDEX_BITS
    keys |= np.arange(len(keys), dtype=np.uint32)
    keys.sort()
    index = keys.astype(np.uint32) & (1 << _INDEX_BITS) - 1
    keys >>= _INDEX_BITS
    is_new = np.ones(len(keys), np.bool_)
    is_new[1:] = keys[1:] != keys[:-1]
    ranks = np.empty(len(keys), np.uint32)
    ranks[index] = np.cumsum(is_new, dtype=np.uint32) - 1
    return keys[is_new], ranks
