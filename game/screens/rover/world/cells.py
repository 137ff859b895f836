"""What a cell of a grid holds: one large number, with its policy, its reward and the goal."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import pygame

from game.screens.rover import mars
from game.screens.rover.derived import remembered, remembered_across_gamma
from game.screens.rover.figures import SMALLEST_TYPE, signed
from game.screens.rover.world import marks
from game.screens.rover.world.scene import Scene
from game.screens.rover.world.terrain import draw_part
from game.screens.rover.world.triangles import SHADES, tint
from game.ui.box import Box
from game.ui.interface import Ui
from game.ui.numerals import compact
from game.ui.sprites import fill_of, from_svg
from game.ui.theme import BOLD_NUMBER, SMALL, SMALL_NUMBER, Colour, Style
from learning.markov.dynamics import Floats
from learning.markov.landmarks import commonest
from learning.markov.model import Model

LARGEST_TYPE = 28
EMS = 0.62  # a letter's width, in a number with a point


class Parts(NamedTuple):
    spot: Box  # for the rover or the goal
    sign: Box  # for the policy
    words: Box


def parts_of(scene: Scene, tile: Box, occupied: bool) -> Parts:
    """Numbers make way only in a cell that is `occupied`."""
    return _parts(tile, scene.shown_or_exact is not None, scene.policy is not None, occupied)


@lru_cache(maxsize=512)
def _parts(tile: Box, has_values: bool, has_sign: bool, occupied: bool) -> Parts:
    if not has_values:
        side = min(tile.w, tile.h)
        words = tile.cut_bottom(min(15, tile.h))[0]
        return Parts(tile.centred(0.72 * side, 0.72 * side), tile, words)
    if tile.w > 1.3 * tile.h:
        spot, rest = tile.cut_left(min(tile.h, (0.3 if has_sign else 0.4) * tile.w))
        sign, words = (rest if occupied else tile).cut_right(min(36, 0.28 * tile.w) * has_sign)
        return Parts(spot.fitted(), sign, words)
    top, rest = tile.cut_top(0.48 * tile.h)
    spot, sign = top.columns(2) if has_sign else (top, top)
    return Parts(spot.fitted(), sign if occupied else top, rest if occupied or has_sign else tile)


def draw_tints(ui: Ui, scene: Scene, states: Sequence[int], tiles: Sequence[Box]) -> None:
    if (values := scene.shown_or_exact) is None:
        return
    size = ui.pixels(tiles[0]).size
    for state in states:
        lean = 0 if state == scene.hidden else min(1, max(-1, values[state] / scene.largest))
        if shade := round(SHADES * ui.motion.ease((scene.key, "tile", state), lean)):
            wash = ui.sprites.call(_wash, size, tint(ui.theme, shade))
            ui.surface.blit(wash, ui.pixels(tiles[state]))


def draw_cells(
    ui: Ui, scene: Scene, states: Sequence[int], tiles: Sequence[Box]
) -> dict[int, list[pygame.Rect]]:
    """Gives the places of each state's numbers."""
    landmarks = marks.landmarks_of(scene.model)
    places: dict[int, list[pygame.Rect]] = {}
    values = {state: _written(scene, scene.shown, state) for state in states}
    letters = min(7, max([4 if _all_whole(scene.shown) else 5, *map(len, values.values())]))
    usual = parts_of(scene, tiles[0], occupied=False).words
    size = min(LARGEST_TYPE, (usual.w - 10) / (EMS * letters), 0.42 * tiles[0].h)
    for state in states:
        tile, is_hole = tiles[state], state in landmarks.holes
        has_rover = scene.walker is not None and scene.walker.state == state
        _, sign, words = parts_of(scene, tile, has_rover)
        ink = mars.DEPTH_INK if is_hole else ui.theme.on_scale
        if is_hole:
            words = tile.moved(-0.03 * tile.w, -0.04 * tile.h).centred(0.62 * tile.w, 0.56 * tile.h)
        elif state in landmarks.goals:
            words = _draw_goal(ui, scene, state, tile)
        elif scene.policy is not None and min(sign.w, sign.h) >= 9:
            marks.draw_policy(ui, scene, state, sign.centred(0.85 * sign.w, min(34, sign.h)), ink)
        lines = _lines(ui, scene, state, words, size)
        rows, places[state] = ui.sprites.call(_stacked, ui, tuple(lines), words)
        for (text, style), row in zip(lines, rows, strict=True):
            ui.text(text, row, style, ink, "centre")
    return places


