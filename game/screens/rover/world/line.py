"""States in a row: bars above, the chain below, and on Mars the sites and the rover between."""

import math
from dataclasses import replace
from typing import NamedTuple

from game.screens.rover import mars
from game.screens.rover.figures import draw_figure
from game.screens.rover.world import marks, trail
from game.screens.rover.world.bars import Bar, draw_bar
from game.screens.rover.world.legend import draw_legend, header_height
from game.screens.rover.world.links import Link, draw_flow, draw_links, ways_from
from game.screens.rover.world.scene import Invitation, Scene, Walker
from game.screens.rover.world.terrain import draw_part
from game.ui.arrows import Curve
from game.ui.box import Box, between
from game.ui.interface import Ui
from game.ui.numerals import compact
from game.ui.theme import (
    BOLD_NUMBER,
    CARD_RADIUS,
    HEADLINE,
    LEAD,
    SMALL,
    STRONG,
    Colour,
    faded,
)
from learning.markov.layouts import Line
from learning.markov.model import Model
from learning.markov.rows import END, Transition

NARROWEST_SITE = 44
NODE = 14  # radius
HAZE = 52  # how far it reaches above the nodes
SPINS = 14  # radians, in one slip


class Row(NamedTuple):
    columns: list[Box]
    node_y: float
    site_y: float
    site_width: float
    sky_ink: Colour
    ground_ink: Colour

    def x(self, state: int) -> float:
        return self.columns[state].centre[0]


def draw_line(ui: Ui, box: Box, scene: Scene) -> list[Box]:
    model = scene.model
    on_mars = model.layout == Line(mars=True)
    row = _draw_ground(ui, box, scene, on_mars)
    sky_bottom = row.site_y - 0.8 * row.site_width
    if model.alike:
        sky_bottom = min(sky_bottom, row.node_y - HAZE - 3)
    if scene.invitation:
        _invite(ui, scene.invitation, box._replace(h=sky_bottom - box.y), row.sky_ink)
    else:
        rest = draw_legend(ui, box.inset(14, 2).cut_top(header_height(box))[0], scene, row.sky_ink)
        trail.draw_key(ui, rest, replace(scene, path=(), best_path=()), row.sky_ink)
    _draw_haze(ui, scene, row)
    if scene.transitions is None:  # or else their arrows have the room
        _draw_trail(ui, scene, row)
    for state, column in enumerate(row.columns):
        pointed = marks.offer_state(ui, scene, state, column)
        sky = column._replace(h=sky_bottom - column.y)
        if scene.q is not None:
            words, sky = sky.cut_bottom(16, 2)
            _draw_action_values(ui, scene, state, words, row.sky_ink)
        if scene.policy is not None and sky.h > 70:
            sign, sky = sky.cut_bottom(min(34, max(24, box.h / 12)), 2)
            marks.draw_policy(ui, scene, state, sign, row.sky_ink)
        if not scene.invitation:
            _draw_bar(ui, scene, state, sky, row.sky_ink)
        if on_mars:
            centre, terminal = (row.x(state), row.site_y), bool(model.terminal[state])
            mars.draw_site(ui, centre, row.site_width, _reward_kind(model, state), terminal)
        _draw_node(ui, scene, state, row, pointed)
    if scene.walker:
        (_drive if on_mars else _hop)(ui, scene, scene.walker, row)
    links = _links(scene, row)
    labels = draw_links(ui, scene, links, row.ground_ink, row.columns[0].w * 0.62)
    draw_flow(ui, scene, ways_from(scene.lit, links), labels)
    return row.columns


