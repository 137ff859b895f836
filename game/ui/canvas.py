"""Smooth drawing in logical units, at the surface's own resolution."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from itertools import pairwise, product
from typing import Literal, NamedTuple

import pygame

from game.ui import lettering
from game.ui.box import Box, Point
from game.ui.icons import icon_svg
from game.ui.sprites import Sprites, fill_of, from_svg, path_through, stroke_of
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
    cut_short: bool
    layer: int = 0


Placed = tuple[pygame.Surface, tuple[int, int]]
_Pieces = tuple[list[pygame.Rect], list[Placed]]


class Canvas:
    """Most of a frame repeats the last, so each shape is worked out once and kept in `sprites`."""

    def __init__(self) -> None:
        self.surface = pygame.Surface((1, 1))
        self.scale = 1.0
        self.theme = DARK
        self.bounds = self.visible = Box(0, 0, 1, 1)
        self.sprites = Sprites()
        self._lines: list[tuple[Callable[[], Iterable[Lettered]], pygame.Rect, int]] = []
        self.layer = 0  # what is drawn on a higher layer may cover what lies below

    def clear(self, surface: pygame.Surface, scale: float) -> None:
        if scale != self.scale:
            self.sprites.forget()
        self.surface, self.scale = surface, scale
        self.bounds = self.visible = Box(0, 0, surface.width / scale, surface.height / scale)
        self._lines, self.layer = [], 0
        self.sprites.next_frame()
        surface.set_clip(None)
        surface.fill(self.theme.background)

    def pixels(self, box: Box) -> pygame.Rect:
        (x, y, w, h), scale = box, self.scale
        left, top = round(x * scale), round(y * scale)
        return pygame.Rect(left, top, round((x + w) * scale) - left, round((y + h) * scale) - top)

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
        self._paint(colour, *self.sprites.call(self._filled, box, colour, radius))

    def outline(self, box: Box, colour: Colour, radius: float = 0, width: float = 1) -> None:
        self._paint(colour, *self.sprites.call(self._outlined, box, colour, radius, width))

    def rule(self, start: Point, end: Point, colour: Colour, width: float = 1) -> None:
        """A crisp line, rightwards or downwards."""
        self._paint(colour, *self.sprites.call(self._ruled, start, end, width))

    def circle(self, centre: Point, radius: float, colour: Colour, width: float = 0) -> None:
        """A disc, or with a `width` a ring."""
        r = max(1, round(radius * self.scale))
        self.image(self.sprites.call(_disc, r, colour, width * self.scale), centre)

    def stroke(
        self, points: Sequence[Point], colour: Colour, width: float = 2, dashed: bool = False
    ) -> None:
        """A line with round ends. It is kept between frames, so it suits what stands still."""
        self.surface.blit(*self.sprites.call(self.stroked, tuple(points), colour, width, dashed))

    def polygon(self, points: Sequence[Point], colour: Colour) -> None:
        self.surface.blit(*self.sprites.call(self.covered, tuple(points), colour))

    def polyline(self, points: Sequence[Point], colour: Colour, width: float = 2) -> None:
        """An opaque line, drawn afresh: far quicker than `stroke` if it is long and changing."""
        scale, thick = self.scale, max(1, round(width * self.scale))
        for start, end in pairwise([(x * scale, y * scale) for x, y in points]):
            pygame.draw.aaline(self.surface, colour, start, end, thick)

    def pale_polygon(self, points: Sequence[Point], colour: Colour) -> None:
        """A large translucent polygon, too pale for its unsmoothed edge to show."""
        area = self.surface.get_clip()
        corners = [(x * self.scale - area.x, y * self.scale - area.y) for x, y in points]
        sheet, painted = _pale_sheet(area.size, tuple(corners), colour)
        self.surface.blit(sheet, painted.move(area.topleft), painted)

    def svg(self, body: str, box: Box, view: str) -> None:
        """SVG elements, given in the units of the view box `view`."""
        rect = self.pixels(box)
        self.surface.blit(self.sprites.call(from_svg, body, rect.size, view), rect)

    def icon(self, name: str, centre: Point, colour: Colour, size: float = 18) -> None:
        self.svg(icon_svg(name, colour), Box.around(centre, size, size), "0 0 24 24")

    def image(self, sprite: pygame.Surface, centre: Point) -> None:
        """A surface that is already at the size of the screen's pixels."""
        middle = round(centre[0] * self.scale), round(centre[1] * self.scale)
        self.surface.blit(sprite, sprite.get_rect(center=middle))

    # Text

    def text_width(self, text: str, style: Style = BODY) -> float:
        return _text_width(text, style, self.scale)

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
        if not text:
            return
        colour = colour or self.theme.text
        placed, line = self.sprites.call(self._set, text, box, style, colour, align, elide)
        if self.surface.blit(*placed):
            self.record(lambda: [line])

    def record(self, lines: Callable[[], Iterable[Lettered]]) -> None:
        """Notes text that was drawn. `lines` is called only if the screen is read."""
        self._lines.append((lines, self.surface.get_clip(), self.layer))

    @property
    def lettered(self) -> list[Lettered]:
        """Text is also cut short where it runs off the window, but not where it is scrolled."""
        whole, lines = self.surface.get_rect(), []
        drawn = ((line, clip, layer) for each, clip, layer in self._lines for line in each())
        for line, clip, layer in drawn:
            cut_short = line.cut_short or (clip == whole and not whole.contains(line.ink))
            lines.append(line._replace(ink=line.ink.clip(clip), cut_short=cut_short, layer=layer))
        return lines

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

    # Working shapes out

    def stroked(
        self, points: Sequence[Point], colour: Colour, width: float, dashed: bool
    ) -> Placed:
        return self._shape(points, stroke_of(colour, width * self.scale), width, 4 if dashed else 0)

    def covered(self, points: Sequence[Point], colour: Colour) -> Placed:
        return self._shape(points, fill_of(colour), 0, 0)

    def _shape(self, points: Sequence[Point], paint: str, width: float, dash: float) -> Placed:
        scale, pad = self.scale, math.ceil(width * self.scale / 2) + 2
        xs, ys = [x * scale for x, _ in points], [y * scale for _, y in points]
        left, top = int(min(xs)) - pad, int(min(ys)) - pad
        inside = [(x - left, y - top) for x, y in zip(xs, ys, strict=True)]
        path = path_through(inside, dash * scale, (dash + width) * scale)
        size = int(max(xs)) + pad - left, int(max(ys)) + pad - top
        return from_svg(f'<path d="{path}" {paint}/>', size), (left, top)

    def _set(
        self, text: str, box: Box, style: Style, colour: Colour, align: Align, elide: bool
    ) -> tuple[Placed, Lettered]:
        rect, size, font = self.pixels(box), self._type_size(style.size), style.font
        smallest = size if elide else self._type_size(max(_SMALLEST_TEXT, 0.7 * style.size))
        room = rect.w + 1
        while size > smallest and lettering.width(text, font, size) > room:
            size -= 1
        too_wide = lettering.width(text, font, size) > room
        shown = lettering.elided(text, font, size, room) if too_wide else text
        sprite = self.sprites.call(lettering.render, shown, font, size, colour)
        x = rect.x + round((rect.w - sprite.width) * _SHARE_BEFORE[align])
        capitals = round(0.73 * size)
        base = rect.y + (rect.h + capitals) // 2
        ink = pygame.Rect(x, base - capitals, sprite.width, capitals + size // 6)
        corner = x, base - lettering.baseline(size)
        return (sprite, corner), Lettered(shown, ink, font, colour, too_wide and not elide)

    def _type_size(self, size: float) -> int:
        return _type_size(size, self.scale)

    def _ruled(self, start: Point, end: Point, width: float) -> _Pieces:
        rect = self.pixels(Box(*start, end[0] - start[0], end[1] - start[1]))
        thick = max(1, round(width * self.scale))
        return [rect.inflate((0, thick) if start[1] == end[1] else (thick, 0))], []

    def _filled(self, box: Box, colour: Colour, radius: float) -> _Pieces:
        x, y, w, h = rect = self.pixels(box)
        if (r := min(round(radius * self.scale), w // 2, h // 2)) <= 0:
            return [rect], []
        ends = [pygame.Rect(x + r, top, w - 2 * r, r) for top in (y, y + h - r)]
        return self._with_corners([*ends, rect.inflate(0, -2 * r)], rect, r, colour, 0)

    def _outlined(self, box: Box, colour: Colour, radius: float, width: float) -> _Pieces:
        x, y, w, h = rect = self.pixels(box)
        thick = max(1, round(width * self.scale))
        r = max(1, min(round(radius * self.scale), w // 2, h // 2))
        sides = [pygame.Rect(x + r, top, w - 2 * r, thick) for top in (y, y + h - thick)]
        sides += [pygame.Rect(left, y + r, thick, h - 2 * r) for left in (x, x + w - thick)]
        return self._with_corners(sides, rect, r, colour, thick)

    def _with_corners(
        self, parts: list[pygame.Rect], rect: pygame.Rect, r: int, colour: Colour, ring: int
    ) -> _Pieces:
        places = product((rect.x, rect.right - r), (rect.y, rect.bottom - r))
        corners = list(zip(self.sprites.call(_quarters, r, colour, ring), places, strict=True))
        return [part for part in parts if part.w > 0 and part.h > 0], corners

    def _paint(self, colour: Colour, parts: list[pygame.Rect], corners: list[Placed]) -> None:
        surface = self.surface
        surface.fblits(corners)
        clip = surface.get_clip()
        for part in parts:
            rect = part.clip(clip)
            if colour[3] == 255:
                surface.fill(colour, rect)
            elif rect:
                sheet = pygame.Surface(rect.size, pygame.SRCALPHA)
                sheet.fill(colour)
                surface.blit(sheet, rect)


def _type_size(size: float, scale: float) -> int:
    return int(size * scale + 0.5) or 1


@lru_cache(maxsize=8192)
def _text_width(text: str, style: Style, scale: float) -> float:
    return lettering.width(text, style.font, _type_size(style.size, scale)) / scale


@lru_cache(maxsize=6)  # too large for `sprites`, which would keep one for every frame
def _pale_sheet(
    size: tuple[int, int], corners: tuple[Point, ...], colour: Colour
) -> tuple[pygame.Surface, pygame.Rect]:
    sheet = pygame.Surface(size, pygame.SRCALPHA)
    return sheet, pygame.draw.polygon(sheet, colour, corners)


def _disc(r: int, colour: Colour, ring: float) -> pygame.Surface:
    paint = stroke_of(colour, ring) if ring else fill_of(colour)
    return from_svg(f'<circle cx="{r}" cy="{r}" r="{r - ring / 2}" {paint}/>', (2 * r, 2 * r))


def _quarters(r: int, colour: Colour, ring: float) -> list[pygame.Surface]:
    disc = _disc(r, colour, ring)
    return [disc.subsurface(corner, (r, r)).copy() for corner in product((0, r), repeat=2)]
