"""A grid with too many cells for each to have a number, as a picture of its values."""

import math
from dataclasses import replace
from itertools import islice

import numpy as np
import pygame

from game.screens.rover import mars
from game.screens.rover.derived import remembered, remembered_across_gamma
from game.screens.rover.world import marks
from game.screens.rover.world.legend import draw_header, header_height
from game.screens.rover.world.scene import Scene
from game.screens.rover.world.terrain import draw_part, draw_soil
from game.ui.box import Box, Point
from game.ui.interface import Ui
from game.ui.theme import Theme, mixed
from learning.markov.dynamics import Floats, Indices
from learning.markov.layouts import Grid
from learning.markov.model import Model

SHADES = 64
MOST_GOALS = 8
WALL, CLIFF = -1, -2


def draw_heat_maps(ui: Ui, box: Box, scene: Scene, grid: Grid) -> None:
    """The values and the exact ones side by side, on one scale; or failing both, the rewards."""
    model, shown = scene.model, replace(scene, exact_caption=f"Right: {scene.exact_caption}")
    if scene.shown_or_exact is None:
        shown = Scene(model, scene.number, model.state_reward, "Reward for being in each state")
    elif scene.shown is None:
        shown = Scene(model, scene.number, scene.exact, scene.exact_caption)
    arrays = [array for array in (shown.shown, shown.exact) if array is not None]
    aspect, size = min(8, max(0.25, grid.columns / grid.rows)), shown.largest
    header, room = box.inset(12, 2).cut_top(header_height(box))
    draw_soil(ui, box)
    draw_header(ui, header, shown, on_mars=True)
    areas = [each.fitted(aspect) for each in room.cut_bottom(10)[1].columns(len(arrays), 16)]
    light = mars.light_of(ui)
    for values, area in zip(arrays, areas, strict=True):
        ui.image(_heat_map(model, values, size, ui.pixels(area).size, ui.theme), area.centre)
        ui.outline(area.inset(-1), light.dust)
    area = areas[0]

    def place(state: int) -> Point:
        row, column = grid.cell_of(state)
        return area.at((column + 0.5) / grid.columns, (row + 0.5) / grid.rows)

    def state_at(across: float, down: float) -> int:
        return int(_states_by_cell(model)[int(across * grid.columns), int(down * grid.rows)])

    marks.offer_picture(ui, scene, area, state_at)
    for path, ink in (scene.best_path, light.ground_ink), (scene.path, ui.theme.accent):
        ui.polyline([place(state) for state in path], ink, 1.5)
    side = max(18, area.h / grid.rows)
    for goal in islice(marks.landmarks_of(model).goals, MOST_GOALS):
        draw_part(ui, "goal", place(goal), side)
    if (start := marks.only_start(model)) is not None:
        marks.mark_start(ui, Box.around(place(start), 10, 10))
    if scene.lit >= 0:
        ui.circle(place(scene.lit), max(5, area.h / grid.rows * 0.7), ui.theme.accent, 2)
    if scene.walker:
        down, right = (
            grid.directions[scene.last_action] if scene.trail and grid.directions else (0, 1)
        )
        draw_part(
            ui, "rover", place(scene.walker.state), side, math.degrees(math.atan2(down, right))
        )


@remembered_across_gamma
def _states_by_cell(model: Model) -> Indices:
    """By column and row, as pygame has its pixels."""
    grid = model.layout
    assert isinstance(grid, Grid)
    states = np.full(grid.rows * grid.columns, WALL, np.int32)
    states[np.array(grid.cells)] = np.arange(len(grid.cells))
    states[list(grid.cliffs)] = CLIFF
    return states.reshape(grid.rows, grid.columns).T


@remembered
def _heat_map(
    model: Model, values: Floats, size: float, pixels: tuple[int, int], theme: Theme
) -> pygame.Surface:
    (low, _, high), soil, half = theme.scale, mars.LIGHTS[theme.name].soil, SHADES // 2
    colours = [
        mixed(soil, high if at > 0 else low, abs(at) / half) for at in range(-half, half + 1)
    ]
    colours += [mars.DEPTH, mars.ROCK]
    shades = np.append(np.rint(half * (1 + (values / size).clip(-1, 1))), [CLIFF, WALL]).astype(int)
    shades[list(marks.landmarks_of(model).holes)] = CLIFF
    picture = np.array(colours, np.uint8)[:, :3][shades[_states_by_cell(model)]]
    return pygame.transform.scale(pygame.surfarray.make_surface(picture), pixels)
