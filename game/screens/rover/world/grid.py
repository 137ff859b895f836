"""States as the cells of a grid: Mars from above, with the rover on it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import pygame

from game.screens.rover import mars
from game.screens.rover.derived import remembered_across_gamma
from game.screens.rover.figures import SMALLEST_TYPE, signed
from game.screens.rover.world import cells, driving, marks, trail
from game.screens.rover.world.heat_map import draw_heat_maps
from game.screens.rover.world.legend import draw_header, header_height
from game.screens.rover.world.links import draw_flow, link_label
from game.screens.rover.world.scene import Scene
from game.screens.rover.world.terrain import Board, board_in, draw_part, draw_terrain
from game.screens.rover.world.triangles import draw_triangles, has_four_sides
from game.ui.arrows import Curve
from game.ui.box import Box
from game.ui.interface import Ui
from game.ui.sprites import stroke_of
from game.ui.theme import SMALL, SMALL_NUMBER
from learning.markov.layouts import Grid
from learning.markov.rows import END, fall_reward

MOST_TILES = 120
FOOTER = 17
ROOMY = 230  # the height of a card that has room for a line on the wind
PATH_LANE = 0.29  # of a tile, from its top left: between the numbers of its triangles


def draw_grid(ui: Ui, box: Box, scene: Scene, grid: Grid) -> list[Box]:
    if grid.rows * grid.columns > MOST_TILES:
        draw_heat_maps(ui, box, scene, grid)
        return []
    model, ink = scene.model, mars.light_of(ui).ground_ink
    header, room = box.inset(12, 2).cut_top(header_height(box))
    key, room = room.cut_bottom(FOOTER * (0 < trail.key_width(ui, scene) > header.w - 330), 4)
    names_wind = bool(grid.wind) and box.h >= ROOMY
    board = board_in(ui, room.cut_bottom(FOOTER * names_wind, 2)[1], grid)
    tiles, landmarks = ui.sprites.call(Board.tiles, board), marks.landmarks_of(model)
    draw_terrain(ui, box, board, landmarks.holes)
    step = signed(scene.number, cells.usual_reward(model))
    aside = f"Each step pays {step}" if step else ""
    q = scene.q if has_four_sides(grid) else None
    named = scene if q is None else replace(scene, exact=None, limits=scene.span)
    draw_header(ui, header, named, on_mars=True, with_key=not key.h, aside=aside)
    if key.h:
        trail.draw_key(ui, key, scene, ink)

    spots = _spots(scene, tiles, q is not None)
    start = marks.only_start(model)
    if start is not None and q is None:
        draw_part(ui, "pad", spots[start].centre, spots[start].w)
    ground = [state for state, cell in enumerate(grid.cells) if cell not in grid.cliffs]
    split = [s for s in ground if q is not None and s not in landmarks.pays and s != scene.hidden]
    whole = sorted(set(ground).difference(split))
    cells.draw_tints(ui, scene, [s for s in whole if s not in landmarks.holes], tiles)
    rover = spots[scene.walker.state] if scene.walker else Box(0, 0, 0, 0)
    numbers = {} if q is None else draw_triangles(ui, scene, q, split, tiles, rover)
    numbers |= cells.draw_cells(ui, scene, whole, tiles)

    if grid.cliffs and (fall := _fall_reward(model)):
        middle = board.cell(sorted(grid.cliffs)[len(grid.cliffs) // 2])
        style = SMALL_NUMBER.sized(max(SMALLEST_TYPE, round(middle.h / 4)))
        pale = mars.LIGHTS["dark"].ground_ink  # the chasm is dark in both themes
        ui.text(signed(scene.number, fall), middle, style, pale, "centre")

    course = driving.Course(scene, board, spots)
    _draw_behind_numbers(ui, course, tiles, numbers)
    _draw_wind(ui, board)
    if names_wind:
        _name_wind(ui, board)
    _offer_states(ui, scene, tiles)
    driving.draw_rover(ui, course)
    if start is not None:
        marks.mark_start(ui, tiles[start])
    marks.mark_alike(ui, scene, tiles)
    _mark_next_states(ui, scene, tiles)
    if flow := scene.flow:
        edge = tiles[flow.state].at(0.5, 1)  # a tile's lower edge has no numbers to cover
        ways = {to: Curve.bowed(edge, tiles[to].at(0.5, 1)) for to in flow.values}
        draw_flow(ui, scene, ways, {})
    return tiles


_fall_reward = remembered_across_gamma(fall_reward)


def _spots(scene: Scene, tiles: Sequence[Box], has_triangles: bool) -> list[Box]:
    """Where the rover stands in each state."""
    first = tiles[0]
    side = max(0.48 * min(first.w, first.h), min(28, first.w, first.h))
    spot = first.centred(side, side) if has_triangles else cells.parts_of(scene, first, True).spot
    return [spot.moved(tile.x - first.x, tile.y - first.y) for tile in tiles]


def _draw_behind_numbers(
    ui: Ui, course: driving.Course, tiles: Sequence[Box], numbers: Mapping[int, list[pygame.Rect]]
) -> None:
    """The trail and the paths. The numbers on their way are put back on top."""
    scene, surface = course.scene, ui.surface
    steps = scene.recent
    crossed = {*scene.path, *scene.best_path, *(state for step in steps for state in step[:2])}
    whole = surface.get_rect()
    rects = [rect.inflate(2, 2).clip(whole) for s in crossed for rect in numbers.get(s, ())]
    kept = [(surface.subsurface(rect).copy(), rect) for rect in rects if rect]
    driving.draw_trail(ui, course)
    gauge, ink = min(13, 0.25 * min(tiles[0][2:])), mars.light_of(ui).ground_ink
    best = [tiles[state].at(1 - PATH_LANE, 1 - PATH_LANE) for state in scene.best_path]
    own = [tiles[state].at(PATH_LANE, PATH_LANE) for state in scene.path]
    trail.draw_strokes(ui, trail.path_strokes(own, best), gauge, ink)
    surface.fblits(kept)


def _draw_wind(ui: Ui, board: Board) -> None:
    """Gusts in two corners of a windy cell, with an arrowhead for each cell that it blows."""
    grid, paint = board.grid, stroke_of(ui.theme.nought, 1.9)
    for column, wind in enumerate(grid.wind):
        heads = "".join(f"M-3.5 {4 * n - 8.5}l3.5 -3.5l3.5 3.5" for n in range(min(3, abs(wind))))
        turn = f'transform="rotate({180 * (wind < 0)})"'
        gust = f'<path d="{heads}M0 -12V-2q2.5 4 0 7t0 7" {turn} {paint}/>'
        for row in range(grid.rows) if wind else ():
            cell = board.cell(row * grid.columns + column).inset(2)
            h = min(26, max(0.42 * cell.h, min(19, cell.h)), 0.6 * cell.w)
            w = h * 10 / 26
            for corner in (cell.right - w, cell.y), (cell.x, cell.bottom - h):
                ui.svg(gust, Box(*corner, w, h), "-5 -13 10 26")


def _name_wind(ui: Ui, board: Board) -> None:
    ink, area = mars.light_of(ui).ground_ink, board.area
    places = Box(area.x, area.bottom + 1, area.w, FOOTER).columns(board.grid.columns)
    for wind, strength, place in zip(board.grid.wind, board.grid.wind_labels, places, strict=True):
        if wind and place.w >= 22:
            ui.text(f"wind {strength}" if place.w >= 52 else strength, place, SMALL, ink, "centre")


def _offer_states(ui: Ui, scene: Scene, tiles: Sequence[Box]) -> None:
    for state, tile in enumerate(tiles):
        if marks.offer_state(ui, scene, state, tile):
            ui.outline(tile, ui.theme.on_scale, 4, 1.5)
    if 0 <= scene.lit < len(tiles):
        ui.outline(tiles[scene.lit].inset(-1), ui.theme.accent, 5, 2.5)


def _mark_next_states(ui: Ui, scene: Scene, tiles: list[Box]) -> None:
    """A grid's arrows would bury it, so only the state pointed at shows where it leads."""
    if scene.transitions is None or (state := marks.pointed_state(ui, scene)) is None:
        return
    for transition in scene.transitions.out_of(state):
        tile = tiles[state if transition.next_state == END else transition.next_state]
        label = link_label(scene, transition)
        tag = Box.around(tile.at(0.5, 0), ui.text_width(label, SMALL_NUMBER) + 10, 15)
        ui.layer += 1
        ui.outline(tile, ui.theme.accent, 4, 1.5)
        ui.fill(tag, ui.theme.accent, 7)
        ui.text(label, tag, SMALL_NUMBER, ui.theme.on_accent, "centre")
