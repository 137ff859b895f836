"""The table laid out for people: as rows, as a mosaic, and as it was within the last game."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from learning.tictactoe.agent import Agent
from learning.tictactoe.records import Game, Option
from learning.tictactoe.rules.board import Board
from learning.tictactoe.rules.graph import Floats, Integers, graph_of

WHOLE_TABLE_UP_TO = 6_000
SAMPLE_PER_MOVE = 200
_ROWS_AT_ONCE = 50_000
NO_GAME = Game((), None, ())


@dataclass(frozen=True, eq=False)
class Tiles:
    """The positions after one move number, or an even sample of them, which never changes."""

    move: int
    total: int  # how many the table has
    positions: tuple[str, ...]
    finished: tuple[bool, ...]
    values: Floats
    visits: Integers


def mosaic(agent: Agent) -> tuple[Tiles, ...]:
    values, visits, _ = agent.table
    return tuple(
        Tiles(move, total, positions, finished, values[nodes], visits[nodes])
        for move, total, positions, finished, nodes in _layout(agent.board, agent.graph.symmetric)
    )


def table_rows(agent: Agent) -> Iterator[tuple[str, float, int]]:
    """Position, value and visits for every legal position but the empty board, twins included."""
    everything = graph_of(agent.board, False)
    every_value = agent.V.of_every_position()
    for start in range(1, everything.size, _ROWS_AT_ONCE):
        nodes = slice(start, start + _ROWS_AT_ONCE)
        entries = agent.graph.find(everything.codes[nodes])
        values, visits = every_value[entries].tolist(), agent.V.visits[entries].tolist()
        yield from zip(everything.positions(nodes), values, visits, strict=True)


@lru_cache(maxsize=4)
def _layout(
    board: Board, symmetric: bool
) -> list[tuple[int, int, tuple[str, ...], tuple[bool, ...], Integers]]:
    graph, layout = graph_of(board, symmetric), []
    for move in range(1, board.cells + 1):
        layer = graph.layer(move)
        if total := layer.stop - layer.start:
            shown = total if graph.size <= WHOLE_TABLE_UP_TO else min(total, SAMPLE_PER_MOVE)
            nodes = layer.start + np.arange(shown) * total // shown
            finished = tuple(graph.finished[nodes].tolist())
            layout.append((move, total, tuple(graph.positions(nodes)), finished, nodes))
    return layout


@dataclass(frozen=True, eq=False)
class TableSnapshot:
    """The table at one moment. It shares nothing with the agent."""

    visited_share: float
    openings: Mapping[int, Option]
    mosaic: tuple[Tiles, ...]
    options: Mapping[int, Option]  # of whoever is to move
    path: tuple[str, ...]  # the game's positions so far, turned as the table holds them


def moments(game: Game) -> list[Game]:
    """The game as it grows from the empty board, by a move or by a move's second backup."""
    stages = [NO_GAME]
    for ply, move in enumerate(game.moves):
        whole = game if ply + 1 == len(game.moves) else NO_GAME
        for made in range(1, max(len(move.backups), 1) + 1):
            latest = replace(move, backups=move.backups[:made])
            stages.append(replace(whole, moves=(*game.moves[:ply], latest)))
    return stages


def before_last_backup(moment: Game) -> Game:
    """`moment`, with its last move made but not yet learned from."""
    latest = [replace(move, backups=move.backups[:-1]) for move in moment.moves[-1:]]
    return replace(moment, moves=(*moment.moves[:-1], *latest))


def table_snapshot(agent: Agent, game: Game, moment: Game) -> TableSnapshot:
    """The table at a `moment` of `game`, which is the last that `agent` has played."""
    graph, empty = agent.graph, agent.board.empty
    positions = [move.position for move in moment.moves]
    path = tuple(graph.positions(graph.nodes(positions).astype(int))) if positions else ()
    with _taken_back(agent, game, moment):
        options = agent.options(positions[-1] if positions else empty)
        return TableSnapshot(
            agent.visited_share, agent.options(empty), mosaic(agent), options, path
        )


@contextmanager
def _taken_back(agent: Agent, game: Game, moment: Game) -> Iterator[None]:
    """Undoes the rest of the game for a while, in place: a large table is too slow to copy."""
    node, (values, visits, _) = agent.graph.node, agent.table
    backups = {node(later.position): later for later in game.backups[len(moment.backups) :]}
    visited = [node(m.position) for m in game.moves[len(moment.moves) :] if m.kind != "opponent"]
    values[list(backups)] = [backup.old_value for backup in backups.values()]
    visits[visited] -= 1
    try:
        yield
    finally:
        values[list(backups)] = [backup.new_value for backup in backups.values()]
        visits[visited] += 1
