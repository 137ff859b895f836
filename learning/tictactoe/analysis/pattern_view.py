"""An agent's patterns laid out for people: the open lines that it likes and dislikes most."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import chain, product
from typing import NamedTuple

import numpy as np

from learning.tictactoe.agent import Agent
from learning.tictactoe.patterns.layout import EMPTY_STACK, groups_of, layout_of
from learning.tictactoe.records import Game, Option
from learning.tictactoe.rules.board import Board
from learning.tictactoe.rules.graph import Integers

CONNECT_FOUR_POSITIONS = 4_531_985_219_092  # counted by Edelkamp and Kissmann (2008)
LINES_SHOWN = 4
PLAYABLE, NOT_YET_PLAYABLE = "+", "-"

Filling = tuple[tuple[int, str], ...]
"""Each cell of a line, with X, O or one of the two kinds of empty cell."""


class WeightedLine(NamedTuple):
    filling: Filling
    weight: float  # in the positions in which X has just moved


@dataclass(frozen=True, eq=False)
class PatternSnapshot:
    """The patterns at one moment. It shares nothing with the agent."""

    weights_in_use: int
    positions: int  # that those weights have to serve
    liked: tuple[WeightedLine, ...]
    disliked: tuple[WeightedLine, ...]
    openings: Mapping[int, Option]
    options: Mapping[int, Option]  # of whoever is to move


def pattern_snapshot(agent: Agent) -> PatternSnapshot:
    """Between two games. The larger patterns are left out, as a line is easier to read."""
    board, V = agent.board, agent.patterns
    fillings, indexes = _fillings_of_lines(board, V.symmetric)
    weights = V.learned[indexes]
    order = np.argsort(weights, kind="stable")
    liked, disliked = (
        tuple(WeightedLine(fillings[i], float(weights[i])) for i in ends if sign * weights[i] > 0)
        for sign, ends in ((1, order[::-1][:LINES_SHOWN]), (-1, order[:LINES_SHOWN]))
    )
    positions = agent.graph.size - 1 if board.is_enumerable else CONNECT_FOUR_POSITIONS
    in_use, openings = round(V.used_share * V.learned.size), agent.options(board.empty)
    return PatternSnapshot(in_use, positions, liked, disliked, openings, openings)


def during(
    board: Board, game: Game, moment: Game, before: PatternSnapshot, after: PatternSnapshot
) -> PatternSnapshot:
    """The snapshot at a `moment` of `game`. It changes when the last backup has been made."""
    if not moment.moves:
        return before
    if len(moment.moves) == len(game.moves):
        return replace(after if moment == game else before, options={})
    values = game.moves[len(moment.moves)].options
    options = {
        move: Option(move, position, values[move], None, board.is_finished(position), "")
        for move, position in board.moves(moment.moves[-1].position).items()
    }
    return replace(before, options=options)


@lru_cache(maxsize=4)
def _fillings_of_lines(board: Board, symmetric: bool) -> tuple[list[Filling], Integers]:
    """Each filling that leaves a line open, with the index of its weight. Twins come once."""
    layout, groups = layout_of(board, symmetric), groups_of(board, symmetric)
    lines, firsts = set(map(frozenset, board.lines)), {group[0] for group in groups}
    fillings: dict[int, Filling] = {}
    for number, pattern in enumerate(chain.from_iterable(groups)):
        if pattern in firsts and frozenset(pattern) in lines:
            stacks = [
                _fillings_of_stack(cells, pattern, parts[:, number].tolist()).items()
                for cells, parts in zip(board.stacks, layout.parts, strict=True)
                if set(cells) & set(pattern)
            ]
            for choice in product(*stacks):
                index = int(layout.at_start[number]) + sum(part for _, part in choice)
                filling = tuple(sorted(chain.from_iterable(cells for cells, _ in choice)))
                if not {"X", "O"} <= {mark for _, mark in filling}:
                    fillings[index % (layout.weights // 2)] = filling  # X has the first half
    return list(fillings.values()), np.array(list(fillings), np.int64)


def _fillings_of_stack(
    cells: tuple[int, ...], pattern: tuple[int, ...], parts: list[int]
) -> dict[Filling, int]:
    """What the pattern can see of one stack, and the part that each adds to its index."""
    seen = {}
    for content in range(EMPTY_STACK, len(parts)):
        marks = f"{content:b}"[1:].replace("0", "X").replace("1", "O") + PLAYABLE
        levels = zip(cells, marks.ljust(len(cells), NOT_YET_PLAYABLE), strict=False)
        seen[tuple(level for level in levels if level[0] in pattern)] = parts[content]
    return seen
