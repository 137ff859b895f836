"""A node of a graph as a tile tinted by its value."""

from game.screens.rover.figures import draw_figure
from game.screens.rover.words import state_in_words
from game.screens.rover.world import marks
from game.screens.rover.world.scene import Scene
from game.screens.rover.world.terrain import draw_part
from game.ui.box import Box, between
from game.ui.interface import Ui
from game.ui.theme import BOLD_NUMBER, SMALL_NUMBER, STRONG, Style

RADIUS = 12
USUAL_HEIGHT = 50  # a taller tile has larger type


def draw_tile(ui: Ui, scene: Scene, state: int, tile: Box) -> None:
    theme, tint = ui.theme, scene.shown_or_exact
    lean = 0 if tint is None or state == scene.hidden else tint[state] / scene.largest
    ground = theme.value_colour(ui.motion.ease((scene.key, "tile", state), 0.5 + 0.5 * lean))
    pointed = marks.offer_state(ui, scene, state, tile)
    ui.fill(tile, theme.hovered(ground) if pointed else ground, RADIUS)
    if scene.model.terminal[state]:
        ui.outline(tile.inset(2), theme.on_scale, RADIUS - 2)
    if state == scene.lit:
        ui.outline(tile.inset(-1), theme.accent, RADIUS + 1, 2.5)
    inside, zoom = tile.inset(3, 2), max(1, tile.h / USUAL_HEIGHT)
    lines = _lines(ui, scene, state, inside._replace(w=inside.w / zoom))
    rows = inside.centred(inside.w, min(inside.h, 16 * zoom * len(lines))).rows(len(lines))
    for (text, style), row in zip(lines, rows, strict=True):
        draw_figure(ui, text, row, style.sized(zoom * style.size), theme.on_scale)


def _lines(ui: Ui, scene: Scene, state: int, room: Box) -> list[tuple[str, Style]]:
    """From the top: name, actions and reward, value, and exact value, as far as there is room."""
    style, model, reward = STRONG.sized(12), scene.model, scene.reward_label(state)
    spare = room.w - ui.text_width(f"{model.states[state]}: ", style)
    actions = marks.actions_to_fit(ui, scene, state, spare)
    name = f"{model.states[state]}: {actions}" if actions else state_in_words(model, state)
    fits = ui.text_width(f"{name}  {reward}", style) <= room.w + 8
    lines = [(f"{name}  {reward}".strip() if fits else name, style)]
    if value := scene.written(scene.shown, state):
        lines.append((value, BOLD_NUMBER))
    if scene.exact is not None and room.h >= 13 * (len(lines) + 1):
        lines.append((f"({scene.written(scene.exact, state)})", SMALL_NUMBER.sized(10)))
    return lines


def draw_walker(ui: Ui, scene: Scene, tiles: list[Box]) -> None:
    if walker := scene.walker:
        share = marks.progress_of(ui, scene)
        start, end = tiles[walker.start], tiles[walker.state]
        x, y = between((start.x, start.y), (end.x, end.y), share)
        draw_part(ui, "rover", (x + 2, y + 2 - 30 * share * (1 - share)), 0.45 * end.h)
