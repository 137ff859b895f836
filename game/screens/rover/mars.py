"""The Mars landscape, its sites and the rover, put together from the parts in `assets/art/mars`."""

import math
from functools import cache, lru_cache
from typing import Literal, NamedTuple
from xml.etree import ElementTree

import pygame

from game.assets import ROOT
from game.ui.box import Box, Point
from game.ui.interface import Ui
from game.ui.sprites import fill_of, from_svg
from game.ui.theme import CARD_RADIUS, Colour, rgb

RewardKind = Literal["none", "small", "large", "negative"]

WHEEL_RADIUS = 0.095  # as a share of the rover's width
ROCK, DEPTH, DEPTH_INK = rgb(0x86757A), rgb(0x1A0E16), rgb(0xFBEFE8)

_PANORAMA = (2400, 560)
_VALLEY = -500  # from the panorama's middle
_SITE_VIEW = Box(-60, -66, 120, 80)  # a pad and the rover are each 100 of these units wide
_ROVER_VIEW = Box(-55, -80, 110, 88)
_DUST_VIEW = Box(-85, -40, 125, 46)
_WHEEL_HALF_WIDTH = 4.5
_SPOKE_ANGLE = math.tau / 5
_POSES = 12  # of a turning wheel, of the dust, and of the rover from face on to side on


class Light(NamedTuple):
    name: str
    sky_ink: Colour
    ground_ink: Colour
    dust: Colour
    sun_height: float
    soil: Colour  # as seen from above


LIGHTS = {
    "light": Light("day", rgb(0x33200F), rgb(0x2B160A), rgb(0xC07F55), 135, rgb(0xF3D9B9)),
    "dark": Light("dusk", rgb(0xF6F2FA), rgb(0xFBEFE8), rgb(0xC99580), 17, rgb(0x4D333B)),
}


class Part(NamedTuple):
    svg: str
    attributes: dict[str, str]


def light_of(ui: Ui) -> Light:
    return LIGHTS[ui.theme.name]


def draw_landscape(ui: Ui, box: Box, horizon_y: float) -> None:
    """A card of sky and ground that meet at `horizon_y`, a y like that of `box`."""
    rect = ui.pixels(box)
    horizon, radius = round((horizon_y - box.y) * ui.scale), CARD_RADIUS * ui.scale
    look = (rect.size, horizon, radius, light_of(ui), ui.theme.background)
    ui.surface.blit(_landscape(*look), rect)


def draw_site(ui: Ui, centre: Point, width: float, reward_kind: RewardKind, terminal: bool) -> None:
    """A pad on the ground, with what is found there at its back, and a flag if it is terminal."""
    names = ["paints", f"{light_of(ui).name}-pad"]
    names += [] if reward_kind == "none" else [reward_kind]
    names += ["terminal"] * terminal
    _draw_svg(ui, _site(*names), _SITE_VIEW, centre, width)


def draw_drill_site(ui: Ui, centre: Point, width: float) -> None:
    _draw_svg(ui, _site(f"{light_of(ui).name}-pad", "drill"), _SITE_VIEW, centre, width)


def draw_rover(
    ui: Ui, foot: Point, width: float, facing: float, wheel_turn: float, slipping: float
) -> None:
    """The rover, standing on `foot`.

    `facing` runs from −1 (left) through 0 (the viewer) to 1. `wheel_turn` is in radians,
    clockwise. `slipping`, from 0 to 1, is how much dust the wheels throw up.
    """
    mirror = -1 if facing < 0 else 1
    roll = mirror * wheel_turn
    body = _rover(round(min(1, abs(facing)) * _POSES) / _POSES, _phase(roll / _SPOKE_ANGLE))
    _draw_svg(ui, f'<g transform="scale({mirror} 1)">{body}</g>', _ROVER_VIEW, foot, width)
    if slipping > 0:
        dust = _dust(_phase(roll / math.pi), light_of(ui).dust)
        view = _DUST_VIEW if mirror > 0 else _DUST_VIEW._replace(x=-_DUST_VIEW.right)
        cloud = f'<g transform="scale({mirror} 1)" opacity="{slipping:.1f}">{dust}</g>'
        _draw_svg(ui, cloud, view, foot, width)


@cache
def parts_of(name: str) -> dict[str, Part]:
    """The top-level elements of a drawing by id, back to front."""
    drawing = ElementTree.parse(ROOT / "art" / "mars" / f"{name}.svg").getroot()
    for element in drawing.iter():
        element.tag = element.tag.rpartition("}")[2]  # pygame's loader knows no namespaces
    return {
        part.attrib["id"]: Part(ElementTree.tostring(part, encoding="unicode"), part.attrib)
        for part in drawing
    }


@cache
def _site(*names: str) -> str:
    return "".join(parts_of("site")[name].svg for name in names)


def placed(svg: str, x: float, y: float, across: float, down: float) -> str:
    if across < 0.001:  # seen edge on
        return ""
    return f'<g transform="translate({x:.2f} {y:.2f}) scale({across:.4f} {down:.4f})">{svg}</g>'


