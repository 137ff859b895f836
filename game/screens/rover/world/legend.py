"""The line at the top of a world that says what its numbers and colours are."""

from typing import Literal

from game.screens.rover import mars
from game.screens.rover.figures import short
from game.screens.rover.world import marks, trail
from game.screens.rover.world.scene import Scene
from game.ui.box import Box
from game.ui.interface import Ui
from game.ui.theme import SMALL, TIGHT, Colour
from game.ui.widgets import scale_legend


def header_height(card: Box) -> float:
    return 30 if card.h >= 230 else 22


def draw_header(
    ui: Ui, box: Box, scene: Scene, *, on_mars: bool, with_key: bool = False, aside: str = ""
) -> None:
    """For tinted states: the captions, the colour scale and, where there is room, the rest."""
    light, (low, _, high) = mars.light_of(ui), ui.theme.scale
    ink = light.ground_ink if on_mars else ui.theme.muted
    if scene.shown_or_exact is not None:
        scale, box = box.cut_right(min(160, max(130, 0.3 * box.w)), 8)
        ends = [short(scene.number, sign * scene.largest) for sign in (-1, 1)]
        colours = (low, light.soil, high) if on_mars else ui.theme.scale
        first, last = ends if scene.hidden < 0 else ("low", "high")
        scale_legend(ui, scale, first, last, colours, ink)
    if with_key:
        key, box = box.cut_right(trail.key_width(ui, scene), 4)
        trail.draw_key(ui, key, scene, ink)
    box = draw_legend(ui, box, scene, ink, outlines=False)
    if ui.text_width(aside, SMALL) <= box.w:
        ui.text(aside, box, SMALL, ink)


def draw_legend(ui: Ui, box: Box, scene: Scene, ink: Colour, outlines: bool = True) -> Box:
    """Names the values and the exact ones, from the left. Gives the rest of the row."""
    if scene.shown is not None:
        box = draw_entry(ui, box, scene.caption, ink, "bar" if outlines else "")
    if scene.exact is not None:
        caption = scene.exact_caption if outlines else f"({scene.exact_caption})"
        box = draw_entry(ui, box, caption, ink, "outline" if outlines else "")
    if scene.model.alike and not outlines:
        box = draw_entry(ui, box, f"{marks.ALIKE} look alike to a learner", ink)
    if outlines and (shown := scene.transitions) and shown.model.has_actions:
        box = draw_entry(ui, box, f"Transition probabilities for {shown.whose}", ink)
    return box


def draw_entry(
    ui: Ui, box: Box, caption: str, ink: Colour, swatch: Literal["", "bar", "outline"] = ""
) -> Box:
    if box.w < 40:
        return box
    if swatch:
        place, box = box.cut_left(11, TIGHT)
        if swatch == "outline":
            ui.outline(place.centred(11, 13), ink, 2, 1.5)
        else:
            ui.fill(place.centred(11, 13), ui.theme.value_colour(1), 2)
    words, box = box.cut_left(min(box.w, ui.text_width(caption, SMALL) + 2), 18)
    ui.text(caption, words, SMALL, ink, elide=True)
    return box
