"""Transition arrows with their probabilities, and the values that flow back along them."""

import math
from collections.abc import Mapping
from functools import partial
from typing import NamedTuple

from game.screens.rover.figures import short, signed
from game.screens.rover.transitions import pointed_transition
from game.screens.rover.world.scene import Scene
from game.ui.arrows import Curve, arrow
from game.ui.box import Box, Point
from game.ui.controls import Control
from game.ui.interface import Ui
from game.ui.theme import SMALL_NUMBER, Colour, faded
from learning.markov.rows import END, Transition

KEY = "rover.arrow"  # for a scene with the usual key


class Link(NamedTuple):
    transition: Transition
    curve: Curve
    label_at: Point


def link_label(scene: Scene, transition: Transition) -> str:
    pays = signed(scene.number, transition.reward)
    return short(scene.number, transition.probability) + (f" ({pays})" if pays else "")


def draw_links(
    ui: Ui, scene: Scene, links: list[Link], ink: Colour, room: float
) -> dict[Curve, Box]:
    """Gives the labels' places. One may be `room` wide, and is left out if it covers another."""
    transitions, pointed = scene.transitions, pointed_transition(ui)
    if transitions is None:
        return {}
    labels: dict[Curve, Box] = {}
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
        tip = transitions.tip(transition, scene.number) if lit else "A transition."
        group = f"{scene.key}.arrow"
        ui.offer(Control(f"{group}.{state}.{to}", reach, tip, click, group=group))
        if any(map(place.overlaps, labels.values())):
            continue
        labels[curve] = place
        if lit:
            ui.fill(place.inset(-4, -2), ui.theme.accent, 8)
        ui.text(label, place, SMALL_NUMBER, ui.theme.on_accent if lit else ink, "centre")
    return labels


def ways_from(state: int, links: list[Link]) -> dict[int, Curve]:
    return {each.next_state: curve for each, curve, _ in links if each.state == state}


def draw_flow(ui: Ui, scene: Scene, ways: Mapping[int, Curve], labels: Mapping[Curve, Box]) -> None:
    """Values travel back along `ways`, which are by next state, and keep clear of `labels`."""
    if (flow := scene.flow) is None:
        return
    share = ui.motion.appear((scene.key, "flow", flow.backup), flow.seconds, steadily=True)
    for next_state, value in flow.values.items():
        if share < 1 and (way := ways.get(next_state)):
            text = short(scene.number, value)
            chip = Box.around(
                way.at(0.85 - 0.7 * share), ui.text_width(text, SMALL_NUMBER) + 10, 16
            )
            if way in labels:
                chip = chip.moved(*_clearance(way, chip, labels))
            ui.layer += 1
            ui.fill(chip, ui.theme.accent, 8)
            ui.text(text, chip, SMALL_NUMBER, ui.theme.on_accent, "centre")


def _clearance(way: Curve, chip: Box, labels: Mapping[Curve, Box]) -> Point:
    """The chip's offset from its arrow: away from the label, or past it if another is there."""
    middle, label = way.at(0.5), labels[way]
    gap = math.dist(middle, label.centre)
    across, down = ((on - off) / gap for on, off in zip(middle, label.centre, strict=True))
    needed = 1 + (abs(across) * (chip.w + label.w) + abs(down) * (chip.h + label.h)) / 2
    aside = max(0, needed - gap)
    passing = Box.around(middle, chip.w, chip.h).moved(across * aside, down * aside)
    if any(passing.overlaps(other) for other in labels.values() if other != label):
        aside = -needed - gap - 4
    return across * aside, down * aside
