"""Smooth drawing in logical units, at the surface's own resolution."""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import pairwise
from typing import Literal, NamedTuple

import pygame

from game.ui import lettering
from game.ui.box import Box, Point
from game.ui.icons import icon_svg
from game.ui.sprites import Sprites, fill_of, from_svg, stroke_of
from game.ui.theme import BODY, DARK, Colour, Style

Align = Literal["left", "centre", "right"]
_SHARE_BEFORE = {"left": 0.0, "centre": 0.5, "right": 1.0}
_SMALLEST_TEXT = 10


class Lettered(NamedTuple):
    """A line of text in the last frame, for whatever reads the screen instead of looking at it."""

    text: str
    ink: pygame.Rect
    font: str
    colour: Colour
    layer: int
    cut_short: bool


class Canvas:
    def __init__(self) -> None:
        self.surface = pygame.Surface((1, 1))
        self.scale = 1.0
        self.theme = DARK
        self.bounds = self.visible = Box(0, 0, 1, 1)
        self.sprites = Sprites()
        self.lettered: list[Lettered] = []
        self.layer = 0  # what is drawn on a higher layer may cover what lies below

    def clear(self, surface: pygame.Surface, scale: float) -> None:
        self.surface, self.scale = surface, scale
        self.bounds = self.visible = Box(0, 0, surface.width / scale, surface.height / scale)
        self.lettered, self.layer = [], 0
        self.sprites.next_frame()
        surface.set_clip(None)
        surface.fill(self.theme.background)

    def pixels(self, box: Box) -> pygame.Rect:
        scale = self.scale
        x, y = round(box.x * scale), round(box.y * scale)
        return pygame.Rect(x, y, round(box.right * scale) - x, round(box.bottom * scale) - y)

    @contextmanager
    def clipped(self, box: Box) -> Iterator[None]:
        outer = self.visible
        self.visible = box.within(outer)
        self.surface.set_clip(self.pixels(self.visible))
        yield
        self.visible = outer
        self.surface.set_clip(self.pixels(outer))

    # Shapes

    def fill(self, box: Box, colour: Colour, radius: float = 0) -> None:
        rect = self.pixels(box)
        r = min(round(radius * self.scale), rect.w // 2, rect.h // 2)
        if r > 0:
            self._corners(rect, r, colour, 0)
            self._fill(pygame.Rect(rect.x + r, rect.y, rect.w - 2 * r, r), colour)
            self._fill(pygame.Rect(rect.x + r, rect.bottom - r, rect.w - 2 * r, r), colour)
        self._fill(rect.inflate(0, -2 * max(r, 0)), colour)

    def outline(self, box: Box, colour: Colour, radius: float = 0, width: float = 1) -> None:
        rect, thick = self.pixels(box), max(1, round(width * self.scale))
        r = max(0, min(round(radius * self.scale), rect.w // 2, rect.h // 2))
        if r:
            self._corners(rect, r, colour, thick)
        for y in (rect.y, rect.bottom - thick):
            self._fill(pygame.Rect(rect.x + r, y, rect.w - 2 * r, thick), colour)
        for x in (rect.x, rect.right - thick):
            self._fill(pygame.Rect(x, rect.y + r, thick, rect.h - 2 * r), colour)

    def rule(self, start: Point, end: Point, colour: Colour, width: float = 1) -> None:
        """A crisp line, rightwards or downwards."""
        rect = self.pixels(Box(*start, end[0] - start[0], end[1] - start[1]))
        thick = max(1, round(width * self.scale))
        self._fill(rect.inflate(0, thick) if start[1] == end[1] else rect.inflate(thick, 0), colour)

    def circle(self, centre: Point, radius: float, colour: Colour, width: float = 0) -> None:
        """A disc, or with a `width` a ring."""
        r = max(1, round(radius * self.scale))
        disc = self._disc(r, colour, width * self.scale)
        self.surface.blit(
            disc, (round(centre[0] * self.scale) - r, round(centre[1] * self.scale) - r)
        )

    def stroke(
        self, points: Sequence[Point], colour: Colour, width: float = 2, dashed: bool = False
    ) -> None:
        """A line with round ends. It is kept between frames, so it suits what stands still."""
        paint = stroke_of(colour, width * self.scale, 4 * self.scale if dashed else 0)
        self._shape("polyline", points, paint, width)

    def polygon(self, points: Sequence[Point], colour: Colour) -> None:
        self._shape("polygon", points, fill_of(colour), 0)

    def trace(self, points: Sequence[Point], colour: Colour, width: float = 2) -> None:
        """An opaque line, drawn afresh: far quicker than `stroke` if it is long and changing."""
        scale, thick = self.scale, max(1, round(width * self.scale))
        for start, end in pairwise([(x * scale, y * scale) for x, y in points]):
            pygame.draw.aaline(self.surface, colour, start, end, thick)

    def wash(self, points: Sequence[Point], colour: Colour) -> None:
        """A large translucent polygon, too pale for its unsmoothed edge to show."""
        area = self.surface.get_clip()
        sheet = pygame.Surface(area.size, pygame.SRCALPHA)
        corners = [(x * self.scale - area.x, y * self.scale - area.y) for x, y in points]
        painted = pygame.draw.polygon(sheet, colour, corners)
        self.surface.blit(sheet, painted.move(area.topleft), painted)

    def svg(self, body: str, box: Box, view: str) -> None:
        """SVG elements, given in the units of the view box `view`."""
        rect = self.pixels(box)
        sprite = self.sprites.get((body, rect.size), lambda: from_svg(body, rect.size, view))
        self.surface.blit(sprite, rect)

    def icon(self, name: str, centre: Point, colour: Colour, size: float = 18) -> None:
        self.svg(icon_svg(name, colour), Box.around(centre, size, size), "0 0 24 24")

    def image(self, sprite: pygame.Surface, centre: Point) -> None:
        """A surface that is already at the size of the screen's pixels."""
        middle = round(centre[0] * self.scale), round(centre[1] * self.scale)
        self.surface.blit(sprite, sprite.get_rect(center=middle))

    # Text

    def text_width(self, text: str, style: Style = BODY) -> float:
        return lettering.width(text, style.font, self._type_size(style.size)) / self.scale

    def text(
        self,
        text: str,
        box: Box,
        style: Style = BODY,
        colour: Colour | None = None,
        align: Align = "left",
        *,
        elide: bool = False,
    ) -> None:
        """One line, centred on the box's height.

        Text that is too wide shrinks a little, then is cut short. `elide` says that cutting is
        expected, as for a name that the user chose, and keeps the size.
        """
        rect, size = self.pixels(box), self._type_size(style.size)
        if not text or not rect.colliderect(self.surface.get_clip()):
            return
        smallest = size if elide else self._type_size(max(_SMALLEST_TEXT, 0.7 * style.size))
        room = rect.w + 1
        while size > smallest and lettering.width(text, style.font, size) > room:
            size -= 1
        too_wide = lettering.width(text, style.font, size) > room
        shown = lettering.elided(text, style.font, size, room) if too_wide else text
        look = (shown, style.font, size, colour or self.theme.text)
        line = self.sprites.get(look, lambda: lettering.render(*look))
        x = rect.x + round((rect.w - line.width) * _SHARE_BEFORE[align])
        capitals = round(0.73 * size)
        base = rect.y + (rect.h + capitals) // 2
        self.surface.blit(line, (x, base - lettering.baseline(size)))
        ink = pygame.Rect(x, base - capitals, line.width, capitals + size // 6)
        seen = ink.clip(self.surface.get_clip())
        off_screen = self.visible == self.bounds and seen != ink
        cut_short = off_screen or (too_wide and not elide)
        self.lettered.append(Lettered(shown, seen, style.font, look[3], self.layer, cut_short))

    def label(
        self, text: str, centre: Point, style: Style = BODY, colour: Colour | None = None
    ) -> None:
        """One line centred on a point, at its natural width."""
        box = Box.around(centre, self.text_width(text, style) + 2, style.line_height)
        self.text(text, box, style, colour, "centre")

    def lines(self, text: str, width: float, style: Style = BODY) -> tuple[str, ...]:
        room = math.floor(width * self.scale)
        return lettering.wrapped(text, style.font, self._type_size(style.size), room)

    def paragraph_height(self, text: str, width: float, style: Style = BODY) -> float:
        return len(self.lines(text, width, style)) * style.line_height

    def paragraph(
        self,
        text: str,
        box: Box,
        style: Style = BODY,
        colour: Colour | None = None,
        align: Align = "left",
    ) -> None:
        """Wrapped text from the top of the box. It shrinks a little if it must."""
        smallest = max(_SMALLEST_TEXT, 0.8 * style.size)
        while style.size > smallest and self.paragraph_height(text, box.w, style) > box.h + 1:
            style = style.sized(style.size - 0.5)
        lines, height = self.lines(text, box.w, style), style.line_height
        last = max(0, int((box.h + 1) // height) - 1)
        for index, line in enumerate([*lines[:last], " ".join(lines[last:])]):
            self.text(line, Box(box.x, box.y + index * height, box.w, height), style, colour, align)

    def _type_size(self, size: float) -> int:
        return max(4, int(size * self.scale + 0.5))

    def _fill(self, rect: pygame.Rect, colour: Colour) -> None:
        rect = rect.clip(self.surface.get_clip())
        if colour[3] == 255:
            self.surface.fill(colour, rect)
        elif rect:
            sheet = pygame.Surface(rect.size, pygame.SRCALPHA)
            sheet.fill(colour)
            self.surface.blit(sheet, rect)

    def _disc(self, r: int, colour: Colour, ring: float) -> pygame.Surface:
        def make() -> pygame.Surface:
            paint = stroke_of(colour, ring) if ring else fill_of(colour)
            circle = f'<circle cx="{r}" cy="{r}" r="{r - ring / 2}" {paint}/>'
            return from_svg(circle, (2 * r, 2 * r))

        return self.sprites.get((r, colour, ring), make)

    def _corners(self, rect: pygame.Rect, r: int, colour: Colour, ring: int) -> None:
        disc, blit = self._disc(r, colour, ring), self.surface.blit
        blit(disc, rect.topleft, (0, 0, r, r))
        blit(disc, (rect.right - r, rect.y), (r, 0, r, r))
        blit(disc, (rect.x, rect.bottom - r), (0, r, r, r))
        blit(disc, (rect.right - r, rect.bottom - r), (r, r, r, r))

    def _shape(self, element: str, points: Sequence[Point], paint: str, width: float) -> None:
        scale, pad = self.scale, math.ceil(width * self.scale / 2) + 2
        xs, ys = [x * scale for x, _ in points], [y * scale for _, y in points]
        left, top = int(min(xs)) - pad, int(min(ys)) - pad

        def make() -> pygame.Surface:
            listed = " ".join(f"{x - left:.2f},{y - top:.2f}" for x, y in zip(xs, ys, strict=True))
            size = int(max(xs)) + pad - left, int(max(ys)) + pad - top
            return from_svg(f'<{element} points="{listed}" {paint}/>', size)

        self.surface.blit(self.sprites.get((paint, *xs, *ys), make), (left, top))