def _draw_ground(ui: Ui, box: Box, scene: Scene, on_mars: bool) -> Row:
    size = len(scene.model.states)
    margin = 16 if on_mars else 40  # room for an arrow off either end
    inside = box.inset(margin, 0).cut_top(header_height(box))[1].cut_bottom(box.h / 40)[1]
    inside = inside.centred(min(inside.w, 190 * size), inside.h)
    node_y = inside.bottom - (48 if scene.transitions else 24)
    columns = inside._replace(h=node_y + NODE - inside.y).columns(size)
    if not on_mars:
        ui.fill(box, ui.theme.card, CARD_RADIUS)
        return Row(columns, node_y, node_y - 42, 0, ui.theme.text, ui.theme.text)
    width, site_y = min(0.84 * columns[0].w, 0.24 * box.h), node_y - 34 - box.h / 30
    mars.draw_landscape(ui, box, site_y - 0.3 * width)
    light = mars.light_of(ui)
    return Row(columns, node_y, site_y, width, light.sky_ink, light.ground_ink)


def _invite(ui: Ui, invitation: Invitation, sky: Box, ink: Colour) -> None:
    width = min(sky.w - 80, 540)
    height = HEADLINE.line_height + 4 + ui.paragraph_height(invitation.text, width, LEAD)
    title, text = sky.centred(width, height).cut_top(HEADLINE.line_height, 4)
    ui.text(invitation.title, title, HEADLINE, ink, "centre")
    ui.paragraph(invitation.text, text, LEAD, ink, "centre")


def _reward_kind(model: Model, state: int) -> mars.RewardKind:
    if (reward := model.state_reward[state]) > 0:
        return "large" if reward > model.state_reward.max() / 2 else "small"
    return "negative" if reward else "none"


def _draw_bar(ui: Ui, scene: Scene, state: int, sky: Box, ink: Colour) -> None:
    if scene.shown_or_exact is None:
        return
    arrays = scene.shown, scene.exact
    own, exact = (None if a is None or state == scene.hidden else a[state] for a in arrays)
    texts = scene.written(scene.shown, state), scene.written(scene.exact, state) * (sky.h > 44)
    draw_bar(
        ui, Bar((scene.key, state), (own, exact), texts, state == scene.lit), sky, scene.span, ink
    )


def _draw_action_values(ui: Ui, scene: Scene, state: int, box: Box, ink: Colour) -> None:
    """Side by side, with the best in bold, if they fit."""
    model = scene.model
    if scene.q is None or state == scene.hidden or model.terminal[state]:
        return
    offered = {a: q for a, q in enumerate(scene.q[state].tolist()) if not math.isnan(q)}
    texts = [f"{marks.action_sign(model, a)} {compact(q, 4)}" for a, q in offered.items()]
    width = max((ui.text_width(text, STRONG.sized(11)) for text in texts), default=0) + 5
    if width * len(texts) <= box.w:
        places = box.centred(width * len(texts), box.h).columns(len(texts))
        for text, q, place in zip(texts, offered.values(), places, strict=True):
            style = STRONG if q == max(offered.values()) > min(offered.values()) else SMALL
            ui.text(text, place, style.sized(11), ink, "centre")


def _draw_trail(ui: Ui, scene: Scene, row: Row) -> None:
    """Between the nodes: rightward steps above their middle, and leftward ones below it."""
    ends = []
    for state, to, action, _ in scene.recent:
        way = (to > state) - (to < state) or marks.heading_of(scene.model, action) or 1
        x, y = row.x(state) + way * (NODE + 4), row.node_y - way * 7
        ends.append(((x, y), (x + way * 14 if to == state else row.x(to) - way * (NODE + 4), y)))
    trail.draw_strokes(ui, trail.trail_strokes(scene, ends), 6, row.ground_ink)


def _draw_haze(ui: Ui, scene: Scene, row: Row) -> None:
    """One cloud over each run of states that look alike."""
    for sign, states in marks.alike_groups(scene.model).items():
        for first in (state for state in states if state - 1 not in states):
            last = next(state for state in states if state >= first and state + 1 not in states)
            left, right = row.columns[first].x + 4, row.columns[last].right - 4
            haze = Box(left, row.node_y - HAZE, right - left, HAZE + NODE + 6)
            ui.fill(haze, faded(ui.theme.accent, 0.13), 16)
            words = haze.inset(4, 3).cut_top(16)[0]
            texts = f"{sign} These look alike to a learner", f"{sign} alike", sign
            text = next((each for each in texts if ui.text_width(each, SMALL) <= words.w), sign)
            ui.text(text, words, SMALL, row.ground_ink, "centre")


