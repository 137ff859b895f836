"""States as nodes, joined by arrows."""

import math
from dataclasses import replace

from game.screens.rover.figures import draw_figure
from game.screens.rover.transitions import Transitions
from game.screens.rover.world.legend import draw_header, header_height
from game.screens.rover.world.links import Link, draw_flow, draw_links, link_label, ways_from
from game.screens.rover.world.marks import mark_alike, pointed_state
from game.screens.rover.world.scene import Scene
from game.screens.rover.world.tiles import draw_tile, draw_walker
from game.ui.arrows import Curve, arrow
from game.ui.box import Box, Point, between
from game.ui.interface import Ui
from game.ui.numerals import compact
from game.ui.theme import CARD_RADIUS, SMALL, SMALL_NUMBER, STRONG
from learning.markov.layouts import Graph
from learning.markov.rows import END, Transition

FEW_NODES, ROOMY_NODES, MOST_NODES = 3, 8, 12
MOST_ARROWS = 20  # with more, only those out of one state are drawn


def draw_graph(ui: Ui, box: Box, scene: Scene) -> list[Box]:
    ui.fill(box, ui.theme.card, CARD_RADIUS)
    header, room = box.inset(14, 2).cut_top(header_height(box))
    draw_header(ui, header, scene, on_mars=False)
    room, size = room.cut_bottom(10)[1], len(scene.model.states)
    width, height = (70, 32) if size > ROOMY_NODES else (92, 50) if room.h > 260 else (84, 44)
    if size > FEW_NODES and room.h < 160:
        width, height = min(76, int(room.w / 4.5)), 32
    if size <= FEW_NODES and room.h > 200 and room.w > 600:
        width, height = 128, 72
    in_a_row = len({y for _, y in _positions(scene)}) == 1
    margin = 130 if scene.transitions else 0  # for loops and their labels
    across = min(room.w, 760) if in_a_row else min(room.w - margin, max(480, 3 * room.h))
    inside = room.centred(across - width, room.h - height - 4)
    if in_a_row and scene.q is not None:
        inside = inside.moved(0, -inside.h / 4)
    nodes = [Box.around(inside.at(*place), width, height) for place in _positions(scene)]
    links = [_link(ui, scene, each, nodes, room) for each in _shown(ui, scene)]
    labels = draw_links(ui, scene, links, ui.theme.text, 62)
    if in_a_row and scene.q is not None and scene.transitions is None:
        _draw_actions(ui, scene, nodes, room)
    for state, node in enumerate(nodes):
        ui.layer += 1
        draw_tile(ui, scene, state, node)
        if in_a_row:
            under = Box(node.x - 10, node.bottom + 6, node.w + 20, box.bottom - node.bottom - 10)
            _list_action_values(ui, scene, state, under)
    mark_alike(ui, scene, nodes)
    draw_walker(ui, scene, nodes)
    draw_flow(ui, scene, ways_from(scene.lit, links), labels)
    return nodes


def _draw_actions(ui: Ui, scene: Scene, nodes: list[Box], room: Box) -> None:
    """Where each action can lead, by its name and without its chances."""
    model = scene.model
    for state in range(len(nodes)):
        actions_to: dict[int, list[str]] = {}
        for action, name in enumerate(model.actions):
            for transition in Transitions(model, action).out_of(state):
                actions_to.setdefault(transition.next_state, []).append(name)
        for to, names in actions_to.items():
            arrows = replace(scene, transitions=Transitions(model))
            _, curve, (_, y) = _link(ui, arrows, Transition(state, to, 1, 0), nodes, room)
            arrow(ui, curve, ui.theme.muted, 1.8)
            if to == END:
                ui.fill(Box.around(curve.end, 9, 9), ui.theme.text, 2)
            width = max(34, abs(curve.end[0] - curve.start[0]))
            several = "any" if len(actions_to) == 1 else f"{len(names)} of them"
            text = names[0] if len(names) == 1 else several
            label = Box.around((curve.at(0.5)[0], y), width, 14)
            ui.text(text, label, SMALL, align="centre", elide=True)


