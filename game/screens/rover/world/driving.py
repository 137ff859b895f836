"""The rover on a grid: how it drives, bumps, jumps and falls, and the trail that it leaves."""

import math
from typing import NamedTuple

from game.screens.rover import mars
from game.screens.rover.world import marks, trail
from game.screens.rover.world.scene import Scene, Walker
from game.screens.rover.world.terrain import Board, draw_part
from game.ui.arrows import Curve, arrow
from game.ui.box import Box, Point, between
from game.ui.interface import Ui
from learning.markov.landmarks import cliff_fallen_from

SMALLEST_ROVER = 18
BUMP = 0.3  # of a cell: how far it gets towards a wall
OVER_THE_EDGE, OUT_OF_SIGHT = 0.3, 0.7  # shares of the time that a fall takes


class Move(NamedTuple):
    start: Point
    end: Point
    furthest: Point  # the end, unless it bumps or falls
    falls: bool


class Course(NamedTuple):
    """`spots` are where the rover stands in each state."""

    scene: Scene
    board: Board
    spots: list[Box]

    def move(self, state: int, action: int, next_state: int) -> Move:
        start, end = self.spots[state].centre, self.spots[next_state].centre
        grid, cell = self.board.grid, self.board.cell(0)
        if action < 0 or not grid.directions:
            return Move(start, end, end, False)
        if (cliff := cliff_fallen_from(self.scene.model, state, action, next_state)) is not None:
            return Move(start, end, self.board.cell(cliff).at(0.5, 0.6), True)
        down, right = grid.directions[action]
        wall = start[0] + BUMP * right * cell.w, start[1] + BUMP * down * cell.h
        return Move(start, end, wall if state == next_state else end, False)

    def latest(self, walker: Walker) -> Move:
        action = -1 if walker.came_from is None else self.scene.last_action
        return self.move(walker.start, action, walker.state)


def draw_trail(ui: Ui, course: Course) -> None:
    """A fall ends in a cross, and the latest has an arrow back to the start."""
    scene, size = course.scene, min(course.spots[0][2:])
    ink, walker = mars.light_of(ui).ground_ink, scene.walker
    steps = scene.recent
    moves = [course.move(step.state, step.action, step.next_state) for step in steps]
    strokes = trail.trail_strokes(scene, [(move.start, move.furthest) for move in moves])
    share = marks.progress_of(ui, scene, steadily=True)
    if share < OVER_THE_EDGE:  # tracks are left behind the rover, not laid before it
        strokes = strokes[:-1]
    jumps = {course.spots[state].centre for state in marks.jumps_of(scene.model)}
    driven = [stroke for stroke in strokes if stroke.start not in jumps]
    trail.draw_strokes(ui, driven, min(20, 0.5 * size), ink)
    latest = [course.latest(walker)] if walker and share > OUT_OF_SIGHT else []
    for move in (*moves[: -1 if walker else None], *latest):
        if move.falls:
            ui.icon("close", move.furthest, mars.DEPTH_INK, min(22, max(12, 0.7 * size)))
    if latest and (fall := latest[0]).falls:
        way = math.copysign(1, fall.end[0] - fall.furthest[0])
        clear = min(0.4, 0.55 * size / math.dist(fall.furthest, fall.end))
        ends = between(fall.furthest, fall.end, clear), between(fall.end, fall.furthest, clear)
        arrow(ui, Curve.bowed(*ends, -0.25 * way * size), ui.theme.warning, 1.8, dashed=True)


def draw_rover(ui: Ui, course: Course) -> None:
    scene = course.scene
    if (walker := scene.walker) is None:
        return
    move, share = course.latest(walker), marks.progress_of(ui, scene)
    size, degrees = max(SMALLEST_ROVER, course.spots[0].w), _heading(ui, scene, walker, move)
    place = between(move.start, move.end, share)
    time = marks.progress_of(ui, scene, steadily=True)
    if move.falls and time < OUT_OF_SIGHT:
        sunk = max(0, time - OVER_THE_EDGE) / (OUT_OF_SIGHT - OVER_THE_EDGE)
        place = between(move.start, move.furthest, min(1, time / OVER_THE_EDGE))
        size, degrees = size * (1 - 0.9 * sunk), degrees + 270 * sunk
    elif move.falls:  # it is lowered onto the start
        place, size = move.end, size * (1 + 2 * (1 - time))
    elif walker.start == walker.state:
        place = between(move.start, move.furthest, 2 * share * (1 - share))
    elif walker.start in marks.jumps_of(scene.model):
        size *= 1 + 2.4 * share * (1 - share)
    if walker.state in marks.landmarks_of(scene.model).holes:
        size *= 1 - 0.3 * share**4
    draw_part(ui, "rover", place, 1.1 * size, degrees)


def _heading(ui: Ui, scene: Scene, walker: Walker, move: Move) -> float:
    """The way that it tried to go, in degrees, so that wind and ice are seen to carry it off."""
    directions, action = marks.directions_of(scene.model), scene.last_action
    down, right = move.furthest[1] - move.start[1], move.furthest[0] - move.start[0]
    if directions and action >= 0 and walker.came_from is not None:
        down, right = directions[action]
    angle, seconds = math.atan2(down, right), min(0.3, walker.seconds / 2)
    x = ui.motion.ease((scene.key, "heading x"), math.cos(angle), seconds)
    y = ui.motion.ease((scene.key, "heading y"), math.sin(angle), seconds)
    swerve = (1 - math.hypot(x, y)) / 2  # so that it turns about, and does not flip
    return math.degrees(math.atan2(y + swerve, x + swerve))
