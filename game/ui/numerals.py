"""Hundreds of small numbers that change in every frame, which `Canvas.text` would be slow for."""

from collections.abc import Callable, Sequence
from functools import cache, lru_cache, partial
from itertools import accumulate

import pygame

from game.ui import lettering
from game.ui.canvas import Canvas, Lettered
from game.ui.theme import Colour, Style

Pixel = tuple[int, int]


@lru_cache(maxsize=4096)
def compact(value: float, letters: int) -> str:
    """With up to two decimals, as many as fit in so many letters."""
    if value == 0:
        return "0"
    size = abs(value)
    if size >= 10 ** (letters - (value < 0)) - 0.5:
        return f"{value:.0e}".replace("e+0", "e").replace("e+", "e").replace("-", "−")
    whole = 1 if size < 9.95 else 2 if size < 99.5 else 3 if size < 999.5 else letters
    decimals = max(0, min(2, letters - (value < 0) - whole - 1))
    return f"{value:z.{decimals}f}".replace("-", "−")


def draw_numerals(
    canvas: Canvas, texts: Sequence[str], centres: Sequence[Pixel], style: Style, ink: Colour
) -> list[pygame.Rect]:
    """Gives the pixels that each one covers."""
    size = round(style.size * canvas.scale)
    sprites = map(_numerals(style.font, size, ink), texts)
    placed = [
        (sprite, sprite.get_rect(center=centre))
        for sprite, centre in zip(sprites, centres, strict=True)
    ]
    canvas.surface.fblits(placed)
    rects = [rect for _, rect in placed]
    line = partial(Lettered, font=style.font, colour=ink, cut_short=False)
    canvas.record(lambda: map(line, texts, rects))
    return rects


@lru_cache(maxsize=8)
def _numerals(font: str, size: int, ink: Colour) -> Callable[[str], pygame.Surface]:
    """Sets a number from glyphs that are rendered once, and cut to the height of a digit."""
    height = round(0.73 * size) + 2
    top = lettering.baseline(size) - height + 1

    @cache
    def glyph(character: str) -> pygame.Surface:
        return lettering.render(character, font, size, ink)

    @lru_cache(maxsize=4096)
    def number(text: str) -> pygame.Surface:
        glyphs = list(map(glyph, text))
        *lefts, width = accumulate([each.width for each in glyphs], initial=0)
        sprite = pygame.Surface((width, height), pygame.SRCALPHA)
        sprite.fblits([(each, (x, -top)) for each, x in zip(glyphs, lefts, strict=True)])
        return sprite

    return number
