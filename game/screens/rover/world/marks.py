"""The marks that every shape of world has: states to click, policy arrows, tokens, the legend."""

import math
from functools import partial

import numpy as np

from game.screens.rover.derived import remembered
from game.screens.rover.transitions import pointed_transition
from game.screens.rover.world.scene import Scene, Walker
from game.ui.box import Box, Point
from game.ui.controls import Control
from game.ui.interface import Ui
from game.ui.sprites import stroke_of
from game.ui.theme import SMALL, TIGHT, Colour
from learning.markov.layouts import Grid, Line
from learning.markov.model import Model

LEGEND_HEIGHT = 30
KEY = "rover.state"
_SIGNS = {(0, -1): "←", (0, 1): "→", (-1, 0): "↑", (1, 0): "↓"}


def offer_state(ui: Ui, scene: Scene, state: int, box: Box) -> bool:
    """Declares the control `rover.state.N`. True if the user is pointing at it."""
    press = partial(scene.click, state) if scene.click else None
    key = f"{KEY}.{state}"
    tip = scene.tip(state) if ui.controls.pointed(key) else "A state."  # only one is ever read
    return ui.offer(Control(key, box, tip, press, group=KEY))


def pointed_state(ui: Ui, scene: Scene) -> int | None:
    """The state under the pointer or the focus, or the one that such an arrow or cell leaves."""
    group, _, number = ui.controls.attended.rpartition(".")
    state = int(number) if group == KEY else (pointed_transition(ui) or (None,))[0]
    return state if state is not None and state < len(scene.model.states) else None


@remembered
def directions_of(model: Model) -> tuple[tuple[int, int], ...]:
    """The way that each action points, in (rows, columns). Empty if they don't point apart."""
    if isinstance(model.layout, Grid):
        return model.layout.directions
    if not isinstance(model.layout, Line) or not model.has_actions:
        return ()
    outcomes = model.outcomes()
    moves = outcomes.probability * (outcomes.next_state - outcomes.state)
    ways = np.sign(np.bincount(outcomes.action, moves, len(model.actions))).astype(int).tolist()
    return tuple((0, way) for way in ways) if len(set(ways)) == len(ways) else ()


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
        angle = ui.motion.ease(
            ("policy", state, index), math.degrees(math.atan2(down, across)), 0.5
        )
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


def progress_of(ui: Ui, walker: Walker) -> float:
    """How much of its move the walker has made."""
    if walker.came_from is None:
        return 1.0
    return ui.motion.appear(("walker", walker.move), walker.seconds)


def draw_token(ui: Ui, centre: Point, radius: float = 7) -> None:
    ui.circle(centre, radius + 2, ui.theme.card)
    ui.circle(centre, radius, ui.theme.warning)


def draw_legend(ui: Ui, box: Box, scene: Scene, ink: Colour, outlines: bool = True) -> Box:
    """Names the values and the exact ones, from the left. Gives the rest of the row."""
    entries = ((scene.values, scene.caption), (scene.exact, scene.exact_caption))
    for is_exact, (values, caption) in enumerate(entries):
        if values is None:
            continue
        if outlines:
            swatch, box = box.cut_left(11, TIGHT)
            if is_exact:
                ui.outline(swatch.centred(11, 13), ink, 2, 1.5)
            else:
                ui.fill(swatch.centred(11, 13), bar_colour(ui, 1), 2)
        elif is_exact:
            caption = f"({caption})"
        words, box = box.cut_left(min(box.w, ui.text_width(caption, SMALL) + 2), 18)
        ui.text(caption, words, SMALL, ink, elide=True)
    if outlines and (shown := scene.transitions) and shown.model.has_actions:
        ui.text(f"Chances for {shown.whose}", box, SMALL, ink, elide=True)
    return box


def bar_colour(ui: Ui, value: float) -> Colour:
    """A bar's height gives its size, so its colour need only give its sign."""
    return ui.theme.value_colour(float(value >= 0))
