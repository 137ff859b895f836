"""The table as a mosaic: a block of tiles for each move number, drawn as one picture."""

from functools import lru_cache, partial
from math import ceil
from typing import NamedTuple

import numpy as np
import pygame
from numpy.typing import NDArray

from game.screens.tictactoe.board import draw_small_board
from game.screens.tictactoe.narration import seat_of
from game.screens.train.state import TrainState
from game.ui.box import Box, Point
from game.ui.controls import Control
from game.ui.interface import Ui
from game.ui.theme import GAP, NUMBER, SMALL, SMALL_NUMBER, STRONG, Theme, mixed
from learning.tictactoe.analysis.table_view import TableSnapshot, Tiles

KEY = "train.mosaic"
LABEL_WIDTH = 12
SHADES = 254  # of the value scale; the palette's last two colours are the ground and "unvisited"
GROUND, UNVISITED = SHADES, SHADES + 1

Tile = tuple[int, int]  # a move's index, and a position's within it


class Block(NamedTuple):
    left: int
    columns: int
    tiles: int


class Layout(NamedTuple):
    """In pixels. Each block fills from the bottom up."""

    size: tuple[int, int]
    side: int
    blocks: tuple[Block, ...]

    def corner(self, tile: Tile) -> tuple[int, int]:
        block = self.blocks[tile[0]]
        row, column = divmod(tile[1], block.columns)
        return block.left + column * self.side, self.size[1] - (row + 1) * self.side

    def nearest(self, x: float, y: float) -> Tile:
        def distance(block: Block) -> float:
            return max(block.left - x, x - block.left - block.columns * self.side)

        block = min(self.blocks, key=distance)
        column = min(block.columns - 1, max(0, int((x - block.left) // self.side)))
        row = max(0, int((self.size[1] - y) // self.side))
        top_row = (block.tiles - 1 - column) // block.columns
        return self.blocks.index(block), min(row, top_row) * block.columns + column

    def neighbour(self, tile: Tile, across: int, up: int) -> Tile:
        block, (x, y) = self.blocks[tile[0]], self.corner(tile)
        x, y = x + across * self.side, y - up * self.side
        if not 0 <= tile[1] % block.columns + across < block.columns:
            block = self.blocks[min(len(self.blocks) - 1, max(0, tile[0] + across))]
            x = block.left + (0 if across > 0 else (block.columns - 1) * self.side)
            if block is self.blocks[tile[0]]:
                return tile
        return self.nearest(x + self.side / 2, y + self.side / 2)


def draw_mosaic(ui: Ui, state: TrainState, box: Box, snapshot: TableSnapshot) -> None:
    scale = ui.scale
    labels, box = box.cut_bottom(14, 5)
    counts = tuple(len(tiles.positions) for tiles in snapshot.mosaic)
    layout = _layout(counts, ui.pixels(box).size, round(LABEL_WIDTH * scale), round(5 * scale))
    ui.surface.blit(ui.sprites.call(_picture, layout, snapshot, ui.theme), ui.pixels(box))

    def place(tile: Tile) -> Box:
        x, y = layout.corner(tile)
        return Box(box.x + x / scale, box.y + y / scale, layout.side / scale, layout.side / scale)

    for tiles, block in zip(snapshot.mosaic, layout.blocks, strict=True):
        left, width = box.x + block.left / scale, (block.columns * layout.side - 1) / scale
        ui.rule((left, box.bottom + 2), (left + width, box.bottom + 2), ui.theme.faint)
        room = ui.text_width(str(tiles.move), SMALL_NUMBER) + 2
        label = Box.around((left + width / 2, labels.centre[1]), room, SMALL_NUMBER.line_height)
        ui.text(str(tiles.move), label, SMALL_NUMBER, ui.theme.muted, "centre")
    if state.playback.viewer:
        _draw_path(ui, [place(tile).centre for tile in _path(snapshot)])
    if tile := _offer(ui, state, box, layout):
        ui.outline(place(tile).inset(-2), ui.theme.text, 2, 1.5)
        ui.overlay(partial(_draw_card, ui, state, snapshot.mosaic[tile[0]], tile[1], place(tile)))


def _offer(ui: Ui, state: TrainState, box: Box, layout: Layout) -> Tile | None:
    """Gives the tile that the user is pointing at, by mouse or by keyboard."""
    index = min(state.tile[0], len(layout.blocks) - 1)
    cursor = index, min(state.tile[1], layout.blocks[index].tiles - 1)

    def move(key: str) -> bool:
        steps = {"left": (-1, 0), "right": (1, 0), "up": (0, 1), "down": (0, -1)}
        if key in steps:
            state.tile = layout.neighbour(cursor, *steps[key])
        return key in steps

    tip = "One tile for each position. The arrow keys move among them."
    if not ui.offer(Control(KEY, box, tip, keys=move, quiet=True)):
        return None
    if ui.controls.by_keyboard:
        return cursor
    x, y = ui.controls.pointer
    return layout.nearest((x - box.x) * ui.scale, (y - box.y) * ui.scale)


@lru_cache(maxsize=2)
def _path(snapshot: TableSnapshot) -> list[Tile]:
    """The tiles of the game on show, if the mosaic has them all."""
    steps = list(zip(snapshot.path, snapshot.mosaic, strict=False))
    if any(len(tiles.positions) < tiles.total for tiles in snapshot.mosaic):
        return []
    return [(move, tiles.positions.index(position)) for move, (position, tiles) in enumerate(steps)]


def _draw_path(ui: Ui, points: list[Point]) -> None:
    ui.polyline(points, ui.theme.accent, 1)
    for point in points:
        ui.circle(point, 6, ui.theme.accent, 1.6)


def _draw_card(ui: Ui, state: TrainState, tiles: Tiles, index: int, about: Box) -> None:
    position, visits = tiles.positions[index], int(tiles.visits[index])
    box = Box.around(about.centre, 256, 96).moved(0, -48 - GAP - about.h)
    box = box.nudged_into(ui.bounds.inset(8))
    ui.floating(box)
    place, words = box.inset(10).cut_left(76, GAP)
    board = state.playback.board
    draw_small_board(ui, place, board, position, board.winning_cells(position))
    value = state.session.number(float(tiles.values[index]), 3)
    lines = (
        (f"After move {tiles.move}", STRONG),
        (f"V = {value} for {seat_of(position)}", NUMBER),
        (f"Visits: {visits:,}" if visits else "Never visited", SMALL),
        ("Finished, so V is fixed" if tiles.finished[index] else "", SMALL),
    )
    for (text, style), row in zip(lines, words.rows(len(lines)), strict=True):
        ui.text(text, row, style, ui.theme.muted if style == SMALL else None)


@lru_cache(maxsize=4)
def _layout(counts: tuple[int, ...], size: tuple[int, int], label: int, gap: int) -> Layout:
    """The largest tiles that fit, with each block at least as wide as its label."""
    for side in range(max(1, size[1] // 6), 0, -1):
        columns = [ceil(count / max(1, size[1] // side)) for count in counts]
        widths = [max(label, across * side) for across in columns]
        spare = size[0] - sum(widths)
        if spare >= gap * (len(counts) - 1):
            break
    lefts = np.cumsum([0, *widths[:-1]]) + np.linspace(0, max(0, spare), len(counts))
    blocks = (
        Block(int(left + (width - across * side) / 2), across, count)
        for left, width, across, count in zip(lefts, widths, columns, counts, strict=True)
    )
    return Layout(size, side, tuple(blocks))


@lru_cache(maxsize=2)
def _sources(layout: Layout) -> NDArray[np.int32]:
    """For each pixel, which shade it takes: tile n's rim is 2n, its core 2n + 1, the ground −1."""
    side, sources = layout.side, np.full(layout.size, -1, np.int32)
    filled = side - (side >= 4) - (side >= 14)
    rim = filled // 3
    tiles = ((move, i) for move, block in enumerate(layout.blocks) for i in range(block.tiles))
    for number, (x, y) in enumerate(map(layout.corner, tiles)):
        sources[x : x + filled, y : y + filled] = 2 * number
        sources[x + rim : x + filled - rim, y + rim : y + filled - rim] = 2 * number + 1
    return sources


@lru_cache(maxsize=2)
def _palette(theme: Theme) -> list[tuple[int, ...]]:
    scale = [theme.value_colour(shade / (SHADES - 1)) for shade in range(SHADES)]
    return [*scale, theme.card, mixed(theme.card, theme.faint, 0.45)]


def _picture(layout: Layout, snapshot: TableSnapshot, theme: Theme) -> pygame.Surface:
    """A position that has never been visited is only a dot."""
    values = np.concatenate([tiles.values for tiles in snapshot.mosaic])
    known = np.concatenate([(tiles.visits > 0) | tiles.finished for tiles in snapshot.mosaic])
    shades = np.rint(values * (SHADES - 1))[:, None]
    parts = np.where(known[:, None], shades, [GROUND, UNVISITED])
    pixels = np.append(parts, GROUND).astype(np.uint8).take(_sources(layout))
    picture = pygame.surfarray.make_surface(pixels)
    picture.set_palette(_palette(theme))
    return picture