def _draw_node(ui: Ui, scene: Scene, state: int, row: Row, pointed: bool) -> None:
    theme, name, lit = ui.theme, scene.model.states[state], state == scene.lit
    width = max(2 * NODE, min(ui.text_width(name, STRONG) + 10, row.columns[state].w * 0.5))
    node = Box.around((row.x(state), row.node_y), width, 2 * NODE)
    ground = theme.accent if lit else theme.raised
    ui.fill(node, theme.hovered(ground) if pointed else ground, NODE)
    if scene.model.alike:
        ui.outline(node, theme.faint, NODE)
    if scene.model.terminal[state]:
        ui.outline(node.inset(-3), row.ground_ink, NODE + 3, 1.5)
    ink = theme.on_accent if lit else theme.text
    ui.text(name, node.inset(1, 0), STRONG, ink, "centre", elide=True)
    reward = Box.around((row.x(state), row.node_y - NODE - 11), row.columns[state].w * 0.5, 14)
    draw_figure(ui, scene.reward_label(state), reward, BOLD_NUMBER, row.ground_ink)


def _links(scene: Scene, row: Row) -> list[Link]:
    """Arrows that pass over other states are drawn only out of the lit one."""
    if scene.transitions is None:
        return []
    return [
        _link(each, row)
        for state in range(len(row.columns))
        for each in scene.transitions.out_of(state)
        if state == scene.lit or each.next_state == END or abs(each.next_state - state) <= 1
    ]


def _link(transition: Transition, row: Row) -> Link:
    """Rightward arrows run above the row of nodes, and leftward ones below it."""
    state, to = transition[:2]
    x, y, spacing = row.x(state), row.node_y, row.columns[0].w
    if to == state:
        loop = Curve((x + 7, y + NODE), (x + 19, y + 41), (x - 19, y + 41), (x - 7, y + NODE + 1))
        return Link(transition, loop, (x, y + 43))
    if to == END:
        way = 1 if 2 * state >= len(row.columns) else -1
        margin = 6 if row.site_width else 24
        reach = spacing / 2 + margin if state in (0, len(row.columns) - 1) else NODE + 12
        curve = Curve.bowed((x + way * (NODE + 3), y), (x + way * reach, y))
        return Link(transition, curve, (curve.at(0.55)[0], y - 13))
    way, bow = 1 if to > state else -1, 6 if abs(to - state) == 1 else 26
    ends = (x + way * (NODE + 3), y - way * 5), (row.x(to) - way * (NODE + 3), y - way * 5)
    curve = Curve.bowed(*ends, bow)
    return Link(transition, curve, (curve.at(0.5)[0], y - way * (bow + 15)))


def _drive(ui: Ui, scene: Scene, walker: Walker, row: Row) -> None:
    share, start = marks.progress_of(ui, scene), walker.start
    way = (walker.state > start) - (walker.state < start) or walker.heading or 1
    facing = ui.motion.ease((scene.key, "facing"), way, min(0.35, walker.seconds / 2))
    x = row.x(start) + (row.x(walker.state) - row.x(start)) * share
    width = row.site_width
    turn, slipping = x / (mars.WHEEL_RADIUS * width), 0.0
    if start == walker.state and share < 1:
        turn, slipping = turn + way * SPINS * (share - 1), min(1.0, 12 * (1 - share))
    mars.draw_rover(ui, (x, row.site_y + 0.06 * width), width, facing, turn, slipping)


def _hop(ui: Ui, scene: Scene, walker: Walker, row: Row) -> None:
    share, y = marks.progress_of(ui, scene), row.node_y - NODE
    x, _ = between((row.x(walker.start), y), (row.x(walker.state), y), share)
    heading = 180 * (walker.state < walker.start)
    draw_part(ui, "rover", (x + NODE + 10, y - 4 - 60 * share * (1 - share)), 24, heading)
