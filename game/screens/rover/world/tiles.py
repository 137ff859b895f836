"""A state as a tile tinted by its value, for grids and graphs."""

from game.screens.rover.world.marks import (
    LEGEND_HEIGHT,
    draw_legend,
    draw_policy,
    draw_token,
    offer_state,
    progress_of,
)
from game.screens.rover.world.scene import Scene, short
from game.ui.box import Box, between
from game.ui.interface import Ui
from game.ui.theme import BOLD_NUMBER, CARD_RADIUS, SMALL_NUMBER, STRONG
from game.ui.widgets import scale_legend


def draw_ground(ui: Ui, box: Box, scene: Scene, names_exact: bool = True) -> Box:
    """A card with the legend and the colour scale. Gives the room under them."""
    ui.fill(box, ui.theme.card, CARD_RADIUS)
    top, rest = box.inset(14, 2).cut_top(LEGEND_HEIGHT)
    if scene.values is not None:
        scale, top = top.cut_right(150, 8)
        size = max(-scene.span[0], scene.span[1])
        ends = (
            ("low", "high")
            if scene.hidden >= 0
            else (short(scene.number, each) for each in (-size, size))
        )
        scale_legend(ui, scale, *ends)
    shown = scene if names_exact else Scene(scene.model, scene.number, scene.values, scene.caption)
    draw_legend(ui, top, shown, ui.theme.muted, outlines=False)
    return rest.cut_bottom(10)[1]


def draw_tile(ui: Ui, scene: Scene, state: int, tile: Box, radius: float, name: str = "") -> None:
    """From the top: name and reward, value, and exact value, as far as there is room."""
    theme, model = ui.theme, scene.model
    known = scene.values is not None and state != scene.hidden
    shade = scene.shade(scene.values[state]) if scene.values is not None and known else 0.5
    ground = theme.value_colour(ui.motion.ease(("tile", state), shade))
    pointed = offer_state(ui, scene, state, tile)
    ui.fill(tile, theme.hovered(ground) if pointed else ground, radius)
    if model.terminal[state]:
        ui.outline(tile.inset(2), theme.on_scale, max(0, radius - 2))
    if state == scene.lit:
        ui.outline(tile.inset(-1), theme.accent, radius + 1, 2.5)
    inside, ink = tile.inset(3, 2), theme.on_scale
    value = scene.written(scene.values, state)
    if scene.policy is not None and not name and not model.terminal[state]:
        has_room = value and inside.w >= 60
        sign, inside = inside.cut_right(min(30, inside.w * 0.34) if has_room else inside.w)
        draw_policy(ui, scene, state, sign.centred(sign.w, min(30, sign.h)), ink)
    heading = f"{name}  {scene.reward_label(state)}".strip()
    lines = [(value, BOLD_NUMBER.sized(13 if inside.w >= 44 else 10))] if value else []
    if heading and (name or not lines or inside.h >= 39):
        lines.insert(0, (heading, STRONG.sized(12) if name else SMALL_NUMBER))
    if scene.exact is not None and inside.h >= 13 * (len(lines) + 1):
        lines.append((f"({scene.written(scene.exact, state)})", SMALL_NUMBER.sized(10)))
    rows = inside.centred(inside.w, min(inside.h, 16 * len(lines))).rows(len(lines))
    for (text, style), row in zip(lines, rows, strict=True) if inside.w >= 24 else ():
        ui.text(text, row, style, ink, "centre", elide=True)


def draw_walker(ui: Ui, scene: Scene, tiles: list[Box]) -> None:
    if walker := scene.walker:
        share = progress_of(ui, walker)
        start = tiles[walker.state if walker.came_from is None else walker.came_from]
        end = tiles[walker.state]
        x, y = between((start.x, start.y), (end.x, end.y), share)
        draw_token(ui, (x + 5, y + 5 - 30 * share * (1 - share)), 6)
