"""Q on a grid: a triangle for each action, on the side of the cell that it leads out of."""

import math
from collections.abc import Callable, Sequence
from functools import cache, lru_cache

import numpy as np
import pygame

from game.screens.rover.figures import SMALLEST_TYPE
from game.screens.rover.world.scene import Scene
from game.ui.box import Box
from game.ui.interface import Ui
from game.ui.numerals import Pixel, compact, draw_numerals
from game.ui.sprites import fill_of, from_svg, path_through, stroke_of
from game.ui.theme import SMALL, STRONG, Colour, Theme, faded
from learning.markov.action_values import greedy_actions
from learning.markov.dynamics import Floats
from learning.markov.layouts import Grid

SHADES = 16  # on each side of 0
LARGEST_TYPE = 17
EMS = {4: 2.35, 5: 3.0}  # the width of a number with so many letters
SIDES = {(-1, 0), (0, 1), (1, 0), (0, -1)}

Way = tuple[int, int]
Placed = tuple[pygame.Surface, Pixel]


def has_four_sides(grid: Grid) -> bool:
    return len(grid.directions) == len(SIDES) and set(grid.directions) == SIDES


def tint(theme: Theme, shade: int) -> Colour:
    """The scale of values as a wash, so that 0 is bare ground."""
    return faded(theme.value_colour(float(shade > 0)), abs(shade) / SHADES)


def draw_triangles(
    ui: Ui, scene: Scene, q: Floats, states: Sequence[int], tiles: Sequence[Box], rover: Box
) -> dict[int, list[pygame.Rect]]:
    """Gives the places of the numbers by state. One that the rover would half cover is left out."""
    grid, tile = scene.model.layout, tiles[0]
    assert isinstance(grid, Grid)
    w, h = ui.pixels(tile).size
    corners = np.rint(np.array([tiles[state][:2] for state in states]).reshape(-1, 2) * ui.scale)
    rows = q[list(states)]
    offered = ~np.isnan(rows)
    best = greedy_actions(rows)
    marked = best & (best != offered).any(axis=1, keepdims=True)  # nothing stands out of a full tie
    shades = np.rint(SHADES * (np.nan_to_num(rows) / scene.largest).clip(-1, 1)).astype(int)

    size = min(LARGEST_TYPE, 0.25 * tile.h, max(SMALLEST_TYPE, 0.36 * tile.w / EMS[5]))
    letters = 5 if EMS[5] * size <= 0.38 * tile.w else 4
    all_fit = size >= 0.9 * SMALLEST_TYPE and 2 * EMS[4] * size + 4 <= tile.w
    one_fits = not all_fit and tile.w >= 30 and tile.h >= 21
    size = max(size, SMALLEST_TYPE) if all_fit else min(13, tile.h / 2.2, (tile.w - 7) / EMS[4])

    triangle, pointer = _sprites((w, h), ui.theme, one_fits)
    placed = []
    for (x, y), row, marks in zip(
        corners.astype(int).tolist(), shades.tolist(), marked.tolist(), strict=True
    ):
        sprites = [*map(triangle, grid.directions, row), pointer(grid.directions, tuple(marks))]
        placed += [(sprite, (x + left, y + top)) for sprite, (left, top) in sprites]
    ui.surface.fblits(placed)

    if all_fit:
        reach = w / 2 - (0.45 * EMS[letters] * size + 0.025 * tile.w) * ui.scale
        rise = h / 2 - max(0.6 * size * ui.scale, 0.15 * h)
        offsets = np.array(grid.directions)[:, ::-1] * (reach, rise)
        groups = [(offered & ~marked, SMALL), (marked, STRONG)]
    else:
        offsets = np.zeros((len(SIDES), 2))
        groups = [(best & (best.cumsum(axis=1) == 1), SMALL)] * one_fits
    middles = corners[:, np.newaxis] + offsets + (w / 2, h / 2)
    apart = abs(middles / ui.scale - rover.centre)
    in_sight = (apart > (rover.w / 2 + 0.9 * size, rover.h / 2 + 0.2 * size)).any(axis=2)
    places: dict[int, list[pygame.Rect]] = {state: [] for state in states}
    for chosen, style in groups:
        row, action = (chosen & in_sight).nonzero()
        centres = middles[row, action].astype(int).tolist()
        texts = [compact(value, letters if all_fit else 4) for value in rows[row, action].tolist()]
        rects = draw_numerals(ui, texts, centres, style.sized(size), ui.theme.on_scale)
        for at, rect in zip(row.tolist(), rects, strict=True):
            places[states[at]].append(rect)
    return places


@lru_cache(maxsize=4)
def _sprites(
    size: Pixel, theme: Theme, at_the_edge: bool
) -> tuple[Callable[[Way, int], Placed], Callable[[tuple[Way, ...], tuple[bool, ...]], Placed]]:
    """A tile's triangles by their shade, and its arrowheads by which actions are the best."""
    w, h = size

    def cropped(body: str) -> Placed:
        whole = from_svg(body, size)
        rect = whole.get_bounding_rect()
        return whole.subsurface(rect).copy(), rect.topleft

    @cache
    def triangle(way: Way, shade: int) -> Placed:
        down, right = way
        ends = [((1 + right + s * down) * w / 2, (1 + down + s * right) * h / 2) for s in (-1, 1)]
        outline = path_through([ends[0], (w / 2, h / 2), ends[1]])
        seam = stroke_of(faded(theme.on_scale, 0.1), 1)
        wash = fill_of(tint(theme, shade))
        return cropped(f'<path d="{outline}Z" {wash}/><path d="{outline}" {seam}/>')

    @cache
    def pointer(ways: tuple[Way, ...], marked: tuple[bool, ...]) -> Placed:
        unit, heads = max(3, min(w / 17, h / 10)), []
        for (down, right), is_marked in zip(ways, marked, strict=True):
            out = 0.7 * unit if sum(marked) > 1 else -0.6 * unit
            out = (w if right else h) / 2 - 1.4 * unit if at_the_edge else out
            head = path_through([(out, -unit), (out + 1.4 * unit, 0), (out, unit)])
            place = f"translate({w / 2} {h / 2}) rotate({math.degrees(math.atan2(down, right))})"
            heads += [
                f'<path d="{head}Z" transform="{place}" {fill_of(theme.on_scale)}/>'
            ] * is_marked
        return cropped("".join(heads))

    return triangle, pointer