def _list_action_values(ui: Ui, scene: Scene, state: int, room: Box) -> None:
    """The highest first, and as many as fit."""
    values = [] if state == scene.hidden else scene.action_values(state)
    lines, fitting = [f"Q({name}) = {compact(q, 5)}" for name, q in values], int(room.h // 16)
    if len(lines) > fitting > 1:
        lines[fitting - 1 :] = [f"and {len(lines) - fitting + 1} more"]
    for at, line in enumerate(lines[:fitting]):
        row, style = room._replace(y=room.y + 16 * at, h=16), SMALL if at else STRONG.sized(12)
        draw_figure(ui, line, row, style, ui.theme.text)


def _positions(scene: Scene) -> list[Point]:
    """Those of the layout; or else clockwise round an ellipse, from its left."""
    layout, size = scene.model.layout, len(scene.model.states)
    if isinstance(layout, Graph) and layout.positions:
        return list(layout.positions)
    if size == 1:
        return [(0.5, 0.5)]
    angles = [math.tau * state / size for state in range(size)]
    return [(0.5 - math.cos(angle) / 2, 0.5 - math.sin(angle) / 2) for angle in angles]


def _shown(ui: Ui, scene: Scene) -> list[Transition]:
    if scene.transitions is None:
        return []
    rows = [scene.transitions.out_of(state) for state in range(len(scene.model.states))]
    if sum(map(len, rows)) <= MOST_ARROWS:
        return [each for row in rows for each in row]
    pointed = pointed_state(ui, scene)
    return rows[max(0, scene.lit) if pointed is None else pointed]


def _link(ui: Ui, scene: Scene, transition: Transition, nodes: list[Box], room: Box) -> Link:
    state, to = transition[:2]
    node, half_label = nodes[state], ui.text_width(link_label(scene, transition), SMALL_NUMBER) / 2
    half_label = min(31, half_label)
    outwards = 1 if node.centre[0] > room.centre[0] else -1
    x, y = node.centre[0] + outwards * (node.w / 2 + 2), node.centre[1]
    if to == state and len(nodes) > ROOMY_NODES and abs(node.centre[0] - room.centre[0]) < node.w:
        return _loop_inwards(transition, node, room)
    if to == state:
        far = x + outwards * 34
        loop = Curve((x, y - 9), (far, y - 22), (far, y + 22), (x, y + 9))
        return Link(transition, loop, (x + outwards * (29 + half_label), y))
    if to == END:
        if any(each.next_state == state for each in _shown(ui, scene) if each.state == state):
            curve = Curve.bowed((x, y + 14), (x + outwards * 24, y + 22))  # under its loop
            return Link(transition, curve, (x + outwards * (32 + half_label), y + 22))
        curve = Curve.bowed((x, y), (x + outwards * min(72, room.w / 9), y))
        return Link(
            transition, curve, (x + outwards * max(half_label + 4, min(32, room.w / 20)), y - 13)
        )
    assert scene.transitions
    returns = any(back.next_state == state for back in scene.transitions.out_of(to))
    start, end = _edge(node, nodes[to].centre), _edge(nodes[to], node.centre)
    length = math.dist(start, end) or 1
    left = (end[1] - start[1]) / length, (start[0] - end[0]) / length
    if returns:
        start, end = ((px + 6 * left[0], py + 6 * left[1]) for px, py in (start, end))
    curve = Curve.bowed(start, end, 7 * returns)
    middle, aside = curve.at(0.45), 9 + half_label * abs(left[0])
    return Link(transition, curve, (middle[0] + left[0] * aside, middle[1] + left[1] * aside))


def _loop_inwards(transition: Transition, node: Box, room: Box) -> Link:
    """At the top or the bottom of a full ring, a node has neighbours on both sides."""
    way = 1 if node.centre[1] < room.centre[1] else -1
    x, y = node.centre[0], node.centre[1] + way * (node.h / 2 + 2)
    loop = Curve((x - 9, y), (x - 22, y + way * 30), (x + 22, y + way * 30), (x + 9, y))
    return Link(transition, loop, (x, y + way * 32))


def _edge(node: Box, towards: Point) -> Point:
    """Where the way from the node's centre leaves it."""
    across, down = (abs(far - near) or 1e-9 for far, near in zip(towards, node.centre, strict=True))
    share = min((node.w / 2 + 3) / across, (node.h / 2 + 3) / down, 0.5)
    return between(node.centre, towards, share)
