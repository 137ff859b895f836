"""The marks that every shape of world has: states to click, policy arrows, tokens, the legend."""

import math
from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from game.screens.rover.derived import remembered_across_gamma
from game.screens.rover.transitions import pointed_transition
from game.screens.rover.world.scene import Scene
from game.ui.box import Box, Point
from game.ui.controls import Control
from game.ui.interface import Ui
from game.ui.sprites import stroke_of
from game.ui.theme import SMALL, STRONG, Colour, Style
from learning.markov import landmarks, rows
from learning.markov.layouts import Line
from learning.markov.model import Model

PICTURE = "rover.picture"  # the control of a scene with the usual key
ALIKE = "≈"
_SIGNS = {(0, -1): "←", (0, 1): "→", (-1, 0): "↑", (1, 0): "↓"}

jumps_of = remembered_across_gamma(rows.jumps_of)
landmarks_of = remembered_across_gamma(landmarks.landmarks_of)


@remembered_across_gamma
def directions_of(model: Model) -> tuple[tuple[int, int], ...]:
    """On a line whose states look alike, one action may lead either way, so it has no arrow."""
    return () if model.alike and isinstance(model.layout, Line) else rows.directions_of(model)


def offer_state(ui: Ui, scene: Scene, state: int, box: Box) -> bool:
    """Declares the control `KEY.state.N`. True if the user is pointing at it."""
    press = partial(scene.click, state) if scene.click else None
    group = f"{scene.key}.state"
    key = f"{group}.{state}"
    tip = scene.tip(state) if ui.controls.attended == key else "A state."  # only one is ever read
    return ui.offer(Control(key, box, tip, press, group=group))


def offer_picture(ui: Ui, scene: Scene, area: Box, state_at: Callable[[float, float], int]) -> None:
    """One control for a picture that has too many states for each to be one.

    `state_at` takes shares of the width and the height, and gives −1 where there is no state.
    """
    controls, last = ui.controls, len(scene.model.states) - 1
    x, y = controls.pointer
    shares = np.clip([(x - area.x) / area.w, (y - area.y) / area.h], 0, 0.999999).tolist()
    state = max(0, scene.lit) if controls.by_keyboard else state_at(*shares)

    def press() -> None:
        if scene.click and state >= 0:
            scene.click(state)

    def walk(name: str) -> bool:
        steps = {"up": 1, "down": -1, "shift+up": 1 + last // 20, "shift+down": -1 - last // 20}
        if scene.click and name in steps:
            scene.click(min(last, max(0, state + steps[name])))
        return name in steps

    tip = "Point at a state to read it. With the keyboard, ↑ and ↓ choose one."
    control = Control(f"{scene.key}.picture", area, tip, press, keys=walk, quiet=True)
    if ui.offer(control) and state >= 0:
        at = area.centred(0, 0) if controls.by_keyboard else Box(x, y, 0, 0)
        ui.overlay(lambda: ui.note(scene.tip(state), at, beside=True))


def pointed_state(ui: Ui, scene: Scene) -> int | None:
    """The state under the pointer or the focus, or the one that such an arrow or cell leaves."""
    group, _, number = ui.controls.attended.rpartition(".")
    is_state = group == f"{scene.key}.state"
    state = int(number) if is_state else (pointed_transition(ui) or (None,))[0]
    return state if state is not None and state < len(scene.model.states) else None


def heading_of(model: Model, action: int) -> int:
    """−1 or 1 if the action points left or right, and otherwise 0."""
    directions = directions_of(model)
    return directions[action][1] if directions and action >= 0 else 0


def action_sign(model: Model, action: int) -> str:
    """An arrow if one stands for the action, or else its name."""
    if action < 0:
        return "·"
    directions = directions_of(model)
    return _SIGNS.get(directions[action] if directions else (0, 0), model.actions[action])


def draw_policy(ui: Ui, scene: Scene, state: int, box: Box, ink: Colour) -> None:
    """One arrow that turns; or for ties and chances, one for each action; or the actions' names."""
    actions, directions = scene.actions_in(state), directions_of(scene.model)
    if not directions:
        words = box.inset(3, 0)
        ui.text(actions_to_fit(ui, scene, state, words.w), words, SMALL, ink, "centre", elide=True)
        return
    paths, alone = [], len(actions) == 1
    for index, (action, weight) in enumerate(actions.items()):
        down, across = directions[action]
        if not (down or across):
            paths.append(f'<circle r="2.5" {stroke_of(ink, 2)}/>')
            continue
        degrees = math.degrees(math.atan2(down, across))
        angle = ui.motion.ease((scene.key, "policy", state, index), degrees, 0.5)
        tip = 9 if alone else 4 + 7 * weight / max(actions.values())
        head = 5.5 if alone else 3.5
        path = f"M{-9 * alone} 0H{tip:.1f}m{-head} {-head}l{head} {head}l{-head} {head}"
        paint = stroke_of(ink, 2.8 if alone else 1.7)
        paths.append(f'<path d="{path}" transform="rotate({angle:.0f})" {paint}/>')
    if paths:
        ui.svg("".join(paths), box.fitted(), "-13 -13 26 26")


def actions_to_fit(ui: Ui, scene: Scene, state: int, width: float) -> str:
    """A list that is cut short would pass for its first action, so it is counted instead."""
    words, count = scene.actions_in_words(state), len(scene.actions_in(state))
    return words if count < 2 or ui.text_width(words, SMALL) <= width else f"{count} actions"


def progress_of(ui: Ui, scene: Scene, *, steadily: bool = False) -> float:
    """How much of its move the walker has made."""
    if (walker := scene.walker) is None or walker.came_from is None:
        return 1.0
    return ui.motion.appear((scene.key, "walker", walker.move), walker.seconds, steadily=steadily)


def draw_token(ui: Ui, centre: Point, radius: float = 7) -> None:
    ui.circle(centre, radius + 2, ui.theme.card)
    ui.circle(centre, radius, ui.theme.warning)


def only_start(model: Model) -> int | None:
    return int(model.start.argmax()) if model.start.max() == 1 else None


def mark_start(ui: Ui, tile: Box) -> None:
    word, style = "Start" if tile.w >= 96 else "S", STRONG.sized(10)
    ui.layer += 1
    tag = Box(tile.x - 6, tile.y - 6, max(14, ui.text_width(word, style) + 8), 14)
    _draw_tag(ui, word, tag, style)


def alike_groups(model: Model) -> dict[str, list[int]]:
    """By their sign, which has a number if there are several."""
    groups = [sorted(map(model.states.index_of, group)) for group in model.alike]
    if len(groups) == 1:
        return {ALIKE: groups[0]}
    return {f"{ALIKE}{number}": group for number, group in enumerate(groups, 1)}


def mark_alike(ui: Ui, scene: Scene, places: Sequence[Box]) -> None:
    """The same tag on the states of a group."""
    ui.layer += 1
    for sign, states in alike_groups(scene.model).items():
        for state in states:
            tag = Box.around(places[state].at(1, 0), ui.text_width(sign, SMALL) + 6, 14)
            _draw_tag(ui, sign, tag.moved(-3, 3), SMALL)


def _draw_tag(ui: Ui, text: str, box: Box, style: Style) -> None:
    ui.fill(box, ui.theme.text, 7)
    ui.text(text, box, style, ui.theme.card, "centre")
