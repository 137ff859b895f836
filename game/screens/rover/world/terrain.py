"""Mars from above: the ground under a grid, and what stands on it, from `above.svg`."""

import random
from functools import lru_cache
from itertools import product
from typing import NamedTuple

import pygame

from game.screens.rover import mars
from game.ui.box import Box, Point
from game.ui.interface import Ui
from game.ui.sprites import Sprites, from_svg, stroke_of
from game.ui.theme import CARD_RADIUS, Colour, faded
from learning.markov.layouts import Grid

TILE_GAP = 3
_SCATTER = (("dune", 16_000, 70, 150), ("crater", 14_000, 9, 34), ("pebble", 2_200, 2, 6))
"""A part, the ground that there is for each one, and its least and greatest size."""
_SIDES = ((-1, 0), (0, 1), (1, 0), (0, -1))  # clockwise from the top
_WALL_SHOWN = {-1: 1.2, 0: 0.55, 1: 0.55}  # of a chasm: at the top, the sides and the bottom


class Board(NamedTuple):
    """Where a grid lies. Its cells are whole pixels in size, so that they can share sprites."""

    grid: Grid
    area: Box

    def cell(self, cell: int) -> Box:
        row, column = divmod(cell, self.grid.columns)
        w, h = self.area.w / self.grid.columns, self.area.h / self.grid.rows
        return Box(self.area.x + column * w, self.area.y + row * h, w, h)

    def tiles(self) -> list[Box]:
        return [self.cell(cell).inset(TILE_GAP / 2) for cell in self.grid.cells]


def board_in(ui: Ui, room: Box, grid: Grid) -> Board:
    """Cells are wider than tall where there is room, as numbers are."""
    height = min(room.h / grid.rows, 1.25 * room.w / grid.columns, 120)
    width = min(room.w / grid.columns, max(1.5 * height, min(104, 2.6 * height)))
    w, h = (max(1, int(side * ui.scale)) / ui.scale for side in (width, height))
    area = room.centred(w * grid.columns, h * grid.rows)
    x, y = (round(side * ui.scale) / ui.scale for side in area[:2])
    return Board(grid, area._replace(x=x, y=y))


def draw_soil(ui: Ui, box: Box) -> None:
    rect = ui.pixels(box)
    look = rect.size, mars.light_of(ui), ui.theme.background, ui.scale
    ui.surface.blit(_soil(*look), rect)


def draw_terrain(ui: Ui, box: Box, board: Board, holes: frozenset[int]) -> None:
    """The soil of the whole card, with the board's lines, walls, cliffs and holes."""
    rect = ui.pixels(box)
    soil = _soil(rect.size, mars.light_of(ui), ui.theme.background, ui.scale)
    area = ui.pixels(board.area).move(-rect.x, -rect.y)
    look = board.grid, holes, (area.x, area.y, area.w, area.h), mars.light_of(ui)
    ui.surface.blit(ui.sprites.call(_terrain, ui.sprites, soil, *look), rect)


def draw_part(ui: Ui, name: str, centre: Point, size: float, degrees: float = 0) -> None:
    """The rover, the goal or the pad."""
    pixels, turn = round(size * ui.scale), round(degrees / 10) * 10 % 360
    ui.image(ui.sprites.call(_turned, name, pixels, turn, mars.light_of(ui)), centre)


def _turned(name: str, pixels: int, degrees: int, light: mars.Light) -> pygame.Surface:
    body = f'{_part(light.name)}<g transform="rotate({degrees})">{_part(name)}</g>'
    return from_svg(body, (round(1.2 * pixels),) * 2, "-60 -60 120 120")


def _part(name: str) -> str:
    return mars.parts_of("above")[name].svg


@lru_cache(maxsize=4)  # slow to draw, so it is kept for longer than a sprite
def _soil(size: tuple[int, int], light: mars.Light, page: Colour, scale: float) -> pygame.Surface:
    """The top is left bare for the legend."""
    (w, h), rng, things = size, random.Random(4), []
    for name, ground, least, greatest in _SCATTER:
        for _ in range(int(w * h / scale**2 / ground)):
            unit = rng.uniform(least, greatest) * scale / 100
            x, y = rng.uniform(0, w), rng.uniform(28 * scale + 40 * unit, h)
            things.append(mars.placed(_part(name), x, y, unit, unit))
    corners = mars.card_corners(size, CARD_RADIUS * scale, page)
    soil = pygame.Surface(size)
    soil.fill(light.soil)
    soil.blit(from_svg(f'{_part(light.name)}<g opacity=".7">{"".join(things)}</g>{corners}', size))
    return soil


def _terrain(
    sprites: Sprites,
    soil: pygame.Surface,
    grid: Grid,
    holes: frozenset[int],
    area: tuple[int, int, int, int],
    light: mars.Light,
) -> pygame.Surface:
    terrain, (w, h) = soil.copy(), (area[2] // grid.columns, area[3] // grid.rows)
    # Stones are veiled on the board, where they would pass for decimal points.
    veil = pygame.Surface(area[2:], pygame.SRCALPHA)
    veil.fill(faded(light.soil, 0.55))
    terrain.blit(veil, area)
    hole_cells = {grid.cells[state] for state in holes}
    for cell in range(grid.rows * grid.columns):
        row, column = divmod(cell, grid.columns)
        if cell in grid.cliffs:
            body = _cliff(grid, row, column)
        elif cell not in grid.cells:
            body = _part("wall")
        else:
            body = _part("hole") if cell in hole_cells else ""
        sprite = sprites.call(_cell, body, (w, h), light, cell not in grid.cliffs)
        terrain.blit(sprite, (area[0] + column * w, area[1] + row * h))
    return terrain


def _cell(body: str, size: tuple[int, int], light: mars.Light, lined: bool) -> pygame.Surface:
    (w, h), paint = size, stroke_of(faded(light.dust, 0.4), 1)
    line = f'<rect x="1.5" y="1.5" width="{w - 3}" height="{h - 3}" rx="4" {paint}/>'
    filling = mars.placed(body, w / 2, h / 2, w / 100, h / 100)
    return from_svg(_part(light.name) + line * lined + filling, size)


def _cliff(grid: Grid, row: int, column: int) -> str:
    """Cliffs side by side make one chasm. Its far wall shows more than the others."""

    def is_cliff(down: int, right: int) -> bool:
        cell = (row + down) * grid.columns + column + right
        return 0 <= column + right < grid.columns and cell in grid.cliffs

    drawn = [_part("chasm")]
    for ledge in "low-ledge", "high-ledge", "brink":
        for turns, (down, right) in enumerate(_SIDES):
            if not is_cliff(down, right):
                squeezed = f"translate(0 -50) scale(1 {_WALL_SHOWN[down]}) translate(0 50)"
                drawn += f'<g transform="rotate({90 * turns}) {squeezed}">', _part(ledge), "</g>"
        for down, right in product((-1, 1), repeat=2):
            if is_cliff(down, 0) and is_cliff(0, right) and not is_cliff(down, right):
                place = 50 * right, 50 * down, _WALL_SHOWN[0], _WALL_SHOWN[down]
                drawn.append(mars.placed(_part(f"{ledge}-corner"), *place))
    return "".join(drawn)
