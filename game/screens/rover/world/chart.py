"""Values and actions plotted against the state, where states are amounts or too many to draw."""

import numpy as np
import pygame

from game.screens.rover.derived import remembered, remembered_across_gamma
from game.screens.rover.world.marks import draw_token, offer_picture
from game.screens.rover.world.scene import Scene
from game.ui.axes import Axis
from game.ui.box import Box
from game.ui.chart import Plot, Series, axes, legend
from game.ui.interface import Ui
from game.ui.theme import Colour
from game.ui.widgets import card
from learning.markov.dynamics import Flags, Floats
from learning.markov.layouts import Chart
from learning.markov.model import Model

MOST_POINTS = 240


def draw_chart(ui: Ui, box: Box, scene: Scene) -> list[Box]:
    model, room, theme = scene.model, card(ui, box), ui.theme
    labels = model.layout if isinstance(model.layout, Chart) else Chart("state, from 0")
    across = Axis(0, max(1, len(model.states) - 1), labels.state_label, whole=True)
    curves = [
        (scene.exact_caption, scene.exact, theme.muted),
        (scene.caption, scene.shown, theme.good),
    ]
    limits = scene.span
    if scene.shown_or_exact is None:
        curves = [("Reward for being in each state", model.state_reward, theme.good)]
        limits = Scene(model, scene.number, model.state_reward).span
    # A last state that only ends the episode would make the curve plunge at its peak.
    shown = len(model.states) - (isinstance(model.layout, Chart) and bool(model.terminal[-1]))
    series = [
        Series(name, *outline_of(y[: shown or 1]), ink) for name, y, ink in curves if y is not None
    ]
    room = legend(ui, room, series[::-1])
    if scene.policy is not None:
        room, lower = room.columns(2, 16)
        _draw_actions(ui, lower, scene, scene.policy, across, labels.action_label)
    plot = axes(ui, room, across, Axis.spanning(limits))
    with ui.clipped(plot.box.inset(-3)):
        for curve in series:
            ui.polyline(plot.points(curve.x, curve.y), curve.colour, 1 + (curve is series[-1]))
    _mark_states(ui, plot, scene)
    last = len(model.states) - 1
    offer_picture(ui, scene, plot.box, lambda x, _: min(last, round(x * across.high)))
    return []


@remembered
def outline_of(values: Floats) -> tuple[Floats, Floats]:
    """A long curve as the lowest and highest value of each stretch, so that no spike is lost."""
    if len(values) <= MOST_POINTS:
        return np.arange(len(values), dtype=float), values
    firsts = np.linspace(0, len(values), MOST_POINTS // 2, endpoint=False).astype(int)
    lasts = np.append(firsts[1:], len(values)) - 1
    low, high = np.minimum.reduceat(values, firsts), np.maximum.reduceat(values, firsts)
    rising = values[firsts] <= values[lasts]
    heights = np.where(rising, low, high), np.where(rising, high, low)
    return np.column_stack((firsts, lasts)).ravel().astype(float), np.column_stack(heights).ravel()


def _mark_states(ui: Ui, plot: Plot, scene: Scene) -> None:
    if scene.lit >= 0:
        x = plot.point(scene.lit, 0)[0]
        ui.rule((x, plot.box.y), (x, plot.box.bottom), ui.theme.accent)
    if scene.walker:
        state = ui.motion.ease((scene.key, "token"), scene.walker.state, scene.walker.seconds)
        draw_token(ui, (plot.point(state, 0)[0], plot.box.bottom), 5)


def _draw_actions(
    ui: Ui, box: Box, scene: Scene, policy: Floats | Flags, across: Axis, label: str
) -> None:
    """A dot for each action that the policy takes. Actions count from 1, unless one is "0"."""
    count, first = len(scene.model.actions), int(scene.model.actions[0] != "0")
    names = ", ".join(f"{at} {name}" for at, name in enumerate(scene.model.actions[:2], first))
    dotted = f"A dot for each {label} that the policy picks"
    title = names if count == 2 and first and len(names) < 32 else dotted
    plot = axes(ui, box, across, Axis(first - 1, first + count, title, whole=True))
    dot = max(2, round(3.5 * ui.scale))
    dots = _dots(scene.model, policy, ui.pixels(plot.box).size, dot, ui.theme.warning)
    ui.image(dots, plot.box.centre)
    _mark_states(ui, plot, scene)


@remembered_across_gamma
def _dots(
    model: Model, policy: Floats | Flags, pixels: tuple[int, int], dot: int, colour: Colour
) -> pygame.Surface:
    action, (width, height) = model.action_of_pair, pixels
    taken = (policy > 0) & (action >= 0)
    x = model.state_of_pairs()[taken].astype(int) * width // max(1, len(model.states) - 1)
    y = height - (action[taken].astype(int) + 1) * height // (len(model.actions) + 1)
    corners = np.zeros((height + dot, width + dot), np.bool_)
    corners[y, x] = True
    sheet = pygame.image.frombytes(_grown(corners, dot).tobytes(), corners.shape[::-1], "P")
    sheet.set_palette_at(1, colour)
    sheet.set_colorkey(0)
    return sheet


def _grown(pixels: Flags, side: int) -> Flags:
    """Each pixel that is set becomes the top left corner of a square."""
    for _ in range(side - 1):
        pixels[1:] |= pixels[:-1]
        pixels[:, 1:] |= pixels[:, :-1]
    return pixels