def _stacked(
    ui: Ui, lines: Sequence[tuple[str, Style]], room: Box
) -> tuple[list[Box], list[pygame.Rect]]:
    """The row of each line, and the pixels that its text covers."""
    rest = room.centred(room.w, sum(style.size + 2 for _, style in lines))
    rows, covered = [], []
    for text, style in lines:
        row, rest = rest.cut_top(style.size + 2)
        rows.append(row)
        covered.append(ui.pixels(row.centred(ui.text_width(text, style), style.size)))
    return rows, covered


def _draw_goal(ui: Ui, scene: Scene, state: int, tile: Box) -> Box:
    """As large as its numbers allow. Gives the room for them."""
    has_values = scene.q is None and (scene.values is not None or scene.exact is not None)
    share = 0.5 if has_values else 0.62 if _heading(scene, state) else 1
    flag, words = (
        tile.cut_left(0.9 * share * tile.w)
        if tile.w > 1.3 * tile.h
        else tile.cut_top(share * tile.h)
    )
    draw_part(ui, "goal", (tile if share == 1 else flag).centre, 0.88 * min(flag.w, flag.h))
    return words


@remembered_across_gamma
def usual_reward(model: Model) -> float:
    return commonest(model.state_reward[~model.terminal])


@remembered
def _all_whole(values: Floats | None) -> bool:
    return values is not None and np.allclose(values, values.round(), rtol=0, atol=1e-9)


def _written(scene: Scene, values: Floats | None, state: int) -> str:
    """Whole numbers throughout need no decimals to line up, and can be larger without."""
    if values is not None and state != scene.hidden and _all_whole(values):
        return scene.number(float(round(values[state])))
    return scene.written(values, state)


def _lines(ui: Ui, scene: Scene, state: int, room: Box, size: float) -> list[tuple[str, Style]]:
    """From the top: the reward, the value and the exact value, as far as there is room."""
    small = SMALL_NUMBER.sized(max(SMALLEST_TYPE, round(0.55 * size)))
    heading, values = _heading(scene, state), scene.shown
    has_no_q = scene.q is not None and state in marks.landmarks_of(scene.model).pays
    if has_no_q or scene.shown_or_exact is None:
        name = "" if scene.q is not None else scene.model.states[state]
        lines = [(heading, BOLD_NUMBER.sized(12)) if heading else (name, SMALL.sized(11))]
        return [(text, style) for text, style in lines if text and _fits(ui, text, style, room)]
    lines = []
    if values is not None:
        text = _written(scene, values, state)
        if not _fits(ui, text, BOLD_NUMBER.sized(SMALLEST_TYPE), room) and text != "?":
            text = compact(values[state], 4)
        fitting = min(
            size, room.h - 2, (room.w - 4) * 13 / ui.text_width(text, BOLD_NUMBER.sized(13))
        )
        lines.append((text, BOLD_NUMBER.sized(max(SMALLEST_TYPE, int(fitting)))))
        small = small.sized(max(SMALLEST_TYPE, min(small.size, int(0.7 * fitting))))
    exact = "" if scene.exact is None else f"({_written(scene, scene.exact, state)})"
    name = scene.model.states[state] if values is None else ""  # for typing an episode
    for at, text in (0, heading), (2, exact), (0, name):
        if text and sum(style.size + 2 for _, style in lines) + small.size <= room.h:
            lines.insert(at, (text, small))
    return [(text, style) for text, style in lines if _fits(ui, text, style, room)]


def _fits(ui: Ui, text: str, style: Style, room: Box) -> bool:
    return style.size <= room.h and ui.text_width(text, style) <= room.w


def _heading(scene: Scene, state: int) -> str:
    """What sets the state apart: what finishing there pays, its jump, or an unusual reward."""
    model = scene.model
    if (pays := marks.landmarks_of(model).pays.get(state)) is not None:
        return signed(scene.number, pays)
    if jump := marks.jumps_of(model).get(state):
        return f"{signed(scene.number, jump[1])} → {model.states[jump[0]]}".strip()
    if model.state_reward[state] == usual_reward(model):
        return ""
    return scene.reward_label(state) or "pays 0"


def _wash(size: tuple[int, int], colour: Colour) -> pygame.Surface:
    return from_svg(f'<rect width="{size[0]}" height="{size[1]}" rx="4" {fill_of(colour)}/>', size)
