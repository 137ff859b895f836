"""Transition arrows with their probabilities, and the values that flow back along them."""

from collections.abc import Mapping
from functools import partial
from typing import NamedTuple

from game.screens.rover.figures import short, signed
from game.screens.rover.transitions import END, Transition, pointed_transition
from game.screens.rover.world.marks import draw_chip
from game.screens.rover.world.scene import Scene
from game.ui.arrows import Curve, arrow
from game.ui.box import Box, Point
from game.ui.controls import Control
from game.ui.interface import Ui
from game.ui.theme import SMALL_NUMBER, Colour, faded

KEY = "rover.arrow"


class Link(NamedTuple):
    transition: Transition
    curve: Curve
    label_at: Point


def link_label(scene: Scene, transition: Transition) -> str:
    pays = signed(scene.number, transition.reward)
    return short(scene.number, transition.probability) + (f" ({pays})" if pays else "")


def draw_links(ui: Ui, scene: Scene, links: list[Link], ink: Colour, room: float) -> None:
    """A label may be `room` wide. One that would cover another is left to the arrow's tip."""
    transitions, pointed = scene.transitions, pointed_transition(ui)
    if transitions is None:
        return
    taken: list[Box] = []
    for transition, curve, centre in links:
        state, to = transition[:2]
        lit = pointed == (state, to)
        leaves_lit = state == scene.lit and pointed is None
        colour = ui.theme.accent if lit else ink if leaves_lit else faded(ink, 0.5)
        arrow(ui, curve, colour, 1 + 1.2 * transition.probability + 0.8 * (lit or leaves_lit))
        if to == END:
            ui.fill(Box.around(curve.end, 9, 9), ink, 2)
        label = link_label(scene, transition)
        if ui.text_width(label, SMALL_NUMBER) > room:
            label = short(scene.number, transition.probability)
        place = Box.around(centre, ui.text_width(label, SMALL_NUMBER) + 2, 13)
        click = transitions.click and partial(transitions.click, state, to)
        middle = curve.at(0.5)
        between = (centre[0] + middle[0]) / 2, (centre[1] + middle[1]) / 2
        reach = Box.around(between, max(30, place.w), 22)
        tip = transitions.tip(transition, scene.number)
        ui.offer(Control(f"{KEY}.{state}.{to}", reach, tip, click, group=KEY))
        if any(map(place.overlaps, taken)):
            continue
        taken.append(place)
        if lit:
            ui.fill(place.inset(-4, -2), ui.theme.accent, 8)
        ui.text(label, place, SMALL_NUMBER, ui.theme.on_accent if lit else ink, "centre")


def draw_flow(ui: Ui, scene: Scene, curves: Mapping[int, Curve]) -> None:
    """`curves` lead out of the state that is backed up, by next state."""
    flow = scene.flow
    if flow is None:
        return
    share = ui.motion.appear(("flow", flow.backup), flow.seconds)
    steady = 1 - (1 - share) ** (1 / 3)  # undoes the easing, so that there is time to read them
    for next_state, value in flow.values.items():
        if share < 1 and next_state in curves:
            draw_chip(ui, short(scene.number, value), curves[next_state].at(1 - steady))