def _draw_svg(ui: Ui, svg: str, view: Box, origin: Point, width: float) -> None:
    """The sprite's size does not depend on where it stands, so a moving one is rendered once."""
    unit = width * ui.scale / 100
    size = math.ceil(view.w * unit), math.ceil(view.h * unit)
    left, top = round(view.x * unit), round(view.y * unit)
    sprite = ui.sprites.call(from_svg, ui.sprites.call(placed, svg, -left, -top, unit, unit), size)
    ui.surface.blit(sprite, (round(origin[0] * ui.scale) + left, round(origin[1] * ui.scale) + top))


@lru_cache(maxsize=4)  # slow to draw, and a drag through γ = 1 switches between two sizes
def _landscape(
    size: tuple[int, int], horizon: int, radius: float, light: Light, page: Colour
) -> pygame.Surface:
    """A wider box sees more of the panorama. Only the plain sky and soil are stretched."""
    w, h = size
    unit = max(w / _PANORAMA[0], min(h, w / 2) / _PANORAMA[1])
    # With seven sites, the sun and Phobos stand between them, clear of their bars and numbers.
    sun_x = (0.5 + _VALLEY / _PANORAMA[0]) * w
    middle = sun_x - _VALLEY * unit
    places = {
        "sky": (w / 2, horizon, w, horizon / 100),
        "stars": (w / 2, 0, unit, unit),
        "sun": (sun_x, horizon - light.sun_height * unit, unit, unit),
        "phobos": (0.845 * w, 24 * unit, unit, unit),
        "mesas": (middle, horizon, unit, unit),
        "ground": (w / 2, horizon, unit, (h + 1 - horizon) / 100),
        "pebbles": (w / 2, horizon, unit, unit),
        "left-boulders": (0, h, unit, unit),
        "right-boulders": (w, h, unit, unit),
    }
    parts = parts_of("landscape")
    scene = "".join(placed(parts[name].svg, *place) for name, place in places.items())
    corners = card_corners(size, radius, page)
    return from_svg(parts_of(light.name)["paints"].svg + scene + corners, size).convert()


def card_corners(size: tuple[int, int], radius: float, page: Colour) -> str:
    """SVG that rounds off a picture, by covering its corners with the page's colour."""
    (w, h), corner = size, f'<path d="M0 0H1A1 1 0 0 0 0 1Z" {fill_of(page)}/>'
    return "".join(
        f'<g transform="translate({x} {y}) rotate({90 * turns}) scale({radius})">{corner}</g>'
        for turns, (x, y) in enumerate([(0, 0), (w, 0), (w, h), (0, h)])
    )


def _phase(cycles: float) -> float:
    return round(cycles * _POSES) % _POSES / _POSES


@lru_cache(maxsize=4 * _POSES)
def _rover(side_on: float, spoke_phase: float) -> str:
    """Flat parts turned about the vertical: sides narrow with the cosine, fronts with the sine."""
    face_on = math.sqrt(1 - side_on**2)
    widths = {"side": side_on, "front": face_on, "viewer": 1.0}
    drawn = []
    for svg, attributes in parts_of("rover").values():
        x = float(attributes["data-x"]) * side_on - float(attributes["data-z"]) * face_on
        if attributes["data-faces"] == "wheel":
            drawn.append(_wheel(x, side_on, face_on, spoke_phase))
        else:
            drawn.append(placed(svg, x, 0, widths[attributes["data-faces"]], 1))
    return "".join(drawn)


def _wheel(x: float, side_on: float, face_on: float, spoke_phase: float) -> str:
    parts, y, half = parts_of("wheel"), -100 * WHEEL_RADIUS, _WHEEL_HALF_WIDTH * face_on
    angle = math.degrees(spoke_phase * _SPOKE_ANGLE)
    face = f'<g transform="rotate({angle:.1f})">{parts["face"].svg}</g>'
    return (
        placed(parts["back"].svg, x + half, y, side_on, 1)
        + placed(parts["tread"].svg, x, y, face_on, 1)
        + placed(face, x - half, y, side_on, 1)
    )


def _dust(phase: float, colour: Colour) -> str:
    """Puffs that swell and fade behind the wheels, and grit flung in arcs above them."""
    circles = []
    for wheel_x, reach in ((-36, 34), (-8, 16), (22, 16)):
        for index in range(7):
            age, lift = (phase + index / 7) % 1, 0.4 + index * 3 % 7 / 10
            x, puff = wheel_x - reach * age, 2 + reach * age / 4
            grit_y = -2 - reach * lift * age * (3.2 - 2.4 * age)
            circles.append((x, -1 - reach * lift * age / 2.5, puff, 0.6 * (1 - age)))
            circles.append((x - 6 * age, grit_y, 0.5 + lift / 2, 1 - age**2))
    return "".join(
        f'<circle cx="{x:.1f}" cy="{y:.1f}" r="{r:.1f}" opacity="{opacity:.2f}" {fill_of(colour)}/>'
        for x, y, r, opacity in circles
    )
